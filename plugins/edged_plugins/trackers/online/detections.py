"""Applies what a look found. It is compared with where the tracks were in the look's own frame."""

from typing import NamedTuple

import lap

from edged import Box, Category, Look, overlaps
from edged_plugins.trackers.online import kalman, template
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import View, carried, inside

DOUBTFUL, CERTAIN = 0.5, 0.75
"""Between these scores, the belief in a detection rises from 0 to 1."""
FIRM = 0.3
"""The least belief that starts a track, or settles the size of one."""
EDGE = 0.015
"""A box this near the region's edge, as a share of its side, shows a thing that is cut off."""
PART = 0.7
"""A box with this share of itself in another may be a part of it."""
HEIGHTS = 0.6, 1.4
"""The least and most height of a person, over the usual one at that place."""
WIDEST = 0.65
MATCH = 0.25
"""The least overlap of a detection with its track."""
BOX_ERROR = 0.1, 0.04
"""Of a certain detection's sides, across and down, as a share of its size."""
DRIFT = 0.12
"""How far a box may have drifted off its thing in a crowd, likewise."""
RECUT = 0.6
"""How far a certain detection renews the template of such a track."""
RESET = 0.5


class Found(NamedTuple):
    box: Box
    belief: float
    category: Category


def apply(look: Look, view: View, roster: Roster) -> None:
    """`view` is that of the look's frame, and the look is in its pixels."""
    found = _plausible(look, view, roster)
    thens = {track: box for track in roster.tracks if (box := track.box_at(look.time))}
    tracks, matches = list(thens), [-1] * len(found)
    if found and thens:
        boxes = [box.clipped(view.size) for box in thens.values()]
        fits = overlaps([each.box for each in found], boxes)
        fits *= [1.0 if t.key and t.firm else 0.85 if t.firm or t.key else 0.6 for t in tracks]
        fits *= [[0.7 + 0.3 * each.belief] for each in found]
        matches = lap.lapjv(1 - fits, extend_cost=True, cost_limit=1 - MATCH)[1].tolist()
    matched = {tracks[index] for index in matches if index >= 0}
    for track in tracks:
        if track.looked == look.time:
            track.misses = 0 if track in matched else track.misses + 1
    for each, index in zip(found, matches, strict=True):
        if index >= 0:
            track = tracks[index]
            if track.rest or each.belief < (0.1 if track.category else FIRM):
                continue
            _correct(track, thens[track], each, view)
        elif each.belief >= FIRM and not roster.full and _is_new(each, thens):
            groups = [t for t in tracks if not t.firm and inside(each.box, thens[t]) > 0.4]
            track = roster.add(each.box, view, groups[0] if groups else None)
            track.looked, track.looks = look.time, 1
        else:
            continue
        track.belief += each.belief
        track.vouched, track.shadowed = look.time, 0.0
        track.category, track.person = each.category, each.category == "person"
        if track.person and each.belief > 0.6 and not view.at_border(each.box):
            roster.sizes.learn(each.box, 2.0)
        for part, then in thens.items():
            spare = not (part.firm or part.dropped or part.rest or part in matched)
            if spare and inside(then, each.box) > PART:
                roster.drop(part, into=None if track.key else track)


def _plausible(look: Look, view: View, roster: Roster) -> list[Found]:
    """The detections that are whole, of a likely size, and no part of a better one."""
    (x, y, w, h), (width, height) = look.region, view.size
    left, top = x + EDGE * w if x > 1 else -1, y + EDGE * h if y > 1 else -1
    right = x + w * (1 - EDGE) if x + w < width - 1 else width + 1
    bottom = y + h * (1 - EDGE) if y + h < height - 1 else height + 1
    found: list[Found] = []
    for each in sorted(look.detections, key=lambda each: -each.score):
        box, belief = each.box, min(max((each.score - DOUBTFUL) / (CERTAIN - DOUBTFUL), 0), 1)
        if inside(box, Box(left, top, right - left, bottom - top)) < 0.999 or min(box[2:]) < 2:
            continue
        if each.category == "person" and not view.at_border(box):
            usual = roster.sizes.height(box) or box.h
            if not HEIGHTS[0] < box.h / usual < HEIGHTS[1] or box.w > WIDEST * box.h:
                belief *= 0.25
        shared = (max(inside(box, other.box), inside(other.box, box)) for other in found)
        if belief > 0.7 or max(shared, default=0) < PART:
            found.append(Found(box, belief, each.category))
    return found


def _is_new(found: Found, thens: dict[Track, Box]) -> bool:
    firm = [box for track, box in thens.items() if track.firm]
    if any(found.box.overlap(box) > 0.45 for box in firm):
        return False
    return found.belief > 0.6 or all(inside(found.box, box) < PART for box in firm)


def _correct(track: Track, then: Box, found: Found, view: View) -> None:
    box, now = found.box, track.box
    moved = carried(box, then, now)
    clean = track.alone and track.moving > 0.7 and track.seen == track.time
    fit = box.overlap(then.clipped(view.size))
    if fit < RESET and (
        found.belief > 0.7
        or not (track.firm or (clean and inside(box, then) > PART and found.belief < 0.5))
    ):
        track.place(moved)
        renewal = 1.0
    else:
        for axis in range(2):
            size = box[2 + axis]
            if not clean:
                track.state[axis, 1, kalman.CENTRE] += (DRIFT * size) ** 2 / (1 + 3 * axis)
                track.state[axis, 3, kalman.SIZE] += (DRIFT * size) ** 2 / (1 + axis)
            error = BOX_ERROR[axis] * size / found.belief
            for end in range(2):
                if 1.5 < box[axis] + end * size < view.size[axis] - 1.5:
                    kalman.observe(
                        track.state, axis, 1.0, end - 0.5, moved[axis] + end * size, error
                    )
        track.box = kalman.box_of(track.state)
        renewal = 0.0 if clean else RECUT * found.belief
    if renewal:
        template.cut(
            track.template, tuple(carried(track.box, now, then)), view.planes, view.mask, renewal
        )
