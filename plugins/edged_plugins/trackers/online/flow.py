"""Optical flow by block matching: whether a blob's texture really moves with it.

The patch of a shadow or a beam travels while the ground in it stays put, and rain, ripples and the
digits of a clock are new in each frame. Only a thing carries its texture along.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel
from edged_plugins.trackers.online.template import Rectangle

POINTS = 400
"""About this many pixels of a box are compared."""
REACH = 2
"""Steps searched on each side of the guess."""
ALL = -1
"""The slot that stands for every pixel."""
STEEP = 24
"""Slopes are cut off at this many levels, so that the rim of a shadow cannot outvote the rest."""


@kernel
def _slopes(luma: Image, x: int, y: int, step: int) -> tuple[int, int]:
    height, width = luma.shape
    if not (step <= x < width - step and step <= y < height - step):
        return 0, 0
    across = np.int64(luma[y, x + step]) - np.int64(luma[y, x - step])
    down = np.int64(luma[y + step, x]) - np.int64(luma[y - step, x])
    return min(max(int(across), -STEEP), STEEP), min(max(int(down), -STEEP), STEEP)


@kernel
def flow(
    before: Image, owners: NDArray[Any], slot: int, box: Rectangle, after: Image, guess: Rectangle
) -> tuple[float, float, float, float, float]:
    """How the slot's pixels in a box moved from one picture to the next.

    Returns the best shift near the guess, the correlation of the slopes at that shift, their
    correlation with no shift at all, and how far the slopes that matched lie in one direction.
    """
    stride = 1 + int(np.sqrt(box[2] * box[3] / POINTS))
    step = 1 + stride // 3
    side = 2 * REACH + 1
    shifts, sums = np.zeros((side * side + 1, 2), np.int64), np.zeros((side * side + 1, 4))
    for index in range(side * side):
        shifts[index, 0] = round(guess[0]) + (index % side - REACH) * step
        shifts[index, 1] = round(guess[1]) + (index // side - REACH) * step
    energy = 1.0
    for y in range(max(0, int(box[1])), min(owners.shape[0], int(box[1] + box[3]) + 1), stride):
        for x in range(max(0, int(box[0])), min(owners.shape[1], int(box[0] + box[2]) + 1), stride):
            if owners[y, x] == slot or slot == ALL:
                across, down = _slopes(before, x, y, step)
                energy += across**2 + down**2
                for index in range(len(shifts)):
                    then = _slopes(after, x + shifts[index, 0], y + shifts[index, 1], step)
                    sums[index, 0] += across * then[0]
                    sums[index, 1] += down * then[1]
                    sums[index, 2] += across * then[1] + down * then[0]
                    sums[index, 3] += then[0] ** 2 + then[1] ** 2
    best, best_fit, fit = 0, -1.0, 0.0
    for index in range(len(shifts)):
        fit = (sums[index, 0] + sums[index, 1]) / np.sqrt(energy * (sums[index, 3] + 1))
        if fit > best_fit:
            best, best_fit = index, fit
    xx, yy, xy, _ = sums[best]
    linear = np.hypot(xx - yy, xy) / max(xx + yy, 1.0)
    return float(shifts[best, 0]), float(shifts[best, 1]), best_fit, fit, linear
