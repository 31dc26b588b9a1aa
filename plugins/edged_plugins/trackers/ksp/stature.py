"""How large a walker is at each row of the picture, learned from those who walked alone."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edged import Box

UPRIGHT = (1.8, 4.5)
"""The range of a walker's height over their width."""
BANDS = 24
"""Of rows. Each keeps its own samples, so a busy pavement does not crowd out the rest."""
SAMPLES = (6, 60)
"""The fewest samples that a band needs to count, and the most that it keeps."""
OUTLIER = 0.08
"""A band whose height is off the line by this share counts half."""
AGREED = 0.7
"""The share of samples that must lie within twice that. A wrong size would cut people up."""
LEVERAGE = 0.02
"""Bands that spread over less than this share of the picture say little about the slope. It is
then drawn to that of a camera whose horizon is the picture's top edge."""


class Stature(NamedTuple):
    """In the mask's pixels."""

    base: float
    slope: float
    width: float
    """Of a walker's box, in heights."""
    girth: float
    """The mean width of a walker's outline, in heights."""

    def height(self, feet: float) -> float:
        return self.base + self.slope * feet


class Statures:
    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._bands: list[deque[tuple[float, ...]]] = [
            deque(maxlen=SAMPLES[1]) for _ in range(BANDS)
        ]
        self._medians: dict[int, NDArray[np.float64]] = {}
        self._stale: set[int] = set()
        self._fitted: Stature | None = None

    def learn(self, box: Box, area: float) -> None:
        """Take note of a whole region of this many pixels that has been seen to travel."""
        if UPRIGHT[0] <= box.h / box.w <= UPRIGHT[1]:
            feet = box.y + box.h
            band = min(int(BANDS * feet / self._rows), BANDS - 1)
            self._bands[band].append((feet, box.h, box.w / box.h, area / box.h**2))
            if len(self._bands[band]) >= SAMPLES[0]:
                self._stale.add(band)

    def current(self) -> Stature | None:
        """None until somebody has walked by, and while the samples disagree."""
        if self._stale:
            self._medians |= {band: np.median(self._bands[band], axis=0) for band in self._stale}
            self._stale.clear()
            self._fitted = self._fit()
        return self._fitted

    def _fit(self) -> Stature | None:
        feet, heights, widths, girths = np.transpose(list(self._medians.values()))
        counts = np.array([len(self._bands[band]) for band in self._medians], np.float64)
        weights, doubt = counts / counts.sum(), (LEVERAGE * self._rows) ** 2
        for _ in range(5):
            row, height = weights @ feet, weights @ heights
            together = weights @ ((feet - row) * (heights - height)) + doubt * height / row
            slope = max(together / (weights @ (feet - row) ** 2 + doubt), 0.0)
            errors = (height + slope * (feet - row)) / heights - 1
            weights = counts / (1 + (errors / OUTLIER) ** 2)
            weights /= weights.sum()
        stature = Stature(height - slope * row, slope, weights @ widths, weights @ girths)
        samples = [sample for band in self._bands for sample in band]
        fitting = sum(abs(stature.height(y) / h - 1) <= 2 * OUTLIER for y, h, _, _ in samples)
        return stature if fitting >= max(AGREED * len(samples), 2 * SAMPLES[0]) else None
