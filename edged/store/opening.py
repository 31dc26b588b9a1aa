"""Opens a state folder for the one process that may add the camera's tracks to it."""

import fcntl
import itertools
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from edged.errors import ConfigError
from edged.store.store import FILE, Store

SALVAGED = ("last_track", "seqs", "overrides", "paused", "token")
"""The notes that are taken over from a damaged store, as far as they can be read."""

log = logging.getLogger(__name__)


def is_damage(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def verify(store: Store) -> None:
    """Read the whole file, and raise as SQLite does if any of it is damaged."""
    if (verdict := store.db.value("PRAGMA quick_check(1)")) != "ok":
        error = sqlite3.DatabaseError(verdict)
        error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise error


@contextmanager
def owning(folder: Path) -> Iterator[None]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(
                f"another edged is using {folder}: stop it, or give this camera its own "
                "camera.name or --state"
            ) from None
        yield


def set_aside(folder: Path) -> Path:
    """Move a damaged store out of the way, and begin a new one. Returns where it went."""
    names = (folder / f"damaged-{number}.sqlite" for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    for suffix in "-wal", "-shm", "":
        with suppress(FileNotFoundError):
            (folder / (FILE + suffix)).rename(f"{aside}{suffix}")
    notes = []
    address = f"{aside.resolve().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as old:
        notes = [row for row in old.execute("SELECT key, value FROM notes") if row[0] in SALVAGED]
    with Store(folder) as store:
        store.db.run_each("INSERT INTO notes VALUES (?, ?)", notes)
    log.error("the store was damaged: it is kept as %s, and a new one has begun", aside)
    return aside
