"""The evidence that a blob is a thing: it carries its texture along, and in one direction."""

import math
from typing import NamedTuple

from edged import Box, Image
from edged_plugins.trackers.online.flow import flow
from edged_plugins.trackers.online.view import shifted

STEP = 2.0
"""Pixels that a box moves before its flow is measured; less cannot be told from none."""
PATIENCE = 1.0
"""Seconds after which the flow is measured anyway."""
FIT = 0.3
"""The least correlation of a texture with itself after a step."""
JOINT = 0.45
"""The same of pixels beside it, to count as a part of it."""
LINEAR = 0.9
"""Slopes that lie more than this in one direction show an edge or a line, and no thing."""
LEAD = 0.15
"""By how much that must beat the correlation with no step."""


class Mark(NamedTuple):
    """Where a thing's pixels were."""

    time: float
    luma: Image
    owners: Image
    slot: int
    box: Box


class Travel:
    def __init__(self) -> None:
        self.across = self.down = self.length = 0.0
        self.steps = 0
        self.mark: Mark | None = None
        self._last: tuple[Mark, Mark, tuple[float, float]] | None = None

    @property
    def distance(self) -> float:
        """Pixels from where it began, as far as the flow has borne that out."""
        return math.hypot(self.across, self.down)

    def carries(self, place: Box, slot: int) -> bool:
        """Whether the pixels of a slot here went along with its last step."""
        if not self._last:
            return False
        old, new, (dx, dy) = self._last
        there = shifted(place, -dx, -dy)
        x, y, fit, still, _ = flow(old.luma, old.owners, slot, tuple(there), new.luma, (dx, dy))
        return fit > max(JOINT, still + LEAD) and math.dist((x, y), (dx, dy)) < STEP

    def measure(self, new: Mark, before: float, shift: tuple[float, float]) -> None:
        """`shift` is how far its template has moved since the frame of time `before`."""
        if old := self.mark:
            (x0, y0), (x1, y1) = old.box.centre, new.box.centre
            guess = shift if old.time == before else (x1 - x0, y1 - y0)
            step = max(STEP, 0.05 * new.box.area**0.5)
            if math.hypot(*guess) < step and new.time - old.time < PATIENCE:
                return
            dx, dy, fit, still, linear = flow(
                old.luma, old.owners, old.slot, tuple(old.box), new.luma, guess
            )
            if fit > max(FIT, still + LEAD) and linear < LINEAR:
                self._last = old, new, (dx, dy)
                self.across, self.down = self.across + dx, self.down + dy
                self.length += math.hypot(dx, dy)
                self.steps += 1
            elif fit < still + LEAD:
                self.across, self.down, self.length = (
                    self.across / 2,
                    self.down / 2,
                    self.length / 2,
                )
                self.steps //= 2
        self.mark = new
