"""Small values that outlive the process, and the store's own clock."""

import json
import time
from typing import Any

from edged.store.database import Database

SANE_TIME = 1_735_689_600
"""The start of 2025. A wall clock before it has not been set."""


class Notes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, key: str, default: Any = None) -> Any:
        text = self._db.value("SELECT value FROM notes WHERE key = ?", [key])
        return default if text is None else json.loads(text)

    def set(self, key: str, value: Any) -> None:
        self._db.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", [key, json.dumps(value)])

    def raise_by(self, key: str, step: int = 1) -> int:
        with self._db.transaction():
            value: int = self.get(key, 0) + step
            self.set(key, value)
        return value


class Clock:
    """Seconds that the store has lived. Tracks age by it, so a jump of the wall clock is harmless.

    The wall clock only tells how long the store was closed, and only if it was set at both ends.
    """

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        age, wall = notes.get("clock", [0.0, 0.0])
        closed = max(time.time() - wall, 0) if wall > SANE_TIME else 0
        self._origin: float = time.monotonic() - age - closed

    def now(self) -> float:
        return time.monotonic() - self._origin

    def save(self) -> float:
        """Note the time, as part of a write that happens anyway, and return it."""
        now = self.now()
        self._notes.set("clock", [now, time.time()])
        return now
