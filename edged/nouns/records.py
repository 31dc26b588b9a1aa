"""What is kept of a track."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from edged.nouns.arrays import Image
from edged.nouns.box import Box
from edged.nouns.observations import Category

CROP_SIDE = 128
"""Pixels along a crop's longer side, at most: what small embedding models take in."""

Direction: TypeAlias = Literal["forward", "backward"]


@dataclass(frozen=True, eq=False)
class Crop:
    pixels: Image
    """RGB."""
    time: float | None = None
    """Seconds since its track began, if known."""
    place: Box | None = None
    """As fractions of the picture, if known."""


@dataclass(frozen=True)
class Opinion:
    """One source's label for a track."""

    label: str
    score: float
    category: Category = "unknown"


@dataclass(frozen=True, eq=False)
class TrackRecord:
    id: int
    duration: float
    category: Category = "unknown"
    pretrained: Opinion | None = None
    learned: Opinion | None = None
    name: str | None = None
    ending: dict[str, Any] | None = None
    """While it is published and open: the `end` to publish after a crash."""
    crops: Sequence[Crop] = ()
