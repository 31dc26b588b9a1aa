"""How long the camera has been watched, so that an outage does not read as no traffic."""

import threading
import time
from collections import defaultdict
from collections.abc import Mapping

from edged.store.counts import QUARTER


class Observed:
    """Seconds by quarter. They are stored along with other things, so idling writes nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seconds: defaultdict[int, float] = defaultdict(float)

    def add(self, seconds: float) -> None:
        with self._lock:
            self._seconds[int(time.time() // QUARTER)] += seconds

    def unstored(self) -> dict[int, float]:
        with self._lock:
            return dict(self._seconds)

    def stored(self, seconds: Mapping[int, float]) -> None:
        with self._lock:
            for quarter, done in seconds.items():
                if left := self._seconds.pop(quarter) - done:
                    self._seconds[quarter] = left
