"""How large a walker is at each row of the picture, learned from those who walked alone."""

from typing import NamedTuple

import numpy as np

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
        self._samples = np.zeros((BANDS, SAMPLES[1], 4))
        """A ring for each band: the row of the feet, the height, the width and the girth."""
        self._taken = np.zeros(BANDS, np.int64)
        self._stale = False
        self._fitted: Stature | None = None

    def learn(self, box: Box, area: float) -> None:
        """Take note of a whole region of this many pixels that has been seen to travel."""
        if UPRIGHT[0] <= box.h / box.w <= UPRIGHT[1]:
            feet = box.y + box.h
            band = min(int(BANDS * feet / self._rows), BANDS - 1)
            sample = feet, box.h, box.w / box.h, area / box.h**2
            self._samples[band, self._taken[band] % SAMPLES[1]] = sample
            self._taken[band] += 1
            self._stale |= self._taken[band] >= SAMPLES[0]

    def current(self) -> Stature | None:
        """None until somebody has walked by, and while the samples disagree."""
        if self._stale:
            self._fitted, self._stale = self._fit(), False
        return self._fitted

    def _fit(self) -> Stature | None:
        """A robust line through the bands' medians."""
        bands = np.flatnonzero(self._taken >= SAMPLES[0])
        counts = np.minimum(self._taken[bands], SAMPLES[1])
        # Places that are not filled yet hold zeros, which sort first.
        ranked = np.sort(self._samples, axis=1)
        feet, heights, widths, girths = ranked[bands, -(counts + 1) // 2].T
        weights, doubt = counts / counts.sum(), (LEVERAGE * self._rows) ** 2
        for _ in range(5):
            row, height = weights @ feet, weights @ heights
            together = weights @ ((feet - row) * (heights - height)) + doubt * height / row
            slope = max(together / (weights @ (feet - row) ** 2 + doubt), 0.0)
            errors = (height + slope * (feet - row)) / heights - 1
            weights = counts / (1 + (errors / OUTLIER) ** 2)
            weights /= weights.sum()
        line = height - slope * row, slope, weights @ widths, weights @ girths
        stature = Stature(*map(float, line))
        feet, heights = self._samples[self._samples[..., 1] > 0][:, :2].T
        fitting = np.count_nonzero(abs(stature.height(feet) / heights - 1) <= 2 * OUTLIER)
        return stature if fitting >= max(AGREED * len(feet), 2 * SAMPLES[0]) else None
