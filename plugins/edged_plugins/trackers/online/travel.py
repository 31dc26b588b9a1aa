"""The evidence that a blob is a thing: it carries its texture along, and in one direction."""

import math

from edged import Box
from edged_plugins.trackers.online.flow import flow
from edged_plugins.trackers.online.view import View

STEP = 2.0
"""Pixels that a box moves before its flow is measured; less cannot be told from none."""
PATIENCE = 1.0
"""Seconds after which the flow is measured anyway."""
FIT = 0.45
"""The least correlation of a texture with itself after a step."""
LEAD = 0.1
"""By how much that must beat the correlation with no step."""


class Travel:
    def __init__(self, view: View, box: Box) -> None:
        self.across = self.down = self.length = 0.0
        self.steps = 0
        self._mark(view, box)

    def _mark(self, view: View, box: Box) -> None:
        self._time, self._luma, self._mask, self._box = view.time, view.planes[0], view.mask, box

    @property
    def distance(self) -> float:
        """Pixels from where it began, as far as the flow has borne that out."""
        return math.hypot(self.across, self.down)

    def measure(self, view: View, box: Box, shift: tuple[float, float]) -> None:
        (x0, y0), (x1, y1) = self._box.centre, box.centre
        guess = shift if self._time == view.before else (x1 - x0, y1 - y0)
        step = max(STEP, 0.05 * box.area**0.5)
        if math.hypot(*guess) < step and view.time - self._time < PATIENCE:
            return
        dx, dy, fit, still = flow(self._luma, self._mask, tuple(self._box), view.planes[0], guess)
        if fit > max(FIT, still + LEAD):
            self.across, self.down = self.across + dx, self.down + dy
            self.length += math.hypot(dx, dy)
            self.steps += 1
        else:
            self.across, self.down, self.length = self.across / 2, self.down / 2, self.length / 2
            self.steps //= 2
        self._mark(view, box)
