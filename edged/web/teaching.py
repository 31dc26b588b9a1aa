"""What the Teach and Learning views show."""

import sqlite3
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from edged.commands.command import TrackId
from edged.learning.alike import similar
from edged.learning.stored import spread
from edged.plugins.hooks import Settings
from edged.store import browsing
from edged.store.store import Store
from edged.web.pictures import data_url

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

STRIP = 5
"""Crops that are shown of a track."""
ALIKE = 12
"""Look-alikes that are offered at once: few enough to check at a glance."""


class Likeness(Settings):
    track: TrackId


def _with_crops(store: Store, rows: Sequence[sqlite3.Row], most: int) -> list[dict[str, Any]]:
    crops = store.crops.of([row["id"] for row in rows])
    shown = {
        track: [crop.id for crop in (spread(its, most) if most > 1 else [its[len(its) // 2]])]
        for track, its in crops.items()
    }
    files = store.crops.jpegs([crop for its in shown.values() for crop in its])
    return [
        dict(row, crops=[data_url(files[it]) for it in shown.get(row["id"], []) if it in files])
        for row in rows
    ]


def tracks(store: Store, selection: browsing.Selection) -> dict[str, Any]:
    rows, total = browsing.select(store.db, selection)
    return {"tracks": _with_crops(store, rows, STRIP), "total": total}


def alike(store: Store, likeness: Likeness) -> dict[str, Any]:
    """Tracks without a user's label that look like this one, best first."""
    row, others = store.tracks.get(likeness.track), store.tracks.signatures()
    others.pop(likeness.track, None)
    found = similar(row["signature"], others, ALIKE) if row and row["signature"] else []
    return {"tracks": _with_crops(store, browsing.with_ids(store.db, found), 1)}


def labels(store: Store) -> dict[str, Any]:
    """Users' classes with their sizes, and every label that a track bears, as lists."""
    return {"classes": list(store.labels.classes().items()), "seen": browsing.labels(store.db)}


def models(daemon: "Daemon") -> dict[str, Any]:
    classifier = daemon.loop.pipeline.kit.classifier.name
    return {"classifier": classifier, "models": daemon.store.models.history(classifier)}
