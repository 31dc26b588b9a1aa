"""What has happened lately. It hears every message, so it does next to nothing with each."""

from collections import Counter, deque
from typing import Any

from edged.events.stamping import Message

RECENT = 40
"""Events that the page lists."""


class News:
    def __init__(self) -> None:
        self.recent: deque[dict[str, Any]] = deque(maxlen=RECENT)
        """Newest first, each with its `topic`."""
        self.latest: dict[str, dict[str, Any]] = {}
        """The last payload on each topic."""
        self.totals: Counter[str] = Counter()
        """Durable events since the start, by topic."""

    def hear(self, message: Message) -> None:
        topic, payload = message.topic.rpartition("/")[2], message.payload
        self.latest[topic] = payload
        if message.durable:
            self.totals[topic] += 1
            if topic != "replies" and payload.get("type") not in ("update", "progress", "end"):
                self.recent.appendleft({"topic": topic, **payload})
