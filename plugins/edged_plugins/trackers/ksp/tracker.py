"""Solves a sliding window of layers, and reports the oldest as they settle."""

import math
from collections.abc import Sequence
from itertools import count

import numpy as np

from edged import Box, Foreground, Frame, Look, Sighting, Tracker, Tracking
from edged_plugins.trackers.ksp import KspSettings
from edged_plugins.trackers.ksp.crowds import walkers
from edged_plugins.trackers.ksp.graph import build
from edged_plugins.trackers.ksp.grid import Peak
from edged_plugins.trackers.ksp.occupancy import Occupancy
from edged_plugins.trackers.ksp.paths import shortest_paths
from edged_plugins.trackers.ksp.regions import find_regions
from edged_plugins.trackers.ksp.stature import Stature
from edged_plugins.trackers.ksp.track import Track, travelled

LAYER_SECONDS = 0.075
"""The least time between layers. The frames between them get boxes by interpolation."""
LONGEST_LAYER = 1.0
"""Seconds that one layer can stand for, so that a lone blob after a stall earns no track."""
OVERLAP = 5
"""The windows that each layer is solved in."""
CROP_SECONDS = 0.3
"""Between two layers whose peaks are cut out."""
CROP_SIDE = 128
"""Pixels along a crop's longer side, at most: what the core keeps."""
LOOKS = 2
"""For each track: enough to name it."""


class KspTracker(Tracker):
    def __init__(self, settings: KspSettings) -> None:
        self._settings = settings
        self._stride = settings.delay / OVERLAP
        self._occupancy: Occupancy | None = None
        self._keys = count(1)
        self._tracks: list[Track] = []
        self._peaks: list[Peak] = []
        """Those that are not settled yet."""
        self._times: list[float] = []
        """Of the frames that may still get a sighting."""
        self._hold: list[Box] = []
        self._layered = self._cropped = self._solved = -math.inf

    def warm(self) -> None:
        peak = Peak(0.0, (0, 0), Box(0, 0, 1, 1), 0.5, 1.0, False, ())
        shortest_paths(build([peak], 0, 0.0, self._settings))
        (region,) = find_regions(np.full((2, 2), 255, np.uint8), 1, None)
        walkers(region.shape, region.box, Stature(1, 0, 1, 1))

    def update(
        self, frame: Frame, foreground: Foreground, looks: Sequence[Look], allowed: int
    ) -> Tracking:
        now = frame.time
        self._times.append(now)
        if now - self._layered < LAYER_SECONDS:
            return Tracking(hold=self._hold)
        if self._occupancy is None:
            height, width = foreground.mask.shape
            self._occupancy = Occupancy(frame.size, (width, height), self._settings)
            self._layered = now - LAYER_SECONDS
        seconds, self._layered = min(now - self._layered, LONGEST_LAYER), now
        self._add_layer(frame, self._occupancy.peaks(frame, foreground, seconds))
        if now - self._solved < self._stride:
            return Tracking(hold=self._hold)
        self._solve()
        wanted = self._attend(frame, self._occupancy, allowed)
        self._solved = now
        sightings, ended = self._settle(now - self._settings.delay + self._stride)
        return Tracking(sightings, ended, wanted, self._hold)

    def finish(self) -> Tracking:
        self._solve()
        return Tracking(*self._settle(math.inf))

    def _add_layer(self, frame: Frame, peaks: list[Peak]) -> None:
        if frame.time - self._cropped >= CROP_SECONDS:
            self._cropped = frame.time
            for peak in peaks:
                peak.crop = frame.rgb(peak.box, CROP_SIDE)
        self._peaks += peaks

    def _solve(self) -> None:
        """Lay the best paths through the window. Each settled track is the start of one."""
        linked = [track for track in self._tracks if track.settled]
        peaks = [track.settled[-1] for track in linked] + self._peaks
        self._tracks = []
        if not peaks:
            return
        paths = shortest_paths(build(peaks, len(linked), self._layered, self._settings))
        for peak in self._peaks:
            peak.velocity = None
        for path in paths:
            if path[0] < len(linked):
                track = linked[path.pop(0)]
            else:
                track = Track(next(self._keys), peaks[path[0]], self._settings.stationary_seconds)
            track.follow([peaks[node] for node in path])
            self._tracks.append(track)

    def _attend(self, frame: Frame, occupancy: Occupancy, allowed: int) -> list[Box]:
        """Hold the things that have moved, learn their sizes, and choose regions to look at."""
        self._hold, curious = [], []
        for track in self._tracks:
            path = track.settled + track.ahead
            head, moved = path[-1], travelled(track.origin, path[-1])
            # What stays where its track began may be the ghost of a thing that has left.
            if moved and not head.box.intersection(track.origin.box).area:
                self._hold.append(head.box)
            if travelled(path[0], head):
                occupancy.learn(peak for peak in track.ahead if peak.time > self._solved)
            # A thing that is only half in view is hard to name, so one look is kept for later.
            if moved and head.time == frame.time and track.looks < LOOKS - head.door:
                curious.append(track)
        heads = [track.ahead[-1] for track in sorted(curious, key=lambda t: t.looks)[:allowed]]
        for head in heads:
            head.looked = True
        return [_around(head.box).clipped(frame.size) for head in heads]

    def _settle(self, until: float) -> tuple[list[Sighting], list[int]]:
        """Fix the paths up to this time. It returns their sightings, and the keys that ended."""
        sightings = [each for track in self._tracks for each in track.settle(until, self._times)]
        # No later frame can be linked to a path that has been hidden since before this.
        lost = self._layered - self._settings.lost_seconds
        gone = [t for t in self._tracks if not t.ahead and t.settled[-1].time < lost]
        self._tracks = [track for track in self._tracks if track not in gone]
        self._peaks = [peak for peak in self._peaks if peak.time > until]
        oldest = min([until, *(t.settled[-1].time for t in self._tracks if t.settled)])
        self._times = [time for time in self._times if time > oldest]
        return sightings, [track.key for track in gone if track.believed]


def _around(box: Box) -> Box:
    side = 2 * max(box.w, box.h)
    return Box(box.centre[0] - side / 2, box.centre[1] - side / 2, side, side)
