"""Commands that teach."""

from typing import TYPE_CHECKING, Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from edged.commands.command import Command, Result, TrackId
from edged.errors import EdgedError
from edged.nouns.names import Name
from edged.nouns.observations import JUNK, UNKNOWN
from edged.pipeline.pipeline import Pipeline

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

MAX_TRACKS = 500

Tracks = Annotated[
    list[TrackId],
    Field(min_length=1, max_length=MAX_TRACKS),
    BeforeValidator(lambda given: given if isinstance(given, list) else [given]),
]


def _existing(daemon: "Daemon", label: str) -> str:
    spelled = daemon.store.labels.spelling(label)
    if spelled is None or spelled not in daemon.store.labels.classes():
        raise EdgedError(f"no track has been labelled {label!r}")
    return spelled


def _require(daemon: "Daemon", tracks: list[int]) -> None:
    daemon.recorder.worker.flush()
    for track in tracks:
        if daemon.store.tracks.get(track) is None:
            raise EdgedError(f"there is no track {track}; it may have expired")


class Label(Command):
    """Give tracks your label. It always wins, and a learning run follows by itself."""

    word = "label"

    track: Tracks
    """An id, or a list of them."""
    label: Name | None
    """`junk` silences their like. `unknown` or null takes your label back."""

    def run(self, daemon: "Daemon") -> Result:
        _require(daemon, self.track)
        label = daemon.store.labels.spelling(self.label or UNKNOWN)

        def label_open(pipeline: Pipeline) -> None:
            for track in self.track:
                pipeline.roster.label(track, label)

        daemon.store.labels.give(self.track, label)
        daemon.loop.call(label_open)
        return {"track": self.track[0] if len(self.track) == 1 else self.track, "label": label}


class Rename(Command):
    """Rename a class, or merge it into one that exists."""

    word = "rename"

    label: Name
    """The class."""
    to: Name
    """Its new name."""

    def run(self, daemon: "Daemon") -> Result:
        label, labels = _existing(daemon, self.label), daemon.store.labels
        respelled = self.to.casefold() == label.casefold() != JUNK
        to = self.to if respelled else labels.spelling(self.to)
        if to is None:
            raise EdgedError(f"{UNKNOWN!r} is no class: use forget to delete {label!r}")
        merged = to != label and to in labels.classes()
        if to != label:
            daemon.loop.call(lambda pipeline: pipeline.roster.rename(label, to))
            daemon.recorder.worker.flush()
            labels.rename(label, to)
        return {"label": to, "merged": merged}


class Forget(Command):
    """Delete tracks with their crops and features. The next model is trained without them."""

    word = "forget"

    track: Tracks | None = None
    """An id, or a list of them."""
    label: Name | None = None
    """Or a class: every track that you gave this label."""

    @model_validator(mode="after")
    def _one_of(self) -> Self:
        if (self.track is None) == (self.label is None):
            raise ValueError("give either track or label")
        return self

    def run(self, daemon: "Daemon") -> Result:
        label = self.label and _existing(daemon, self.label)
        tracks = self.track or daemon.store.labels.tracks_of(label or "")
        _require(daemon, tracks)

        def forget_open(pipeline: Pipeline) -> None:
            pipeline.roster.forget(set(tracks))

        daemon.loop.call(forget_open)
        daemon.recorder.worker.flush()
        daemon.recorder.show(None)
        count = daemon.store.labels.forget(tracks, label)
        # An open track is stored again, without pictures, so that a crash still gives its `end`.
        daemon.loop.call(forget_open)
        return {"forgotten": count}
