"""Follows the tracks from one frame into the next.

Each is sought by its template, nearest first, and claims the foreground that looks like it. Then
its box is fitted to the match and to the sides of the pixels that it was left with.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edged import Box
from edged_plugins.kernel import kernel
from edged_plugins.trackers.online import kalman, template
from edged_plugins.trackers.online.kalman import CENTRE, GROWTH, SIZE, SPEED
from edged_plugins.trackers.online.outline import outline
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.sizes import Sizes
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.travel import Mark
from edged_plugins.trackers.online.view import View, grown, shifted

MARGIN = 0.15
"""How far around its box a track claims foreground, as a share of its size."""
MORPH = 0.05, 0.12, 1.0
"""How far a size drifts in a second, as a share: of a person, of another thing, and of one that
is still taking shape."""
SLACK = (1.4, 1.8), (1.5, 10.0), (100.0, 100.0)
"""Errors by which a side may surprise inwards and outwards before it is doubted, likewise. Posts
and camouflage only ever take foreground away."""
MATCH_ERROR = 0.04
"""Of the place where a whole template matched, as a share of the size."""
SIDE_ERROR = 0.035
"""Of a side of the owned pixels, likewise."""
SWING = 0.14
"""Of the left and right side of an upright thing, whose limbs swing."""
PERSON_ERROR = 0.025, 0.3
"""Of a person's usual width and height, as a share of the height, over one second."""
THIN = 0.1, 0.16
"""Outer columns with less than this share of the fullest are left out; and of an upright thing."""
FADE = 1.4
"""Seconds in which a template takes on a new look. In a shared blob it takes twice as long."""
SEEN = 0.08
"""The share of a template that must be found; twice as much, once the track is lost."""
RECOGNISED = 0.38
"""How alike the foreground must be for a lost track to take it up."""
OWN = 0.1
"""The share of its box that a track must be left with."""
TRUST = 3.0
"""Seconds after a detection or a rest for which a track needs no foreground."""
GLIDE, PLAIN = 1.5, 0.55
"""Nor does it for so many seconds while it moves, if this share of its template is alike."""
BRAKE = 3.0
"""Seconds in which a track that is lost in plain sight comes to a stop."""
STAYED = 0.6
"""A box that overlaps an earlier one this much has not left its place."""


class Match(NamedTuple):
    box: Box
    window: Box
    """Where its pixels may lie."""
    shift: tuple[float, float]
    looseness: int
    """An index into MORPH."""
    plain: bool
    """Whether it stands without the mask's support."""


def follow(roster: Roster, view: View) -> None:
    def turn(track: Track) -> tuple[bool, bool, float]:
        if track.key or track.firm:
            return False, track.seen < view.before, -track.box.y - track.box.h
        return True, False, -track.box.area

    tracks, matches = sorted(roster, key=turn), []
    for slot, track in enumerate(tracks, 1):
        track.slot, track.pixels = slot, 0
        matches.append(_seek(track, view))
    taken = np.zeros(len(view.blobs.areas), np.int32)
    for track, match in zip(tracks, matches, strict=True):
        if match and _settle(track, match, view, roster.sizes):
            if track.key or track.firm:
                taken += track.counts
            else:
                track.free = not taken @ track.counts
        if track.seen < view.time or not track.alone:
            track.crowded += view.seconds
        elif track.key:
            track.apart += view.seconds
        track.path.add(view.time, track.box)


def _seek(track: Track, view: View) -> Match | None:
    state, last, scale, lost = track.state, track.box, track.scale, track.seen < track.time
    seconds, track.time = view.time - track.time, view.time
    if lost:
        state[:, 0, SPEED] *= math.exp(-seconds / BRAKE * (track.sight > 0.5))
    if lost or track.sight < 0.5:
        state[:, 0, GROWTH] = 0
    whole = track.alone and view.at_border(last) if track.key else track.free
    rigid = track.person or view.time - track.woken < TRUST
    looseness = 0 if rigid else 1 if track.firm else 1 + whole
    kalman.predict(state, seconds, MORPH[looseness])
    box = track.box = kalman.box_of(state)
    reach = scale / 2 if track.key else scale
    doubt = tuple(
        min(math.sqrt(v) + 0.05 * scale, reach) + 0.5 for v in state[:, 1, CENTRE].tolist()
    )
    dx, dy, track.sight, track.alike, track.moving = template.locate(
        track.template, tuple(box), doubt, view.planes, view.mask, view.claims
    )
    least = SEEN * (1 + lost)
    if view.time - track.vouched < TRUST:
        found = plain = track.alike > least and track.alike + track.moving > 0.5 * track.sight
    else:
        goes = (
            track.key > 0
            and view.time - track.shown < GLIDE
            and math.hypot(*track.speed) > scale / 3
        )
        plain = goes and track.alike > PLAIN
        found = plain or (track.moving > least and track.alike > RECOGNISED * track.moving * lost)
    if not found:
        return None
    box, margin = shifted(box, dx, dy), (2 * scale, 2 * scale)
    if looseness < 2:
        margin = MARGIN * box.w + 1, MARGIN * min(box.h, 1.2 * box.w) + 1
    rank, blobs = 1.0 if track.key or track.firm else 0.3, view.blobs
    template.claim(
        track.template,
        tuple(box),
        margin,
        rank,
        track.slot,
        view.planes,
        blobs.labels,
        blobs.areas,
        view.owners,
        view.claims,
    )
    (x0, y0), (x1, y1) = last.centre, box.centre
    return Match(box, grown(box, *margin), (x1 - x0, y1 - y0), looseness, plain)


def _settle(track: Track, match: Match, view: View, sizes: Sizes) -> bool:
    """Whether the track was seen."""
    blobs, slim = view.blobs, track.person or match.box.h > 1.5 * match.box.w
    sides, contacts, track.counts = outline(
        tuple(match.window), THIN[slim], track.slot, view.owners, blobs.labels, len(blobs.areas)
    )
    track.pixels = int(track.counts.sum())
    if track.pixels >= OWN * match.box.area:
        track.shown = view.time
    elif not match.plain:
        return False
    track.alone = track.pixels > 0.85 * int(blobs.areas @ (track.counts > 0))
    track.seen, track.stray = view.time, max(contacts[..., 0].flat)
    _fit_match(track, match.box, slim)
    if track.pixels:
        shares = SWING if slim else SIDE_ERROR, SIDE_ERROR
        hidden = track.sight < 0.7 and not track.alone
        errors = _side_errors(
            tuple(match.box), sides, contacts, view.size, match.looseness == 0, hidden, shares
        )
        if (
            track.firm or match.plain
        ):  # The less of it the mask shows, the less the mask knows of its sides.
            errors /= max(track.moving, 0.1) ** 2
        kalman.observe_sides(
            track.state, sides, errors, SLACK[match.looseness if track.key or track.firm else 2]
        )
    if track.person:
        _fit_person(track, sizes, view.seconds)
    track.box = kalman.box_of(track.state)
    _remember(track, match, view)
    return True


def _fit_match(track: Track, box: Box, slim: bool) -> None:
    # A rigid thing on its own is better placed by its sides, since its template lags as it grows.
    doubt = (2 if track.alone and not slim else 1) / max(track.alike, 0.05)
    for axis, (centre, size) in enumerate(zip(box.centre, box[2:], strict=True)):
        kalman.observe(track.state, axis, 1.0, 0.0, centre, (MATCH_ERROR * size + 0.3) * doubt)


def _fit_person(track: Track, sizes: Sizes, seconds: float) -> None:
    tall = track.state[1, 0, SIZE]
    for axis, usual in enumerate((sizes.slimness * tall, sizes.height(track.box))):
        if usual:
            error = PERSON_ERROR[axis] * tall / math.sqrt(seconds)
            kalman.observe(track.state, axis, 0.0, 1.0, usual, error)


def _remember(track: Track, match: Match, view: View) -> None:
    box, rate = track.box, (1 - math.exp(-view.seconds / FADE)) * (1 if track.alone else 0.5)
    if not track.firm:  # A box that jumped has its cells on other parts of the thing.
        rate = max(rate, 1 - box.overlap(match.box))
    template.learn(track.template, tuple(box), rate, track.slot, view.planes, view.owners)
    if not track.key:
        mark = Mark(view.time, view.planes[0], view.owners, track.slot, box)
        track.travel.measure(mark, view.before, match.shift)
    if box.overlap(track.anchor[1]) < STAYED:
        track.anchor = view.time, box
        track.arrived |= math.dist(box.centre, track.origin) > min(box.w, box.h)


@kernel
def _side_errors(
    box: template.Rectangle,
    sides: NDArray[Any],
    contacts: NDArray[Any],
    size: tuple[int, int],
    firm: bool,
    hidden: bool,
    shares: tuple[float, float],
) -> NDArray[Any]:
    """(2, 2) pixels by which each side from `outline` may be off; infinite if it says nothing.

    A side that touches other foreground says little, and a thing goes on beyond the picture's edge
    or behind what hides it.
    """
    errors = np.empty((2, 2))
    for axis in range(2):
        for end in range(2):
            side, length = sides[axis, end], box[2 + axis]
            touches = contacts[axis, end, 1] + contacts[axis, end, 0] * firm
            errors[axis, end] = (shares[axis] * length + 0.3) * (1 + 10 * touches)
            short = (side - box[axis] - end * length) * (2 * end - 1) < 0
            if short and (hidden or side == 0 or side == size[axis]):
                errors[axis, end] = np.inf
    return errors
