"""Gives each event its camera, time and sequence number."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from edged.events.payloads import Event

ROOT = "edged"


def topic_of(camera: str, leaf: str) -> str:
    return f"{ROOT}/{camera}/{leaf}"


def rfc3339(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


@dataclass(frozen=True)
class Message:
    topic: str
    payload: dict[str, Any]
    retained: bool = False

    @property
    def durable(self) -> bool:
        return "seq" in self.payload

    def line(self) -> str:
        """As `events.jsonl` and stdout hold it."""
        return json.dumps({"topic": self.topic, "payload": self.payload}, ensure_ascii=False)


class Stamper:
    def __init__(self, camera: str, seqs: Mapping[str, int] | None = None) -> None:
        self._camera = camera
        self.seqs = Counter(seqs)
        """The last number on each topic."""

    def stamp(self, event: Event, time: float) -> Message:
        """The message for an event that happened at this Unix time."""
        payload: dict[str, Any] = {"camera": self._camera, "time": rfc3339(time)}
        if not (event.retained or event.fleeting):
            self.seqs[event.topic] += 1
            payload["seq"] = self.seqs[event.topic]
        payload |= event.model_dump(mode="json")
        return Message(topic_of(self._camera, event.topic), payload, event.retained)
