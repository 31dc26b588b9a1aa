"""Starts learning runs in a child process, one at a time."""

import json
import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from edged.daemon.recorder import Recorder
from edged.daemon.workers import OnError, Worker
from edged.errors import EdgedError
from edged.events.payloads import LearningEvent
from edged.learning.run import outdated, recipe, settle
from edged.plugins.kit import Kit
from edged.store.store import Store

MAX_SECONDS = 3 * 3600
"""A run that takes longer is taken to hang."""
RETRY_SECONDS = 3600
"""After a failed run, the same one is not started by itself for this long."""

log = logging.getLogger(__name__)


class Trainer:
    def __init__(
        self,
        store: Store,
        recorder: Recorder,
        kit: Callable[[], Kit],
        go_live: Callable[[], None],
        on_error: OnError,
    ) -> None:
        # The queue holds one reason, so all triggers during a run merge into one more.
        self._worker: Worker[str] = Worker("trainer", self._run, 1, on_error)
        self._store, self._recorder, self._kit, self._go_live = store, recorder, kit, go_live
        self._lock = threading.Lock()
        self._child: subprocess.Popen[str] | None = None
        self._wanted = False
        self._started = 0.0
        self._running = False
        self._changed: tuple[list[Any], float] = ([], 0.0)
        """The recipe as last seen, and when a run on it may start."""

    @property
    def busy(self) -> bool:
        return self._running or self._wanted

    def start(self) -> None:
        self._worker.start()

    def stop(self) -> None:
        self.cancel()
        self._worker.stop()

    def request(self, reason: str) -> None:
        with self._lock:
            self._wanted = True
            self._worker.offer(reason)

    def cancel(self) -> None:
        """When this returns, no run that was under way or asked for can still store a model."""
        with self._lock:
            self._wanted = False
            if self._child:
                self._child.kill()
                self._child.wait()

    def hold(self) -> None:
        """Keep the live model until there are new labels or a run is asked for."""
        settle(self._store, self._recipe(), held=True)

    def _recipe(self) -> list[Any]:
        kit = self._kit()
        return recipe(self._store, kit.config, kit.trained)

    def poll(self) -> None:
        now, current, settings = time.monotonic(), self._recipe(), self._kit().config.learning
        if current != self._changed[0]:
            self._changed = current, now + settings.after_seconds
        if self._running and now - self._started > MAX_SECONDS:
            self.cancel()
        ready = not self.busy and now >= self._changed[1]
        if ready and (reason := outdated(self._store, current, settings.every_hours)):
            self.request(reason)

    def _run(self, reasons: list[str]) -> None:
        attempt = self._changed[0]
        try:
            if reasons and (child := self._spawn()):
                self._recorder.publish(LearningEvent(type="started", reason=reasons[0]))
                self._conclude(self._converse(child, reasons[0]), reasons[0], attempt)
        except (EdgedError, OSError) as error:
            self._conclude({"error": str(error)}, reasons[0], attempt)
        finally:
            self._running = False

    def _spawn(self) -> subprocess.Popen[str] | None:
        """None if the run has been cancelled."""
        with self._lock:
            if not self._wanted:
                return None
            self._running, self._wanted, self._started = True, False, time.monotonic()
            # Its own group, so that Ctrl-C reaches only the daemon. A session of its own would get
            # an equal share of the CPU from Linux, however nice it is.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "edged.learning.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                process_group=0,
            )
            return self._child

    def _converse(self, child: subprocess.Popen[str], reason: str) -> dict[str, Any]:
        kit = self._kit()
        news: dict[str, Any] = {}
        settings = kit.config.model_dump(
            mode="json", include={"classifier", "constraints", "models_dir"}
        )
        order = {"state": str(self._store.folder), "config": settings, "classifiers": kit.trained}
        assert child.stdin
        assert child.stdout
        with suppress(BrokenPipeError), child:
            print(json.dumps(order), file=child.stdin, flush=True)
            for line in child.stdout:
                news = json.loads(line) if line.endswith("\n") else {}
                if "progress" in news:
                    self._recorder.publish(LearningEvent(type="progress", reason=reason, **news))
        return news

    def _conclude(self, last: dict[str, Any], reason: str, attempt: list[Any]) -> None:
        if "report" in last:
            self._go_live()
            model = self._kit().model
            version = model.version if model else None
            self._recorder.publish(LearningEvent(type="done", reason=reason, model=version, **last))
            return
        error = last.get("error", "the run was stopped before it ended")
        log.warning("learning failed, and the old model stays: %s", error)
        self._changed = attempt, time.monotonic() + RETRY_SECONDS
        self._recorder.publish(LearningEvent(type="failed", reason=reason, error=error))
