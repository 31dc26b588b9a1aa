"""One SQLite file, shared by threads and processes."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from edged.errors import ConfigError
from edged.store.schema import STEPS

PATIENCE = 10.0
"""Seconds that a writer waits for another."""
WAL_BYTES = 4 << 20
"""What the write-ahead log shrinks back to."""


class Database:
    """Each thread gets its own connection."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        if self._format() < len(STEPS):
            self._migrate()

    def _format(self) -> int:
        version: int = self.value("PRAGMA user_version")
        if version > len(STEPS):
            self.close()
            raise ConfigError(
                f"{self.path} is from a newer release of edged (format {version}, and this one "
                f"reads up to {len(STEPS)}): upgrade edged, or choose another state folder"
            )
        return version

    def _migrate(self) -> None:
        self.run("PRAGMA auto_vacuum = INCREMENTAL")
        self.run("PRAGMA journal_mode = WAL")
        with self.transaction():
            for step in STEPS[self._format() :]:
                for statement in step.split(";\n"):
                    self.run(statement)
            self.run(f"PRAGMA user_version = {len(STEPS)}")

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=PATIENCE, isolation_level=None)
            connection.row_factory = sqlite3.Row
            connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                f"PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = {WAL_BYTES}"
            )
            self._local.connection = connection
        found: sqlite3.Connection = self._local.connection
        return found

    def run(self, sql: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)

    def run_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    def value(self, sql: str, values: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, values).fetchall()
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on the disk at its end. An inner one joins the outer."""
        connection = self._connection
        if connection.in_transaction:
            yield
            return
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            yield

    def used_bytes(self) -> int:
        pages = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return int(pages * self.value("PRAGMA page_size"))

    def shed(self) -> None:
        """Give freed pages back to the disk, and wipe their old copies from the log."""
        self._connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """Close this thread's connection. Other threads' close when those end."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()
