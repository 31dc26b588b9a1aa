"""Foreground without an owner becomes a candidate, and a candidate that proves itself a track."""

import math
from itertools import compress

import cv2
import numpy as np

from edged import Box
from edged_plugins.trackers.blobs import find_blobs
from edged_plugins.trackers.online import template
from edged_plugins.trackers.online.flow import ALL
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.sizes import upright
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.travel import Mark
from edged_plugins.trackers.online.unrest import MOST
from edged_plugins.trackers.online.view import View, gap, inside, union

A_FRAME = 8
"""The most candidates that one frame brings. Rain would bring hundreds."""
THINNEST = 3
"""Pixels across the thinnest blob that may be a thing."""
THREAD = 5.0
"""A long blob with fewer pixels across may be a piece of thread, and needs the longest proof."""
AGE = 0.3
"""Seconds before motion alone confirms a candidate."""
WAIT = 0.8
"""Seconds for which a slow candidate waits for a look, if there is a detector."""
TRAVEL = 4.0, 0.25
"""It must have travelled this many pixels, and this share of its shorter side."""
STRAIGHT = 0.7
"""And got at least this share of its path's length from where it began."""
NEAR = 0.15
"""Boxes with a smaller gap, in sizes of the larger, may be parts of one thing."""
APART = 0.5
"""Seconds clear of all others after which a candidate is no part of them."""
GATHER = 0.7
"""The widest gap, in sizes of the larger, across which moving texture joins two patches."""
YOUNG = 3.0
"""Seconds for which a track may still gain such patches."""
BELIEF = 0.8
"""The belief of the detector that confirms a candidate. Travel makes up for less."""
MOVING = 0.3
"""The share of a detected candidate that must be foreground, or it needs travel."""


def sow(roster: Roster, view: View, least: float) -> None:
    """Begin a candidate on each patch of at least so many pixels that no track owns."""
    if view.blobs.areas.sum() - sum(track.pixels for track in roster) < least:
        return
    free = find_blobs(cv2.bitwise_and(view.mask, (view.owners == 0).view(np.uint8)))
    rows = np.flatnonzero((free.areas >= least) & (free.boxes[:, 2:].min(axis=1) >= THINNEST))
    for row in rows[np.argsort(-free.areas[rows])[:A_FRAME]].tolist():
        if not roster.full:
            track = Track(Box(*free.boxes[row].tolist()), view.time)
            track.travel.mark = Mark(view.time, view.planes[0], free.labels, row + 1, track.box)
            template.learn(track.template, tuple(track.box), 1.0, row + 1, view.planes, free.labels)
            roster.tracks.append(track)


def judge(roster: Roster, view: View, looking: bool) -> None:
    """Confirm each candidate, let it wait, or give it to the thing that it is a part of."""
    seen = [track for track in roster.tracks if track.seen == view.time]
    if all(track.key for track in seen):
        return
    boxes = np.array([track.box for track in seen])
    lows, highs, scales = (
        boxes[:, :2],
        boxes[:, :2] + boxes[:, 2:],
        np.sqrt(boxes[:, 2] * boxes[:, 3]),
    )
    gaps = np.maximum(lows - highs[:, None], lows[:, None] - highs).max(axis=2)
    nears = gaps < NEAR * np.maximum(scales, scales[:, None])
    for track, flags in zip(seen, nears.tolist(), strict=True):
        if not track.key and not track.dropped:
            near = [t for t in compress(seen, flags) if t is not track and not t.dropped]
            _judge(track, near, roster, view, looking)


def _judge(track: Track, near: list[Track], roster: Roster, view: View, looking: bool) -> None:
    box, age = track.box, view.time - track.born
    if track.category:
        if _is_believed(track):
            roster.confirm(track, view.time)
        return
    hosts = [other for other in near if _may_host(other, track)]
    track.apart += view.seconds * (not near)
    if not track.firm and any(inside(box, host.box) > 0.7 for host in hosts):
        roster.drop(track)
        return
    waits = looking and age < WAIT and track.travel.distance < 2 * track.scale
    if (
        age < AGE
        or waits
        or not _has_travelled(track, roster, view)
        or _gather(track, roster, view)
    ):
        return
    person = roster.sizes.is_person(box)
    if host := next((t for t in hosts if track.apart < APART and _same_way(track, t)), None):
        if not host.person:
            _absorb(host, track, roster, view)
        if not (host.person and person):
            return
    if not person and any(not track.alone or box.area < 0.25 * other.box.area for other in near):
        return
    roster.confirm(track, view.time)


def _may_host(other: Track, track: Track) -> bool:
    """A thing that has long gone alone gains no part that is larger than itself."""
    if other.rest or not (other.firm or other.pixels > 0.15 * other.box.area):
        return False
    proven = other.key > 0 or other.firm
    return other.box.area > track.box.area or (proven and other.apart < APART)


def _is_believed(track: Track) -> bool:
    """A vehicle must move, since a parked one turns foreground when its door opens."""
    stirs = track.moving > MOVING and track.category != "vehicle"
    moved = track.travel.distance / (2 + 0.2 * min(track.box.w, track.box.h))
    return track.belief * stirs + moved * (0.5 + track.belief) >= BELIEF


def _has_travelled(track: Track, roster: Roster, view: View) -> bool:
    travel, (short, long) = track.travel, sorted(track.box[2:])
    if travel.steps < 2:
        return False
    thread = track.pixels < min(THREAD * long, 0.6 * long**2)
    doubt = MOST if thread else roster.unrest.factor(track.box, view.time)
    return travel.distance >= max(TRAVEL[0] * doubt, TRAVEL[1] * short, STRAIGHT * travel.length)


def _gather(track: Track, roster: Roster, view: View) -> bool:
    """Join it to a patch that keeps step, if the pixels between the two go along with them.

    Only the edges of a plain thing differ from the background when it first moves.
    """
    for other in roster:
        young = other is not track and not other.firm and view.time - other.born < YOUNG
        if not young or other.seen < view.time:
            continue
        first, second, travel = track.box, other.box, track.travel
        space = gap(first, second) / max(track.scale, other.scale)
        if space < GATHER and track.keeps_step(other):
            one = roster.sizes.are_limbs(first, second) or travel.carries(union(first, second), 0)
        else:
            one = False
        if not one and space < NEAR and not other.key and not (upright(first) and upright(second)):
            one = travel.carries(second, ALL)
        if one:
            _absorb(*((other, track) if other.key else (track, other)), roster, view)
            return True
    return False


def _absorb(host: Track, part: Track, roster: Roster, view: View) -> None:
    host.recut(union(host.box, part.box), view)
    host.gathered = view.time
    roster.drop(part)


def _same_way(track: Track, other: Track) -> bool:
    (a, b), (c, d) = track.speed, other.speed
    return track.keeps_step(other) or a * c + b * d > 0.9 * math.hypot(a, b) * math.hypot(c, d)
