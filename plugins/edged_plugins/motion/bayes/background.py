"""What the empty scene looks like: a ring of past pictures, their mean, and their scatter."""

from typing import Any

import cv2
import numpy as np
from numpy import float32, uint8
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel
from edged_plugins.motion.bayes import density, light
from edged_plugins.motion.bayes.features import CHANNELS, ZERO, grey_of, grown, scale
from edged_plugins.motion.bayes.shake import moved

SAMPLES = 16
"""Past pictures in the ring."""
OFFSETS = (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)
"""Cells across and down at which every other sample is read: the kernel over position."""
FIRST_USUAL = 3.0
"""The usual distance until one has been measured: that of a fair camera."""
FIRST_SWAY, THICKET = 1.0, 13
"""What each unit of gradient adds to that where it fills so many cells across, as leaves and waves
do and outlines do not."""
USUAL_SECONDS = 10.0
"""The memory of the usual distance: a few gusts or waves."""
MEAN_SECONDS = 3.0
"""The memory of the mean picture, which must keep up with the light."""
PACE = 0.2
"""Seconds between lessons. Frames closer than this say little that is new."""
SPREAD = 3
"""Cells across which the usual distance is averaged: what stirs here may stir next door."""
DRIFT, DRIFT_SECONDS = 0.04, 5.0
"""The change of light at which held cells are relit, and how often that is asked."""
LEAP = 6.0, 2.0
"""A lesson's distance counts up to a + b * usual, so that a missed object does not dull a cell."""


class Background:
    """While it is young it learns faster, so that all it has seen counts alike."""

    def __init__(self, time: float, luma: Image, features: Image, history: float) -> None:
        _, height, width = features.shape
        margin = width + 1
        self._ring = np.zeros((SAMPLES, CHANNELS, height * width + 2 * margin), uint8)
        self._starts = np.full(SAMPLES, margin)
        self._starts[1::2] += np.resize([x + y * width for x, y in OFFSETS], SAMPLES // 2)
        self._samples = self._ring[..., margin:-margin].reshape(-1, *features.shape)
        self._samples[:] = features
        self._usual = _first_usual(features)
        self._plate = luma.astype(float32)
        self._history, self._taken = history, 0
        self._born = self._sampled = self._learned = time
        self.mean = features.astype(float32)
        """The mean features, (5, h, w)."""
        self._publish()
        self._earlier, self._compared = self.grey, time

    def distance(self, features: Image) -> Image:
        """How far (h, w) each cell is from its nearest samples."""
        distance = np.empty(features.shape[1:], uint8)
        density.nearest(features.reshape(CHANNELS, -1), self._ring, self._starts, distance.ravel())
        return distance

    def due(self, time: float) -> bool:
        """Whether a picture of this time is worth learning."""
        return time > self._learned + min(PACE, (time - self._born) / SAMPLES) * 0.9

    def learn(
        self, time: float, luma: Image, features: Image, distance: Image, free: Image
    ) -> None:
        """Learn the `free` cells of a picture that lay at this `distance`."""
        age, passed, self._learned = time - self._born, time - self._learned, time
        slow = min(0.5, passed / min(USUAL_SECONDS, age))
        quick = min(0.5, passed / min(MEAN_SECONDS, age / 3))
        counted = np.minimum(distance, LEAP[0] + LEAP[1] * self._usual)
        cv2.accumulateWeighted(counted, self._usual, slow, free)
        self._blend(luma, features, free, quick)
        if time - self._sampled >= min(self._history, age) / SAMPLES:
            self._sampled, self._taken = time, self._taken + 1
            self._store(features, free, self._taken % SAMPLES)

    def replace(self, luma: Image, features: Image, where: Image) -> None:
        """Take these cells for background at once, without forgetting what they were before."""
        for slot in range(0, SAMPLES, 4):
            self._store(features, where, slot)
        self._blend(luma, features, where, 1.0)

    def start_over(self, time: float, luma: Image, features: Image, where: Image) -> None:
        """Forget what these cells were, and learn as fast as at first."""
        for slot in range(SAMPLES):
            self._store(features, where, slot)
        self._blend(luma, features, where, 1.0)
        self._born = self._sampled = self._learned = time
        self._earlier = self.grey

    def keep_in_light(self, time: float, held: Image) -> None:
        """Let the `held` cells, which learn nothing, follow the light that the others learn."""
        if time < self._compared + DRIFT_SECONDS:
            return
        self._compared = time
        if cv2.countNonZero(held):
            gain = np.where(
                held, light.gain(self._earlier, self.grey, grown(held), 0.0), float32(1)
            )
            if np.abs(gain - 1).max() < DRIFT:
                return
            self.relight(gain)
        self._earlier = self.grey

    def move(self, across: int, down: int) -> None:
        """Move everything by so many cells."""
        for planes in (*self._samples, self.mean, [self._usual]):
            for plane in planes:
                plane[:] = moved(plane, across, down)
        self._plate = moved(self._plate, 2 * across, 2 * down)
        self._publish()

    def relight(self, gain: NDArray[Any]) -> None:
        """Put everything, even what lies behind objects, under `gain` (h, w) times its light."""
        for features in (*self._samples, self.mean):
            scale(features, gain)
        self._plate *= cv2.pyrUp(gain)
        self._publish()
        self._earlier = self.grey

    def _store(self, features: Image, where: Image, slot: int) -> None:
        for plane, sample in zip(features, self._samples[slot], strict=True):
            cv2.copyTo(plane, where, sample)

    def _blend(self, luma: Image, features: Image, where: Image, rate: float) -> None:
        _approach(
            self.mean.reshape(CHANNELS, -1), features.reshape(CHANNELS, -1), where.ravel(), rate
        )
        _approach(self._plate.reshape(1, -1), luma.reshape(1, -1), cv2.pyrUp(where).ravel(), rate)
        self._publish()

    def _publish(self) -> None:
        self.luma: Image = cv2.convertScaleAbs(self._plate)
        """The mean picture at full size."""
        self.grey = grey_of(self.mean)
        """The mean picture, a pixel for each cell."""
        self.usual: NDArray[Any] = cv2.blur(self._usual, (SPREAD, SPREAD))
        """The mean distance about each cell while nothing covers it."""


def _first_usual(features: Image) -> NDArray[Any]:
    """A guess at the usual distance (h, w) from one picture."""
    texture = cv2.blur(np.abs(features[3:] - float32(ZERO)).sum(axis=0), (SPREAD, SPREAD))
    dense = cv2.morphologyEx(texture, cv2.MORPH_OPEN, np.ones((THICKET, THICKET), uint8))
    return np.asarray(FIRST_USUAL + FIRST_SWAY * dense, float32)


@kernel
def _approach(means: NDArray[Any], pictures: Image, where: Image, rate: float) -> None:
    """Move `means` (c, n) by `rate` of the way to `pictures` (c, n), as far as `where` is 255."""
    share = float32(rate / 255)
    for channel in range(len(means)):
        mean, picture = means[channel], pictures[channel]
        for i in range(where.size):
            mean[i] += (float32(picture[i]) - mean[i]) * (share * float32(where[i]))
