"""`edged export`. Only a user's label names a folder, so a guess never comes back as one."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from edged.errors import EdgedError
from edged.exchange.folders import entries
from edged.exchange.layout import SIDECAR, Said, Shot, Sidecar, folder_name
from edged.pictures import from_jpeg, to_jpeg
from edged.scene.masks import Masks
from edged.store.crops import StoredCrop
from edged.store.store import Store


def _said(row: sqlite3.Row, who: str, category: Any = "unknown") -> Said | None:
    label = row[f"{who}_label"]
    return Said(label=label, score=row[f"{who}_score"], category=category) if label else None


def _sidecar(row: sqlite3.Row, crops: Sequence[StoredCrop]) -> Sidecar:
    sources = (who for who in ("user", "learned", "pretrained") if row[f"{who}_label"])
    return Sidecar(
        **{key: row[key] for key in ("id", "label", "category", "name", "started", "duration")},
        source=next(sources, None),
        pretrained=_said(row, "pretrained", row["pretrained_category"]),
        learned=_said(row, "learned"),
        guess=_said(row, "guess"),
        crops={f"{n:03}.jpg": Shot(time=it.time, box=it.place) for n, it in enumerate(crops)},
    )


def export_tracks(store: Store, root: Path, masks: Masks | None = None) -> dict[str, Any]:
    """`masks` are those that no daemon has yet blanked in the store."""
    root.mkdir(parents=True, exist_ok=True)
    if entries(root):
        raise EdgedError(f"{root} is not empty: old copies would mix with the new ones")
    count = 0
    for track in tqdm(store.tracks.ids(), unit="track", disable=None, leave=False):
        row, crops = store.tracks.get(track), store.crops.of([track]).get(track, [])
        jpegs = store.crops.jpegs([crop.id for crop in crops])
        if row is None or not jpegs:
            continue
        folder = root / folder_name(row["user_label"]) / (row["folder"] or str(track))
        while folder.exists():
            folder = folder.with_name(f"{folder.name}-{track}")
        folder.mkdir(parents=True)
        crops = [crop for crop in crops if crop.id in jpegs]
        about = _sidecar(row, crops)
        for name, crop in zip(about.crops, crops, strict=True):
            jpeg = jpegs[crop.id]
            if masks and masks.private and crop.place and not row["origin"]:
                jpeg = to_jpeg(masks.blank_crop(from_jpeg(jpeg), crop.place))
            (folder / name).write_bytes(jpeg)
        (folder / SIDECAR).write_text(about.model_dump_json(indent=1, exclude_none=True), "utf-8")
        count += 1
    return {"exported": count, "classes": store.labels.classes()}
