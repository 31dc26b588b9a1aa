"""The budget of detector looks."""

from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.pipeline.step import LookRequest

BURST = 6
"""Unspent looks add up to this many, so that things which arrive together are seen at once."""


class LookBudget:
    def __init__(self, per_second: float, side: int) -> None:
        """`side` is the detector's: 0 takes no looks."""
        self._rate, self._side = per_second if side else 0, side
        self._saved = float(BURST if self._rate else 0)
        self._time: float | None = None

    def allowed(self, time: float) -> int:
        """How many looks can be paid for at this frame time."""
        if self._time is not None:
            self._saved = min(self._saved + (time - self._time) * self._rate, BURST)
        self._time = time
        return int(self._saved)

    def forgo(self) -> None:
        """Lose a look, because the detector cannot keep up with the budget."""
        self._saved -= 1

    def spend(self, frame: Frame, region: Box) -> LookRequest:
        self._saved -= 1
        rows, columns = region.slices(frame.size)
        cut = Box(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)
        return LookRequest(frame.time, cut, frame.rgb(cut, self._side))
