"""The daemon's capture thread: it keeps the newest frame, and keeps the camera connected."""

import logging
import math
import threading
import time
from dataclasses import replace
from typing import Literal, NamedTuple

from edged.camera.address import redact
from edged.camera.clock import LEAST_STEP
from edged.camera.source import Source, is_live, open_source
from edged.errors import ConfigError, EdgedError
from edged.nouns.frame import Frame

log = logging.getLogger(__name__)

State = Literal["connecting", "ok", "down", "paused", "ended"]

FIRST_RETRY, LAST_RETRY = 0.5, 8.0
"""Seconds between attempts, doubling. A camera that is back is seen within ten seconds."""
SILENT_SECONDS = 7.0
"""A camera is down after so long without a picture, even if its source has not given up on it."""
STEADY_SECONDS = 60.0
"""A connection this long ends the outage: the next fault is logged and retried soon."""
REMINDER_SECONDS = 3600.0
"""How often the log repeats a problem that goes on."""
CALM_GAP = 0.18
"""Seconds between a camera's frames in a calm scene. Five a second still catch a fast car."""
STOP_SECONDS = 0.5
"""How long `stop` waits. A thread that a silent camera holds ends by itself within seconds."""


class _Arrival(NamedTuple):
    frame: Frame
    connection: int
    at: float


class Feed:
    """A file or `demo:` plays in real time, and holds its place while paused."""

    def __init__(self, source: str, max_fps: float | None) -> None:
        self.dropped = 0
        """Frames that were replaced before they were taken, or skipped to catch up."""
        self.calm = False
        """Set this while nothing moves, and a camera's frames come no closer than CALM_GAP."""
        self.spared = 0
        """Frames that were left out for that reason."""
        self.connection = 0
        """The connection that the last taken frame came from, counted from 1."""
        self.arrived = 0.0
        """The `time.monotonic()` at which the last taken frame arrived."""
        self._address, self._max_fps, self._live = source, max_fps, is_live(source)
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._state: State = "connecting"
        self._problem: str | None = None
        self._paused = self._stopped = self._woken = False
        self._source: Source | None = None
        self._waiting: _Arrival | None = None
        self._connections = 0
        self._latest: tuple[float, float] | None = None
        """The time of the latest frame, and when it arrived."""
        self._logged: dict[str, float] = {}
        self._owes_good_news = False

    @property
    def state(self) -> State:
        with self._changed:
            if self._state == "ended":
                return "ok" if self._waiting else "ended"
            return "paused" if self._paused else "down" if self._silent() else self._state

    @property
    def problem(self) -> str | None:
        """Why the camera is down, or why the source ended without playing."""
        with self._changed:
            return "the camera gives no pictures" if self._silent() else self._problem

    def start(self) -> None:
        self._thread.start()

    def take(self, timeout: float | None) -> Frame | None:
        """The newest frame. None after the timeout, after `wake`, or once there will be no more."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._waiting or self._woken or self._state == "ended", timeout
            )
            arrival, self._waiting, self._woken = self._waiting, None, False
            if arrival is None:
                return None
            frame, self.connection, self.arrived = arrival
            return frame

    def wake(self) -> None:
        """Make the current or the next `take` return at once."""
        with self._changed:
            self._woken = True
            self._changed.notify_all()

    def pause(self) -> None:
        """Close the camera. No frame is given out from now until `resume`."""
        with self._changed:
            self._paused, self._waiting = True, None
            if self._live and self._state != "ended":
                self._state, self._problem = "connecting", None
                if self._source:
                    self._source.interrupt()
                    self._source = None
            self._changed.notify_all()

    def resume(self) -> None:
        with self._changed:
            self._paused = False
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self.pause()
        if self._thread.is_alive():
            self._thread.join(STOP_SECONDS)

    def _silent(self) -> bool:
        if not (self._live and self._state == "ok" and self._latest):
            return False
        spacing = 1 / self._max_fps if self._max_fps else 0
        return time.monotonic() - self._latest[1] > SILENT_SECONDS + spacing

    def _run(self) -> None:
        retry = FIRST_RETRY
        while self._await_resume():
            began = time.monotonic()
            try:
                self._capture()
            except Exception as error:  # Whatever a camera does, the thread must go on.
                if time.monotonic() - began > STEADY_SECONDS:
                    retry = FIRST_RETRY
                    self._logged.clear()
                problem = str(error) if isinstance(error, EdgedError) else redact(repr(error))
                if not self._live or isinstance(error, ConfigError):
                    self._problem = problem
                    break
                self._go_down(problem)
                self._sleep(retry)
                retry = min(2 * retry, LAST_RETRY)
            if not self._live:
                break
        with self._changed:
            self._state = "ended"
            self._changed.notify_all()

    def _capture(self) -> None:
        with open_source(self._address, self._max_fps) as source:
            with self._changed:
                self._source = source
                if self._paused and self._live:
                    return
            self._connections += 1
            if self._live:
                self._relay(source)
            else:
                self._play(source)

    def _relay(self, source: Source) -> None:
        offset, last = None, -math.inf

        def wanted(time: float) -> bool:
            spare = self.calm and time - last < CALM_GAP
            self.spared += spare
            return not spare

        source.wanted = wanted
        for frame in source:
            last = frame.time
            if offset is None:
                offset = self._time_now() - frame.time
            with self._changed:
                self.dropped, source.skipped = self.dropped + source.skipped, 0
                if self._source is source:
                    self._deliver(frame, offset)
            if self._owes_good_news:
                self._owes_good_news = False
                log.info("the camera is back, at %dx%d", *frame.size)

    def _play(self, source: Source) -> None:
        start, offset = time.monotonic(), 0.0
        for frame in source:
            with self._changed:
                self._sleep(start + frame.time - time.monotonic())
                if self._paused:
                    if not self._await_resume():
                        return
                    start, offset = time.monotonic() - frame.time, self._time_now() - frame.time
                    self._connections += self._latest is not None
                self._deliver(frame, offset)
        if source.warning:
            log.warning("%s", source.warning)

    def _time_now(self) -> float:
        """The time for a frame that follows a gap."""
        if self._latest is None:
            return 0.0
        latest, arrived = self._latest
        return latest + max(time.monotonic() - arrived, LEAST_STEP)

    def _deliver(self, frame: Frame, offset: float) -> None:
        now = time.monotonic()
        self.dropped += self._waiting is not None
        self._waiting = _Arrival(replace(frame, time=frame.time + offset), self._connections, now)
        self._latest = frame.time + offset, now
        self._state, self._problem = "ok", None
        self._changed.notify_all()

    def _go_down(self, problem: str) -> None:
        with self._changed:
            if self._paused:
                return
            self._state, self._problem = "down", problem
        now = time.monotonic()
        if now - self._logged.get(problem, -math.inf) > REMINDER_SECONDS:
            self._logged[problem], self._owes_good_news = now, True
            log.warning("%s; trying again until it is back", problem)

    def _sleep(self, seconds: float) -> None:
        """Pausing and stopping cut it short."""
        with self._changed:
            self._changed.wait_for(lambda: self._paused, seconds)

    def _await_resume(self) -> bool:
        """False if the feed was stopped instead."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or not self._paused)
            return not self._stopped
