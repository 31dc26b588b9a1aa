"""The open tracks. It owns their ids, and turns what happens to them into a step."""

from collections import Counter, deque
from collections.abc import Container, Hashable, Iterable, Sequence
from typing import get_args

from edged.config.schema import Config
from edged.events.payloads import Counts, Crossing, Event
from edged.nouns.frame import Frame
from edged.nouns.model import Model
from edged.nouns.observations import JUNK, Category, Look, Sighting
from edged.nouns.records import Direction, Opinion
from edged.pipeline.naming import Label
from edged.pipeline.step import Crossed, Named, NameRequest, Step
from edged.pipeline.track import OpenTrack
from edged.store.counts import Totals

MILESTONES = (1, 3, 6, 12, 24, 48)
"""After so many crops a track is named anew and stored."""
JUNK_WAIT = 0.4
"""Seconds that a new track waits for the classifier, if that may call it junk."""
KEPT_LOOKS = 100
"""For trackers that answer late."""


class Roster:
    def __init__(self, config: Config, next_id: int, totals: Totals) -> None:
        self.config = config
        self.totals = totals
        self.tracks: dict[Hashable, OpenTrack] = {}
        self.silenced = 0
        """Tracks that ended as junk."""
        self.model: Model | None = None
        self.out = Step()
        self.next_id = next_id
        self._looks: deque[Look] = deque(maxlen=KEPT_LOOKS)
        self._touched: dict[OpenTrack, bool] = {}
        """Tracks with news, and whether each must be stored."""
        self._waiting: dict[OpenTrack, float] = {}
        self._latest = 0
        self._snapshot: object = None
        self._counts: Counts | None = None
        self._recount = True

    def find(self, id: int) -> OpenTrack | None:
        return next((track for track in self.tracks.values() if track.id == id), None)

    def touch(self, track: OpenTrack, store: bool = False) -> None:
        self._touched[track] = store or self._touched.get(track, False)

    def recount(self) -> None:
        self._recount = True

    def see(self, key: Hashable, seen: Sighting, frame: Frame) -> None:
        if (track := self.tracks.get(key)) is None:
            track = self.tracks[key] = OpenTrack(self.next_id, seen, frame.size)
            self.next_id += 1
            self.touch(track, store=True)
            if self.model and JUNK in self.model.classes:
                self._waiting[track] = frame.time + JUNK_WAIT
        elif seen.time <= track.last.time:
            return
        track.see(seen)
        self.touch(track)
        self.out.sightings.append((track.id, seen))
        others = (other.last.box for other in self.tracks.values() if other is not track)
        taken = track.album.offer(frame, seen, seen.time - track.began, others)
        if taken and track.album.taken in MILESTONES:
            self.touch(track, store=True)
            self._ask(track)

    def _ask(self, track: OpenTrack) -> None:
        if self.model and track.album.taken:
            self.out.requests.append(NameRequest(track.id, track.album.crops))

    def hear(self, looks: Sequence[Look]) -> None:
        """Let these looks of a pretrained detector name the tracks that they show."""
        self._looks.extendleft(look for look in looks if look.detections)
        if looks:
            for track in self.tracks.values():
                self.touch(track)

    def name(self, named: Named) -> None:
        if (track := self.find(named.track)) and self.model and named.model == self.model.version:
            track.naming.named = named
            self._waiting.pop(track, None)
            self.touch(track)

    def use(self, model: Model | None) -> None:
        """Name every open track anew. Each keeps its label until the answer comes."""
        self.model = model
        for track in self.tracks.values():
            if not model or (
                track.naming.named and track.naming.named.verdict.label not in model.classes
            ):
                track.naming.named = None
                self.touch(track)
            self._ask(track)

    def label(self, id: int, label: str | None) -> None:
        """Give an open track the user's label, or with None take it back."""
        if track := self.find(id):
            model = self.model
            known = dict(zip(model.classes, model.categories, strict=True)) if model else {}
            track.naming.user = Opinion(label, 1, known.get(label, "unknown")) if label else None
            self.touch(track, store=True)

    def rename(self, label: str, to: str) -> None:
        for track in self.tracks.values():
            track.naming.rename(label, to)
            self.touch(track)

    def forget(self, ids: Container[int]) -> None:
        for track in self.tracks.values():
            if track.id in ids:
                track.forgotten, track.naming.user, track.counted = True, None, []
                self.touch(track, store=True)

    def replace_totals(self, expected: Totals, totals: Totals) -> bool:
        """Does nothing, and returns False, if something has crossed since `expected` was read."""
        if unchanged := self.totals == expected:
            self.totals = totals
            self.recount()
        return unchanged

    def end(self, keys: Iterable[Hashable]) -> list[OpenTrack]:
        ended = [self.tracks.pop(key) for key in list(keys) if key in self.tracks]
        for track in ended:
            self._touched.pop(track, None)
            self._waiting.pop(track, None)
            self._relabel(track)
            self._emit(track, track.close(self.config))
            self.out.records[track.id] = track.began, track.record(ended=True)
            self.silenced += track.silenced
        return ended

    def drain(self, now: float) -> Step:
        """Everything that has happened since the last call."""
        for track, store in self._touched.items():
            store |= self._relabel(track)
            if self._waiting.get(track, now) <= now:
                store |= self._emit(track, track.report(self.config))
            if store:
                self.out.records[track.id] = track.began, track.record(ended=False)
        self._touched.clear()
        if self._recount and (counts := self._count()) != self._counts:
            self._counts = counts
            self.out.events.append(counts)
        self._recount = False
        step, self.out = self.out, Step()
        return step

    def _relabel(self, track: OpenTrack) -> bool:
        track.hear(self._looks)
        old, track.label = track.label.text, track.naming.label()
        if old == track.label.text:
            return False
        for line, direction in track.counted:
            self.totals[line, direction, old] -= 1
            self.totals[line, direction, track.label.text] += 1
        return True

    def _emit(self, track: OpenTrack, events: Iterable[Event]) -> bool:
        """Returns whether any of the events is durable."""
        was_published, durable = track.published, False
        for event in events:
            self.out.events.append(event)
            durable |= not event.fleeting
            if isinstance(event, Crossing):
                self.totals[event.line, event.direction, event.label] += 1
                crossed = Crossed(track.id, event.at or 0, event.line, event.direction, event.label)
                self.out.crossed.append(crossed)
        if track.published and not was_published:
            self._latest = track.id
        snapshot = None if track.silenced or track.forgotten else track.album.snapshot
        if track.id == self._latest and snapshot is not None and snapshot is not self._snapshot:
            self.out.snapshot = self._snapshot = snapshot
        self._recount |= durable
        return durable

    def _count(self) -> Counts:
        passes = self.config.publish.passes
        shown = [
            track
            for track in self.tracks.values()
            if track.published
            and not track.silenced
            and passes(track.label.category, track.label.text)
        ]
        lines: dict[str, dict[Direction, dict[str, int]]] = {
            line: {"forward": {}, "backward": {}} for line in self.config.lines
        }
        for (line, direction, label), count in sorted(self.totals.items()):
            if line in lines and count > 0 and label != JUNK:
                lines[line]["forward" if direction == "forward" else "backward"][label] = count
        categories = Counter(track.label.category for track in shown)
        zones: dict[str, list[Label]] = {zone: [] for zone in self.config.zones}
        for track in shown:
            for zone in zones.keys() & track.presence.zones:
                zones[zone].append(track.label)
        return Counts(
            objects=len(shown),
            categories={category: categories[category] for category in get_args(Category)},
            labels=Counter(track.label.text for track in shown),
            zones={zone: Counter(it.text for it in zones[zone]) for zone in zones},
            zone_categories={zone: Counter(it.category for it in zones[zone]) for zone in zones},
            lines=lines,
        )
