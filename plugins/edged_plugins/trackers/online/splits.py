"""Mends a track that holds two things. Each test gives their boxes, or none."""

import numpy as np

from edged import Box
from edged_plugins.trackers.online import shapes
from edged_plugins.trackers.online.births import APART
from edged_plugins.trackers.online.follow import TRUST
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.sizes import Sizes, upright
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import View, gap, grown, shifted, union

TORN = 0.2
"""Seconds for which a track looks like two things before it is split, and at least twice."""
WHOLE = 0.55
"""Seconds after it was put together for which it is not."""
SPECK = 0.04
"""Blobs with less than this share of a track's pixels are ignored."""
PIECE = 0.2
"""A half with this share of the other's area is a track at once. Less must prove itself."""
GAP = 0.15, 0.08
"""Pieces this far apart, in lengths of the smaller and in sizes of the whole, are more than one
thing behind a post."""
ASKEW = 1.35
"""So are pieces whose common box is this much larger than their own two."""
WAIST_PIXELS = 150
"""A smaller shape is too coarse to show a waist."""
RIGID = 0.9
"""A shape that fills this share of its convex hull has no heads or legs."""
DIP = 0.08
"""How far the outline dips between two heads, in heights of a person."""


def split(track: Track, roster: Roster, view: View) -> None:
    sizes, halves = roster.sizes, []
    single = track.person and track.box.h > 2 * track.box.w
    if track.pixels and not single and view.time - track.gathered > WHOLE:
        halves = _pieces(track, view, sizes) or _abreast(track, view, sizes) or _waist(track, view)
    if halves and _behind_post(track, *halves):
        halves = []
    elif not halves:
        track.seam = None
    track.torn = max(0, track.torn + (min(view.seconds, TORN / 2) if halves else -view.seconds))
    if not halves or roster.full or (track.key and track.torn < TORN):
        return
    first, second = halves
    children = [roster.add(second, view, track)] if second.area > PIECE * first.area else []
    track.recut(first, view)
    track.torn, track.seam = 0.0, None
    for each in track, *children:
        each.person = (
            track.key > 0 and track.category in (None, "person") and sizes.is_person(each.box)
        )
        each.apart = max(each.apart, APART)
    if track.key and children:
        roster.confirm(children[0], view.time)


def _behind_post(track: Track, first: Box, second: Box) -> bool:
    """Whether the gap between two halves has stayed in its place while they moved on."""
    xs = sorted((first.x, second.x, first.x + first.w, second.x + second.w))
    ys = sorted((first.y, second.y, first.y + first.h, second.y + second.h))
    seam = (xs[1] + xs[2]) / 2, (ys[1] + ys[2]) / 2
    was, centre = track.seam = track.seam or (seam, track.box.centre)
    way = np.subtract(track.box.centre, centre)
    return bool(np.subtract(seam, was) @ way < 0.4 * (way @ way) > 1)


def _pieces(track: Track, view: View, sizes: Sizes) -> list[Box]:
    """Its main blob, and another that lies too far off to be a part of the same thing."""
    rows = np.flatnonzero(track.counts > max(SPECK * track.pixels, 12))
    if len(rows) < 2:
        return []
    blobs = view.blobs.boxes[rows[np.argsort(-track.counts[rows])]].tolist()
    first, *others = (Box(*blob).intersection(grown(track.box, 2, 2)) for blob in blobs)
    for second in others:
        if not first.area or not second.area:
            continue
        if sizes.fits(first) and sizes.fits(second):
            return [first, second]
        if track.person or view.time - track.woken < TRUST or sizes.are_limbs(first, second):
            continue
        far = gap(first, second) > max(GAP[0] * max(second.w, second.h), GAP[1] * track.scale)
        askew = union(first, second).area > ASKEW * (first.area + second.area)
        if far or (askew and second.area > PIECE * first.area):
            return [first, second]
    return []


def _waist(track: Track, view: View) -> list[Box]:
    """Two plump shapes that touch, as vehicles in a queue do."""
    if track.person or upright(track.box) or not track.key or view.time - track.vouched < 1:
        return []
    rows, columns = grown(track.box, 2, 2).slices(view.size)
    own = view.owners[rows, columns] == track.slot
    if not WAIST_PIXELS < np.count_nonzero(own) < 0.7 * track.box.area:
        return []
    points = shapes.contour(own)
    parts = [] if shapes.is_plump(points) else shapes.cut_at_waist(points)
    return [shifted(part, columns.start, rows.start) for part in parts]


def _abreast(track: Track, view: View, sizes: Sizes) -> list[Box]:
    """Two people in one blob: two columns of full height, with a dip between their heads."""
    box, tall = track.box, sizes.height(track.box)
    if track.category not in (None, "person") or not tall:
        return []
    wide = sizes.slimness * tall
    if not (0.8 < box.h / tall < 1.6 and 1.35 < box.w / wide < 4):
        return []
    rows, columns = grown(box, 2, 2).slices(view.size)
    own = view.owners[rows, columns] == track.slot
    if not own.any() or shapes.is_plump(shapes.contour(own), RIGID):
        return []
    mass = own.sum(axis=0)
    tops = np.where(mass, own.argmax(axis=0), len(own))
    bottoms = len(own) - own[::-1].argmax(axis=0)
    peaks = np.maximum(np.minimum.accumulate(tops), np.minimum.accumulate(tops[::-1])[::-1])
    middling = np.abs(mass.cumsum() / max(mass.sum(), 1) - 0.5) < 0.25
    dips = (tops - peaks) * middling
    if dips.max() < DIP * tall:
        return []
    bodies, found = np.flatnonzero(mass > 0.3 * tall), []
    for body in bodies[bodies < dips.argmax()], bodies[bodies >= dips.argmax()]:
        if not len(body) or (height := bottoms[body].max() - tops[body].min()) < 0.75 * tall:
            return []
        x, y = columns.start + body.mean() + (1 - wide) / 2, rows.start + tops[body].min()
        found.append(Box(float(x), float(y), wide, float(min(height, 1.1 * tall))))
    return found
