"""Applies what a look found. It is compared with where the tracks were in the look's own frame."""

from typing import NamedTuple

import lap
import numpy as np

from edged import Box, Category, Look, overlaps
from edged_plugins.trackers.online import kalman, template
from edged_plugins.trackers.online.kalman import CENTRE, SIZE
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import BORDER, View, carried, inside

DOUBTFUL, CERTAIN = 0.5, 0.75
"""Between these scores, the belief in a detection rises from 0 to 1."""
FIRM = 0.35
"""The least belief that starts a track, or settles the size of one."""
EDGE = 0.015
"""A box this near the region's edge, as a share of its side, shows a thing that is cut off."""
PART = 0.7
"""A box with this share of itself in another may be a part of it."""
HEIGHTS = 0.6, 1.4
"""The least and most height of a person, over the usual one at that place."""
WIDEST = 0.65
"""The most width of one person, over the height."""
MATCH = 0.25
"""The least overlap of a detection with its track."""
BOX_ERROR = 0.07, 0.05
"""Of a certain detection's sides, across and down, as a share of its size."""
DRIFT = 0.12
"""How far a box may have drifted off its thing in a crowd, likewise."""
RECUT = 0.75
"""How far a certain detection renews the template of such a track."""
RESET = 0.6, 0.35
"""A track that overlaps its detection less than this may be put in the detection's box outright;
and one that is known."""
KNOWN = 0.4
"""A person is known if this share of the template is alike."""
STIRS = 0.2
"""The share of foreground that starts a track on a vehicle or an animal. Parked cars have none."""
COLOUR = 1.0
"""What a match loses for each unit of likeness that it lacks; twice that if the track is lost."""
SURE = 0.65
"""A detection with this belief outweighs the tracker's own opinion."""


class Found(NamedTuple):
    box: Box
    belief: float
    category: Category


def apply(look: Look, view: View, roster: Roster) -> None:
    """`view` is that of the look's frame, and the look is in its pixels."""
    found = _plausible(look, view, roster)
    thens = {track: box for track in roster.tracks if (box := track.path.at(look.time))}
    owners = _match(found, thens, view)
    for track in thens:
        if track.looked == look.time:
            track.misses = 0 if track in owners else track.misses + 1
    loose = {track for track in thens if not track.firm}
    known = {track: then for track, then in thens.items() if track.firm}
    for each, owner in sorted(zip(found, owners, strict=True), key=lambda pair: not pair[1]):
        if owner and not owner.rest and each.belief >= (FIRM / 3 if owner.category else FIRM):
            _correct(owner, thens[owner], each, view)
        elif (
            not owner
            and each.belief >= FIRM
            and not roster.full
            and _is_new(each, list(known.values()), view)
        ):
            groups = (
                t
                for t, then in thens.items()
                if t in loose and (inside(each.box, then) > 0.4 or inside(then, each.box) > PART)
            )
            owner = roster.add(each.box, view, next(groups, None))
            owner.looked, owner.looks = look.time, 1
        else:
            continue
        known[owner] = each.box
        owner.vouch(look.time, each.category, each.belief)
        if owner.person and each.belief > SURE and not view.at_border(each.box):
            roster.sizes.learn(each.box, weight=2.0)
        for part, then in thens.items():
            spare = not (part.firm or part.dropped or part.rest or part in owners)
            if spare and inside(then, each.box) > PART:
                roster.drop(part, into=None if owner.key else owner)


def _match(found: list[Found], thens: dict[Track, Box], view: View) -> list[Track | None]:
    """Each detection's track. Sure detections and proven tracks have the first choice."""
    if not found or not thens:
        return [None] * len(found)
    tracks, boxes = list(thens), [box.clipped(view.size) for box in thens.values()]
    fits = overlaps([each.box for each in found], boxes)
    for column, (track, box) in enumerate(zip(tracks, boxes, strict=True)):
        if track.key and not track.person:  # It may be a group, or trail a shadow.
            held = [0.4 * inside(each.box, box) for each in found]
            fits[:, column] = np.maximum(fits[:, column], held)
    for row, each in enumerate(found):
        look = template.blank()
        template.cut(look, tuple(each.box), view.planes, view.mask, 1.0)
        for column in np.flatnonzero(fits[row] > MATCH).tolist():
            if (track := tracks[column]).key and track.firm:
                lack = max(0.0, 0.7 - template.likeness(look, track.template))
                fits[row, column] *= 1 - COLOUR * lack * (1 + (track.seen < view.time))
    fits *= [(0.6, 0.85, 1.0)[(track.key > 0) + track.firm] for track in tracks]
    fits *= [[0.7 + 0.3 * each.belief] for each in found]
    columns = lap.lapjv(1 - fits, extend_cost=True, cost_limit=1 - MATCH)[1]
    return [tracks[column] if column >= 0 else None for column in columns]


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
        if belief > SURE or max(shared, default=0) < PART:
            found.append(Found(box, belief, each.category))
    return found


def _is_new(found: Found, firm: list[Box], view: View) -> bool:
    if found.category != "person" and view.mask[found.box.slices(view.size)].mean() < 255 * STIRS:
        return False
    if any(found.box.overlap(box) > 0.45 for box in firm):
        return False
    return found.belief > SURE or all(inside(found.box, box) < PART for box in firm)


def _correct(track: Track, then: Box, found: Found, view: View) -> None:
    """Move the track by as much as it was off in the look's frame, and renew its template there."""
    box, now = found.box, track.box
    clean = track.alone and track.moving > 0.7 and track.seen == track.time
    fit, moved = box.overlap(then.clipped(view.size)), carried(box, then, now)
    if clean and (found.category != "person" or track.person) and fit > 0.5:
        return  # The mask knows the sides of a lone thing better.
    detail = clean and inside(box, then) > PART and found.belief < 0.5
    known = track.person and track.alike > KNOWN
    if fit < RESET[known] and (found.belief > SURE or not (track.firm or detail)):
        track.place(moved)
        renewal = 1.0
    else:
        for axis, (low, size) in enumerate(zip(box[:2], box[2:], strict=True)):
            if not clean:
                drift = (DRIFT * size) ** 2
                track.state[axis, 1 + CENTRE, CENTRE] += drift / (1 + 3 * axis)
                track.state[axis, 1 + SIZE, SIZE] += drift / (1 + axis)
            error = BOX_ERROR[axis] * size / found.belief
            for end in range(2):
                if BORDER < low + end * size < view.size[axis] - BORDER:
                    side = moved[axis] + end * size
                    kalman.observe(track.state, axis, 1.0, end - 0.5, side, error)
        track.box = kalman.box_of(track.state)
        renewal = 0.0 if clean else RECUT * found.belief / (1 + known)
    if renewal:
        there = carried(track.box, now, then)
        template.cut(track.template, tuple(there), view.planes, view.mask, renewal)
