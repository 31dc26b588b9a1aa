"""Tracks, and the labels that each source gave them."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from edged.nouns.observations import UNKNOWN
from edged.nouns.records import Opinion, TrackRecord
from edged.store.crops import Crops, StoredCrop
from edged.store.database import Database
from edged.store.notes import Clock, Notes

FIRST_IMPORTED = 1_000_000_001
"""Imported tracks count from here, so that they can be added beside a running daemon."""


@dataclass(frozen=True)
class LearningTrack:
    id: int
    user_label: str | None
    pretrained: Opinion | None
    crops: Sequence[StoredCrop]


@dataclass(frozen=True)
class Guess:
    """What a learning run made of a track that no user labelled."""

    label: str | None
    score: float
    added: bool
    """Whether constraints put it in the training set under that label."""
    teach: float
    """From 0 to 1: how much a user's label for it would teach."""


def _pretrained(row: sqlite3.Row) -> Opinion | None:
    if row["pretrained_label"] is None:
        return None
    return Opinion(row["pretrained_label"], row["pretrained_score"], row["pretrained_category"])


def opinion_columns(pretrained: Opinion | None, learned: Opinion | None) -> dict[str, Any]:
    seen = learned or pretrained
    return {
        "seen_label": seen.label if seen else UNKNOWN,
        "pretrained_label": pretrained and pretrained.label,
        "pretrained_score": pretrained and pretrained.score,
        "pretrained_category": pretrained and pretrained.category,
        "learned_label": learned and learned.label,
        "learned_score": learned and learned.score,
    }


class Tracks:
    def __init__(self, db: Database, notes: Notes, clock: Clock, crops: Crops) -> None:
        self._db, self._notes, self._clock, self._crops = db, notes, clock, crops

    def next_id(self) -> int:
        """The id of the camera's next track."""
        return int(self._notes.get("last_track", 0)) + 1

    def put(self, track: int, columns: Mapping[str, Any]) -> None:
        """Add a track, or change these columns of it."""
        row = {**columns, "stored": self._clock.save()}
        self._db.run(
            f"INSERT INTO tracks (id, {', '.join(row)}) VALUES (?{', ?' * len(row)}) "
            f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in row)}",
            [track, *row.values()],
        )

    def save(self, record: TrackRecord, started: float, signature: bytes | None = None) -> None:
        """Keep what the camera has seen of a track so far. It began at Unix time `started`."""
        columns: dict[str, Any] = {
            "started": started,
            "duration": record.duration,
            "ending": json.dumps(record.ending) if record.ending else None,
            "name": record.name,
            "category": record.category,
        }
        if record.crops:
            columns["signature"] = signature
        with self._db.transaction():
            self.put(record.id, columns | opinion_columns(record.pretrained, record.learned))
            if record.crops:
                self._crops.replace(record.id, record.crops)
            if record.id >= self.next_id():
                self._notes.set("last_track", record.id)

    def add_imported(self, origin: str, columns: Mapping[str, Any]) -> int:
        track = FIRST_IMPORTED - 1 + self._notes.raise_by("imported")
        self.put(track, {**columns, "origin": origin})
        return track

    def with_origin(self, origin: str) -> int | None:
        track: int | None = self._db.value("SELECT id FROM tracks WHERE origin = ?", [origin])
        return track

    def get(self, track: int) -> sqlite3.Row | None:
        rows: list[sqlite3.Row] = list(self._db.run("SELECT * FROM tracks WHERE id = ?", [track]))
        return rows[0] if rows else None

    def ids(self) -> list[int]:
        return [track for (track,) in self._db.run("SELECT id FROM tracks ORDER BY id")]

    def owed(self) -> list[tuple[dict[str, Any], float]]:
        """The `end` of each track that was published and never ended, with its Unix time."""
        sql = "SELECT ending, started + duration FROM tracks WHERE ending IS NOT NULL ORDER BY id"
        return [(json.loads(ending), time) for ending, time in self._db.run(sql)]

    def settle(self, track: int) -> None:
        """Its `end` is no longer owed."""
        self._db.run("UPDATE tracks SET ending = NULL WHERE id = ?", [track])

    def for_learning(self, unlabelled: int = -1) -> list[LearningTrack]:
        """Tracks with crops, by id: all that users labelled, and so many of the newest others."""
        columns = "id, user_label, pretrained_label, pretrained_score, pretrained_category"
        rows = self._db.run(
            f"SELECT {columns} FROM tracks WHERE user_label IS NOT NULL OR id IN "
            "(SELECT id FROM tracks WHERE user_label IS NULL ORDER BY stored DESC LIMIT ?) "
            "ORDER BY id",
            [unlabelled],
        ).fetchall()
        crops = self._crops.of([row["id"] for row in rows])
        return [
            LearningTrack(row["id"], row["user_label"], _pretrained(row), crops[row["id"]])
            for row in rows
            if row["id"] in crops
        ]

    def set_guesses(self, guesses: Mapping[int, Guess]) -> None:
        """Replace all earlier guesses."""
        with self._db.transaction():
            self._db.run(
                "UPDATE tracks SET guess_label = NULL, guess_score = NULL, added = 0 "
                "WHERE guess_label IS NOT NULL"
            )
            self._db.run_each(
                "UPDATE tracks SET guess_label = ?, guess_score = ?, added = ?, teach = ? "
                "WHERE id = ?",
                [
                    [guess.label, float(guess.score), bool(guess.added), float(guess.teach), track]
                    for track, guess in guesses.items()
                ],
            )

    def signatures(self, most: int = -1) -> dict[int, bytes]:
        """The signatures of so many of the newest tracks that no user has labelled."""
        sql = "SELECT id, signature FROM tracks WHERE user_label IS NULL AND signature IS NOT NULL"
        return dict(self._db.run(f"{sql} ORDER BY stored DESC LIMIT ?", [most]))
