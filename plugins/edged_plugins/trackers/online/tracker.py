"""One frame's way through the tracker."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from edged import Box, Foreground, Frame, Image, Look, Sighting, Size, Tracker, Tracking
from edged_plugins.trackers.online import OnlineSettings, births, detections
from edged_plugins.trackers.online.attention import Attention
from edged_plugins.trackers.online.follow import follow
from edged_plugins.trackers.online.joins import join
from edged_plugins.trackers.online.rest import Rest
from edged_plugins.trackers.online.roster import Roster
from edged_plugins.trackers.online.sizes import upright
from edged_plugins.trackers.online.splits import split
from edged_plugins.trackers.online.track import Track
from edged_plugins.trackers.online.view import View, inside

INTERVAL = 0.075
"""Frames that come sooner than this many seconds after the last only move the boxes on."""
IDLE = 4.0
"""Seconds in one place after which a track ends, if it has never got anywhere."""
SHOWN = 0.5
"""A box with less than this share of itself in the picture is not reported, unless it is large."""
REST = 8.0, 25.0
"""Seconds in one place after which a track is only watched; and a person, who fidgets."""
DOZE = 2.0
"""Seconds after which one that woke and went nowhere rests again."""
HOLD = 2.0
"""Seconds in one place after which the motion model may judge it again: it might be a ghost."""
HIDDEN = 0.3
"""With less than this share of it in sight, a track's place is reported only afterwards."""
LEFT = 0.4
"""A lost track with less than this share of its box in the picture has left."""
FLICKER = 0.15, 0.5
"""Seconds that a candidate may go unseen, and one that the detector found."""
MISSES = 2
"""Looks in a row that find nothing, after which a track with little else for it ends."""
SAMPLE = 0.3
"""Seconds between two samples of a walker's size."""
DETECTOR = 5.0
"""Seconds without any look on offer, after which there seems to be no detector."""


class OnlineTracker(Tracker):
    def __init__(self, settings: OnlineSettings) -> None:
        self._settings = settings
        self._roster: Roster | None = None
        self._attention = Attention()
        self._time = self._offered = -math.inf

    def warm(self) -> None:
        rehearsal = OnlineTracker(OnlineSettings())
        texture = np.random.default_rng(0).integers(1, 256, (10, 10, 3))
        for step in range(8):
            rgb = np.zeros((48, 64, 3), np.uint8)
            rgb[9:19, 3 * step + 5 : 3 * step + 15] = texture
            mask = np.where(rgb[..., 0], 255, 0).astype(np.uint8)
            rehearsal.update(Frame.from_rgb(step / 5, rgb), Foreground(mask, mask), (), 0)
        assert rehearsal._roster
        rehearsal._roster.add(Box(1.0, 1.0, 9.0, 9.0), View(Frame.from_rgb(0, rgb), mask, 0))

    def update(
        self, frame: Frame, foreground: Foreground, looks: Sequence[Look], allowed: int
    ) -> Tracking:
        now, region = frame.time, None
        roster = self._roster = self._roster or Roster(foreground.mask.shape[::-1], now)
        scale = frame.size[0] / roster.size[0], frame.size[1] / roster.size[1]
        self._offered = now if allowed else self._offered
        for look in looks:
            self._apply(look, roster, (1 / scale[0], 1 / scale[1]))
        if now - self._time >= INTERVAL:
            before, self._time = self._time, now
            mask = self._watch(frame, foreground, roster)
            least = self._settings.min_area * mask.size
            if any(roster) or cv2.countNonZero(mask) >= least:
                view = View(frame, mask, before)
                self._advance(roster, view, least)
                region = self._attention.choose(roster, view) if allowed else None
        for track in roster.tracks:
            if track.rest or track.time < now:
                track.coast(now)
        tracks = [track for track in roster.tracks if track.key and track.seen == self._time]
        sightings = [seen for track in tracks for seen in self._tell(track, roster.size, scale)]
        hold = [
            t.box.scaled(*scale)
            for t in tracks
            if not t.rest and now - max(t.anchor[0], t.vouched) < HOLD
        ]
        ended, roster.ended = roster.ended, []
        return Tracking(sightings, ended, [region.scaled(*scale)] if region else (), hold)

    def _tell(self, track: Track, size: Size, scale: tuple[float, float]) -> Iterator[Sighting]:
        # With no foreground at all it may have entered a region that the user has masked.
        if track.sight >= HIDDEN and (track.pixels or track.rest):
            for time, box in track.path.tell():
                part = box.clipped(size)
                if part.area > min(SHOWN * box.area, 0.1 * size[0] * size[1]):
                    still = time - track.anchor[0] >= self._settings.stationary_seconds
                    yield Sighting(track.key, time, part.scaled(*scale), stationary=still)

    def _apply(self, look: Look, roster: Roster, scale: tuple[float, float]) -> None:
        asked = self._attention.asked
        if view := next((view for view in asked if view.time == look.time), None):
            asked.remove(view)
            found = [
                replace(each, box=Box(*map(float, each.box)).scaled(*scale))
                for each in look.detections
            ]
            detections.apply(Look(look.time, look.region.scaled(*scale), found), view, roster)

    def _watch(self, frame: Frame, foreground: Foreground, roster: Roster) -> Image:
        """Wake the resting tracks that stir, and give the mask without the others."""
        # The size changes only if the motion plugin is swapped. Either way this makes a copy.
        mask = cv2.resize(foreground.mask, roster.size, interpolation=cv2.INTER_NEAREST)
        for track in roster.tracks:
            if track.rest:
                covered = any(other.key and other.box.overlap(track.box) for other in roster)
                if track.rest.watch(frame, mask, track.template, covered):
                    track.seen = track.time = frame.time
                else:
                    track.wake()
        return mask

    def _advance(self, roster: Roster, view: View, least: float) -> None:
        now, resting = view.time, [track for track in roster.tracks if track.rest]
        follow(roster, view)
        seen = [track for track in roster if track.seen == now]
        births.sow(roster, view, least)
        for track in seen:
            if any(other.box.overlap(track.box) for other in resting):
                track.gathered = now  # Its mask has holes where it looks like the resting thing.
            if not track.dropped:
                split(track, roster, view)
                _sample(track, roster, view)
        births.judge(roster, view, now - self._offered < DETECTOR)
        join(roster, view)
        for track in roster:
            if self._is_gone(track, view):
                if track.free and not (track.key or track.firm):
                    roster.unrest.note(track.box, now)
                roster.drop(track)
            elif _may_rest(track, now):
                track.rest = Rest(view, track.box, track.slot)
            elif track.nap and now - track.woken > DOZE:
                stayed = track.anchor[0] < track.woken and track.alike > 0.5 and track.moving < 0.5
                track.rest, track.nap = track.nap.again(view) if stayed else None, None

    def _is_gone(self, track: Track, view: View) -> bool:
        if unseen := view.time - track.seen:
            patience = self._settings.lost_seconds if track.key else FLICKER[track.firm]
            return unseen > patience or inside(track.box, Box(0, 0, *view.size)) < LEFT
        if track.key and not track.arrived and view.time - track.anchor[0] > IDLE:
            return True
        # The detector misses many a real thing, so it only ends what is in doubt anyway.
        faint = track.moving < 0.3 * track.sight and (track.category or not track.key)
        clings = not (track.firm or track.alone or track.apart > 2 * births.APART)
        return track.misses >= MISSES and bool(faint or clings)


def _may_rest(track: Track, now: float) -> bool:
    in_full = track.key > 0 and track.seen == now and track.sight > 0.9
    return (
        in_full
        and track.moving > 0.5
        and now - max(track.anchor[0], track.woken) > REST[track.person]
    )


def _sample(track: Track, roster: Roster, view: View) -> None:
    """Learn the size of a lone walker, and know it for one person if it has the usual size."""
    box, now = track.box, view.time
    if not (track.key and track.alone and track.moving > 0.7 and now - track.sampled > SAMPLE):
        return
    walks = upright(box) and now - track.anchor[0] < 1
    if walks and track.category in (None, "person") and not view.at_border(box):
        track.sampled = now
        roster.sizes.learn(box)
        if now - track.born > 1 and roster.sizes.is_person(box):
            track.person = True
