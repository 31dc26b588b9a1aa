"""Tells objects from ghosts and patches of light by their outlines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel


@kernel
def outlines(labels: NDArray[Any], count: int, luma: Image, empty: Image) -> NDArray[Any]:
    """For each label: its outline's length, and the summed steps across it now and when empty."""
    height, width = labels.shape
    sums = np.zeros((count, 4), np.int64)
    for y in range(height):
        for x in range(width):
            label = labels[y, x]
            if label == 0:
                continue
            sums[label, 3] += 1
            for dy, dx in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                oy, ox, iy, ix = y + 2 * dy, x + 2 * dx, y - dy, x - dx
                if not (0 <= oy < height and 0 <= ox < width) or labels[y + dy, x + dx]:
                    continue
                if not (0 <= iy < height and 0 <= ix < width and labels[iy, ix]):
                    iy, ix = y, x
                oy, ox = y + dy, x + dx
                sums[label, 0] += 1
                sums[label, 1] += abs(np.int64(luma[iy, ix]) - np.int64(luma[oy, ox]))
                sums[label, 2] += abs(np.int64(empty[iy, ix]) - np.int64(empty[oy, ox]))
    return sums
