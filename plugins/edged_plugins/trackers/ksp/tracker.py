"""Solves a sliding window of layers, and reports the oldest as they settle."""

import math
from collections.abc import Sequence
from itertools import count

import numpy as np

from edged import Box, Foreground, Frame, Look, Sighting, Tracker, Tracking
from edged_plugins.trackers.ksp import KspSettings
from edged_plugins.trackers.ksp.graph import build
from edged_plugins.trackers.ksp.grid import Grid, Peak
from edged_plugins.trackers.ksp.occupancy import Occupancy
from edged_plugins.trackers.ksp.paths import shortest_paths
from edged_plugins.trackers.ksp.track import Track, travelled

LAYER_SECONDS = 0.075
"""The least time between layers. The frames between them get boxes by interpolation."""
LONGEST_LAYER = 1.0
"""Seconds that one layer can stand for, so that a lone blob after a stall earns no track."""
STRIDE_SECONDS = 0.4
"""Between two solutions of the window."""
CROP_SECONDS = 0.3
"""Between two layers whose peaks are cut out."""
CROP_SIDE = 128
"""Pixels along a crop's longer side, at most: what the core keeps."""
LOOKS = 2
"""For each track: enough to name it."""


class KspTracker(Tracker):
    def __init__(self, settings: KspSettings) -> None:
        self._settings = settings
        self._stride = min(STRIDE_SECONDS, settings.delay / 4)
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
        peak = Peak(0.0, (0, 0), Box(0, 0, 1, 1), 0.5, 1.0, False, np.zeros(6))
        shortest_paths(build([peak], 0, 0.0, self._settings))

    def update(
        self, frame: Frame, foreground: Foreground, looks: Sequence[Look], allowed: int
    ) -> Tracking:
        now = frame.time
        self._times.append(now)
        if now - self._layered < LAYER_SECONDS:
            return Tracking(hold=self._hold)
        self._add_layer(frame, foreground)
        if now - self._solved < self._stride:
            return Tracking(hold=self._hold)
        self._solved = now
        paths = self._solve()
        wanted = self._attend(paths, frame, allowed)
        sightings, ended = self._settle(paths, now - self._settings.delay + self._stride)
        return Tracking(sightings, ended, wanted, self._hold)

    def finish(self) -> Tracking:
        return Tracking(*self._settle(self._solve(), math.inf))

    def _add_layer(self, frame: Frame, foreground: Foreground) -> None:
        settings, now = self._settings, frame.time
        seconds = min(now - self._layered, LONGEST_LAYER)
        if self._occupancy is None:
            self._occupancy = Occupancy(Grid(frame.size, settings.doors), settings.min_area)
            seconds = LAYER_SECONDS
        peaks = self._occupancy.peaks(frame, foreground, seconds)
        if now - self._cropped >= CROP_SECONDS:
            self._cropped = now
            for peak in peaks:
                peak.crop = frame.rgb(peak.box, CROP_SIDE)
        self._peaks += peaks
        self._layered = now

    def _solve(self) -> list[tuple[Track | None, list[Peak]]]:
        """Each path's track, if it has one yet, and its unsettled peaks."""
        tracks, peaks = self._tracks, [track.last for track in self._tracks] + self._peaks
        if not peaks:
            return []
        graph = build(peaks, len(tracks), self._layered, self._settings)
        return [
            (
                tracks[path[0]] if path[0] < len(tracks) else None,
                [peaks[node] for node in path if node >= len(tracks)],
            )
            for path in shortest_paths(graph)
        ]

    def _attend(
        self, paths: list[tuple[Track | None, list[Peak]]], frame: Frame, allowed: int
    ) -> list[Box]:
        """Choose what to hold, and return the regions to look at."""
        self._hold, curious = [], []
        for track, ahead in paths:
            if not ahead or ahead[-1].time < frame.time:
                continue
            head, origin = ahead[-1], track.origin if track else ahead[0].box
            if not travelled(origin, head.box):
                continue
            # What stays where its track began may be the ghost of a thing that has left.
            if not head.box.intersection(origin).area:
                self._hold.append(head.box)
            looks = sum(peak.looked for peak in ahead) + (track.looks if track else 0)
            if looks < LOOKS:
                curious.append((looks, head))
        chosen = [head for _, head in sorted(curious, key=lambda each: each[0])[:allowed]]
        for head in chosen:
            head.looked = True
        return [_around(head.box).clipped(frame.size) for head in chosen]

    def _settle(
        self, paths: list[tuple[Track | None, list[Peak]]], until: float
    ) -> tuple[list[Sighting], list[int]]:
        """Fix the paths up to this time. It returns their sightings, and the keys that ended."""
        sightings: list[Sighting] = []
        ended, self._tracks = [], []
        for track, ahead in paths:
            due = [peak for peak in ahead if peak.time <= until]
            if track is None:
                if not due:
                    continue
                track = Track(next(self._keys), due.pop(0), self._settings.stationary_seconds)
            track.believed = track.believed or any(travelled(track.origin, p.box) for p in ahead)
            sightings += track.report([s for p in due for s in track.extend(p, self._times)])
            if ahead or self._layered - track.last.time <= self._settings.lost_seconds:
                self._tracks.append(track)
            elif track.believed:
                ended.append(track.key)
        self._peaks = [peak for peak in self._peaks if peak.time > until]
        oldest = min([until, *(track.last.time for track in self._tracks)])
        self._times = [time for time in self._times if time > oldest]
        return sightings, ended


def _around(box: Box) -> Box:
    side = 2 * max(box.w, box.h)
    return Box(box.centre[0] - side / 2, box.centre[1] - side / 2, side, side)
