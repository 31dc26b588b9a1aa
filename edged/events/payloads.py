"""The type of every JSON payload. The published schemas are generated from these."""

from typing import Any, ClassVar, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from edged.nouns.observations import Category
from edged.nouns.records import Direction

LabelSource: TypeAlias = Literal["pretrained", "learned", "user"]


class Event(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    topic: ClassVar[str]
    retained: ClassVar[bool] = False
    """Only the latest is kept, and it has no `seq`."""

    at: float | None = Field(default=None, exclude=True)
    """Frame time, or None for now."""
    fleeting: bool = Field(default=False, exclude=True)
    """It may be lost, and has no `seq`."""


class TrackEvent(Event):
    """An object came, changed or went. An `update` without `seq` only says where it is now."""

    topic = "tracks"

    type: Literal["new", "update", "end"]
    """Every `new` is followed by one `end`, also across a crash."""
    id: int
    """Never repeats for one camera."""
    box: tuple[int, int, int, int]
    """Left, top, width and height in the source's pixels."""
    frame_size: tuple[int, int]
    """Width and height of the source."""
    category: Category
    """The broad kind. Teaching a label does not change it."""
    label: str
    """Yours, else a confident learned class, else the pretrained model's, else `unknown`."""
    name: str | None
    """The followed object that this is."""
    score: float
    """How sure the label is, from 0 to 1."""
    state: Literal["moving", "stationary"]
    """`stationary` once it has kept its place for some seconds."""
    zones: list[str]
    """The zones that it is in."""
    duration: float
    """Seconds since it was first seen."""


class Classification(Event):
    """A track's label became sure, or changed."""

    topic = "classifications"

    track: int
    """The track's id."""
    label: str
    """The new label."""
    score: float
    """How sure it is, from 0 to 1."""
    scores: dict[str, float]
    """The same for each label that this source weighed."""
    source: LabelSource
    """Who gave the label."""
    model: int | None
    """The version of the learned model, if the label came from one."""


class ZoneEvent(Event):
    """A track entered a zone, stayed long in it or left it."""

    topic = "zones"

    zone: str
    """The zone's name."""
    type: Literal["enter", "exit", "loiter"]
    """Every `enter` is followed by one `exit`."""
    track: int
    """The track's id."""
    category: Category
    """The track's category."""
    label: str
    """The track's label."""


class Crossing(Event):
    """A track crossed a line."""

    topic = "crossings"

    line: str
    """The line's name."""
    direction: Direction
    """For a line drawn left to right, `forward` is down the picture."""
    track: int
    """The track's id."""
    category: Category
    """The track's category."""
    label: str
    """The track's label now. Totals follow its final one."""


class Counts(Event):
    """What is in view now, and all crossings so far."""

    topic = "counts"
    retained = True

    objects: int
    """Open tracks."""
    categories: dict[str, int]
    """Open tracks by category."""
    labels: dict[str, int]
    """Open tracks by label."""
    zones: dict[str, dict[str, int]]
    """Open tracks by zone and label."""
    zone_categories: dict[str, dict[str, int]]
    """Open tracks by zone and category."""
    lines: dict[str, dict[Direction, dict[str, int]]]
    """Crossings by line, direction and label."""


class LearningEvent(Event):
    """The course of a learning run."""

    topic = "learning"

    type: Literal["started", "progress", "done", "failed"]
    """After `failed`, the old model is still live."""
    reason: str
    """What started the run."""
    progress: dict[str, Any] | None = None
    """With `progress`: the step that has just ended."""
    report: dict[str, Any] | None = None
    """With `done`: what `edged retrain` prints."""
    model: int | None = None
    """With `done`: the version that is live now."""
    error: str | None = None
    """With `failed`: why."""


class Reply(Event):
    """The one answer to a command."""

    topic = "replies"

    id: str | int | float | None
    """The command's own `id`."""
    command: str
    """The command's name."""
    ok: bool
    """Whether it was carried out."""
    result: dict[str, Any] | None = Field(default=None, exclude_if=lambda it: it is None)
    """If `ok`: what it did."""
    error: str | None = Field(default=None, exclude_if=lambda it: it is None)
    """If not `ok`: why."""


class Health(Event):
    """How the daemon is doing: every 10 seconds, and within a second of a change of state."""

    topic = "health"
    retained = True

    camera_state: Literal["connecting", "ok", "down", "paused", "ended"]
    """Whether frames arrive."""
    problems: list[str]
    """What is wrong now, in words. Empty when all is well."""
    fps: float
    """Frames a second that it keeps up with, including those that a calm scene lets it spare."""
    dropped_frames: int
    """Frames skipped to stay current, since the start."""
    dropped_looks: int
    """Looks of the budget left unspent because the detector was behind, since the start."""
    dropped_events: int
    """Events lost to a full outbox, since the start."""
    outbox: int
    """Events that wait for the broker."""
    overloaded: bool
    """Whether it has lately been dropping frames for lack of CPU."""
    relearning: bool
    """Whether the view has changed as a whole in the last minute, as when the camera is knocked."""
    silenced: int
    """Tracks taken for `junk`, since the start."""
    cpu_percent: float
    """Of one core."""
    memory_mb: float
    """Resident memory."""
    plugins: dict[str, str]
    """The plugin in use for each kind."""
    set_aside: dict[str, str]
    """For each kind, the plugin that kept failing and was replaced by the default."""
    model: int | None
    """The version of the live learned model."""
    training: bool
    """Whether a learning run is under way."""
    targets: list[str]
    """The names of the followed objects."""
    uptime: float
    """Seconds since the start."""
    instance: str
    """Differs for each start, so that two daemons with one name can tell."""
    version: str
    """Of edged."""


EVENTS: tuple[type[Event], ...] = (
    TrackEvent,
    Classification,
    ZoneEvent,
    Crossing,
    Counts,
    LearningEvent,
    Health,
    Reply,
)
