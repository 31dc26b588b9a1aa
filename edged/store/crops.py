"""Pictures of tracks and of the empty scene, and their cached features."""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged.nouns.arrays import Image
from edged.nouns.box import Box
from edged.nouns.records import Crop
from edged.pictures import from_jpeg, to_jpeg
from edged.store.database import Database

MAX_PATCHES = 300
"""Patches of the empty scene. The oldest go, so that they follow the seasons."""
BATCH = 200
"""Crops that are repainted in one transaction. Each transaction waits for the disk."""
AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class StoredCrop:
    id: int
    time: float | None
    """Seconds since its track began."""
    place: Box | None
    """As fractions of the picture."""


def _stored(row: sqlite3.Row) -> StoredCrop:
    place = None if row["x"] is None else Box(row["x"], row["y"], row["w"], row["h"])
    return StoredCrop(row["id"], row["time"], place)


class Crops:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, track: int | None, jpeg: bytes, time: float | None, place: Box | None) -> None:
        self._db.run(
            "INSERT INTO crops (track, time, x, y, w, h, jpeg) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [track, time, *(place or [None] * 4), jpeg],
        )

    def replace(self, track: int, crops: Sequence[Crop]) -> None:
        """Make these the track's crops. One that is there already is not written again."""
        there = {crop.time: crop.id for crop in self.of([track]).get(track, [])}
        for crop in crops:
            if there.pop(crop.time, None) is None:
                self.add(track, to_jpeg(crop.pixels), crop.time, crop.place)
        self._db.run_each("DELETE FROM crops WHERE id = ?", [[old] for old in there.values()])

    def add_patch(self, patch: Crop) -> None:
        self.add(None, to_jpeg(patch.pixels), None, patch.place)
        self._db.run(
            "DELETE FROM crops WHERE id IN "
            "(SELECT id FROM crops WHERE track IS NULL ORDER BY id DESC LIMIT -1 OFFSET ?)",
            [MAX_PATCHES],
        )

    def of(self, tracks: Sequence[int]) -> dict[int, list[StoredCrop]]:
        """The crops of each of these tracks that has any, in order of time."""
        found: dict[int, list[StoredCrop]] = {}
        for row in self._db.run(
            f"SELECT id, track, time, x, y, w, h FROM crops WHERE track {AMONG} ORDER BY time, id",
            [json.dumps(list(tracks))],
        ):
            found.setdefault(row["track"], []).append(_stored(row))
        return found

    def patches(self) -> list[StoredCrop]:
        """Patches of the empty scene."""
        sql = "SELECT id, time, x, y, w, h FROM crops WHERE track IS NULL ORDER BY id"
        return [_stored(row) for row in self._db.run(sql)]

    def jpegs(self, crops: Sequence[int]) -> dict[int, bytes]:
        """The files of those of these crops that are still stored."""
        sql = f"SELECT id, jpeg FROM crops WHERE id {AMONG}"
        return dict(self._db.run(sql, [json.dumps(list(crops))]).fetchall())

    def pictures(self, crops: Sequence[int]) -> dict[int, Image]:
        """The RGB pixels of those of these crops that are still stored."""
        return {crop: from_jpeg(jpeg) for crop, jpeg in self.jpegs(crops).items()}

    def features(self, key: str, crops: Sequence[int]) -> dict[int, NDArray[Any]]:
        """The cached rows of these crops, where there are any."""
        sql = f"SELECT crop, dtype, data FROM features WHERE key = ? AND crop {AMONG}"
        rows = self._db.run(sql, [key, json.dumps(list(crops))])
        return {crop: np.frombuffer(data, dtype) for crop, dtype, data in rows}

    def cache_features(self, key: str, rows: Mapping[int, NDArray[Any]]) -> None:
        """Keep one row for each crop, unless the crop has been deleted meanwhile."""
        self._db.run_each(
            "INSERT OR REPLACE INTO features SELECT id, ?, ?, ? FROM crops WHERE id = ?",
            [[key, row.dtype.str, row.tobytes(), crop] for crop, row in rows.items()],
        )

    def repaint(self, within: Box, paint: Callable[[Image, Box], Image]) -> None:
        """Repaint this camera's own crops that touch a region, and drop their features."""
        touching = self._db.run(
            "SELECT crops.id, x, y, w, h FROM crops LEFT JOIN tracks ON tracks.id = track "
            "WHERE origin IS NULL AND x < ? AND x + w > ? AND y < ? AND y + h > ?",
            [within.x + within.w, within.x, within.y + within.h, within.y],
        ).fetchall()
        for start in range(0, len(touching), BATCH):
            places = {crop: Box(*place) for crop, *place in touching[start : start + BATCH]}
            pictures = self.pictures(list(places))
            rows = [(to_jpeg(paint(pictures[crop], places[crop])), crop) for crop in pictures]
            with self._db.transaction():
                self._db.run_each("UPDATE crops SET jpeg = ? WHERE id = ?", rows)
                self._db.run(f"DELETE FROM features WHERE crop {AMONG}", [json.dumps([*places])])
