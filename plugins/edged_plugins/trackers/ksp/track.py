"""One path: what has settled, and the peaks that the latest solution puts ahead of that."""

import bisect
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from edged import Box, Sighting
from edged_plugins.trackers.ksp.grid import Peak
from edged_plugins.trackers.ksp.stature import UPRIGHT

FAR_CELLS = 6
"""A thing has travelled once it has gone its own shorter side, or, however large, this far."""
LOOM = 0.5
"""Or once a walker's feet have come nearer or gone further by this share of their height."""
SAME_PLACE = 0.5
"""A thing whose box still overlaps an earlier one by this much has not moved."""
BLINK_SECONDS = 0.2
"""Only travel that was seen counts, and being hidden for longer than this starts it anew.
Otherwise a path that hops from one stirring branch to the next would be believed."""
HELD_BACK = 300
"""The most sightings that wait for their track to be believed. They wait without crops."""
PACE_SECONDS = 0.9
"""Velocity is measured over this long: about a stride."""
STEADY_SECONDS = 0.75
"""A box is the median of those this long before and after it, which outvotes a brief merge."""


def travelled(first: Peak, last: Peak) -> bool:
    """Whether the whole thing has gone somewhere. Leaves stay put, and a region that only spreads
    or shrinks on one side has not moved."""
    a, b, shifts = first.box, last.box, []
    for near, grown in (b.x - a.x, b.w - a.w), (b.y - a.y, b.h - a.h):
        shifts.append(min(abs(near), abs(near + grown)) if near * (near + grown) > 0 else 0.0)
    shift = math.hypot(*shifts)
    cells = math.dist(first.cell, last.cell)
    far = cells >= FAR_CELLS and shift >= math.dist(a.centre, b.centre) / 2
    # One who walks straight at the camera, or away, keeps their head in place.
    upright = all(UPRIGHT[0] <= box.h / box.w <= UPRIGHT[1] for box in (a, b))
    nearer = (b.y + b.h - a.y - a.h) * math.copysign(1, b.h - a.h)
    loomed = upright and cells >= FAR_CELLS / 2 and nearer >= LOOM * min(a.h, b.h)
    return shift >= min(b.w, b.h) or far or loomed


def _blinked(before: Peak, peak: Peak) -> bool:
    return peak.time - peak.seconds - before.time > BLINK_SECONDS


def _steadied(peak: Peak, path: Sequence[Peak]) -> Box:
    near = [other for other in path if abs(other.time - peak.time) <= STEADY_SECONDS]
    if len(near) < 3 or peak.door:
        return peak.box
    across, down = near[-1].velocity_since(near[0])
    w, h = median(p.box.w for p in near), median(p.box.h for p in near)
    centres = [(*p.box.centre, peak.time - p.time) for p in near]
    x = median([x + across * seconds for x, _, seconds in centres])
    y = median([y + down * seconds for _, y, seconds in centres])
    return Box(x - w / 2, y - h / 2, w, h)


class Track:
    def __init__(self, key: int, first: Peak, stationary_seconds: float) -> None:
        self.key, self.origin = key, first
        self.believed = False
        self.settled: list[Peak] = []
        """The latest of those that are fixed."""
        self.ahead: list[Peak] = []
        self._reappeared = first
        self._looks = 0
        self._stationary_seconds = stationary_seconds
        self._anchor = first.time, first.box
        self._last: Sighting | None = None
        self._unsaid: deque[Sighting] = deque(maxlen=HELD_BACK)

    @property
    def looks(self) -> int:
        return self._looks + sum(peak.looked for peak in self.ahead)

    def follow(self, ahead: list[Peak]) -> None:
        """Take a new solution: tell each peak how fast the path came to it, and believe the track
        if it has been seen to travel."""
        self.ahead = ahead
        path, since = self.settled + ahead, 0
        for index in range(max(len(self.settled), 1), len(path)):
            while since < index - 1 and path[index].time - path[since].time > PACE_SECONDS:
                since += 1
            path[index].velocity = path[index].velocity_since(path[since])
        start = self._reappeared
        for before, peak in pairwise([] if self.believed else self.settled[-1:] + ahead):
            start = peak if _blinked(before, peak) else start
            self.believed |= travelled(start, peak)

    def settle(self, until: float, times: Sequence[float]) -> list[Sighting]:
        """Fix the path up to a time. Once the track is believed, this returns a sighting for each
        frame on the way; `times` are those of the frames."""
        path, said = self.settled + self.ahead, []
        while self.ahead and self.ahead[0].time <= until:
            peak = self.ahead.pop(0)
            if self.settled and _blinked(self.settled[-1], peak):
                self._reappeared = peak
            said += self._advance(peak, _steadied(peak, path), times)
            self.settled = [p for p in self.settled if peak.time - p.time <= PACE_SECONDS] + [peak]
            self._looks += peak.looked
        if not self.believed:
            self._unsaid += (replace(each, crop=None) for each in said)
            return []
        said[:0] = self._unsaid
        self._unsaid.clear()
        return said

    def _advance(self, peak: Peak, box: Box, times: Sequence[float]) -> list[Sighting]:
        """Sightings on a straight line from the last one to this box."""
        if box.overlap(self._anchor[1]) < SAME_PLACE:
            self._anchor = peak.time, box
        still = peak.time - self._anchor[0] >= self._stationary_seconds
        last, said = self._last, []
        if last:
            score = min(last.score, peak.occupancy)
            for time in times[bisect.bisect(times, last.time) : times.index(peak.time)]:
                done = (time - last.time) / (peak.time - last.time)
                between = Box(*(a + done * (b - a) for a, b in zip(last.box, box, strict=True)))
                said.append(Sighting(self.key, time, between, score, still))
        # A crop of what is mostly something else would teach the classifier nonsense.
        crop = peak.crop if box.overlap(peak.box) >= SAME_PLACE else None
        self._last = Sighting(self.key, peak.time, box, peak.occupancy, still, crop)
        return [*said, self._last]
