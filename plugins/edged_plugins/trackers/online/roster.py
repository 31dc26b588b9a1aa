"""The tracks of the moment, and who bears which key."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import count

from edged import Box, Size
from edged_plugins.trackers.online import kalman, template
from edged_plugins.trackers.online.sizes import Sizes, upright
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import View, carried

MAX_TRACKS = 128
"""No track begins beyond this many, so that a frame's cost has a bound."""
BACKFILL = 3.0
"""Seconds for which a thing that leaves a group is taken to have gone with it."""
REACH = 0.7, 0.5
"""How far from where it was lost a thing may turn up: in its sizes, and as many more a second."""
HEIR = 0.0


class Roster:
    def __init__(self, size: Size) -> None:
        self.size = size
        self.tracks: list[Track] = []
        self.ended: list[int] = []
        self.sizes = Sizes(size)
        self._keys = count(1)

    def __iter__(self) -> Iterator[Track]:
        """The tracks that do not rest. Any may be dropped meanwhile."""
        return (track for track in tuple(self.tracks) if not (track.dropped or track.rest))

    @property
    def full(self) -> bool:
        return len(self.tracks) >= MAX_TRACKS

    def add(self, box: Box, view: View, parent: Track | None = None) -> Track:
        """A new track, which shares the speed and the recent past of the group that it was in."""
        track = Track(box, view)
        template.cut(track.template, tuple(box), view.planes, view.mask, 1.0)
        if parent and (then := parent.box_at(view.time)):
            track.state[:, 0, kalman.SPEED] = parent.speed
            track.state[:, 2, kalman.SPEED] = box.area
            past = (step for step in parent.path if 0 <= view.time - step[0] <= BACKFILL)
            track.path = deque((time, carried(box, then, old)) for time, old in past) or track.path
        self.tracks.append(track)
        return track

    def drop(self, track: Track, into: Track | None = None) -> None:
        """End a track. If it was a part of another, that one keeps the older key."""
        if into and track.key and (not into.key or track.key < into.key):
            into.key, track.key = track.key, into.key
            into.told = max(into.told, track.told)
        track.dropped = True
        self.tracks.remove(track)
        if track.key:
            self.ended.append(track.key)

    def confirm(self, track: Track, now: float) -> None:
        """Give a track the key of the lost one that it continues, or else a new one."""
        lost = [other for other in self if other.key and other.seen < now and other.told > 0]
        heir = max(lost, key=lambda other: _continues(track, other, now), default=None)
        if heir and _continues(track, heir, now) > HEIR:
            track.person |= heir.person and upright(track.box)
            track.looks, track.belief = track.looks + heir.looks, track.belief + heir.belief
            track.path = deque([*(step for step in heir.path if step[0] < now), (now, track.box)])
            self.drop(heir, into=track)
        else:
            track.key = next(self._keys)


def _continues(track: Track, lost: Track, now: float) -> float:
    """Above 0 if the track has the lost one's colours and size, and is near where it would be."""
    last, start = lost.box_at(lost.told) or lost.box, track.box_at(lost.told) or track.path[0][1]
    away = min(math.dist(lost.box.centre, track.box.centre), math.dist(last.centre, start.centre))
    away /= lost.scale * (REACH[0] + REACH[1] * (now - lost.told))
    if away > 1:
        return -1.0
    resized = abs(math.log(track.box.h / lost.box.h))
    return template.likeness(lost.template, track.template) - 0.4 * away - 0.5 * resized
