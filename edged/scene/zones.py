"""Which zones one track is in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from edged.config.scene import Point, Zone
from edged.nouns.observations import Category

ENTER_SECONDS = 0.15
"""Inside before it counts. It takes two sightings at any rate, so one bad box enters nothing."""
EXIT_SECONDS = 0.7
"""Outside before it counts, so that walking along the edge does not flicker."""

Change: TypeAlias = tuple[str, Literal["enter", "exit", "loiter"]]


def contains(polygon: list[Point], point: Point) -> bool:
    (x, y), (ax, ay), inside = point, polygon[-1], False
    for bx, by in polygon:
        if (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay):
            inside = not inside
        ax, ay = bx, by
    return inside


@dataclass
class _Stay:
    since: float
    entered: bool = False
    loitered: bool = False


class Presence:
    def __init__(self) -> None:
        self._stays: dict[str, _Stay] = {}
        self._left: dict[str, float] = {}

    @property
    def zones(self) -> list[str]:
        return sorted(name for name, stay in self._stays.items() if stay.entered)

    def move(
        self, zones: Mapping[str, Zone], time: float, feet: Point, category: Category, label: str
    ) -> Iterator[Change]:
        for name, zone in zones.items():
            if contains(zone.points, feet):
                self._left.pop(name, None)
                stay = self._stays.setdefault(name, _Stay(time))
                yield from self._stay(name, zone, stay, time, zone.passes(category, label))
            elif name in self._stays:
                gone = time - self._left.setdefault(name, time)
                if gone >= EXIT_SECONDS or not self._stays[name].entered:
                    yield from self._leave(name)

    def _stay(
        self, name: str, zone: Zone, stay: _Stay, time: float, passes: bool
    ) -> Iterator[Change]:
        inside = passes and time - stay.since >= ENTER_SECONDS
        if inside != stay.entered:
            stay.entered = inside
            yield name, "enter" if inside else "exit"
        if inside and not stay.loitered and time - stay.since >= zone.loiter:
            stay.loitered = True
            yield name, "loiter"

    def _leave(self, name: str) -> Iterator[Change]:
        self._left.pop(name, None)
        if self._stays.pop(name).entered:
            yield name, "exit"

    def keep(self, zones: Mapping[str, Zone]) -> Iterator[Change]:
        """Leave every zone but these."""
        for name in [name for name in self._stays if name not in zones]:
            yield from self._leave(name)
