"""What every kind of source has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Self, TypeAlias

from edged.camera.clock import Thinning
from edged.nouns.frame import Frame

Offer: TypeAlias = tuple[float, Callable[[], Frame | None]]
"""A frame's time, and the work that makes the frame. That gives None if it proves damaged."""


class Source(ABC):
    """An open camera or file. Iterate over it once, inside `with`. Failures are EdgedError."""

    live = False
    """Whether frames come at the camera's pace. If not, they come as fast as they are read."""
    frame_count: int | None = None
    """About how many frames will come, if that is known."""
    fps: float | None = None
    """The rate that the source states, or `max_fps` if that is lower."""
    warning: str | None = None
    """After the last frame: what was wrong with a file that gave only part of its frames."""
    skipped = 0
    """Frames that were left undecoded to catch up with a camera."""

    def __init__(self) -> None:
        self._opened = ExitStack()
        self._thinning = Thinning(None, None)
        self._interrupted = False
        self.wanted: Callable[[float], bool] = lambda time: True
        """Asked with each frame's time after thinning. One that is not wanted is not converted."""

    def limit(self, max_fps: float | None) -> None:
        """Thin the frames to this rate. Those that are dropped are never converted."""
        self._thinning = Thinning(max_fps, self.fps)
        if max_fps and self.fps and max_fps < self.fps:
            if self.frame_count:
                self.frame_count = max(1, round(self.frame_count * max_fps / self.fps))
            self.fps = max_fps

    def interrupt(self) -> None:
        """End the iteration soon. Any thread may call this."""
        self._interrupted = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def __iter__(self) -> Iterator[Frame]:
        for time, make in self._offers():
            if self._interrupted:
                return
            if self._thinning.keeps(time) and self.wanted(time) and (frame := make()):
                yield frame

    @abstractmethod
    def _offers(self) -> Iterator[Offer]:
        """Every frame, with times that rise strictly from 0."""
