"""Finds the walkers in a region that holds several.

As in the occupancy map of Fleuret et al. (PAMI 2008), a walker is a rectangle of the size that its
place demands, and the rectangles together should look like the mask.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Box, Image
from edged_plugins.kernel import kernel
from edged_plugins.trackers.ksp.stature import Stature

TALL = 24
"""Pixels that a walker is shrunk to. More would cost time and place nobody better."""
MOST = 8
"""Walkers in one region."""
WORTH = 0.25
"""The share of its rectangle that a walker must explain, beyond what the others do."""
ELBOW_ROOM = 1.2
"""A rectangle is this much wider than a walker's mean width, so that a stride fits in."""
BARE = 0.6
"""The cost of covering a pixel of background, where one of foreground earns 1. It is less since
a walker may be partly hidden."""
BULK = (1.15, 0.45)
"""Width and height, in walkers' heights, of a solid block that fits into a car but not into a
few people."""
SOLID = 0.95
"""The share of foreground in a solid block."""


@kernel
def _arrange(
    worth: NDArray[np.float64], sizes: NDArray[np.int64], least: float
) -> NDArray[np.float64]:
    """Rectangles (n, 5) whose union covers much of `worth` (rows, columns): left, top, right,
    bottom, and the mean worth that each alone covers, which was at least `least` when it was laid.
    `sizes` (rows + 1, 2) is the width and height of one whose bottom is at that row."""
    rows, columns = worth.shape
    laid = np.zeros((MOST, 5))
    covers = np.zeros((rows, columns), np.int64)
    sums = np.zeros((rows + 1, columns + 1))
    for count in range(MOST):
        # Lay one more, then let each in turn move to its best place beside the others, twice.
        for turn in range(1 + 2 * (count + 1) * (count > 0)):
            it = laid[(count + turn) % (count + 1)]
            for y in range(rows):
                across = 0.0
                for x in range(columns):
                    if it[0] <= x < it[2] and it[1] <= y < it[3]:
                        covers[y, x] -= 1
                    if covers[y, x] == 0:
                        across += worth[y, x]
                    sums[y + 1, x + 1] = sums[y, x + 1] + across
            it[4] = -np.inf
            for bottom in range(1, rows + 1):
                width, height = sizes[bottom, 0], sizes[bottom, 1]
                top = max(bottom - height, 0)
                spill = BARE * width * (top - bottom + height)
                for left in range(columns - width + 1):
                    gain = sums[bottom, left + width] - sums[bottom, left] - spill
                    gain = (gain - sums[top, left + width] + sums[top, left]) / (width * height)
                    if gain > it[4]:
                        it[0], it[1], it[2], it[3], it[4] = left, top, left + width, bottom, gain
            if turn == 0 and it[4] < least:
                return laid[:count]
            for y in range(int(it[1]), int(it[3])):
                for x in range(int(it[0]), int(it[2])):
                    covers[y, x] += 1
    return laid


def bulky(shape: Image, height: float) -> bool:
    """Whether this mask of one region is too massive for walkers of this height."""
    block = max(1, round(BULK[0] * height)), max(1, round(BULK[1] * height))
    if shape.shape[1] < block[0]:
        return False
    return bool(cv2.blur(shape, block, borderType=cv2.BORDER_CONSTANT).max() >= 255 * SOLID)


def walkers(shape: Image, box: Box, stature: Stature) -> list[tuple[Box, float]]:
    """The box of each walker in `shape`, the mask inside `box`, and the share of it that only this
    walker explains."""
    scale = min(1.0, TALL / stature.height(box.y + box.h))
    size = max(1, round(box.w * scale)), max(1, round(box.h * scale))
    across, down = box.w / size[0], box.h / size[1]
    rim = TALL // 8
    small = cv2.resize(shape, size, interpolation=cv2.INTER_AREA)
    small = cv2.copyMakeBorder(small, rim, rim, rim, rim, cv2.BORDER_CONSTANT)
    feet = box.y + (np.arange(len(small) + 1) - rim) * down
    heights = stature.base + stature.slope * feet
    sizes = np.maximum(
        np.outer(heights, (ELBOW_ROOM * stature.girth / across, 1 / down)).round(), 1
    )
    found = []
    worth = small * ((1 + BARE) / 255) - BARE
    for left, _, right, bottom, gain in _arrange(worth, sizes.astype(np.int64), WORTH).tolist():
        x, y = box.x + ((left + right) / 2 - rim) * across, float(feet[int(bottom)])
        height = stature.height(y)
        width = stature.width * height
        if height >= 1:
            found.append((Box(x - width / 2, y - height, width, height), gain))
    return found
