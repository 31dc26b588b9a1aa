"""What waits for the broker. The store holds a copy of the durable part."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field

LATE = 2.0
"""Seconds of waiting after which an event is `delayed`, and a fleeting one is dropped."""
STALLED = 0.5
"""Seconds without an acknowledgement after which nothing more is sent. What has been sent to a
frozen broker can no longer be marked as delayed."""
WINDOW = 100
"""Messages that may await acknowledgement."""


@dataclass(eq=False)
class Letter:
    topic: str
    payload: bytes
    id: int | None = None
    """Rises by one for each durable event. Others have none."""
    retained: bool = False
    delayed: bool = False
    since: float = field(default_factory=time.monotonic)

    @property
    def qos(self) -> int:
        return int(self.retained or self.id is not None)

    @property
    def text(self) -> bytes:
        return self.payload[:-1] + b', "delayed": true}' if self.delayed else self.payload


class Outbox:
    """Any thread may put letters in. One thread takes them out."""

    def __init__(self, limit: int) -> None:
        self.dropped = 0
        self._limit = limit
        self._lock = threading.Lock()
        self._online = False
        self._waiting: deque[Letter] = deque()
        self._flying: dict[Letter, float] = {}
        self._latest: dict[str, bytes] = {}
        self._stale: dict[str, None] = {}
        """Retained topics whose latest payload the broker lacks, in order."""
        self._last_id = 0

    def __len__(self) -> int:
        return len(self._waiting) + len(self._flying) + len(self._stale)

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    @property
    def settled(self) -> int:
        """Every durable event up to this id has been acknowledged or dropped."""
        with self._lock:
            for group in self._flying, self._waiting:
                for letter in group:
                    if letter.id is not None:
                        return letter.id - 1
            return self._last_id

    def _flowing(self) -> bool:
        oldest = next(iter(self._flying.values()), None)
        return self._online and (oldest is None or time.monotonic() - oldest < STALLED)

    def put(self, letter: Letter) -> None:
        with self._lock:
            if letter.retained:
                self._latest[letter.topic], self._stale[letter.topic] = letter.payload, None
            elif letter.id is not None or self._flowing():
                self._last_id = letter.id or self._last_id
                self._waiting.append(letter)
                self._trim()

    def _trim(self) -> None:
        # A burst may pass the limit for a moment while the broker takes it.
        limit = self._limit + WINDOW * self._flowing()
        while len(self._waiting) > limit:
            self.dropped += self._waiting.popleft().id is not None

    def take(self) -> Letter | None:
        """The next letter to send, if the broker is ready for one."""
        with self._lock:
            if not self._flowing() or len(self._flying) >= WINDOW:
                return None
            letter = self._next()
            if letter and letter.qos:
                self._flying[letter] = time.monotonic()
            return letter

    def _next(self) -> Letter | None:
        while self._waiting:
            letter = self._waiting.popleft()
            letter.delayed |= time.monotonic() - letter.since > LATE
            if letter.id is not None or not letter.delayed:
                return letter
        for topic in self._stale:
            del self._stale[topic]
            return Letter(topic, self._latest[topic], retained=True)
        return None

    def acknowledge(self, letter: Letter) -> None:
        with self._lock:
            self._flying.pop(letter, None)

    def connected(self) -> None:
        """A broker that has restarted has forgotten what was retained, so all of it goes again."""
        with self._lock:
            self._online, self._stale = True, dict.fromkeys(self._latest)

    def disconnected(self) -> None:
        """What was not acknowledged goes again."""
        with self._lock:
            unsent = (*self._flying, *self._waiting)
            self._waiting = deque(letter for letter in unsent if letter.id is not None)
            self._online, self._flying = False, {}
            self._trim()

    def mark_delayed(self) -> None:
        with self._lock:
            for letter in self._waiting:
                letter.delayed = True
