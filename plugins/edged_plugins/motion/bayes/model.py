"""Decides which frames to examine, and begins anew when the camera has a new view."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from edged import Box, Foreground, Frame, Image, Motion, Size, resize
from edged_plugins.motion.bayes import BayesSettings
from edged_plugins.motion.bayes.features import halve
from edged_plugins.motion.bayes.scene import Picture, Scene
from edged_plugins.motion.bayes.stillness import Stillness
from edged_plugins.motion.bayes.view import Change

SMALLEST = 64
"""Pixels on a side. A smaller picture is enlarged, so that its objects cover a few cells."""
LONGEST_SKIP = 1.0
"""Seconds after which even a still picture is examined, and so learned."""
YOUTH = 8
"""A young model skips no more than its age over this, since it has much to learn."""
RELEARNING = 2.0
"""Seconds that a new view takes to be known well."""


class Bayes(Motion):
    def __init__(self, settings: BayesSettings) -> None:
        self._settings = settings
        self._scene: Scene | None = None
        self._born = self._examined = self._knocked = -math.inf

    def warm(self) -> None:
        """Show a model of its own a large object, which takes it through every kernel."""
        spare = Bayes(self._settings)
        for time in range(2):
            rgb = np.zeros((SMALLEST, SMALLEST, 3), np.uint8)
            rgb[16:48, 16:48, 0] = 255 * time
            for moment in (time, time + 0.01):
                spare.apply(Frame.from_rgb(moment, rgb))

    def apply(self, frame: Frame, hold: Sequence[Box] = ()) -> Foreground:
        time, shown = frame.time, frame.working_size(self._settings.pixels)
        size = max(shown[0], SMALLEST), max(shown[1], SMALLEST)
        glance = frame.plane(0, (size[0] // 4, size[1] // 4))
        if self._scene is None:
            self._begin(_picture(frame, size), glance, shown)
        elif self._worth_examining(time, glance):
            picture = _picture(frame, size)
            change, probability = self._scene.examine(picture, _cells(hold, frame, picture.cb))
            if change is Change.VIEW:
                self._begin(picture, glance, shown)
                self._knocked = time
            else:
                self._stillness.learn(glance, halve(self._scene.covered), time - self._examined)
                self._examined, self._found = time, self._nothing
                if probability is not None:
                    probability = probability if size == shown else resize(probability, shown)
                    mask = cv2.threshold(probability, 127, 255, cv2.THRESH_BINARY)[1]
                    self._found = mask, probability
        return Foreground(*self._found, relearning=time < self._knocked + RELEARNING)

    def _begin(self, picture: Picture, glance: Image, shown: Size) -> None:
        self._scene, self._stillness = Scene(picture, self._settings), Stillness(glance)
        self._born = self._examined = picture.time
        blank = np.zeros(shown[::-1], np.uint8)
        self._nothing: tuple[Image, Image] = blank, blank
        self._found = self._nothing

    def _worth_examining(self, time: float, glance: Image) -> bool:
        overdue = time - self._examined >= min(LONGEST_SKIP, (time - self._born) / YOUTH)
        return overdue or not self._stillness.holds(glance)


def _picture(frame: Frame, size: Size) -> Picture:
    half = size[0] // 2, size[1] // 2
    return Picture(frame.time, frame.plane(0, size), frame.plane(1, half), frame.plane(2, half))


def _cells(boxes: Sequence[Box], frame: Frame, like: Image) -> Image:
    """A mask of the boxes of this frame, in the shape of `like`."""
    mask, (height, width) = np.zeros_like(like), like.shape
    for box in boxes:
        box = box.clipped(frame.size).scaled(width / frame.size[0], height / frame.size[1])
        if box.area:
            mask[box.slices((width, height))] = 255
    return mask
