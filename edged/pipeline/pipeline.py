"""Motion, tracker, scene rules: one frame at a time."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress

from edged.config.schema import Config
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Foreground, Look, Tracking
from edged.pipeline.looks import LookBudget
from edged.pipeline.meter import Meter, PluginFailed
from edged.pipeline.patches import Patches
from edged.pipeline.roster import Roster
from edged.pipeline.step import Answer, Named, Step
from edged.pipeline.targets import Targets
from edged.plugins.kit import Kit
from edged.scene.masks import Masks
from edged.store.counts import Totals


class Pipeline:
    """Given the same frames and answers, it gives the same steps."""

    def __init__(
        self, kit: Kit, meter: Meter, next_id: int = 1, totals: Totals | None = None
    ) -> None:
        self.kit, self._meter = kit, meter
        self.roster = Roster(kit.config, next_id, totals or Counter())
        self.roster.use(kit.model)
        self.targets = Targets(self.roster, meter)
        self.masks = Masks(kit.config.masks)
        self.frame: Frame | None = None
        """The latest, with private regions blanked."""
        self.foreground: Foreground | None = None
        self.forgone_looks = 0
        self._budget = self._new_budget(kit.config)
        self._patches = Patches()
        self._hold: Sequence[Box] = ()
        self._tracking_since: float | None = None

    def _new_budget(self, config: Config) -> LookBudget:
        return LookBudget(config.detector.looks_per_second, self.kit.detector.part.side)

    def step(self, frame: Frame, answers: Iterable[Answer] = (), busy: bool = False) -> Step:
        """Work on a frame. While the detector is `busy`, no further look is asked for."""
        if self.frame and frame.size != self.frame.size:
            self.interrupt()
            self.forget_scene()
        self.frame = frame = self.masks.blank(frame)
        if self._tracking_since is None:
            self._tracking_since = frame.time
        looks = []
        for answer in answers:
            if isinstance(answer, Named):
                self.roster.name(answer)
            elif answer.time >= self._tracking_since:
                looks.append(self.masks.sift(answer, frame.size))
        with self._meter("motion"):
            found = self.masks.clear(self.kit.motion.part.apply(frame, self._hold))
            if found.mask.ndim != 2:
                raise ValueError("it gave a mask that is not one grey picture")
        self.foreground = found
        self._track(frame, found, looks, busy)
        self.targets.update(frame)
        self.roster.out.patches += self._patches.cut(frame, found, self.roster.tracks.values())
        return self.drain()

    def _track(self, frame: Frame, found: Foreground, looks: list[Look], busy: bool) -> None:
        allowed = self._budget.allowed(frame.time)
        with self._meter("tracker"):
            tracking = self.kit.tracker.part.update(frame, found, looks, allowed * (not busy))
            wanted = tracking.wanted[:allowed]
            boxes = *wanted, *(seen.box for seen in tracking.sightings)
            if not all(math.isfinite(box.x + box.y + box.area) for box in boxes):
                raise ValueError("it gave a box that is not a number")
        if busy and allowed:
            self._budget.forgo()
            self.forgone_looks += 1
        self.roster.out.requests += [self._budget.spend(frame, region) for region in wanted]
        if not self.kit.detector.learned:
            self.roster.hear(looks)
        self._follow(tracking, frame)

    def _follow(self, tracking: Tracking, frame: Frame) -> None:
        self._hold = tracking.hold
        for seen in tracking.sightings:
            self.roster.see(seen.key, seen, frame)
        self._end(tracking.ended)

    def _end(self, keys: Iterable[Hashable]) -> None:
        for track in self.roster.end(keys):
            self._patches.remember(track)
            if track.name:
                self.targets.save(track.name)

    def drain(self) -> Step:
        """What has happened since the last step, as after a change between two frames."""
        return self.roster.drain(self.frame.time if self.frame else 0.0)

    def end_tracks(self) -> None:
        try:
            if self.frame and self._tracking_since is not None:
                with self._meter("tracker"):
                    rest = self.kit.tracker.part.finish()
                self._follow(rest, self.frame)
        finally:
            self._hold, self._tracking_since = (), None
            self._end(self.roster.tracks)

    def interrupt(self) -> None:
        """The next frame will not follow on from the last, so every track ends."""
        if self._tracking_since is not None:
            try:
                self.end_tracks()
            finally:
                with self._meter("tracker"):
                    self.kit.tracker.renew()

    def forget_scene(self) -> None:
        """What the motion plugin has learned no longer fits the picture."""
        with self._meter("motion"):
            self.kit.motion.renew()

    def swap(self, kit: Kit) -> None:
        """Go on with these parts and settings. Tracks carry over unless the tracker is new."""
        if kit.tracker is not self.kit.tracker:
            # The old tracker may be going because it fails.
            with suppress(PluginFailed):
                self.end_tracks()
        old, self.kit, self.roster.config = self.kit, kit, kit.config
        if kit.config.masks != old.config.masks:
            hidden, self.masks = self.masks.private, Masks(kit.config.masks)
            if any(polygon not in self.masks.private for polygon in hidden):
                self.kit.motion.renew()  # It has learned that the region is black.
            self.frame = self.frame and self.masks.blank(self.frame)
            for track in self.roster.tracks.values():
                track.album.repaint(self.masks.blank_crop)
        if (kit.detector, kit.config.detector) != (old.detector, old.config.detector):
            self._budget = self._new_budget(kit.config)
        if kit.recogniser is not old.recogniser:
            self.roster.use(kit.model)
        for track in self.roster.tracks.values():
            self.roster.touch(track)
        self.roster.recount()
