"""Logs go to stderr, hold no password and do not flood."""

import logging
import time

from edged.camera.address import redact

BURST = 10
WINDOW = 600.0
"""One place in the code may log so many lines in so many seconds."""


class _Quota(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self._used: dict[tuple[str, int], tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        place, now = (record.pathname, record.lineno), time.monotonic()
        since, count = self._used.get(place, (now, 0))
        if now - since > WINDOW:
            since, count = now, 0
        self._used[place] = since, count + 1
        if count + 1 == BURST:
            record.msg = f"{record.msg} (more like this are left out for some minutes)"
        return count < BURST


class _Format(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = "" if record.levelno < logging.WARNING else f"{record.levelname.lower()}: "
        return redact(level + super().format(record))


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_Quota())
    handler.setFormatter(_Format())
    logging.basicConfig(handlers=[handler], force=True)
    for name in "edged", "edged_plugins":
        logging.getLogger(name).setLevel(logging.INFO)
