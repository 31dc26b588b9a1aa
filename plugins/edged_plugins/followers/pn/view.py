"""Cuts patches of any size out of a frame, at a cost that follows the patch."""

from typing import TypeAlias
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from edged import Box, Frame, Size
from edged_plugins.ferns.kernels import Bytes
from edged_plugins.kernel import kernel

Boxes: TypeAlias = NDArray[np.float64]
"""(n, 4): x, y, w, h in the source's pixels."""

MOST_PIXELS = 960 * 540
"""Larger frames are shrunk to this. An object is learned at some 30 pixels a side anyway."""
SMALLEST = 8
"""Pixels, after that, along each side of the smallest box that holds enough to learn."""


class View:
    """A frame as integral images of Y, Cr and Cb."""

    def __init__(self, frame: Frame) -> None:
        self.time, self.size = frame.time, frame.size
        (y, cb, cr), (width, height) = frame.planes, frame.size
        if width * height > MOST_PIXELS:
            width, height = frame.working_size(MOST_PIXELS)
            half = width // 2, height // 2
            y, cb, cr = frame.plane(0, (width, height)), frame.plane(1, half), frame.plane(2, half)
        self.smallest = round(SMALLEST * frame.size[0] / width)
        """In the source's pixels."""
        self._sums = [np.asarray(cv2.integral(plane), np.int32) for plane in (y, cr, cb)]
        self._extent = np.array([2 * frame.size], np.float64)

    def fractions(self, boxes: ArrayLike) -> NDArray[np.float64]:
        """One box or many as (n, 4) fractions of the picture."""
        return np.divide(boxes, self._extent, order="C")

    def cut(self, boxes: ArrayLike, size: Size, planes: int = 3) -> Bytes:
        """The first planes of each box at this size: (planes, boxes, height, width)."""
        places = self.fractions(boxes)
        patches = np.empty((planes, len(places), size[1], size[0]), np.uint8)
        for plane in range(planes):
            average(self._sums[plane], places, patches[plane])
        return patches


_views: WeakKeyDictionary[Frame, View] = WeakKeyDictionary()


def view_of(frame: Frame) -> View:
    """The one view of this frame, which all followers share."""
    if frame not in _views:
        _views[frame] = View(frame)
    return _views[frame]


def centred(centre: tuple[float, float], w: float, h: float) -> Box:
    return Box(centre[0] - w / 2, centre[1] - h / 2, w, h)


def surroundings(box: Box, margin: float) -> Box:
    """The box, grown both ways by `margin` times its mean side."""
    extra = margin * box.area**0.5
    return centred(box.centre, box.w + extra, box.h + extra)


def around(centres: ArrayLike, sizes: ArrayLike) -> Boxes:
    """Boxes from (n, 2) centres and sizes, either of which may be one for all."""
    centres, sizes = np.broadcast_arrays(centres, sizes)
    return np.hstack([centres - sizes / 2, sizes])


@kernel
def average(sums: NDArray[np.int32], boxes: NDArray[np.float64], patches: Bytes) -> None:
    """Fill patches, (n, h, w), with the means under their pixels, from a plane's integral image.

    Boxes, (n, 4), are fractions of the plane. Beyond its border the last pixel repeats, which is
    what continuing the integral in a straight line comes to.
    """
    rows, columns = sums.shape[0] - 1, sums.shape[1] - 1
    _, height, width = patches.shape
    lefts, shares = np.empty(width + 1, np.uint32), np.empty(width + 1)
    above, below = np.zeros(width + 1), np.zeros(width + 1)
    for n in range(len(boxes)):
        across, down = boxes[n, 2] * columns / width, boxes[n, 3] * rows / height
        for i in range(width + 1):
            x = boxes[n, 0] * columns + i * across
            lefts[i] = min(max(int(x), 0), columns - 1)
            shares[i] = x - lefts[i]
        gain = 1 / (across * down)
        for j in range(height + 1):
            y = boxes[n, 1] * rows + j * down
            top = min(max(int(y), 0), rows - 1)
            upper, lower, share = sums[top], sums[top + 1], y - top
            for i in range(width + 1):
                left, right = lefts[i], lefts[i] + np.uint32(1)
                a = upper[left] + shares[i] * (upper[right] - upper[left])
                b = lower[left] + shares[i] * (lower[right] - lower[left])
                below[i] = a + share * (b - a)
            if j:
                row = patches[n, j - 1]
                for i in range(width):
                    row[i] = int((below[i + 1] - below[i] - above[i + 1] + above[i]) * gain + 0.5)
            above, below = below, above
