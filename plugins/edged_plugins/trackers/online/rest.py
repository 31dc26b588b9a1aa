"""A thing that has stopped is no longer followed, only compared with a picture of itself.

So it outlasts the motion model's memory, costs next to nothing, and those who pass it stay apart.
"""

from typing import Self

import cv2
import numpy as np

from edged import Box, Frame, Image
from edged_plugins.trackers.online import template
from edged_plugins.trackers.online.flow import flow
from edged_plugins.trackers.online.view import View, grown, planes_of

CHECK = 1.0
"""Seconds between two checks while nothing moves near it."""
CHANGE = 20
"""Grey levels by which a pixel differs from the picture before it counts as changed."""
CALM = 0.05
"""The share of its pixels that may change without a closer look."""
SAME = 0.5
"""Its texture is still there if it correlates this well, and its colours are alike too."""
RELIT = 0.7
"""Or this well in any colours, as in another light."""
GONE = 0.33
"""A thing with legs has set off if its texture fits worse than this, and its colours better."""
LEAD = 0.15
"""A rigid one, if its texture fits better by this much somewhere else."""
PATIENCE = 4.0
"""Seconds for which it may look wrong with nothing in front of it, as it does in a headlight."""
REFRESH = 10.0
"""Seconds after which its picture is taken again, to follow the daylight."""


class Rest:
    def __init__(self, view: View, box: Box, slot: int) -> None:
        self._box, self._size, self._luma = box, view.size, view.planes[0]
        self._where = grown(box, 2 + 0.1 * box.w, 2 + 0.1 * box.h).slices(view.size)
        # The rim of a mask holds background, which would still be there when the thing has gone.
        own = (view.owners == slot).view(np.uint8)
        core = cv2.erode(own, np.ones((3, 3), np.uint8))
        self._own = (core if core.any() else own).astype(np.int32)
        self._taken = self._checked = self._known = view.time

    def watch(self, frame: Frame, mask: Image, look: template.Template, covered: bool) -> bool:
        """Whether it still rests. Its unchanged pixels are cleared from the mask."""
        now, part = frame.time, mask[self._where]
        if now - self._checked < CHECK and not cv2.countNonZero(part):
            return True
        self._checked, luma = now, frame.plane(0, self._size)
        changed = cv2.absdiff(luma[self._where], self._luma[self._where]) > CHANGE
        own = self._own[self._where] > 0
        there = same = bool(np.count_nonzero(changed & own) <= CALM * np.count_nonzero(own))
        if not same:
            box, reach = tuple(self._box), 0.2 * self._box.area**0.5 + 1
            nothing = np.zeros_like(mask), np.zeros(mask.shape, np.float32)
            dx, dy, _, alike, _ = template.locate(
                look, box, (reach, reach), planes_of(frame, self._size), *nothing
            )
            x, y, fit, still, _ = flow(self._luma, self._own, 1, box, luma, (dx, dy))
            rigid = fit > max(SAME, still + LEAD) and max(abs(x), abs(y)) > 1
            supple = still < GONE < alike and max(abs(dx), abs(dy)) > 1 and not covered
            if rigid or supple:
                return False
            same, there = still > RELIT, still > SAME and alike > GONE
        if same or there or covered:
            self._known = now
        if same and not covered and now - self._taken > REFRESH:
            self._luma, self._taken = luma, now
        part *= changed
        return now - self._known < PATIENCE

    def again(self, view: View) -> Self:
        """Rest on, as it now looks. It has become background, so only its old outline is known."""
        self._luma, self._taken, self._known = view.planes[0], view.time, view.time
        return self
