"""What goes into the pipeline beside frames, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from edged.events.payloads import Event
from edged.learning.recogniser import Verdict
from edged.nouns.arrays import Arrays, Image
from edged.nouns.box import Box
from edged.nouns.observations import Look, Sighting
from edged.nouns.records import Crop, Direction, TrackRecord


@dataclass(frozen=True, eq=False)
class LookRequest:
    time: float
    region: Box
    image: Image


@dataclass(frozen=True, eq=False)
class NameRequest:
    track: int
    crops: Sequence[Crop]


@dataclass(frozen=True)
class Named:
    track: int
    verdict: Verdict
    model: int
    """The version that gave the verdict."""


Request: TypeAlias = LookRequest | NameRequest
Answer: TypeAlias = Look | Named


class Crossed(NamedTuple):
    track: int
    time: float
    line: str
    direction: Direction
    label: str


@dataclass
class Step:
    events: list[Event] = field(default_factory=list)
    snapshot: Image | None = None
    requests: list[Request] = field(default_factory=list)
    sightings: list[tuple[int, Sighting]] = field(default_factory=list)
    """With their tracks' ids."""

    records: dict[int, tuple[float, TrackRecord]] = field(default_factory=dict)
    """By id, with the frame time at which each track began. This and the rest are to be stored."""
    crossed: list[Crossed] = field(default_factory=list)
    patches: list[Crop] = field(default_factory=list)
    targets: dict[str, Arrays] = field(default_factory=dict)
    owed: int | None = None
    """The track, left open by a crash, that these events end."""

    @property
    def stores(self) -> bool:
        return bool(self.records or self.crossed or self.patches or self.targets or self.owed)
