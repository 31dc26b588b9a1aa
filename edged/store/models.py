"""Learned models, by version, and what was learned of followed objects."""

import json
import time
from collections.abc import Mapping
from typing import Any

from edged.errors import EdgedError
from edged.nouns.arrays import Arrays
from edged.nouns.model import Model
from edged.store.database import Database
from edged.store.packing import pack_arrays, pack_model, unpack_arrays, unpack_model

KEPT_MODELS = 5
"""For each classifier, to roll back to."""
KEPT_REPORTS = 200


class Models:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, model: Model, report: Mapping[str, Any]) -> int:
        """Store a model and make it its classifier's live one, in one step. Returns its version."""
        row = [model.classifier, time.time(), json.dumps(report), pack_model(model)]
        with self._db.transaction():
            version: int = self._db.value(
                "INSERT INTO models (classifier, made, report, packed) VALUES (?, ?, ?, ?) "
                "RETURNING version",
                row,
            )
            self._choose(model.classifier, version)
            older = (
                "version IN (SELECT version FROM models WHERE classifier = ? "
                "ORDER BY version DESC LIMIT -1 OFFSET ?)"
            )
            self._db.run(
                f"UPDATE models SET packed = NULL WHERE packed IS NOT NULL AND {older}",
                [model.classifier, KEPT_MODELS],
            )
            self._db.run(f"DELETE FROM models WHERE {older}", [model.classifier, KEPT_REPORTS])
        return version

    def _choose(self, classifier: str, version: int | None) -> None:
        self._db.run(
            "UPDATE models SET live = version IS :version "
            "WHERE classifier = :classifier AND live != (version IS :version)",
            {"classifier": classifier, "version": version},
        )

    def retire(self, classifier: str) -> None:
        """Leave a classifier with no live model."""
        self._choose(classifier, None)

    def live_versions(self) -> dict[str, int]:
        return dict(self._db.run("SELECT classifier, version FROM models WHERE live").fetchall())

    def live(self, classifier: str) -> Model | None:
        sql = "SELECT packed, version FROM models WHERE live AND classifier = ?"
        row = self._db.run(sql, [classifier]).fetchone()
        return unpack_model(*row) if row else None

    def roll_back(self, classifier: str) -> int | None:
        """Make the model before the live one live. Before the very first there is none."""
        with self._db.transaction():
            live = self.live_versions().get(classifier)
            if live is None:
                raise EdgedError("no model is live, so there is nothing to roll back")
            earlier = self._db.run(
                "SELECT version, packed IS NOT NULL FROM models "
                "WHERE classifier = ? AND version < ? ORDER BY version DESC",
                [classifier, live],
            ).fetchone()
            version, kept = earlier or (None, True)
            if not kept:
                raise EdgedError(f"model {live} is the oldest of the {KEPT_MODELS} that are kept")
            self._choose(classifier, version)
        return version

    def history(self, classifier: str) -> list[dict[str, Any]]:
        """Version, time, report and state of each of a classifier's models, oldest first."""
        rows = self._db.run(
            "SELECT version, made, live, packed IS NOT NULL AS kept, report FROM models "
            "WHERE classifier = ? ORDER BY version",
            [classifier],
        )
        return [dict(row) | {"report": json.loads(row["report"])} for row in rows]

    def targets(self) -> dict[str, Arrays]:
        rows = self._db.run("SELECT name, packed FROM targets").fetchall()
        return {name: unpack_arrays(packed) for name, packed in rows}

    def save_target(self, name: str, arrays: Arrays) -> None:
        self._db.run("INSERT OR REPLACE INTO targets VALUES (?, ?)", [name, pack_arrays(arrays)])

    def drop_target(self, name: str) -> bool:
        """Returns whether it was there."""
        return self._db.run("DELETE FROM targets WHERE name = ?", [name]).rowcount > 0
