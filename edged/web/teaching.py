"""What the Teach and Learning views show."""

import math
import sqlite3
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from edged.commands.command import TrackId
from edged.learning.alike import similar
from edged.learning.stored import CROPS, spread
from edged.pictures import from_jpeg
from edged.plugins.hooks import Settings
from edged.store import browsing
from edged.store.crops import StoredCrop
from edged.store.store import Store
from edged.web.pictures import data_url

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

STRIP = 4.0
"""The width of a track's strip of crops, in heights: eight of a walker, or two of a van."""
ALIKE = 12
"""Look-alikes that are offered at once: few enough to check at a glance."""
SEARCHED = 5000
"""The newest tracks among which they are sought. It bounds the memory that this takes."""


class Likeness(Settings):
    track: TrackId


def _strip(store: Store, crops: Sequence[StoredCrop], width: float) -> list[str]:
    """Enough crops to fill so many heights, each from the middle of its share of the track."""
    stored = store.crops.jpegs([crop.id for crop in spread(crops, CROPS)])
    files = [stored[crop.id] for crop in crops if crop.id in stored]
    if not files:
        return []
    down, across, _ = from_jpeg(files[len(files) // 2]).shape
    count = min(max(math.ceil(width * down / across), 1), len(files))
    return [data_url(files[int((index + 0.5) * len(files) / count)]) for index in range(count)]


def _with_crops(store: Store, rows: Sequence[sqlite3.Row], width: float) -> list[dict[str, Any]]:
    crops = store.crops.of([row["id"] for row in rows])
    return [dict(row, crops=_strip(store, crops.get(row["id"], []), width)) for row in rows]


def tracks(store: Store, selection: browsing.Selection) -> dict[str, Any]:
    rows, total = browsing.select(store.db, selection)
    return {"tracks": _with_crops(store, rows, STRIP), "total": total}


def alike(store: Store, likeness: Likeness) -> dict[str, Any]:
    """Tracks without a user's label that look like this one, best first."""
    row, others = store.tracks.get(likeness.track), store.tracks.signatures(SEARCHED)
    others.pop(likeness.track, None)
    found = similar(row["signature"], others, ALIKE) if row and row["signature"] else []
    return {"tracks": _with_crops(store, browsing.with_ids(store.db, found), width=0)}


def labels(store: Store) -> dict[str, Any]:
    """Users' classes with their sizes, and every label that a track bears, as lists."""
    return {"classes": list(store.labels.classes().items()), "seen": browsing.labels(store.db)}


def models(daemon: "Daemon") -> dict[str, Any]:
    classifier = daemon.loop.pipeline.kit.classifier.name
    return {"classifier": classifier, "models": daemon.store.models.history(classifier)}
