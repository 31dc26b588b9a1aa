"""Finds how far a shaking camera has moved the picture, and moves it back."""

import math
from typing import Any

import cv2
import numpy as np
from numpy import int16, int32, uint8, uint32
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel
from edged_plugins.motion.bayes.features import halve

SWAY = 1 / 20
"""The furthest shift that is sought, in heights of the picture."""
CLEAR = 0.9
"""A shift is believed if it leaves this share of the mismatch. Drifting water explains less."""
ROWS = 24
"""Rows that are compared."""
OUTLIER = 40
"""Grey levels from which a pixel is simply different, so that objects do not outvote the scene."""
CORNERS = 40
"""Corners of the empty scene that are sought in a picture, to tell whether the camera has moved."""
AGREED = 0.35, 8
"""The share and the number of them that must have moved as one."""
NUDGE = 1.0
"""Cells that a corner may move without the camera having done so: the reach of the samples."""


def find_shift(luma: Image, empty: Image) -> tuple[int, int]:
    """Pixels across and down by which `luma` shows the `empty` scene displaced."""
    return _descend(luma, empty, int(SWAY * min(luma.shape)))


def has_moved(grey: Image, empty: Image) -> bool:
    """Whether `grey` shows the `empty` scene shifted, turned or zoomed."""
    corners = cv2.goodFeaturesToTrack(empty, CORNERS, 0.02, min(empty.shape) / 10)
    if corners is None or len(corners) < AGREED[1]:
        return False
    found = corners + _rough_shift(grey, empty)
    guided = cv2.OPTFLOW_USE_INITIAL_FLOW
    _, followed, _ = cv2.calcOpticalFlowPyrLK(
        empty, grey, corners, found, winSize=(13, 13), maxLevel=1, flags=guided
    )
    least, kept = max(AGREED[0] * len(corners), AGREED[1]), followed.ravel() > 0
    if kept.sum() < least:
        return False
    corners, found = corners[kept], found[kept]
    fit, agree = cv2.estimateAffinePartial2D(corners, found, maxIters=50, ransacReprojThreshold=1)
    if fit is None or agree.sum() < least:
        return False
    return bool(np.abs(cv2.transform(corners, fit) - corners).max() > NUDGE)


def _rough_shift(grey: Image, empty: Image) -> NDArray[Any]:
    """The likeliest shift, however large, found at a quarter of the size where turns are slight."""
    then, now = (halve(halve(image)).astype(np.float32) for image in (empty, grey))
    window = cv2.createHanningWindow(now.shape[::-1], cv2.CV_32F)
    shift, _ = cv2.phaseCorrelate(then - then.mean(), now - now.mean(), window)
    return 4 * np.array(shift, np.float32)


def moved(image: Image, across: float, down: float) -> Image:
    """The image with its content moved by so many pixels."""
    if not (across or down):
        return image
    matrix = np.array([[1, 0, across], [0, 1, down]], float)
    return cv2.warpAffine(image, matrix, image.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def unseen(shape: tuple[int, ...], across: float, down: float) -> Image:
    """A mask of what is out of sight when the scene is displaced by so many pixels."""
    mask = np.zeros(shape, uint8)
    if not (across or down):
        return mask
    for lines, shift in (mask.T, across), (mask, down):
        count = math.ceil(abs(shift))
        lines[slice(len(lines) - count, None) if shift > 0 else slice(count)] = 255
    return mask


@kernel
def _mismatch(luma: Image, empty: Image, across: Any, down: Any, reach: int) -> Any:
    """Summed grey levels between some rows of `empty` (h, w) and of `luma` at this offset."""
    height, width = luma.shape
    total = uint32(0)
    for y in range(reach, height - reach, max(1, height // ROWS)):
        now, then = luma[y + down, reach + across :], empty[y, reach : width - reach]
        for i in range(then.size):
            apart = uint8(max(now[i], then[i]) - min(now[i], then[i]))
            total = uint32(total + min(apart, uint8(OUTLIER)))
    return total


@kernel
def _edge_mismatch(luma: Image, empty: Image, across: Any, down: Any, reach: int) -> Any:
    """The same for the steps along a diagonal, which a change of light hardly moves."""
    height, width = luma.shape
    total = int32(0)
    for y in range(reach, height - reach - 2, max(1, height // ROWS)):
        now, then = luma[y + down, reach + across :], empty[y, reach : width - reach - 2]
        below, then_below = luma[y + down + 2, reach + across + 2 :], empty[y + 2, reach + 2 :]
        for i in range(then.size):
            apart = int16(int16(now[i]) - int16(below[i]) - int16(then[i]) + int16(then_below[i]))
            total = int32(total + min(abs(apart), int16(OUTLIER)))
    return total


@kernel
def _descend(luma: Image, empty: Image, reach: int) -> tuple[int, int]:
    """Walk downhill on the mismatch, in long strides and then in short ones."""
    x = y = zero = np.int64(0)
    unmoved = least = _mismatch(luma, empty, x, y, reach)
    for stride in (3, 1):
        walking = True
        while walking:
            walking = False
            for right, down in ((stride, 0), (-stride, 0), (0, stride), (0, -stride)):
                if max(abs(x + right), abs(y + down)) <= reach:
                    mismatch = _mismatch(luma, empty, x + right, y + down, reach)
                    if mismatch < least:
                        least, x, y, walking = mismatch, x + right, y + down, True
    if least >= CLEAR * unmoved:
        return 0, 0
    better = _edge_mismatch(luma, empty, x, y, reach) < _edge_mismatch(
        luma, empty, zero, zero, reach
    )
    return (int(x), int(y)) if better else (0, 0)
