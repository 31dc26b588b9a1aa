"""Stands in for the camera's owner: it labels a few tracks, and leaves the rest to be learned."""

import json
from collections import Counter, defaultdict
from typing import Any

from edged.daemon.daemon import Daemon
from edged.events.stamping import topic_of
from edged.mqtt.client import Session
from edged.nouns.box import Box
from edged.street import busy_street

LESSONS = {"fox": 2, "post van": 2}
"""How many tracks it labels of each."""
SURE = 0.8
"""The share of a track's sightings that must show one kind of thing."""


class Owner:
    def __init__(self, daemon: Daemon, session: Session) -> None:
        self._daemon, self._session = daemon, session
        self._street = busy_street()
        self._left = Counter(LESSONS)
        self._seen: defaultdict[int, Counter[str]] = defaultdict(Counter)

    def hear(self, track: dict[str, Any]) -> str | None:
        """Look at what a `tracks` event points to. Returns the label, if it gave one."""
        id = track["id"]
        # A copy, since the frame loop adds and removes tracks meanwhile.
        for each in list(self._daemon.loop.pipeline.roster.tracks.values()):
            if each.id == id:
                self._seen[id][self._truth(each.last.time, each.last.box)] += 1
        if track["type"] != "end":
            return None
        seen = self._seen.pop(id, Counter())
        for label, count in seen.most_common(1):
            if self._left[label] > 0 and count >= max(3, SURE * seen.total()):
                self._left[label] -= 1
                topic = topic_of(self._daemon.name, "commands/label")
                self._session.publish(topic, json.dumps({"track": id, "label": label}))
                return label
        return None

    def _truth(self, time: float, box: Box) -> str:
        shown = [(box.overlap(it.box), it.label) for it in self._street.truth(time)]
        overlap, label = max(shown, default=(0, ""))
        return label if overlap > 0.3 else ""
