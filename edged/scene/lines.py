"""Whether one track has crossed one line."""

import math

from edged.config.scene import Line
from edged.nouns.arrays import Size
from edged.nouns.box import Box
from edged.nouns.records import Direction

CLEARANCE = 0.3
"""How far past the line a track must get, in lengths of its box's longer side. Within that it
only dithers."""
MAX_CLEARANCE = 0.06
"""The same in heights of the picture, so that a near object need not leave the view first."""


class Passage:
    def __init__(self, line: Line, size: Size) -> None:
        self.line = line
        (ax, ay), (bx, by) = ((x * size[0], y * size[1]) for x, y in line.points)
        self._start, self._way = (ax, ay), (bx - ax, by - ay)
        self._length, self._most = math.hypot(*self._way), MAX_CLEARANCE * size[1]
        self._side = 0
        """Where the track last clearly was: 1 on the forward side, -1 on the other."""
        self._last: tuple[float, float] | None = None
        self._through = False
        """Whether it last changed sides between the line's ends."""
        self._beyond = 0
        """Sightings in a row on the other side."""
        self._clear = False

    def move(self, box: Box) -> Direction | None:
        (ax, ay), (dx, dy) = self._start, self._way
        x, y = box.centre[0] - ax, box.y + box.h - ay
        along, across = (x * dx + y * dy) / self._length**2, (y * dx - x * dy) / self._length
        side = 1 if across >= 0 else -1
        if self._last and (self._last[1] >= 0) != (across >= 0):
            share = self._last[1] / (self._last[1] - across)
            self._through = 0 <= self._last[0] + share * (along - self._last[0]) <= 1
        self._last = along, across
        self._side = self._side or side
        self._beyond = self._beyond + 1 if side != self._side else 0
        was_clear = self._clear
        self._clear = side != self._side and abs(across) > min(
            CLEARANCE * max(box.w, box.h), self._most
        )
        # One bad box crosses nothing.
        return self._settle() if self._clear and was_clear else None

    def finish(self) -> Direction | None:
        """The track has ended, so the side on which it was last seen stands."""
        return self._settle() if self._clear or self._beyond > 1 else None

    def _settle(self) -> Direction | None:
        self._side, self._beyond, self._clear = -self._side, 0, False
        if not self._through:
            return None
        return "forward" if self._side > 0 else "backward"
