"""The grid that paths run on, and the peaks of occupancy in its cells."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from edged import Box, Image, Size

CELLS = 40
"""Along the picture's longer side: two people side by side fall into different cells."""


@dataclass(eq=False)
class Peak:
    """An occupied cell in one layer. It stands for a whole object."""

    time: float
    cell: tuple[int, int]
    """Column and row."""
    box: Box
    occupancy: float
    """The chance that an object is here."""
    seconds: float
    """The time that its layer stands for."""
    door: bool
    """Whether things come and go here."""
    colours: tuple[float, ...]
    """Y, Cb and Cr of its upper and its lower half."""
    area: int = 0
    """Its pixels in the mask, or 0 if it shares its region with others."""
    crop: Image | None = None
    looked: bool = False
    velocity: tuple[float, float] | None = None
    """Pixels a second, of the path that led here when the window was last solved."""

    def velocity_since(self, earlier: "Peak") -> tuple[float, float]:
        (x, y), (was_x, was_y) = self.box.centre, earlier.box.centre
        return (x - was_x) / (self.time - earlier.time), (y - was_y) / (self.time - earlier.time)


class Grid:
    def __init__(self, size: Size, doors: Iterable[tuple[float, float, float, float]]) -> None:
        self._side = max(size) / CELLS
        # A mask seldom reaches the outermost pixels, so the border is half a cell wide.
        rim = self._side / 2
        self._inside = Box(rim, rim, size[0] - 2 * rim, size[1] - 2 * rim)
        self._doors = [Box(*door).scaled(*size) for door in doors]

    def cell(self, box: Box) -> tuple[int, int]:
        x, y = box.centre
        return int(x / self._side), int(y / self._side)

    def at_door(self, box: Box) -> bool:
        return not math.isclose(box.intersection(self._inside).area, box.area) or any(
            box.intersection(door).area for door in self._doors
        )
