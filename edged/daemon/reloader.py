"""The one path for every change: a saved config, SIGHUP, `reload`, `use` and a new model."""

import logging
import threading
from collections.abc import Sequence
from typing import Any

from edged.camera.feed import Feed
from edged.camera.source import is_live, open_source
from edged.config.resolver import Resolved, Resolver
from edged.config.schema import Config
from edged.daemon.fallback import Fallback
from edged.daemon.looker import Looker
from edged.daemon.loop import FrameLoop
from edged.daemon.recorder import Recorder
from edged.errors import ConfigError, EdgedError
from edged.pipeline.pipeline import Pipeline
from edged.plugins.hooks import Kind
from edged.plugins.kit import Kit, Workshop
from edged.store.overrides import store_overrides, stored_overrides
from edged.store.privacy import blank_stored_crops
from edged.store.store import Store

log = logging.getLogger(__name__)


def new_feed(config: Config, store: Store) -> Feed:
    feed = Feed(config.source, config.camera.max_fps)
    if store.notes.get("paused"):
        feed.pause()
    return feed


def try_source(source: str, connect: bool) -> None:
    """Refuse a source that would end the run. A camera that is merely down may come later."""
    try:
        if connect or not is_live(source):
            with open_source(source):
                pass
    except EdgedError as error:
        if isinstance(error, ConfigError) or not is_live(source):
            raise


def _fixed(config: Config) -> dict[str, object]:
    """The settings that only a restart takes up."""
    return {"camera.name": config.camera.name, "mqtt": config.mqtt, "web": config.web}


class Reloader:
    def __init__(
        self,
        resolver: Resolver,
        resolved: Resolved,
        store: Store,
        loop: FrameLoop,
        looker: Looker,
        recorder: Recorder,
        fallback: Fallback,
    ) -> None:
        self.resolved = resolved
        self._refusal: str | None = None
        self.requested = False
        """Set by SIGHUP."""
        self.lock = threading.RLock()
        self._resolver, self._store, self._fallback = resolver, store, fallback
        self._loop, self._looker, self._recorder = loop, looker, recorder
        self._workshop = Workshop(resolver.registry, store)
        self._started = _fixed(resolved.config)
        self._seen = self._read = self._stamp()
        self._versions = store.models.live_versions()

    @property
    def problem(self) -> str | None:
        """Why the file's settings are not all in use."""
        now = _fixed(self.resolved.config)
        waiting = ", ".join(key for key, value in now.items() if value != self._started[key])
        return self._refusal or (f"restart to take up the new {waiting}" if waiting else None)

    def _stamp(self) -> object:
        try:
            status = self._resolver.file and self._resolver.file.stat()
        except OSError:
            return None
        return status and (status.st_ino, status.st_mtime_ns, status.st_size)

    def poll(self) -> None:
        """Take up a signal, a saved file, a new model or a failing plugin."""
        # A file that has not changed for one tick is unlikely to be half-written.
        before, self._seen = self._seen, self._stamp()
        if self.requested or before == self._seen != self._read:
            self.requested, self._read = False, self._seen
            try:
                self.reload()
            except EdgedError as error:
                log.error("the new settings are not in use: %s", error)
        if self._fallback.due:
            with self.lock:
                struck = self._fallback.strike(self.resolved.config, self._loop.pipeline.kit.names)
                self._apply(self.resolved, afresh=struck)
                self._fallback.acquit(struck)
        if self._store.models.live_versions() != self._versions:
            self.refresh()

    def refresh(self) -> None:
        """Take up the models that are live now."""
        with self.lock:
            self._apply(self.resolved)

    def reload(self) -> list[str]:
        """Read the file again, and give plugins that were set aside another chance."""
        with self.lock:
            try:
                resolved = self._resolver.resolve(stored_overrides(self._store))
                self._fallback.pardon()
                return self._apply(resolved)
            except EdgedError as error:
                self._refusal = f"the new settings are not in use: {error}"
                raise

    def override(self, key: tuple[str, ...], value: Any) -> list[str]:
        with self.lock:
            resolved = self._resolver.resolve(stored_overrides(self._store), [(key, value)])
            if key[-1] == "use":
                self._fallback.pardon()
            return self._apply(resolved)

    def _apply(self, resolved: Resolved, afresh: Sequence[Kind] = ()) -> list[str]:
        """Build beside the running parts, then swap. Returns the sections that changed."""
        config, old = self._fallback.apply(resolved.config), self._loop.pipeline.kit
        self._versions = self._store.models.live_versions()
        if moved := config.source != old.config.source:
            try_source(config.source, connect=self._loop.feed.state != "paused")
        kit = self._workshop.kit(config, old, afresh)
        if config.constraints != old.config.constraints:
            self._workshop.constraints(config)
        if config.follower != old.config.follower or "follower" in afresh:
            self._replace_followers(config)
        store_overrides(self._store, resolved.overrides)
        self._swap(kit, old)
        # At once: if a step below failed, the next model would bring the old settings back.
        if resolved is not self.resolved:
            self.resolved, self._refusal = resolved, None
        if moved or config.camera.max_fps != old.config.camera.max_fps:
            self._replace_feed(config)
        if config.masks != old.config.masks:
            self._recorder.worker.flush()
            if blank_stored_crops(self._store, config.masks):
                self._recorder.show(None)
        changed = [key for key, value in config if value != getattr(old.config, key)]
        if changed:
            log.info(
                "changed: %s%s", ", ".join(changed), f"; {self.problem}" if self.problem else ""
            )
        return changed

    def _swap(self, kit: Kit, old: Kit) -> None:
        def swap(pipeline: Pipeline) -> None:
            self._looker.use(kit)
            pipeline.swap(kit)

        self._loop.call(swap)
        self._looker.worker.flush()
        old.close(but=kit)
        if kit.names != old.names or kit.recogniser is not old.recogniser:
            log.info("%s", kit.summary)

    def _replace_followers(self, config: Config) -> None:
        self._workshop.build("follower", config.follower, config, warm=False).part.close()
        followers = self._workshop.followers(config)
        self._loop.call(lambda pipeline: pipeline.targets.replace(followers))

    def _replace_feed(self, config: Config) -> None:
        old, feed = self._loop.feed, new_feed(config, self._store)
        feed.dropped = old.dropped
        self._loop.call(lambda _: self._loop.change_camera(feed))
        old.stop()
        feed.start()
