"""MOG2 as it is commonly used: without its shadow class, despeckled and closed."""

from collections.abc import Sequence

import cv2
import numpy as np

from edged import Box, Foreground, Frame, Image, Motion, Size
from edged_plugins.motion.mog2 import Mog2Settings

SHADOW = 127
"""OpenCV's value for a cast shadow."""
SPECK = 5
"""Pixels across the median and the closing."""
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (SPECK, SPECK))


def colours(frame: Frame, size: Size) -> Image:
    """The frame as RGB, which OpenCV's shadow test expects."""
    ycrcb = cv2.merge([frame.plane(index, size) for index in (0, 2, 1)])
    return cv2.cvtColor(ycrcb, cv2.COLOR_YCrCb2RGB)


def tidy(raw: Image) -> Image:
    """The mask in the output of one of OpenCV's subtractors."""
    solid = cv2.threshold(raw, SHADOW, 255, cv2.THRESH_BINARY)[1]
    return cv2.morphologyEx(cv2.medianBlur(solid, SPECK), cv2.MORPH_CLOSE, _DISC)


class Mog2(Motion):
    """It learns every pixel alike, so it cannot honour `hold`."""

    def __init__(self, settings: Mog2Settings) -> None:
        self._settings = settings
        self._subtractor = cv2.createBackgroundSubtractorMOG2(varThreshold=settings.threshold)
        self._frames = 0
        self._time = 0.0

    def apply(self, frame: Frame, hold: Sequence[Box] = ()) -> Foreground:
        rgb = colours(frame, frame.working_size(self._settings.pixels))
        self._frames += 1
        # Like OpenCV's own schedule, but over seconds: quick at first, then steady.
        rate = max(0.5 / self._frames, (frame.time - self._time) / self._settings.history)
        self._time = frame.time
        mask = tidy(self._subtractor.apply(rgb, learningRate=min(rate, 1.0)))
        if self._frames == 1:
            mask = np.zeros_like(mask)
        return Foreground(mask, cv2.blur(mask, (SPECK, SPECK)))
