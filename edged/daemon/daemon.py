"""Wires the threads together, starts them, and stops them in order."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Protocol

from edged.commands.inbox import Inbox
from edged.config.resolver import Resolver
from edged.config.schema import Config
from edged.daemon.fallback import Fallback
from edged.daemon.health import HealthReporter
from edged.daemon.looker import Looker
from edged.daemon.loop import FrameLoop
from edged.daemon.memory import release_memory
from edged.daemon.notify import notify
from edged.daemon.recorder import Recorder
from edged.daemon.reloader import Reloader, new_feed
from edged.daemon.totals import Recounter
from edged.daemon.trainer import Trainer
from edged.daemon.workers import Ticker, Worker
from edged.errors import EdgedError
from edged.events.listeners import tell_plugins
from edged.events.stamping import Message, topic_of
from edged.homeassistant import announcer
from edged.mqtt.link import Link
from edged.pipeline.meter import Meter, PluginFailed
from edged.pipeline.pipeline import Pipeline
from edged.plugins.kit import Workshop
from edged.store.opening import is_damage, verify
from edged.store.overrides import store_overrides, stored_overrides
from edged.store.privacy import blank_stored_crops
from edged.store.pruning import prune
from edged.store.store import Store
from edged.web.service import WebService

TICK = 1.0
"""Seconds between looks at the config file, the store and the daemon's health."""
PRUNE_SECONDS = 300.0
VERIFY_SECONDS = 7 * 86_400.0
EVENT_BACKLOG = 10_000
"""Events that may wait for a slow plugin."""

log = logging.getLogger(__name__)


class Service(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


class Daemon:
    def __init__(self, resolver: Resolver, store: Store) -> None:
        resolved = resolver.resolve(stored_overrides(store))
        store_overrides(store, resolved.overrides)
        config = resolved.config
        self.name, self.store, self.registry = config.camera.name, store, resolver.registry
        self.problems: dict[str, str] = {}
        """What services want `health` to say, each under its own key."""
        self.workshop = Workshop(self.registry, store)
        self.fallback = Fallback()
        self._damage: Exception | None = None
        feed, kit = new_feed(config, store), self.workshop.kit(config)
        pipeline = Pipeline(kit, Meter(), store.tracks.next_id(), store.counts.totals())
        pipeline.targets.replace(self.workshop.followers(config))
        self.link = Link(config.mqtt, self.name) if config.mqtt.url else None
        self.recorder = Recorder(store, self.name, self.link, self.on_error)
        self._looker = looker = Looker(kit, self.on_error)
        self.loop = FrameLoop(feed, pipeline, looker, self.recorder, self.on_error)
        self.reloader = Reloader(
            resolver, resolved, store, self.loop, looker, self.recorder, self.fallback
        )
        self.trainer = Trainer(
            store, self.recorder, lambda: pipeline.kit, self.reloader.refresh, self.on_error
        )
        self.health = HealthReporter(self)
        self._recounter = Recounter(store, self.loop, self.recorder)
        self.services: list[Service] = [
            self.trainer,
            Ticker("health", self.health.poll, TICK, self.on_error),
            Ticker("chores", self._chores, TICK, self.on_error),
            Ticker("pruner", self.prune, PRUNE_SECONDS, self.on_error),
            Ticker("verifier", partial(verify, store), VERIFY_SECONDS, self.on_error),
        ]
        """They start last and stop first. Add to them before `run`."""
        self.web = WebService(self) if config.web.enabled else None
        if self.web:
            self.services.append(self.web)
        self._hearers: list[Service] = []
        if self.link:
            self.link.subscribe(topic_of(self.name, "health"), self.health.hear)
            self.services.append(Inbox(self, self.link).worker)
            announcer.attach(self, self.link)
        if self.registry.manager.hook.edged_on_event.get_hookimpls():
            self.listen("plugins", partial(tell_plugins, self.registry))

    @property
    def config(self) -> Config:
        return self.loop.pipeline.kit.config

    def pass_on(self, store: Store) -> None:
        """Give a new store the ids and `seq` that the damaged one may not have taken."""
        store.notes.set("last_track", self.loop.pipeline.roster.next_id - 1)
        store.notes.set("seqs", self.recorder.stamper.seqs)

    def listen(self, name: str, listener: Callable[[Message], None]) -> None:
        """Have every message heard on a thread of its own. Call this before `run`."""

        def work(messages: list[Message]) -> None:
            for message in messages:
                listener(message)

        worker = Worker(name, work, EVENT_BACKLOG, self.on_error)
        self.recorder.listeners.append(worker.offer)
        self._hearers.append(worker)

    def on_error(self, error: Exception) -> None:
        """Where every thread's failures go. Only a damaged store or closed stdout ends the run."""
        if isinstance(error, PluginFailed):
            self.fallback.note(error)
        elif is_damage(error):
            self._damage, self.loop.stopping = error, True
        elif isinstance(error, BrokenPipeError):
            self.loop.stopping = True
        elif not self.loop.stopping:
            expected = isinstance(error, EdgedError | OSError | sqlite3.Error)
            log.error("%s", error, exc_info=None if expected else error)

    def _chores(self) -> None:
        self.recorder.tidy()
        self.reloader.poll()
        self.trainer.poll()
        self._recounter.poll()

    def prune(self) -> None:
        with self.reloader.lock:
            if blank_stored_crops(self.store, self.config.masks):
                self.recorder.show(None)
        prune(self.store, self.config.store.keep_days, self.config.store.budget_mb)
        release_memory()

    def run(self) -> None:
        """Until the source ends or `loop.stopping` is set."""
        log.info("%s", self.loop.pipeline.kit.summary)
        with ExitStack() as stack:

            def start(*services: Service) -> None:
                for service in services:
                    service.start()
                    stack.callback(service.stop)

            stack.callback(lambda: self.loop.pipeline.kit.close())
            stack.callback(self.recorder.close)
            start(*([self.link] if self.link else []), *self._hearers)
            start(self.recorder.worker, self._looker.worker, *self.services)
            stack.callback(lambda: self.loop.feed.stop())
            stack.callback(self.loop.finish)
            self.loop.feed.start()
            notify("READY=1")
            self.loop.run()
        if self._damage:
            raise self._damage
        if self.loop.feed.state == "ended" and self.loop.feed.problem:
            raise EdgedError(self.loop.feed.problem)
