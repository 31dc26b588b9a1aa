"""Crossings of lines, tallied by quarter hour. The tallies outlive their tracks."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeAlias

from edged.store.database import Database

QUARTER = 900
"""Seconds."""

Totals: TypeAlias = Counter[tuple[str, str, str]]
"""Crossings by line, direction and label."""


class Counts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def _tally(self, quarter: int, line: str, direction: str, label: str, step: int) -> None:
        self._db.run(
            "INSERT INTO tallies VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET count = count + excluded.count",
            [quarter, line, direction, label, step],
        )

    def add(self, track: int, time: float, line: str, direction: str, label: str) -> None:
        """Count a crossing at this Unix time."""
        quarter = int(time // QUARTER)
        self._db.run(
            "INSERT INTO crossings SELECT id, ?, ?, ?, ? FROM tracks WHERE id = ?",
            [quarter, line, direction, label, track],
        )
        self._tally(quarter, line, direction, label, 1)

    def relabel(self, track: int, label: str) -> None:
        """Count a track's crossings under this label from now on."""
        where = "WHERE track = :track AND label != :label"
        values = {"track": track, "label": label}
        sql = f"SELECT quarter, line, direction, label FROM crossings {where}"
        for quarter, line, direction, old in self._db.run(sql, values).fetchall():
            self._tally(quarter, line, direction, old, -1)
            self._tally(quarter, line, direction, label, 1)
        self._db.run(f"UPDATE crossings SET label = :label {where}", values)

    def rename(self, label: str, to: str) -> None:
        """Count all crossings of one label under another."""
        sql = "DELETE FROM tallies WHERE label = ? RETURNING quarter, line, direction, count"
        for quarter, line, direction, count in self._db.run(sql, [label]).fetchall():
            self._tally(quarter, line, direction, to, count)
        self._db.run("UPDATE crossings SET label = ? WHERE label = ?", [to, label])

    def totals(self) -> Totals:
        sql = "SELECT line, direction, label, sum(count) FROM tallies GROUP BY 1, 2, 3"
        return Counter({(line, way, label): n for line, way, label, n in self._db.run(sql)})

    def tallies(self, first: int, last: int) -> list[tuple[int, str, str, str, int]]:
        """Quarter, line, direction, label and count, for the quarters from `first` to `last`."""
        sql = "SELECT * FROM tallies WHERE quarter BETWEEN ? AND ? AND count > 0"
        return [tuple(row) for row in self._db.run(sql, [first, last])]

    def observe(self, seconds: Mapping[int, float]) -> None:
        """Add to the seconds for which the camera was watched in each quarter."""
        self._db.run_each(
            "INSERT INTO observed VALUES (?, ?) "
            "ON CONFLICT DO UPDATE SET seconds = seconds + excluded.seconds",
            list(seconds.items()),
        )

    def observed(self, first: int, last: int) -> dict[int, float]:
        sql = "SELECT * FROM observed WHERE quarter BETWEEN ? AND ?"
        return dict(self._db.run(sql, [first, last]).fetchall())
