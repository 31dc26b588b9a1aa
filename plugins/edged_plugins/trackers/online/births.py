"""Foreground without an owner becomes a candidate, and a candidate that proves itself a track."""

import math

import cv2
import numpy as np

from edged import Box
from edged_plugins.trackers.blobs import find_blobs
from edged_plugins.trackers.online import template
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import View, gap, inside, union

A_FRAME = 8
"""The most candidates that one frame brings. Rain would bring hundreds."""
THINNEST = 3
"""Pixels across the thinnest blob that may be a thing."""
AGE = 0.3
"""Seconds before motion alone confirms a candidate."""
WAIT = 0.8
"""Seconds for which a candidate beside another thing waits for a look, if there is a detector."""
TRAVEL = 4.0, 0.25
"""It must have travelled this many pixels, and this share of its shorter side."""
STRAIGHT = 0.7
"""And got at least this share of its path's length from where it began."""
NEAR = 0.15
"""Boxes with a smaller gap, in sizes of the larger, may be parts of one thing."""
BELIEF = 0.8
"""The belief of the detector that confirms a candidate, if some of it is foreground."""
MOVING = 0.3


def sow(roster: Roster, view: View, least: float) -> None:
    """Begin a candidate on each patch of at least so many pixels that no track owns."""
    if view.blobs.areas.sum() - sum(track.pixels for track in roster) < least:
        return
    free = find_blobs(cv2.bitwise_and(view.mask, (view.owners == 0).view(np.uint8)))
    rows = np.flatnonzero((free.areas >= least) & (free.boxes[:, 2:].min(axis=1) >= THINNEST))
    for row in rows[np.argsort(-free.areas[rows])[:A_FRAME]].tolist():
        if not roster.full:
            track = Track(Box(*free.boxes[row].tolist()), view)
            template.learn(track.template, tuple(track.box), 1.0, row + 1, view.planes, free.labels)
            roster.tracks.append(track)


def judge(track: Track, roster: Roster, view: View, looking: bool) -> None:
    """Confirm a candidate, let it wait, or give it to the thing that it is a part of."""
    box, age = track.box, view.time - track.born
    if track.category:
        moved = track.travel.distance / (2 + 0.2 * min(box.w, box.h))
        if track.belief * (track.moving > MOVING) + moved * (0.5 + track.belief) >= BELIEF:
            roster.confirm(track, view.time)
        return
    near = [
        other
        for other in roster
        if other is not track
        and other.seen == view.time
        and gap(other.box, box) < NEAR * max(other.scale, track.scale)
    ]
    track.apart |= not near
    hosts = [other for other in near if other.key or other.firm or other.box.area > box.area]
    if not track.firm and any(inside(box, host.box) > 0.7 for host in hosts):
        roster.drop(track)
        return
    if age < AGE or not _travelled(track):
        return
    if looking and age < WAIT and track.travel.distance < 2 * track.scale:
        return
    tall = roster.sizes.height(box)
    if not (tall and roster.sizes.fits(box)):
        for host in hosts:
            if not track.apart and _in_step(track, host):
                if not host.firm:
                    host.recut(union(host.box, box), view)
                    roster.drop(track)
                return
        if near and (not track.alone or any(box.area < 0.25 * other.box.area for other in near)):
            return
    roster.confirm(track, view.time)


def _travelled(track: Track) -> bool:
    travel = track.travel
    least = max(TRAVEL[0], TRAVEL[1] * min(track.box.w, track.box.h), STRAIGHT * travel.length)
    return travel.steps >= 2 and travel.distance >= least


def _in_step(track: Track, other: Track) -> bool:
    return math.dist(other.speed, track.speed) < 0.3 * math.hypot(*track.speed) + 0.2 * track.scale
