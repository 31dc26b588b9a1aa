"""What the empty scene looks like: a ring of past pictures, and each pixel's bandwidth."""

import cv2
import numpy as np

from edged import Image
from edged_plugins.motion.bayes import density
from edged_plugins.motion.bayes.density import CHANNELS

OFFSETS = (
    *((0, 0), (1, 0), (0, 0), (0, 1), (0, 0), (-1, 0), (0, 0), (0, -1)),
    *((0, 0), (2, 1), (0, 0), (-1, 2), (0, 0), (-2, -1), (0, 0), (1, -2)),
)
"""Pixels across and down at which each sample is read: the density's kernel over position."""
FLOOR = 12.0
SLOPE = 2.5
FIRST_USUAL = 4.0
USUAL_SECONDS = 10.0
PACE = 1.0
QUICK = 0.2


class Background:
    def __init__(self, luma: Image, features: Image, history: float) -> None:
        height, width = luma.shape
        margin = 2 * width + 2
        self._ring = np.zeros((len(OFFSETS), CHANNELS, luma.size + 2 * margin), np.uint8)
        self._starts = np.array([margin + down * width + across for across, down in OFFSETS])
        self._samples = self._ring[..., margin:-margin].reshape(-1, CHANNELS, height, width)
        self._samples[:] = features
        self._usual = np.full(luma.shape, FIRST_USUAL, np.float32)
        self._distance = np.zeros_like(luma)
        self._interval = history / len(OFFSETS)
        self._taken = 0
        self._sampled = self._learned = 0.0
        self._mean = luma.astype(np.float32)
        self.luma = luma.copy()

    def compare(self, features: Image, threshold: float) -> Image:
        """How strange each pixel is, `density.EVEN` being the threshold."""
        distance, strange = self._distance.ravel(), np.empty_like(self._distance)
        density.nearest(features.reshape(CHANNELS, -1), self._ring, self._starts, distance)
        floor, slope = FLOOR * threshold, SLOPE * threshold
        density.strangeness(distance, self._usual.ravel(), floor, slope, strange.ravel())
        return strange

    def due(self, age: float) -> bool:
        return age - self._learned >= min(QUICK, age / 16)

    def learn(self, age: float, luma: Image, features: Image, free: Image) -> None:
        """Learn the `free` pixels of the picture last compared, `age` seconds after the first."""
        passed, self._learned = age - self._learned, age
        rate = min(0.5, passed / min(USUAL_SECONDS, age * PACE))
        cv2.accumulateWeighted(self._distance, self._usual, rate, free)
        cv2.accumulateWeighted(luma, self._mean, min(0.5, 3 * rate), free)
        self.luma = cv2.convertScaleAbs(self._mean)
        if age - self._sampled >= min(self._interval, age / len(OFFSETS)):
            self._sampled = age
            self._taken += 1
            for plane, sample in zip(
                features, self._samples[self._taken % len(OFFSETS)], strict=True
            ):
                cv2.copyTo(plane, free, sample)

    def replace(self, luma: Image, features: Image, where: Image) -> None:
        """Take these pixels for background at once."""
        x, y, w, h = cv2.boundingRect(where)
        part = np.s_[..., y : y + h, x : x + w]
        inside = where[part] > 0
        np.copyto(self._samples[::2][part], features[part], where=inside)
        np.copyto(self._mean[part], luma[part], where=inside)
        np.copyto(self.luma[part], luma[part], where=inside)
