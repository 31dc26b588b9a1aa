"""Says how the daemon is doing."""

import logging
import secrets
import time
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import psutil
from paho.mqtt.client import MQTTMessage

from edged.events.payloads import Health
from edged.mqtt.fleet import readable

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

EVERY = 10.0
"""Seconds between reports while nothing changes."""
OVERLOAD = 0.1
"""The share of frames that must be dropped before the daemon calls itself overloaded."""
RELEARNING_SHOWN = 60.0
TWIN_SHOWN = 3 * EVERY
"""Seconds for which these stay in the report."""

log = logging.getLogger(__name__)


class HealthReporter:
    def __init__(self, daemon: "Daemon") -> None:
        self.latest: Health | None = None
        self._daemon = daemon
        self._process = psutil.Process()
        self._fixed = {"instance": secrets.token_hex(4), "version": version("edged")}
        self._began = time.monotonic()
        self._twin_seen = -float("inf")
        self._state: dict[str, Any] = {}
        self._mark = self._began, 0, 0, time.process_time()
        self._rates = {"fps": 0.0, "cpu_percent": 0.0}
        self._overloaded = False

    def hear(self, message: MQTTMessage) -> None:
        """A report on this camera's own topic that is not ours comes from a twin."""
        report = readable(message)
        instance = report.get("instance") if isinstance(report, dict) else None
        if not message.retain and instance not in (None, self._fixed["instance"]):
            if time.monotonic() - self._twin_seen > TWIN_SHOWN:
                log.error("%s", self._twin_problem())
            self._twin_seen = time.monotonic()

    def _twin_problem(self) -> str:
        return (
            f"another edged also publishes as {self._daemon.name!r}: give each its own camera.name"
        )

    def _measure(self, now: float) -> None:
        loop = self._daemon.loop
        mark = now, loop.frames + loop.feed.spared, loop.feed.dropped, time.process_time()
        seconds, frames, dropped, cpu = (b - a for a, b in zip(self._mark, mark, strict=True))
        self._rates = {
            "fps": round(frames / seconds, 1),
            "cpu_percent": round(100 * cpu / seconds, 1),
        }
        self._overloaded = dropped > OVERLOAD * (frames + dropped)
        self._mark = mark

    def _current_state(self, now: float) -> dict[str, Any]:
        daemon = self._daemon
        feed, pipeline = daemon.loop.feed, daemon.loop.pipeline
        problems = [
            feed.problem if feed.state != "ok" else None,
            daemon.link and daemon.link.problem,
            daemon.recorder.problem,
            daemon.reloader.problem,
            *daemon.fallback.problems,
            *list(daemon.problems.values()),
            now - self._twin_seen < TWIN_SHOWN and self._twin_problem(),
            self._overloaded and "frames are dropped for lack of CPU: lower camera.max_fps",
        ]
        return {
            "camera_state": feed.state,
            "problems": [problem for problem in problems if problem],
            "overloaded": self._overloaded,
            "relearning": now - daemon.loop.relearned < RELEARNING_SHOWN,
            "plugins": pipeline.kit.names,
            "set_aside": daemon.fallback.names,
            "model": pipeline.kit.model.version if pipeline.kit.model else None,
            "training": daemon.trainer.busy,
            "targets": pipeline.targets.names,
            "silenced": pipeline.roster.silenced,
        }

    def poll(self) -> None:
        daemon, now = self._daemon, time.monotonic()
        early = now - self._began < EVERY and not self._rates["fps"] and now - self._mark[0] > 2
        if due := early or now - self._mark[0] >= EVERY:
            self._measure(now)
        state = self._current_state(now)
        if not due and state == self._state:
            return
        self._state, link = state, daemon.link
        self.latest = Health(
            **state,
            **self._rates,
            **self._fixed,
            dropped_frames=daemon.loop.feed.dropped,
            dropped_looks=daemon.loop.pipeline.forgone_looks,
            dropped_events=daemon.recorder.dropped + (link.outbox.dropped if link else 0),
            outbox=link.outbox.backlog if link else 0,
            memory_mb=round(self._process.memory_info().rss / 1e6, 1),
            uptime=round(now - self._began, 1),
        )
        daemon.recorder.publish(self.latest)
