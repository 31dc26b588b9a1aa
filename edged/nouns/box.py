"""An upright rectangle."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from edged.nouns.arrays import Size


class Box(NamedTuple):
    """Left, top, width and height; in the source's pixels unless said otherwise."""

    x: float
    y: float
    w: float
    h: float

    @property
    def area(self) -> float:
        return self.w * self.h

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    def scaled(self, across: float, down: float) -> "Box":
        """The same box in a picture that was stretched by these factors."""
        return Box(self.x * across, self.y * down, self.w * across, self.h * down)

    def intersection(self, other: "Box") -> "Box":
        """The shared part, which has no area if the two lie apart."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.w, other.x + other.w)
        bottom = min(self.y + self.h, other.y + other.h)
        return Box(x, y, max(right - x, 0), max(bottom - y, 0))

    def clipped(self, size: Size) -> "Box":
        """The part inside a picture of this size."""
        return self.intersection(Box(0, 0, *size))

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.intersection(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0

    def slices(self, size: Size) -> tuple[slice, slice]:
        """Rows and columns of the box in a picture of this size: at least one pixel of it."""
        left = min(max(round(self.x), 0), size[0] - 1)
        top = min(max(round(self.y), 0), size[1] - 1)
        right = min(max(round(self.x + self.w), left + 1), size[0])
        bottom = min(max(round(self.y + self.h), top + 1), size[1])
        return slice(top, bottom), slice(left, right)


def overlaps(first: ArrayLike, second: ArrayLike) -> NDArray[np.float64]:
    """Intersection over union, (n, m), of n boxes with m boxes."""
    a = np.asarray(first, np.float64).reshape(-1, 1, 4)
    b = np.asarray(second, np.float64).reshape(1, -1, 4)
    ends = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    sides = np.maximum(ends - np.maximum(a[..., :2], b[..., :2]), 0)
    shared = sides[..., 0] * sides[..., 1]
    union = a[..., 2] * a[..., 3] + b[..., 2] * b[..., 3] - shared
    return np.asarray(shared / np.maximum(union, 1e-9))
