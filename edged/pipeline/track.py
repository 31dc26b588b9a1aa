"""One open track: what is known of it, and what has been said about it."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from edged.config.scene import Line
from edged.config.schema import Config
from edged.events.payloads import Classification, Crossing, Event, TrackEvent, ZoneEvent
from edged.nouns.arrays import Size
from edged.nouns.box import Box
from edged.nouns.observations import JUNK, Look, Sighting
from edged.nouns.records import Direction, TrackRecord
from edged.pipeline.album import Album
from edged.pipeline.naming import Label, Naming
from edged.scene.lines import Passage
from edged.scene.zones import Change, Presence

TRAIL = 300
"""Sightings that are remembered: for late looks, for drawing, and for rules not yet applied."""
POSITION_SECONDS = 0.5
"""Between position updates."""
SAME_OBJECT = 0.3
"""The overlap at which a detection is taken to show the track."""
SAME_MOMENT = 0.25
"""Seconds by which a sighting may miss a look."""


class OpenTrack:
    def __init__(self, id: int, first: Sighting, size: Size) -> None:
        self.id, self.size, self.began = id, size, first.time
        self.last = first
        self.trail: deque[tuple[float, Box]] = deque(maxlen=TRAIL)
        self.album, self.naming, self.presence = Album(), Naming(), Presence()
        self.label = Label()
        self.name: str | None = None
        self.published = False
        self.forgotten = False
        """The user has deleted it, so its crops are no longer stored."""
        self.counted: list[tuple[str, Direction]] = []
        self._unruled: deque[tuple[float, Box]] = deque(maxlen=TRAIL)
        self._lines: Mapping[str, Line] = {}
        self._passages: dict[str, Passage] = {}
        self._uncounted: deque[tuple[float, str, Direction]] = deque(maxlen=TRAIL)
        self._heard_until = first.time - SAME_MOMENT
        self._heard: list[Look] = []
        self._told: tuple[object, ...] = ()
        self._told_label: tuple[str, str | None] = (self.label.text, None)
        self._told_at = first.time

    @property
    def silenced(self) -> bool:
        return self.label.text == JUNK

    def see(self, seen: Sighting) -> None:
        self.last = seen
        self.trail.append((seen.time, seen.box))
        self._unruled.append((seen.time, seen.box))

    def hear(self, looks: Iterable[Look]) -> None:
        """Take the votes of the looks, newest first, that show it."""
        fresh = []
        for look in looks:
            if look.time < self._heard_until:
                break
            if look.time <= self.last.time and not any(look is each for each in self._heard):
                fresh.append(look)
        for look in reversed(fresh):
            self._heard = [*(each for each in self._heard if each.time == look.time), look]
            self._heard_until = look.time
            time, box = min(self.trail, key=lambda step: abs(step[0] - look.time))
            best = max(look.detections, key=lambda found: found.box.overlap(box))
            if abs(time - look.time) <= SAME_MOMENT and best.box.overlap(box) >= SAME_OBJECT:
                self.naming.vote(best)

    def report(self, config: Config) -> Iterator[Event]:
        """Say what has happened since the last report."""
        if self.silenced or not config.publish.passes(self.label.category, self.label.text):
            yield from self._zone_events(self.presence.keep({}), self.last.time)
            if self.published:
                yield from self._tell(positions=False)
            return
        ruled = list(self._apply_rules(config))
        yield from self._tell(positions=not self.last.stationary)
        yield from ruled

    def close(self, config: Config) -> Iterator[Event]:
        yield from self.report(config)
        if not self.published:
            return
        if not self.silenced:
            for name, passage in self._passages.items():
                if direction := passage.finish():
                    self._uncounted.append((self.last.time, name, direction))
            yield from self._count(config.lines)
        yield from self._zone_events(self.presence.keep({}), self.last.time)
        yield self._event("end")

    def _tell(self, positions: bool) -> Iterator[Event]:
        label, now = self.label, self.last.time
        state = label.text, label.category, self.name, self.last.stationary, self.presence.zones
        if state != self._told:
            yield self._event("update" if self.published else "new")
            self.published, self._told, self._told_at = True, state, now
        elif positions and now - self._told_at >= POSITION_SECONDS - 1e-6:
            yield self._event("update", fleeting=True)
            self._told_at = now
        if label.source and (label.text, label.source) != self._told_label:
            yield Classification(
                at=now,
                track=self.id,
                label=label.text,
                score=round(label.score, 3),
                scores={text: round(score, 3) for text, score in label.scores.items()},
                source=label.source,
                model=label.model,
            )
        self._told_label = label.text, label.source

    def _apply_rules(self, config: Config) -> Iterator[Event]:
        yield from self._zone_events(self.presence.keep(config.zones), self.last.time)
        if config.lines is not self._lines:
            kept = {n: it for n, it in self._passages.items() if it.line == config.lines.get(n)}
            fresh = {name: Passage(line, self.size) for name, line in config.lines.items()}
            self._lines, self._passages = config.lines, fresh | kept
        while self._unruled:
            time, box = self._unruled.popleft()
            # Feet below the picture's edge still stand in a zone that reaches it.
            feet = box.centre[0] / self.size[0], min((box.y + box.h) / self.size[1], 0.999)
            label = self.label
            changes = self.presence.move(config.zones, time, feet, label.category, label.text)
            yield from self._zone_events(changes, time)
            for name, passage in self._passages.items():
                if direction := passage.move(box):
                    self._uncounted.append((time, name, direction))
        yield from self._count(config.lines)

    def _count(self, lines: Mapping[str, Line]) -> Iterator[Event]:
        """A crossing waits until the track's label passes the line's filter."""
        category, label = self.label.category, self.label.text
        for waiting in list(self._uncounted):
            time, line, direction = waiting
            if line in lines and lines[line].passes(category, label):
                self._uncounted.remove(waiting)
                self.counted.append((line, direction))
                yield Crossing(
                    at=time,
                    line=line,
                    direction=direction,
                    track=self.id,
                    category=category,
                    label=label,
                )

    def _zone_events(self, changes: Iterable[Change], time: float) -> Iterator[Event]:
        category, label = self.label.category, self.label.text
        for zone, what in changes:
            yield ZoneEvent(
                at=time, zone=zone, type=what, track=self.id, category=category, label=label
            )

    def _event(self, type: Literal["new", "update", "end"], fleeting: bool = False) -> TrackEvent:
        x, y, w, h = (round(side) for side in self.last.box.clipped(self.size))
        return TrackEvent(
            at=self.last.time,
            fleeting=fleeting,
            type=type,
            id=self.id,
            box=(x, y, w, h),
            frame_size=self.size,
            category=self.label.category,
            label=self.label.text,
            name=self.name,
            score=round(self.label.score, 3),
            state="stationary" if self.last.stationary else "moving",
            zones=self.presence.zones,
            duration=round(self.last.time - self.began, 2),
        )

    def record(self, ended: bool) -> TrackRecord:
        return TrackRecord(
            self.id,
            self.last.time - self.began,
            self.label.category,
            self.naming.pretrained,
            self.naming.learned,
            self.name,
            self._event("end").model_dump(mode="json") if self.published and not ended else None,
            [] if self.forgotten else self.album.crops,
        )
