"""One frame as the tracker sees it. Everything here is in the pixels of the motion mask."""

from typing import TypeAlias

import numpy as np

from edged import Box, Frame, Image, Size
from edged_plugins.trackers.blobs import find_blobs

Planes: TypeAlias = tuple[Image, Image, Image]
"""Y at the mask's size, and Cb and Cr at half of it."""
BORDER = 1.5
"""A box within this many pixels of the picture's edge may go on beyond it."""


def planes_of(frame: Frame, size: Size) -> Planes:
    half = (size[0] + 1) // 2, (size[1] + 1) // 2
    return frame.plane(0, size), frame.plane(1, half), frame.plane(2, half)


class View:
    def __init__(self, frame: Frame, mask: Image, before: float) -> None:
        self.time, self.before, self.mask = frame.time, before, mask
        self.seconds = min(frame.time - before, 2.0)
        """Since the last frame that was looked into, but no more than a track can bridge."""
        self.size: Size = mask.shape[1], mask.shape[0]
        self.planes = planes_of(frame, self.size)
        self.blobs = find_blobs(mask)
        self.owners = np.zeros(mask.shape, np.int32)
        """For each pixel, the slot of the track that it belongs to, or 0."""
        self.claims = np.zeros(mask.shape, np.float32)
        """How good the owner's claim is."""

    def at_border(self, box: Box) -> bool:
        width, height = self.size
        return min(box.x, box.y, width - box.x - box.w, height - box.y - box.h) < BORDER


def grown(box: Box, across: float, down: float) -> Box:
    return Box(box.x - across, box.y - down, box.w + 2 * across, box.h + 2 * down)


def shifted(box: Box, across: float, down: float) -> Box:
    return Box(box.x + across, box.y + down, box.w, box.h)


def union(first: Box, second: Box) -> Box:
    x, y = min(first.x, second.x), min(first.y, second.y)
    right = max(first.x + first.w, second.x + second.w)
    return Box(x, y, right - x, max(first.y + first.h, second.y + second.h) - y)


def gap(first: Box, second: Box) -> float:
    """The pixels between two boxes; below 0 if they overlap."""
    both = union(first, second)
    return max(both.w - first.w - second.w, both.h - first.h - second.h)


def inside(part: Box, whole: Box) -> float:
    """The share of `part` that lies in `whole`."""
    return part.intersection(whole).area / max(part.area, 1e-9)


def carried(box: Box, start: Box, end: Box) -> Box:
    """The box, moved as far as another one has moved."""
    (x0, y0), (x1, y1) = start.centre, end.centre
    return shifted(box, x1 - x0, y1 - y0)
