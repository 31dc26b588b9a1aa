"""What motion models, detectors and trackers report. Boxes are in the source's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from edged.nouns.arrays import Image
from edged.nouns.box import Box

Category: TypeAlias = Literal["person", "vehicle", "animal", "unknown"]

UNKNOWN = "unknown"
"""The label of a track that fits no class."""
JUNK = "junk"
"""The label of a track that is no object. It is learned like any class, and not published."""


@dataclass(frozen=True, eq=False)
class Foreground:
    """What differs from the empty scene, at the motion plugin's working size."""

    mask: Image
    """255 on foreground and 0 elsewhere."""
    probability: Image
    """How likely each pixel is to be foreground, from 0 to 255."""
    relearning: bool = False
    """The view has changed as a whole, and the model of the empty scene is being made anew."""


@dataclass(frozen=True)
class Detection:
    box: Box
    label: str
    score: float
    """From 0 to 1; above 0.5, more likely right than wrong."""
    category: Category = "unknown"


@dataclass(frozen=True)
class Look:
    """What the detector found in a region of an earlier frame."""

    time: float
    region: Box
    detections: Sequence[Detection]


@dataclass(frozen=True, eq=False)
class Sighting:
    """Where a confirmed track was in the frame of that time."""

    key: int
    """The tracker's own number for the track. The core gives it its public id."""
    time: float
    box: Box
    score: float = 1.0
    stationary: bool = False
    crop: Image | None = None
    """For a tracker that answers late: the box as RGB, cut when its frame was at hand."""


@dataclass(frozen=True)
class Tracking:
    """A tracker's answer to one frame."""

    sightings: Sequence[Sighting] = ()
    """In order of time for each key. They may lie in the past: the path up to a track's
    confirmation, or across a gap that has just closed."""
    ended: Sequence[int] = ()
    """Keys that will not be seen again."""
    wanted: Sequence[Box] = ()
    """Regions of this frame for the detector to look at, no more than were allowed."""
    hold: Sequence[Box] = ()
    """Objects that the motion model must not learn as background."""
