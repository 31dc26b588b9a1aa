"""Followed objects. Each gives its name to the track that it is found on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Sighting
from edged.pipeline.meter import Meter
from edged.pipeline.roster import Roster
from edged.pipeline.track import SAME_OBJECT, OpenTrack
from edged.plugins.protocols import Follower

MAX_TARGETS = 8
SURE_SECONDS = 0.5
"""How long a target must be found on one track, or on none, before that counts."""
LOST_SECONDS = 2.0
"""How long a target's own track outlives its last sighting."""
REST_SECONDS = 5.0
"""How long a target on its own track keeps its place before it is `stationary`."""
RECENT = 0.5
"""Seconds for which a track's last box stands for its place now."""


@dataclass
class _Target:
    follower: Follower
    found_on: OpenTrack | None = None
    since: float | None = None
    """Since when it has been found on that track, or on none."""
    bearer: OpenTrack | None = None
    rest: tuple[float, Box] = field(default=(0.0, Box(0, 0, 0, 0)))


class Targets:
    """A target that no track covers, such as a parked van, gets a track of its own."""

    def __init__(self, roster: Roster, meter: Meter) -> None:
        self._roster, self._meter = roster, meter
        self._targets: dict[str, _Target] = {}

    @property
    def names(self) -> list[str]:
        return list(self._targets)

    def add(self, name: str, follower: Follower, track: OpenTrack | None = None) -> None:
        self.remove(name)
        self._targets[name] = _Target(follower)
        if track:
            self._give(name, track)

    def replace(self, followers: Mapping[str, Follower]) -> None:
        for name in self.names:
            self.remove(name)
        for name, follower in followers.items():
            self.add(name, follower)

    def remove(self, name: str) -> None:
        if name in self._targets:
            self._give(name, None)
            self._targets.pop(name).follower.close()

    def save(self, name: str) -> None:
        if name in self._targets:
            with self._meter("follower"):
                self._roster.out.targets[name] = self._targets[name].follower.save()

    def update(self, frame: Frame) -> None:
        if not self._targets:
            return
        tracks = [
            track
            for key, track in self._roster.tracks.items()
            if not isinstance(key, str) and frame.time - track.last.time <= RECENT
        ]
        for name, target in self._targets.items():
            with self._meter("follower"):
                found = target.follower.update(frame, [track.last.box for track in tracks])
            if found:
                self._place(name, frame, found.box, tracks)
            else:
                target.since = None
            own = self._roster.tracks.get(name)
            if own and frame.time - own.last.time > LOST_SECONDS:
                self._give(name, None)
                self.save(name)

    def _place(self, name: str, frame: Frame, box: Box, tracks: list[OpenTrack]) -> None:
        target, now = self._targets[name], frame.time
        # In a merged blob the target is only a part, so cover counts as well as overlap.
        near = [t for t in tracks if box.intersection(t.last.box).area >= SAME_OBJECT * box.area]
        track = max(near, key=lambda t: (t is target.bearer, box.overlap(t.last.box)), default=None)
        if target.since is None or track is not target.found_on:
            target.found_on, target.since = track, now
        sure = now - target.since >= SURE_SECONDS
        if track is None and (name in self._roster.tracks or (sure and not self._borne(target))):
            if box.overlap(target.rest[1]) < 0.5:
                target.rest = now, box
            resting = now - target.rest[0] >= REST_SECONDS
            self._roster.see(name, Sighting(0, now, box, stationary=resting), frame)
            self._give(name, self._roster.tracks[name])
        elif track and sure and track.name in (None, name):
            self._give(name, track)

    def _borne(self, target: _Target) -> bool:
        return target.bearer in self._roster.tracks.values()

    def _give(self, name: str, track: OpenTrack | None) -> None:
        """Only one track bears a name at a time."""
        target = self._targets[name]
        if track is target.bearer:
            return
        if self._roster.tracks.get(name) is not track:
            self._roster.end([name])
        if target.bearer and self._borne(target):
            target.bearer.name = None
            self._roster.touch(target.bearer)
        if track:
            if track.name in self._targets:
                self._targets[track.name].bearer = None
            track.name = name
            self._roster.touch(track)
        target.bearer = track
