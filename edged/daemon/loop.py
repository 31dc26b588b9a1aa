"""The frame loop. It alone touches the pipeline, and it waits for nothing but frames."""

import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from edged.camera.feed import Feed
from edged.daemon.looker import Looker
from edged.daemon.notify import notify
from edged.daemon.recorder import Recorder
from edged.daemon.workers import OnError
from edged.errors import EdgedError
from edged.nouns.frame import Frame
from edged.pipeline.meter import PluginFailed
from edged.pipeline.pipeline import Pipeline
from edged.pipeline.step import Step

T = TypeVar("T")

TICK = 0.25
"""Seconds that the loop waits for a frame before it looks for other work."""
WATCHDOG = 2.0
"""Seconds between signs of life to systemd."""
CALM_SECONDS = 2.0
"""With nothing in view for this long, a camera's frames are taken less often."""
PATIENCE = 30.0
"""Seconds that another thread waits for the loop."""

log = logging.getLogger(__name__)


class FrameLoop:
    def __init__(
        self, feed: Feed, pipeline: Pipeline, looker: Looker, recorder: Recorder, on_error: OnError
    ) -> None:
        self.feed, self.pipeline = feed, pipeline
        self.frames = 0
        self.relearned = -float("inf")
        """When the view last changed as a whole, on the monotonic clock."""
        self.stopping = False
        self._looker, self._recorder, self._on_error = looker, recorder, on_error
        self._calls: deque[tuple[Callable[[Pipeline], Any], Future[Any]]] = deque()
        self._origin = time.monotonic()
        """Frame time 0, on the monotonic clock."""
        self._stirred = 0.0
        self._shift = 0.0
        """Seconds added to a new camera's frames, so that frame time never runs backwards."""
        self._last: tuple[int, float] | None = None
        """The connection and the time of the last frame, unless the stream has broken since."""

    def call(self, change: Callable[[Pipeline], T]) -> T:
        """From another thread: run this between two frames, and wait for its result."""
        if self.stopping:
            raise EdgedError("edged is stopping")
        future: Future[T] = Future()
        self._calls.append((change, future))
        self.feed.wake()
        return future.result(PATIENCE)

    def change_camera(self, feed: Feed) -> None:
        """Call this between two frames."""
        self._interrupt()
        self.pipeline.forget_scene()
        self.feed, self._shift = feed, time.monotonic() - self._origin

    def run(self) -> None:
        """Until `stopping` is set or a file has ended."""
        fed = 0.0
        while not self.stopping and self.feed.state != "ended":
            frame = self.feed.take(TICK)
            try:
                if frame:
                    self._work(replace(frame, time=frame.time + self._shift))
                elif self.feed.state != "ok":
                    self._interrupt()
            except PluginFailed as error:
                self._on_error(error)
                self._hand_on(self.pipeline.drain())
            self._answer_calls()
            if time.monotonic() - fed > WATCHDOG:
                fed = time.monotonic()
                notify("WATCHDOG=1")

    def finish(self) -> None:
        self.stopping = True
        self._answer_calls()
        try:
            self.pipeline.end_tracks()
            for name in self.pipeline.targets.names:
                self.pipeline.targets.save(name)
        except PluginFailed as error:
            log.warning("%s", error)
        self._hand_on(self.pipeline.drain())

    def _work(self, frame: Frame) -> None:
        if self._last and self._last[0] == self.feed.connection:
            self._recorder.observed.add(frame.time - self._last[1])
        else:
            self._interrupt()
        self._last, self._origin = (
            (self.feed.connection, frame.time),
            self.feed.arrived - frame.time,
        )
        self._hand_on(self.pipeline.step(frame, self._looker.answers(), self._looker.busy))
        self.frames += 1
        found = self.pipeline.foreground
        if found and found.relearning:
            self.relearned = time.monotonic()
        if not found or found.relearning or self.pipeline.roster.tracks or found.mask.any():
            self._stirred = frame.time
        self.feed.calm = frame.time - self._stirred > CALM_SECONDS

    def _interrupt(self) -> None:
        self._last = None
        self.pipeline.interrupt()
        self._hand_on(self.pipeline.drain())

    def _answer_calls(self) -> None:
        while self._calls:
            change, future = self._calls.popleft()
            try:
                result = change(self.pipeline)
                self._hand_on(self.pipeline.drain())
                future.set_result(result)
            except Exception as error:
                future.set_exception(error)

    def _hand_on(self, step: Step) -> None:
        self._looker.ask(step.requests)
        # The wall clock may have jumped since the frame came, so the epoch is never kept.
        self._recorder.record(step, time.time() - time.monotonic() + self._origin)
