"""Frame times that can be trusted, and which frames `max_fps` keeps."""

import math

USUAL_FPS = 25.0
"""Assumed of video that states no rate and has no timestamps."""
LEAST_STEP = 1e-4
"""Seconds between two frames that came at once."""
SMOOTHING = 0.1
"""The weight of the newest step in the typical step."""
EARLY = 0.6
"""The steps by which a frame may be early and still be the nearest to its turn: half, and a bit
more so that rounding decides nothing."""
ABOUT_AS_FAST = 0.75
"""A source whose step is this much of the wanted one is thinned only once it is a frame ahead."""
PATIENCE = 2.0
"""Seconds by which decoding may fall behind a camera."""
DRIFT = 0.005
"""How much slower than ours a camera's clock may run without seeming to be a backlog."""


class Clock:
    """Turns timestamps that may be missing, repeat, jump or wrap into times that rise from 0."""

    def __init__(self, fps: float | None) -> None:
        self._step = 1 / (fps or USUAL_FPS)
        self._stamp: float | None = None
        self._time: float | None = None

    def tick(self, stamp: float | None, longest: float = math.inf) -> float:
        """The next frame's time. A step back, or of over `longest` seconds, is a typical one."""
        step = math.nan if stamp is None or self._stamp is None else stamp - self._stamp
        if 0 < step <= longest:
            self._step += SMOOTHING * (min(step, 2 * self._step) - self._step)
        else:
            step = self._step
        self._stamp = stamp
        self._time = 0.0 if self._time is None else self._time + max(step, LEAST_STEP)
        return round(self._time, 9)


class Backlog:
    """Notices that frames are decoded later and later, so that only key frames should be."""

    def __init__(self) -> None:
        self.seconds = 0.0
        """How much later than the promptest frame the latest was."""
        self._promptest, self._patience = math.inf, PATIENCE
        self._last_gain = 0.0

    @property
    def too_long(self) -> bool:
        return self.seconds > self._patience

    def note(self, time: float, arrival: float) -> None:
        delay = arrival - time * (1 + DRIFT)
        if not self.too_long or delay - self._promptest < self.seconds:
            self._last_gain = arrival
        elif arrival - self._last_gain > PATIENCE:
            # Skipping won nothing back, so it is the camera's clock that is slow.
            self._promptest, self._patience = delay, 2 * self._patience
        self._promptest = min(self._promptest, delay)
        self.seconds = delay - self._promptest


class Thinning:
    """Keeps at most `max_fps` frames a second, as evenly as the source allows."""

    def __init__(self, max_fps: float | None, fps: float | None) -> None:
        self._period = 1 / max_fps if max_fps else 0.0
        self._step = 1 / fps if fps else self._period
        self._last: float | None = None
        self._due = 0.0

    def keeps(self, time: float) -> bool:
        if self._last is not None:
            self._step += SMOOTHING * (min(time - self._last, 2 * self._period) - self._step)
        self._last = time
        slack = self._period if self._step > ABOUT_AS_FAST * self._period else EARLY * self._step
        if time < self._due - slack:
            return False
        self._due = max(self._due, time - slack) + self._period
        return True
