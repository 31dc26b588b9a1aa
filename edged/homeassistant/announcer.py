"""Keeps one camera's discovery config right. It has no timer: only messages wake it."""

import json
import sqlite3
import threading
from contextlib import suppress
from importlib.metadata import version
from typing import TYPE_CHECKING, Literal, TypeAlias

from paho.mqtt.client import MQTTMessage

from edged.config.schema import SWAPPABLE
from edged.daemon.workers import Worker
from edged.events.stamping import Message
from edged.homeassistant.entities import Component, Entities
from edged.homeassistant.ids import config_topic, device_id
from edged.mqtt.link import Link
from edged.plugins.registry import AUTO

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

NOTE = "home_assistant"
BIRTH_TOPIC = "homeassistant/status"
MAX_SEEN = 30
"""Labels of the pretrained model that get entities, in the order in which they were first seen."""
MAX_GONE = 1000
"""Deleted entities that are remembered."""
STAND_IN_SECONDS = 3.0
"""For the stand-ins to reach the broker before the next config takes their place."""
BACKLOG = 1000

News: TypeAlias = Message | Literal["birth"]


def attach(daemon: "Daemon", link: Link) -> None:
    """Announce the camera, or if that is turned off, take back what an earlier run announced."""
    if daemon.config.mqtt.home_assistant:
        daemon.services.append(Announcer(daemon, link))
    elif daemon.store.notes.get(NOTE):
        link.retain(config_topic(daemon.name), b"")
        with suppress(sqlite3.OperationalError):  # A full disk must not stop the start.
            daemon.store.notes.set(NOTE, None)


class Announcer:
    def __init__(self, daemon: "Daemon", link: Link) -> None:
        self._daemon, self._link, self._entities = daemon, link, Entities(daemon.name)
        self._worker: Worker[News] = Worker("announcer", self._work, BACKLOG, daemon.on_error)
        self._stopping = threading.Event()
        self._noted = daemon.store.notes.get(NOTE) or {"seen": [], "platforms": {}}
        self._seen: list[str] = list(self._noted["seen"])
        self._platforms: dict[str, str] = dict(self._noted["platforms"])
        """Of every entity that Home Assistant may know, also those that have gone."""
        self._current: dict[str, Component] = {}
        self._made_from: object = None
        self._sent = b""
        daemon.recorder.listeners.append(self._hear)
        link.subscribe(BIRTH_TOPIC, self._hear_birth)

    def start(self) -> None:
        self._worker.start()
        self._worker.flush()

    def stop(self) -> None:
        self._stopping.set()
        self._worker.stop()

    def _hear(self, message: Message) -> None:
        """Every change of a class, zone or line is soon followed by one of these."""
        if not message.topic.endswith(("/tracks", "/zones", "/crossings")):
            self._worker.offer(message)

    def _hear_birth(self, message: MQTTMessage) -> None:
        if message.payload == b"online" and not message.retain:
            self._worker.offer("birth")

    def _work(self, news: list[News]) -> None:
        for each in news:
            if isinstance(each, Message) and each.payload.get("source") == "pretrained":
                self._seen = [*dict.fromkeys([*self._seen, each.payload["label"]])][:MAX_SEEN]
        config, model = self._daemon.config, self._daemon.loop.pipeline.kit.model
        learned = model.classes if model else ()
        revision = self._daemon.store.labels.revision()
        made_from = list(config.zones), list(config.lines), revision, [*self._seen, *learned]
        if made_from != self._made_from:
            labels = [*made_from[-1], *self._daemon.store.labels.classes()]
            self._current = self._entities.all(config, labels, self._plugins())
            self._made_from = made_from
            self._announce()
        if "birth" in news:
            self._greet()

    def _plugins(self) -> dict[str, list[str]]:
        registry = self._daemon.registry
        return {
            kind: [AUTO] * bool(registry.candidates(kind, AUTO)) + registry.names(kind)
            for kind in SWAPPABLE
        }

    def _gone(self) -> dict[str, str]:
        gone = [entry for entry in self._platforms.items() if entry[0] not in self._current]
        return dict(gone[-MAX_GONE:])

    def _announce(self) -> None:
        """An entity that is given with nothing but its platform is deleted."""
        gone = self._gone()
        self._platforms = gone | {name: it["platform"] for name, it in self._current.items()}
        self._publish({name: {"platform": platform} for name, platform in gone.items()})
        self._remember()

    def _greet(self) -> None:
        """Home Assistant has started. It deletes only entities that it has discovered since, so
        those that may have gone while it was down come back for a moment, once."""
        self._sent = b""
        if gone := self._gone():
            self._publish({name: self._entities.stand_in(name, gone[name]) for name in gone})
            self._stopping.wait(STAND_IN_SECONDS)
        self._announce()
        self._platforms = {name: it for name, it in self._platforms.items() if name not in gone}
        self._remember()

    def _remember(self) -> None:
        if (note := {"seen": self._seen, "platforms": self._platforms}) != self._noted:
            # The recorder reports a full disk, and the next change tries again.
            with suppress(sqlite3.OperationalError):
                self._daemon.store.notes.set(NOTE, note)
                self._noted = note

    def _publish(self, former: dict[str, Component]) -> None:
        name, software = self._daemon.name, {"sw_version": version("edged")}
        config = {
            "device": {"identifiers": [device_id(name)], "name": name, "model": "edged"} | software,
            "origin": {"name": "edged"} | software,
            "components": former | self._current,
        }
        payload = json.dumps(config, ensure_ascii=False, separators=(",", ":")).encode()
        if payload != self._sent:
            self._link.retain(config_topic(name), payload)
            self._sent = payload
