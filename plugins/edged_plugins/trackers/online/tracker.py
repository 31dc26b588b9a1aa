"""Links the foreground's blobs from frame to frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

import lap
import numpy as np

from edged import Box, Foreground, Frame, Look, Sighting, Tracker, Tracking, overlaps
from edged_plugins.trackers.blobs import find_blobs
from edged_plugins.trackers.online import OnlineSettings

CONFIRM_SECONDS = 0.4
LOOKS_A_TRACK = 2


@dataclass
class _Track:
    key: int
    box: Box
    seen: float
    anchor: tuple[float, Box]
    path: list[Sighting] = field(default_factory=list)
    confirmed: bool = False
    looks: int = 0


class OnlineTracker(Tracker):
    def __init__(self, settings: OnlineSettings) -> None:
        self._settings = settings
        self._tracks: list[_Track] = []
        self._keys = count(1)

    def update(
        self, frame: Frame, foreground: Foreground, looks: Sequence[Look], allowed: int
    ) -> Tracking:
        now, mask = frame.time, foreground.mask
        blobs = find_blobs(mask)
        large = (blobs.areas >= self._settings.min_area * mask.size) & (not foreground.relearning)
        scale = frame.size[0] / mask.shape[1], frame.size[1] / mask.shape[0]
        boxes = [Box(*row).scaled(*scale) for row in blobs.boxes[large].tolist()]
        owners = np.full(len(boxes), -1)
        if boxes and self._tracks:
            costs = 1 - overlaps([track.box for track in self._tracks], boxes)
            owners = lap.lapjv(costs, extend_cost=True, cost_limit=0.95)[2]
        sightings: list[Sighting] = []
        for box, owner in zip(boxes, owners, strict=True):
            if owner < 0:
                self._tracks.append(_Track(next(self._keys), box, now, (now, box)))
            sightings += self._see(self._tracks[owner], box, now)
        patience = self._settings.lost_seconds
        gone = [t for t in self._tracks if now - t.seen > patience * t.confirmed]
        self._tracks = [t for t in self._tracks if t not in gone]
        real = [t for t in self._tracks if t.confirmed and t.seen == now]
        curious = [t for t in real if t.looks < LOOKS_A_TRACK][:allowed]
        for track in curious:
            track.looks += 1
        wanted = [_around(track.box).clipped(frame.size) for track in curious]
        ended = [t.key for t in gone if t.confirmed]
        return Tracking(sightings, ended, wanted, [t.box for t in real])

    def _see(self, track: _Track, box: Box, now: float) -> list[Sighting]:
        track.box, track.seen = box, now
        moved = box.overlap(track.anchor[1]) < 0.5
        if moved:
            track.anchor = now, box
        still = now - track.anchor[0] >= self._settings.stationary_seconds
        track.path.append(Sighting(track.key, now, box, stationary=still))
        track.confirmed |= moved and now - track.path[0].time >= CONFIRM_SECONDS
        if not track.confirmed:
            del track.path[:-100]
            return []
        path, track.path = track.path, []
        return path


def _around(box: Box) -> Box:
    side = 2 * max(box.w, box.h)
    return Box(box.centre[0] - side / 2, box.centre[1] - side / 2, side, side)
