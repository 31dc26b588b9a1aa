"""Where a look would settle most."""

import math
from collections import deque

from edged import Box
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import View

ZOOM = 2.8
"""The side of a region, in lengths of the thing that it is for. Detectors miss small things."""
SMALLEST = 0.2
"""A thing shorter than this share of the region's side is too small to count as looked at."""
LEAST_SIDE = 0.2
"""The least side, as a share of the picture's shorter one: enlarging further shows nothing new."""
WORTH = 1.0
"""The summed need for which a look is spent."""
SURVEY = 2.0
"""Seconds between two looks at the whole scene, while it is unknown how large things are."""
OVERDUE = 2.0
"""Seconds after which a look is no longer waited for."""
CROWDED, UNMASKED = 0.7, 1.2
"""The need that a second builds up in a shared blob, and with a poor mask."""
ROUTINE = 0.03
"""And a second with no trouble at all."""
LARGE = 0.02
"""The share of the picture from which a candidate is large."""


class Attention:
    def __init__(self) -> None:
        self.asked: deque[View] = deque(maxlen=4)
        """The frames of the looks that have not come back."""
        self._surveyed = -math.inf

    def choose(self, roster: Roster, view: View) -> Box | None:
        """A square around the neediest tracks. One look is out at a time: it may settle others."""
        now = view.time
        if self.asked and now - self.asked[-1].time < OVERDUE:
            return None
        needs = {track: need for track in roster if (need := _need(track, now, view.mask.size)) > 0}
        if sum(needs.values()) < WORTH:
            return None
        ranked = sorted(needs, key=lambda track: -needs[track])
        # Where many patches appear at once, they may be the limbs of things far larger.
        limbs = sum(not track.firm for track in roster) > 3 and not roster.sizes.height(
            ranked[0].box
        )
        survey = limbs and now - self._surveyed > SURVEY
        options = [_region(track, ranked, roster, survey) for track in ranked[:4]]
        region, covered = max(options, key=lambda option: sum(map(needs.__getitem__, option[1])))
        if sum(map(needs.__getitem__, covered)) < WORTH:
            return None
        if survey:
            self._surveyed = now
        for track in covered:
            if not survey or max(track.box[2:]) > SMALLEST * region.h:
                track.looked, track.crowded = now, 0.0
                track.looks += 1
        self.asked.append(view)
        return region


def _need(track: Track, now: float, picture: int) -> float:
    """How much a look at this track would settle; 1 is worth a look of its own."""
    since = now - max(track.looked, track.born)
    if track.seen < now or not since:  # One look may find a track that was just lost.
        return 0.5 * (track.key > 0 and track.looked < track.seen)
    if not track.key:
        # What has really moved is worth a look. So is what is large: it may be coming straight at
        # the camera, which shows no flow.
        large, steps = track.pixels > LARGE * picture, track.travel.steps
        if not track.looks:
            return (1.0 if track.alone or large else 0.4) * ((steps > 0 or large) and since > 0.1)
        promise = track.belief * track.moving + 0.3 * (steps > 1 or large)
        return min(since, 1.0) * promise / track.looks
    if not track.looks:
        return 3.0
    # What the detector cannot see, it is asked about ever more rarely.
    unnamed = (track.belief < 1) * 2 * 0.5**track.looks
    trouble = CROWDED * track.crowded / since * (0.5 + track.stray)
    trouble += UNMASKED * max(0, 0.7 - track.moving)
    return min(2.0, since * (unnamed + (trouble + ROUTINE) / (1 + track.misses)))


def _region(
    target: Track, ranked: list[Track], roster: Roster, survey: bool
) -> tuple[Box, list[Track]]:
    """A square for the target, moved to take in other needy tracks for as long as they fit."""
    size = roster.size
    whole = _whole(target, roster)
    length = max(whole.w, whole.h)
    side = max(ZOOM * length, min(size) * (1 if survey else LEAST_SIDE))
    side = min(side, max(min(size), 1.3 * length))
    left, top, right, bottom = whole.x, whole.y, whole.x + whole.w, whole.y + whole.h
    covered = [target]
    for track in ranked:
        x, y, w, h = _whole(track, roster)
        wider = min(left, x), min(top, y), max(right, x + w), max(bottom, y + h)
        fits = max(wider[2] - wider[0], wider[3] - wider[1]) < 0.92 * side
        if track is not target and fits and (survey or max(w, h) > SMALLEST * side):
            left, top, right, bottom = wider
            covered.append(track)
    wide, high = min(side, size[0]), min(side, size[1])
    x = min(max((left + right - wide) / 2, 0), size[0] - wide)
    y = min(max((top + bottom - high) / 2, 0), size[1] - high)
    return Box(x, y, wide, high), covered


def _whole(track: Track, roster: Roster) -> Box:
    """The track's box; at a first look, as tall as the person that it may be a part of."""
    x, y, w, h = track.box
    tall = h if track.looks or track.firm else max(h, 0.8 * (roster.sizes.height(track.box) or 0))
    return Box(x, y + (h - tall) / 2, w, tall).clipped(roster.size)
