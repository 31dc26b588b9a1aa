"""How tall a person is at each place in the picture, learned from those who pass."""

import numpy as np

from edged import Box, Size
from edged_plugins.trackers.online.view import gap, union

UPRIGHT = 1.9, 4.5
"""Heights over widths between which a thing may be one person."""
SHORTEST = 14
"""Pixels below which any speck has a person's shape."""
LEAST = 6.0
"""Samples before anything is expected."""
MEMORY = 500.0
"""Samples after which old ones have faded."""
SCATTER = 0.2
"""If heights differ from the fit by more than this share, it is of no use."""


def upright(box: Box) -> bool:
    return UPRIGHT[0] < box.h / box.w < UPRIGHT[1]


class Sizes:
    """On flat ground, height in the picture is a linear function of where the feet are."""

    def __init__(self, size: Size) -> None:
        self._size = size
        self._sums = np.zeros((4, 4))
        self._fit: list[float] | None = None
        self._scatter = SCATTER / 2
        self.slimness = 0.38
        """A person's width over their height."""

    def learn(self, box: Box, weight: float = 1.0) -> None:
        width, height = self._size
        if self._fit:
            error = abs(self._expect(box) / box.h - 1)
            self._scatter += 0.05 * (min(error, 2 * SCATTER) - self._scatter)
            weight /= 1 + (error / SCATTER) ** 2
        row = np.array([1, box.centre[0] / width, (box.y + box.h) / height, box.h])
        self._sums += weight * np.outer(row, row) - self._sums / MEMORY
        self.slimness += 0.02 * weight * (box.w / box.h - self.slimness)
        if self._sums[0, 0] >= LEAST:
            # Until people have been seen at many places, the fit leans on a camera that is level
            # and has the horizon at the top of its picture.
            lean = np.diag([0, 0.5, 0.01])
            usual = self._sums[0, 3] / self._sums[0, 2]
            sums = self._sums[:3, 3] + lean @ [0, 0, usual]
            self._fit = np.linalg.solve(self._sums[:3, :3] + lean, sums).tolist()

    def _expect(self, box: Box) -> float:
        assert self._fit
        base, across, down = self._fit
        return (
            base + across * box.centre[0] / self._size[0] + down * (box.y + box.h) / self._size[1]
        )

    def height(self, box: Box) -> float | None:
        """Of a person who stands where this box does, if that is known."""
        return max(self._expect(box), 4.0) if self._fit and self._scatter < SCATTER else None

    def fits(self, box: Box) -> bool:
        """Whether it has the shape of one person, and the height if that is known."""
        return upright(box) and 0.75 < box.h / (self.height(box) or box.h) < 1.25

    def is_person(self, box: Box) -> bool:
        return bool(box.h >= SHORTEST and self.height(box) and self.fits(box))

    def are_limbs(self, first: Box, second: Box) -> bool:
        """Whether two patches make up one person, of whom the mask has missed a band."""
        whole, main = union(first, second), max(first, second, key=lambda box: box.area)
        return main.h > 1.1 * main.w and self.fits(whole) and gap(first, second) < 0.17 * whole.h
