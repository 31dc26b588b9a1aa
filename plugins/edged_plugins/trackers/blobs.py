"""The connected regions of a foreground mask."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel


@dataclass(frozen=True, eq=False)
class Blobs:
    labels: NDArray[np.int32]
    """For each pixel, its blob's row plus one, or 0 for background."""
    boxes: NDArray[np.float64]
    """(blobs, 4): x, y, w, h in the mask's pixels."""
    areas: NDArray[np.int32]
    """Pixels in each blob."""


def find_blobs(mask: Image) -> Blobs:
    count, found = cv2.connectedComponents(mask)
    labels = np.asarray(found, np.int32)
    return Blobs(labels, *_measure(labels, count - 1))


@kernel
def _measure(
    labels: NDArray[np.int32], count: int
) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
    """Boxes and areas. OpenCV's own statistics spend most of their time on the background."""
    boxes, areas = np.zeros((count, 4)), np.zeros(count, np.int32)
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            if labels[y, x]:
                row = labels[y, x] - 1
                if not areas[row]:
                    boxes[row, 0], boxes[row, 1] = x, y
                areas[row] += 1
                boxes[row, 0] = min(boxes[row, 0], x)
                boxes[row, 2] = max(boxes[row, 2], x + 1)
                boxes[row, 3] = y + 1 - boxes[row, 1]
    for row in range(count):
        boxes[row, 2] -= boxes[row, 0]
    return boxes, areas
