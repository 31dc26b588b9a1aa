"""Stores what the pipeline gives, and then publishes it. So no id or `seq` is ever used twice."""

import json
import logging
import shutil
import sqlite3
import time
from collections.abc import Callable
from dataclasses import replace

from edged.daemon.observed import Observed
from edged.daemon.workers import OnError, Worker
from edged.events.payloads import Event, TrackEvent, ZoneEvent
from edged.events.stamping import Message, Stamper, topic_of
from edged.mqtt.link import Link
from edged.mqtt.outbox import Letter
from edged.nouns.arrays import Image
from edged.pictures import to_jpeg
from edged.pipeline.step import Step
from edged.store.keeping import keep
from edged.store.opening import is_damage
from edged.store.store import Store

BACKLOG = 2000
"""Steps that may wait for a slow disk."""
RESERVE = 20 << 20
"""Bytes of disk below which pictures are no longer stored, to leave room for labels and events."""

log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, store: Store, camera: str, link: Link | None, on_error: OnError) -> None:
        self.listeners: list[Callable[[Message], object]] = []
        """Each hears every message on the recorder's thread, and must not wait."""
        self.problem: str | None = None
        self.dropped = 0
        self.observed = Observed()
        self.worker = Worker("recorder", self._record, BACKLOG, on_error)
        self._store, self._link, self._on_error = store, link, on_error
        self.stamper = Stamper(camera, store.notes.get("seqs"))
        self._snapshot_topic = topic_of(camera, "snapshot")
        self._last_id = self._cleared = 0
        self._recover()

    def _recover(self) -> None:
        """Take up what the last run left unsent, and end the tracks that it left open."""
        for id, topic, payload in self._store.db.run("SELECT * FROM outbox ORDER BY id"):
            self._last_id = id
            if self._link:
                self._link.put(Letter(topic, payload.encode(), id, delayed=True))
        for ending, last_seen in self._store.tracks.owed():
            end = TrackEvent.model_validate(ending | {"at": 0, "zones": []})
            about = {"at": 0, "track": end.id, "category": end.category, "label": end.label}
            exits = [ZoneEvent(zone=zone, type="exit", **about) for zone in ending["zones"]]
            self.record(Step([*exits, end], owed=end.id), last_seen)

    def record(self, step: Step, epoch: float) -> None:
        """`epoch` is the Unix time of frame time 0. It never waits."""
        worthwhile = step.events or step.stores or step.snapshot is not None
        if worthwhile and not self.worker.offer((step, epoch)):
            self.dropped += sum(not event.fleeting for event in step.events)

    def publish(self, event: Event) -> None:
        self.record(Step([event]), 0)

    def show(self, picture: Image | None) -> None:
        """Put a picture on the `snapshot` topic, or clear it."""
        if self._link:
            self._link.retain(self._snapshot_topic, b"" if picture is None else to_jpeg(picture))

    def tidy(self) -> None:
        """Have the events that the broker has taken deleted from the disk."""
        if self._link and self._link.outbox.settled > self._cleared:
            self.worker.offer((Step(), 0))

    def close(self) -> None:
        self._write([], [])

    def _record(self, steps: list[tuple[Step, float]]) -> None:
        pairs = [
            self._address(event, epoch, delayed=step.owed is not None)
            for step, epoch in steps
            for event in step.events
        ]
        durable = [letter for message, letter in pairs if message.durable]
        if durable or any(step.stores or not step.events for step, _ in steps):
            self._write(steps, durable)
        for step, _ in steps:
            if step.snapshot is not None:
                self.show(step.snapshot)
        for message, letter in pairs:
            if self._link:
                self._link.put(letter)
            for listener in self.listeners:
                listener(message)

    def _address(self, event: Event, epoch: float, delayed: bool) -> tuple[Message, Letter]:
        message = self.stamper.stamp(event, time.time() if event.at is None else epoch + event.at)
        self._last_id += message.durable
        payload = json.dumps(message.payload, ensure_ascii=False).encode(errors="replace")
        id = self._last_id if message.durable else None
        if delayed:
            message.payload["delayed"] = True
        return message, Letter(message.topic, payload, id, message.retained, delayed)

    def _write(self, steps: list[tuple[Step, float]], letters: list[Letter]) -> None:
        store, observed = self._store, self.observed.unstored()
        settled = self._link.outbox.settled if self._link else 0
        try:
            cramped = shutil.disk_usage(store.folder).free < RESERVE
            with store.db.transaction():
                for step, epoch in steps:
                    keep(store, _without_pictures(step) if cramped else step, epoch)
                if self._link:
                    rows = [(it.id, it.topic, it.payload.decode()) for it in letters]
                    store.db.run_each("INSERT INTO outbox VALUES (?, ?, ?)", rows)
                    store.db.run("DELETE FROM outbox WHERE id <= ?", [settled])
                store.notes.set("seqs", self.stamper.seqs)
                store.counts.observe(observed)
        except (OSError, sqlite3.Error) as error:
            if is_damage(error):
                self._on_error(error)
            self._complain(f"nothing is being stored: {error}")
        else:
            self.observed.stored(observed)
            self._complain("the disk is nearly full, so no crops are stored" if cramped else None)
        self._cleared = settled

    def _complain(self, problem: str | None) -> None:
        if problem and problem != self.problem:
            log.warning("%s", problem)
        self.problem = problem


def _without_pictures(step: Step) -> Step:
    records = {id: (began, replace(it, crops=())) for id, (began, it) in step.records.items()}
    return replace(step, records=records, patches=[], targets={})
