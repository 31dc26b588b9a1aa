"""`edged import`. It can be repeated: a track that is there already only takes its new label."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from tqdm import tqdm

from edged.config.reading import dotted
from edged.errors import EdgedError
from edged.exchange.folders import entries, pictures, read_crops, track_folders
from edged.exchange.layout import SIDECAR, Shot, Sidecar, fingerprint, folder_label
from edged.learning.alike import signature
from edged.nouns.box import Box
from edged.nouns.records import Opinion
from edged.pictures import from_jpeg
from edged.store.store import Store
from edged.store.tracks import opinion_columns

BATCH = 50
"""Tracks in one transaction: few enough that a running daemon hardly waits."""
MAX_SIDECAR = 1 << 20

log = logging.getLogger(__name__)

Found = tuple[str | None, Path]
"""A label, and a track's folder or a picture that stands alone."""


def _find(root: Path) -> Iterator[Found]:
    for folder in filter(Path.is_dir, entries(root)):
        try:
            label = folder_label(folder.name)
        except ValueError as error:
            raise EdgedError(
                f"{folder} cannot be a label, so nothing is imported: {error}"
            ) from None
        yield from ((label, path) for path in (*pictures(folder), *track_folders(folder)))


def _sidecar(track: Path) -> Sidecar:
    path = track / SIDECAR
    if not path.is_file():
        return Sidecar()
    with path.open("rb") as file:
        text = file.read(MAX_SIDECAR)
    try:
        return Sidecar.model_validate_json(text.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors()[0]
        log.warning("%s is left out: %s %s", path, dotted(first["loc"]), first["msg"])
        return Sidecar()


def _columns(path: Path, about: Sidecar, crops: dict[str, bytes]) -> dict[str, Any]:
    pretrained, learned = (
        Opinion(**dict(it)) if it else None for it in (about.pretrained, about.learned)
    )
    return opinion_columns(pretrained, learned) | {
        "folder": path.name.encode(errors="replace").decode(),
        "started": time.time() if about.started is None else about.started,
        "duration": about.duration,
        "name": about.name,
        "category": about.category,
        "guess_label": about.guess and about.guess.label,
        "guess_score": about.guess and about.guess.score,
        "signature": signature([from_jpeg(jpeg) for jpeg in crops.values()]),
    }


def _already_stored(store: Store, origin: str, about: Sidecar) -> int | None:
    """A track that was imported before, or that this very store exported."""
    if about.id and (own := store.crops.of([about.id]).get(about.id)):
        same = fingerprint(store.crops.jpegs([crop.id for crop in own]).values()) == origin
        if same:
            return about.id
    return store.tracks.with_origin(origin)


def _add(
    store: Store,
    label: str | None,
    about: Sidecar,
    crops: dict[str, bytes],
    columns: dict[str, Any],
) -> str:
    origin = fingerprint(crops.values())
    track = _already_stored(store, origin, about)
    outcome = "known" if track else "imported"
    if track is None:
        track = store.tracks.add_imported(origin, columns)
        for name, jpeg in crops.items():
            shot = about.crops.get(name, Shot())
            store.crops.add(track, jpeg, shot.time, shot.box and Box(*shot.box))
    # A copy without a label never takes away the label that the user has given since.
    if label and (row := store.tracks.get(track)) and row["user_label"] != label:
        store.labels.give([track], label)
        return "relabelled" if outcome == "known" else outcome
    return outcome


def import_tracks(store: Store, root: Path) -> dict[str, Any]:
    found = list(_find(root))
    spelled = store.labels.spellings([label for label, _ in found if label])
    if loose := pictures(root):
        log.warning("%d pictures lie in no label's folder, and are left out", len(loose))
    outcomes = Counter({"imported": 0, "known": 0, "relabelled": 0, "unreadable": 0})
    with tqdm(total=len(found), unit="track", disable=None, leave=False) as bar:
        for start in range(0, len(found), BATCH):
            batch = []
            for label, path in found[start : start + BATCH]:
                if crops := read_crops(pictures(path) if path.is_dir() else [path]):
                    about = _sidecar(path)
                    batch.append(
                        (label and spelled[label], about, crops, _columns(path, about, crops))
                    )
                outcomes["unreadable"] += not crops
                bar.update()
            with store.db.transaction():
                outcomes.update(_add(store, *track) for track in batch)
    if outcomes["unreadable"] == len(found):
        raise EdgedError(f"{root} holds no tracks: expected pictures in DIR/<label>/<track>/")
    return {**outcomes, "classes": store.labels.classes()}
