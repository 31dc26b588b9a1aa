"""The tracks of the moment, and who bears which key."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import count

from edged import Box, Size
from edged_plugins.trackers.online import kalman, template
from edged_plugins.trackers.online.sizes import Sizes, upright
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.travel import Travel
from edged_plugins.trackers.online.unrest import Unrest
from edged_plugins.trackers.online.view import BORDER, View, carried

MAX_TRACKS = 128
"""No track begins beyond this many, so that a frame's cost has a bound."""
BACKFILL = 2.0
"""Seconds for which a thing that leaves a group is taken to have gone with it."""
REACH = 0.55, 0.35
"""How far from where it was lost a thing may turn up: in its sizes, and as many more a second."""


class Roster:
    def __init__(self, size: Size, time: float) -> None:
        self.size = size
        self.tracks: list[Track] = []
        self.ended: list[int] = []
        self.sizes = Sizes(size)
        self.unrest = Unrest(size, time)
        self._keys = count(1)

    def __iter__(self) -> Iterator[Track]:
        """The tracks that do not rest. Any may be dropped meanwhile."""
        return (track for track in tuple(self.tracks) if not (track.dropped or track.rest))

    @property
    def full(self) -> bool:
        return len(self.tracks) >= MAX_TRACKS

    def add(self, box: Box, view: View, parent: Track | None = None) -> Track:
        """A new track, which shares the speed and the recent past of the group that it was in."""
        track = Track(box, view.time)
        template.cut(track.template, tuple(track.box), view.planes, view.mask, 1.0)
        if parent and (then := parent.path.at(view.time)):
            track.arrived = parent.arrived
            track.state[:, 0, kalman.SPEED] = parent.speed
            track.state[:, 1 + kalman.SPEED, kalman.SPEED] = box.area
            past = (step for step in parent.path.steps if 0 < view.time - step[0] <= BACKFILL)
            track.path.steps.extendleft([(t, carried(box, then, old)) for t, old in past][::-1])
        self.tracks.append(track)
        return track

    def drop(self, track: Track, into: Track | None = None) -> None:
        """End a track. If it was a part of another, that one keeps the older key."""
        if into and track.key and (not into.key or track.key < into.key):
            into.key, track.key = track.key, into.key
            into.path.told = max(filter(None, (into.path.told, track.path.told)), default=None)
        track.dropped = True
        self.tracks.remove(track)
        if track.key:
            self.ended.append(track.key)

    def confirm(self, track: Track, now: float) -> None:
        """Give a track the key of the lost one that it continues, or else a new one."""
        track.travel = Travel()
        lost = {other: _continues(track, other, now) for other in self if other.seen < now}
        heir = max(lost, key=lost.__getitem__, default=None)
        if heir and lost[heir] > 0:
            track.arrived = heir.arrived
            track.person |= heir.person and upright(track.box)
            track.looks, track.belief = track.looks + heir.looks, track.belief + heir.belief
            track.path = heir.path
            track.path.add(now, track.box)
            self.drop(heir, into=track)
            return
        track.key = next(self._keys)
        if track.firm:
            track.path.steps = deque(
                (t, self._resized(box, track.box)) for t, box in track.path.steps
            )

    def _resized(self, box: Box, whole: Box) -> Box:
        """An early box at the size that is now known. If it was coming in, the rest was outside."""
        corner = []
        for low, length, full, limit in zip(box[:2], box[2:], whole[2:], self.size, strict=True):
            share = 1.0 if low < BORDER else 0.0 if low + length > limit - BORDER else 0.5
            corner.append(low + share * (length - full))
        return Box(corner[0], corner[1], whole.w, whole.h)


def _continues(track: Track, lost: Track, now: float) -> float:
    """Above 0 if the track has the lost one's colours and size, and is near where it would be."""
    if not lost.path.told:
        return -1.0
    time, last = lost.path.told
    start = track.path.at(time) or track.path.steps[0][1]
    away = math.dist(lost.box.centre, track.box.centre)
    if lost.person or math.hypot(*lost.speed) < lost.scale / 2:  # It may have waited out of sight.
        away = min(away, math.dist(last.centre, start.centre))
    away /= lost.scale * (REACH[0] + REACH[1] * (now - time))
    if away > 1:
        return -1.0
    resized = abs(math.log(track.box.h / lost.box.h))
    return template.likeness(lost.template, track.template) - 0.4 * away - 0.5 * resized
