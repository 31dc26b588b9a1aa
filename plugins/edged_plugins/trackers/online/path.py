"""Where a track has been, and how much of that has been reported."""

from collections import deque
from itertools import takewhile
from typing import TypeAlias

import numpy as np

from edged import Box

HISTORY = 8.0
"""Seconds that are remembered, for late looks and late confirmation."""

Step: TypeAlias = tuple[float, Box]


class Path:
    def __init__(self, time: float, box: Box) -> None:
        self.steps: deque[Step] = deque([(time, box)])
        """Where it was, or was expected to be, in each frame."""
        self.told: Step | None = None
        """The last step that was reported."""

    def add(self, time: float, box: Box) -> None:
        """A step at the time of the last one takes its place."""
        if self.steps[-1][0] == time:
            self.steps.pop()
        self.steps.append((time, box))
        while self.steps[0][0] < time - HISTORY:
            self.steps.popleft()

    def at(self, time: float) -> Box | None:
        return next((box for then, box in reversed(self.steps) if then <= time), None)

    def tell(self) -> list[Step]:
        """The steps since the last report. Across a gap they go straight from end to end."""
        told, self.told = self.told, self.steps[-1]
        if told is None:
            return list(self.steps)
        (start, first), (end, last) = told, self.told
        times = [time for time, _ in takewhile(lambda step: step[0] > start, reversed(self.steps))]
        if len(times) < 2:
            return [self.told][: len(times)]
        done = (np.array(times[::-1])[:, None] - start) / (end - start)
        boxes = (1 - done) * first + done * last
        return [(time, Box(*box)) for time, box in zip(times[::-1], boxes.tolist(), strict=True)]
