"""A thing that has stopped is no longer followed, only compared with a picture of itself.

So it outlasts the motion model's memory, costs next to nothing, and those who pass it stay apart.
"""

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
"""Its texture is still there if it correlates this well. Light changes that little."""
GONE = 0.33
"""A thing with legs has set off if its texture fits worse than this, and its colours better."""
LEAD = 0.15
"""It has set off if its texture fits better by this much somewhere else."""
PATIENCE = 4.0
"""Seconds for which it may look wrong with nothing in front of it, as it does in a headlight."""
REFRESH = 10.0
"""Seconds after which its picture is taken again, to follow the daylight."""


class Rest:
    def __init__(self, view: View, box: Box, slot: int) -> None:
        self._box, self._size = box, view.size
        self._where = grown(box, 2 + 0.1 * box.w, 2 + 0.1 * box.h).slices(view.size)
        self._luma, self._owners, self._slot = view.planes[0], view.owners, slot
        self._taken = self._checked = self._known = view.time

    def watch(self, frame: Frame, mask: Image, look: template.Template, covered: bool) -> bool:
        """Whether it still rests. Its unchanged pixels are cleared from the mask."""
        now, part = frame.time, mask[self._where]
        if now - self._checked < CHECK and not cv2.countNonZero(part):
            return True
        self._checked = now
        luma = frame.plane(0, self._size)
        changed = cv2.absdiff(luma[self._where], self._luma[self._where]) > CHANGE
        calm = int(np.count_nonzero(changed)) < CALM * changed.size
        if not calm:
            box, reach = tuple(self._box), 0.2 * self._box.area**0.5 + 1
            planes, free = planes_of(frame, self._size), np.zeros(mask.shape, np.float32)
            dx, dy, _, alike, _ = template.locate(
                look, box, (reach, reach), planes, np.zeros_like(mask), free
            )
            x, y, fit, still, _ = flow(self._luma, self._owners, self._slot, box, luma, (dx, dy))
            rigid = fit > max(SAME, still + LEAD) and max(abs(x), abs(y)) > 1
            supple = still < GONE < alike and max(abs(dx), abs(dy)) > 1 and not covered
            if rigid or supple:
                return False
            calm = still > SAME
        if calm or covered:
            self._known = now
        if calm and not covered and now - self._taken > REFRESH:
            self._luma, self._taken = luma, now
        part *= changed
        return now - self._known < PATIENCE
