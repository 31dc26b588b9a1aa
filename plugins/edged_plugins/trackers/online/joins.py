"""Mends two tracks that hold one thing."""

import math
from collections import defaultdict
from itertools import compress

import numpy as np

from edged import Box, overlaps
from edged_plugins.trackers.online import shapes
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import View

FUSE = 0.4
"""Seconds in one plump blob after which tracks are joined."""
GRAB = 5.0
"""No track takes over a blob whose box is this many times as large as its own."""
CRUMB = 0.22
"""A track with less than this share of another's pixels is a crumb beside it."""
WITHIN = 0.55
"""A track with this share of its box in another's is shadowed by it."""
TWIN = 1.5
"""Seconds after which a shadowed track that keeps step is taken for a part of the other."""


def join(roster: Roster, view: View) -> None:
    seen = [track for track in roster if track.seen == view.time]
    sharing = defaultdict(list)
    for track in seen:
        if track.pixels and not track.alone:
            sharing[int(track.counts.argmax())].append(track)
    for row, tracks in sharing.items():
        _fuse(tracks, row, roster, view)
    mates = {track: tracks for tracks in sharing.values() for track in tracks}
    tracks = [track for track in seen if (track.key or track.firm) and not track.dropped]
    boxes = np.array([track.box for track in tracks]).reshape(-1, 4)
    areas, fits = boxes[:, 2] * boxes[:, 3], overlaps(boxes, boxes)
    shares = fits / (1 + fits) * (1 + areas / areas[:, None])
    for track, within in zip(tracks, (shares > WITHIN).tolist(), strict=True):
        hosts = [
            t for t in compress(tracks, within) if (t.firm, t.pixels) > (track.firm, track.pixels)
        ]
        if not track.person:
            larger = (t for t in mates.get(track, ()) if t.key and track.pixels < CRUMB * t.pixels)
            hosts += [t for t in larger if t.keeps_step(track)]
        _shadow(track, next((t for t in hosts if not t.dropped), None), roster, view.seconds)


def _fuse(tracks: list[Track], row: int, roster: Roster, view: View) -> None:
    """Join mere candidates in one blob at once, and tracks if they keep step and it is plump."""
    main, *others = sorted(tracks, key=lambda track: (track.key > 0, track.pixels), reverse=True)
    blob = Box(*view.blobs.boxes[row].tolist())
    if not (others and all(t.free and not (t.key or t.firm) for t in tracks)):
        parts = (
            not t.key or (not t.category and (main.keeps_step(t) or t.pixels < CRUMB * main.pixels))
            for t in others
        )
        one = main.key and not main.person and all(parts) and blob.area < GRAB * main.box.area
        one = one and shapes.is_plump(
            shapes.contour(view.blobs.labels[blob.slices(view.size)] == row + 1)
        )
        main.fused = main.fused + view.seconds if one else 0.0
        if main.fused <= FUSE:
            return
    main.fused = 0.0
    main.recut(blob, view)
    for track in others:
        roster.drop(track, into=main if track.pixels > CRUMB * main.pixels else None)


def _shadow(track: Track, host: Track | None, roster: Roster, seconds: float) -> None:
    """One that only passes behind its host has longer, and one that is unproven less long."""
    if not host:
        track.shadowed = max(0, track.shadowed - seconds)
        return
    proven = track.key and (track.category or (track.person and not host.category))
    passing = math.dist(host.speed, track.speed) > 0.6 * track.scale
    track.shadowed += seconds * (0.3 if passing else 1) * (1 if proven else 3)
    if track.shadowed > TWIN:
        same = not host.key or track.box.overlap(host.box) > 0.5
        roster.drop(track, into=host if same else None)
