"""The settled part of one path."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from edged import Box, Sighting
from edged_plugins.trackers.ksp.grid import Peak

TRAVEL = 1.0
"""How far a thing goes before it is believed, in its own shorter sides. Leaves stay put."""
SAME_PLACE = 0.5
"""A thing whose box still overlaps an earlier one by this much has not moved."""
HELD_BACK = 300
"""The most sightings that wait for their track to be believed."""


def travelled(first: Box, last: Box) -> bool:
    """Whether the whole thing has moved, and not just grown or shrunk on one side."""
    shifts = []
    for start, length in ((0, 2), (1, 3)):
        near = last[start] - first[start]
        far = near + last[length] - first[length]
        shifts.append(min(abs(near), abs(far)) if near * far > 0 else 0.0)
    return math.hypot(*shifts) >= TRAVEL * min(last.w, last.h)


class Track:
    def __init__(self, key: int, first: Peak, stationary_seconds: float) -> None:
        self.key, self.origin, self.last = key, first.box, first
        self.believed = False
        self.looks = int(first.looked)
        self._stationary_seconds = stationary_seconds
        self._anchor = first.time, first.box
        self._unsaid = deque(
            [Sighting(key, first.time, first.box, first.occupancy, crop=first.crop)], HELD_BACK
        )

    def extend(self, peak: Peak, times: Sequence[float]) -> list[Sighting]:
        """Go on to this peak, in a straight line through the frames of these `times` that lie on
        the way. It returns what can now be reported."""
        last, said = self.last, []
        if peak.box.overlap(self._anchor[1]) < SAME_PLACE:
            self._anchor = peak.time, peak.box
        still = peak.time - self._anchor[0] >= self._stationary_seconds
        score = min(last.occupancy, peak.occupancy)
        for time in times:
            if last.time < time < peak.time:
                done = (time - last.time) / (peak.time - last.time)
                box = Box(*(np.multiply(last.box, 1 - done) + np.multiply(peak.box, done)).tolist())
                said.append(Sighting(self.key, time, box, score, still))
        said.append(Sighting(self.key, peak.time, peak.box, peak.occupancy, still, peak.crop))
        self.last = peak
        self.looks += peak.looked
        return said

    def report(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        """These sightings and all before them, once the track is believed."""
        if not self.believed:
            self._unsaid.extend(sightings)
            return []
        said = [*self._unsaid, *sightings]
        self._unsaid.clear()
        return said
