"""Tells from a glance that a frame holds nothing new, so that the last mask still stands."""

from typing import Any

import numpy as np
from numpy import float32, int32
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

MARGIN = 6.0
"""Grey levels beyond its range at which a block is news: half of what makes foreground."""
NEWS = 2
"""Blocks that must be news. The smallest object that the cut keeps touches more."""
MEMORY = 20.0
"""Seconds in which a range shrinks to a third: longer than the lull between two gusts."""


class Stillness:
    """The range of grey levels that each block has shown while it was found to be background."""

    def __init__(self, glance: Image) -> None:
        self._range = np.stack([glance.ravel()] * 2).astype(float32)

    def holds(self, glance: Image) -> bool:
        return _outside(glance.ravel(), self._range) < NEWS

    def learn(self, glance: Image, covered: Image, seconds: float) -> None:
        """Take in a glance that was examined, so many seconds after the last."""
        _stretch(glance.ravel(), covered.ravel(), min(1.0, seconds / MEMORY), self._range)


@kernel
def _outside(glance: Image, ranges: NDArray[Any]) -> int:
    """How many blocks of `glance` (n,) lie well outside their `ranges` (2, n)."""
    low, high, count = ranges[0], ranges[1], int32(0)
    for i in range(glance.size):
        level = float32(glance[i])
        count = int32(count + (max(low[i] - level, level - high[i]) > float32(MARGIN)))
    return int(count)


@kernel
def _stretch(glance: Image, covered: Image, rate: float, ranges: NDArray[Any]) -> None:
    """Shrink `ranges` (2, n) by `rate`, or wholly where `covered`, and stretch them to `glance`."""
    low, high = ranges[0], ranges[1]
    for i in range(glance.size):
        level, share = float32(glance[i]), float32(1) if covered[i] else float32(rate)
        low[i] = min(level, low[i] + share * (level - low[i]))
        high[i] = max(level, high[i] + share * (level - high[i]))
