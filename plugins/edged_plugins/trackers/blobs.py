"""The connected regions of a foreground mask."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Image


@dataclass(frozen=True, eq=False)
class Blobs:
    labels: NDArray[np.int32]
    """For each pixel, its blob's row plus one, or 0 for background."""
    boxes: NDArray[np.float64]
    """(blobs, 4): x, y, w, h in the mask's pixels."""
    areas: NDArray[np.int32]
    """Pixels in each blob."""


def find_blobs(mask: Image) -> Blobs:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    table = np.asarray(stats[1:], np.int32)
    return Blobs(np.asarray(labels, np.int32), table[:, :4].astype(np.float64), table[:, 4])
