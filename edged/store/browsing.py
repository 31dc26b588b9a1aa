"""Finds tracks for someone to look at. It only reads."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from edged.nouns.names import Name
from edged.plugins.hooks import Settings
from edged.store.crops import AMONG
from edged.store.database import Database

MAX_PAGE = 100

COLUMNS = (
    "id, started, duration, name, label, seen_label, user_label, pretrained_score, "
    "learned_label, learned_score, guess_label, guess_score, added"
)
SHOWN = "CASE WHEN added THEN guess_label ELSE label END"
"""A track that was added by itself goes by the label that it was learned under."""
KINDS = {
    "all": "1",
    "unlabelled": "user_label IS NULL",
    "labelled": "user_label IS NOT NULL",
    "added": "user_label IS NULL AND added",
}
WORTH = (
    "CASE WHEN guess_score IS NOT NULL OR teach < 1 THEN teach "
    "ELSE min(0.5, 1 - coalesce(learned_score, 0)) END"
)
"""What a label would teach. A track that no run has weighed ranks midway, or lower if the live
model was sure of it."""
ORDERS = {
    # Among equals, a glimpse of under a second goes last.
    "teach": f"user_label IS NOT NULL, {WORTH} DESC, coalesce(duration, 1) < 1, stored DESC",
    "newest": "started DESC, id DESC",
}


class Selection(Settings):
    kind: Literal["all", "unlabelled", "labelled", "added"] = "all"
    track: int | None = Field(None, ge=1, lt=1 << 62)
    label: Name | None = None
    since: float | None = None
    until: float | None = None
    """Unix times between which a track began. An imported track has no time."""
    order: Literal["teach", "newest"] = "teach"
    offset: int = Field(0, ge=0, lt=1 << 31)
    limit: int = Field(24, ge=1, le=MAX_PAGE)


def select(db: Database, selection: Selection) -> tuple[list[sqlite3.Row], int]:
    """One page of the tracks that have crops, and how many there are on all pages."""
    values = selection.model_dump()
    filters = {
        "track": "id = :track",
        "label": f"{SHOWN} = :label",
        "since": "started >= :since",
        "until": "started < :until",
    }
    where = " AND ".join(
        [
            KINDS[selection.kind],
            *(sql for key, sql in filters.items() if values[key] is not None),
            "signature IS NOT NULL",  # It is made from the crops, and much quicker to ask for.
        ]
    )
    found = db.run(
        f"SELECT id FROM tracks WHERE {where} ORDER BY {ORDERS[selection.order]} "
        "LIMIT :limit OFFSET :offset",
        values,
    ).fetchall()
    (total,) = db.run(f"SELECT count(*) FROM tracks WHERE {where}", values).fetchall()[0]
    return with_ids(db, [track for (track,) in found]), total


def with_ids(db: Database, tracks: Sequence[int]) -> list[sqlite3.Row]:
    """Those of these tracks that are still stored, in the same order."""
    rows = db.run(f"SELECT {COLUMNS} FROM tracks WHERE id {AMONG}", [json.dumps(list(tracks))])
    return sorted(rows, key=lambda row: tracks.index(row["id"]))


def labels(db: Database) -> list[str]:
    """Every label that a track goes by."""
    return sorted(label for (label,) in db.run(f"SELECT DISTINCT {SHOWN} FROM tracks") if label)
