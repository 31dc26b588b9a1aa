"""Where blobs keep coming to nothing, as in leaves, water and rain. There, proof takes longer."""

import math

import numpy as np

from edged import Box, Size
from edged_plugins.trackers.online.view import grown

GRID = 16, 12
"""Cells across and down."""
MEMORY = 20.0
"""Seconds in which a failed candidate is forgotten."""
MOST = 4.0
"""The most by which the proof is lengthened, so that what walks there is still found."""
EACH = 0.3
"""What each failed candidate adds."""
FIRST = 3.0
"""Seconds after the first frame in which all places are in doubt, as nothing is known of them."""


class Unrest:
    def __init__(self, size: Size, time: float) -> None:
        self._scale = GRID[0] / size[0], GRID[1] / size[1]
        self._failures = np.zeros(GRID[::-1])
        self._began = self._time = time

    def note(self, box: Box, time: float) -> None:
        """A candidate has vanished here."""
        self._failures *= math.exp((self._time - time) / MEMORY)
        self._failures[self._cells(box)] += 1
        self._time = time

    def factor(self, box: Box, time: float) -> float:
        """How many times as far as usual a candidate must travel here."""
        failures = self._failures[self._cells(box)].mean() * math.exp((self._time - time) / MEMORY)
        return min(MOST, 1 + EACH * float(failures) + max(0, FIRST - (time - self._began)))

    def _cells(self, box: Box) -> tuple[slice, slice]:
        return grown(box.scaled(*self._scale), 0.5, 0.5).slices(GRID)
