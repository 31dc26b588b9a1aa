"""Mends a track that holds two things, and two tracks that hold one."""

import math

import numpy as np

from edged import Box
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.sizes import Sizes, upright
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import View, gap, grown, inside

PIECE = 0.2
"""The least share of a track's pixels that may be a thing of its own."""
GAP = 0.25
"""Pieces this far apart, in sizes of the smaller, are no longer one thing behind a post."""


TORN = 0.25
"""Seconds for which a track looks like two things before it is split."""
WITHIN = 0.65
"""A track with this share of its box in another's is shadowed by it."""
TWIN = 1.5
"""Seconds after which a shadowed track that keeps step is taken for a part of the other."""


def split(track: Track, roster: Roster, view: View) -> None:
    halves = _halves(track, view, roster.sizes)
    track.torn = max(0, track.torn + (view.seconds if halves else -view.seconds))
    if not halves or roster.full or (track.key and track.torn < TORN):
        return
    child = roster.add(halves[1], view, track)
    track.recut(halves[0], view)
    track.torn = 0.0
    for each in track, child:
        each.person = bool(roster.sizes.height(each.box)) and roster.sizes.fits(each.box)
    if track.key:
        roster.confirm(child, view.time)


def join(roster: Roster, view: View) -> None:
    tracks = [t for t in roster if t.seen == view.time and (t.key or t.firm)]
    for track in tracks:
        others = () if track.alone and len(tracks) > 12 else tracks
        hosts = [
            other
            for other in others
            if (other.firm, other.pixels) > (track.firm, track.pixels)
            and not other.dropped
            and inside(track.box, other.box) > WITHIN
        ]
        if not hosts:
            track.shadowed = max(0, track.shadowed - view.seconds)
            continue
        in_step = math.dist(hosts[0].speed, track.speed) < 0.6 * track.scale
        track.shadowed += (
            view.seconds * (1 if in_step else 0.3) * (1 if track.firm and track.key else 3)
        )
        if track.shadowed > TWIN:
            same = not hosts[0].key or track.box.overlap(hosts[0].box) > 0.5
            roster.drop(track, into=hosts[0] if same else None)


def _halves(track: Track, view: View, sizes: Sizes) -> tuple[Box, Box] | None:
    """The two things that the track seems to hold in this frame, the larger first."""
    if not track.pixels or (track.firm and track.box.h > 2 * track.box.w):
        return None
    return _pieces(track, view, sizes) or _abreast(track, view, sizes)


def _pieces(track: Track, view: View, sizes: Sizes) -> tuple[Box, Box] | None:
    large = np.flatnonzero(track.counts > PIECE * track.pixels)
    if len(large) < 2 or not track.alone:
        return None
    rows = large[np.argsort(-track.counts[large])[:2]]
    first, second = (Box(*row) for row in view.blobs.boxes[rows].tolist())
    people = sizes.fits(first) and sizes.fits(second)
    apart = gap(first, second) > GAP * second.area**0.5 and not upright(track.box)
    return (first, second) if people or apart else None


def _abreast(track: Track, view: View, sizes: Sizes) -> tuple[Box, Box] | None:
    """Two people in one blob: two columns of full height, with a dip between their heads."""
    box, tall = track.box, sizes.height(track.box)
    if track.category not in (None, "person") or not tall:
        return None
    if not (0.8 < box.h / tall < 1.6 and 1.35 < box.w / (sizes.slimness * tall) < 4):
        return None
    rows, columns = grown(box, 2, 2).slices(view.size)
    own = view.owners[rows, columns] == track.slot
    filled = own.any(axis=0)
    tops = np.where(filled, own.argmax(axis=0), len(own))
    bottoms = np.where(filled, len(own) - own[::-1].argmax(axis=0), 0)
    mass = own.sum(axis=0)
    # A head stands out from the outline on both sides of it.
    before, after = np.minimum.accumulate(tops), np.minimum.accumulate(tops[::-1])[::-1]
    dips = tops - np.maximum(before, after)
    share = mass.cumsum() / max(mass.sum(), 1)
    dips[(share < 0.25) | (share > 0.75)] = 0
    at = int(dips.argmax())
    if dips[at] < 0.08 * tall:
        return None
    found = []
    for part in slice(0, at), slice(at, None):
        core = np.flatnonzero(mass[part] > 0.3 * tall)
        if not len(core):
            return None
        top, bottom = tops[part][core].min(), bottoms[part][core].max()
        if bottom - top < 0.75 * tall:
            return None
        wide = sizes.slimness * tall
        middle = columns.start + part.start + core.mean() + 0.5
        found.append(
            Box(
                float(middle - wide / 2),
                float(rows.start + top),
                wide,
                float(min(bottom - top, 1.1 * tall)),
            )
        )
    return found[0], found[1]
