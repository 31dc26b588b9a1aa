"""Commands about followed objects."""

from typing import TYPE_CHECKING, Self

from pydantic import model_validator

from edged.commands.command import Command, Result, TrackId
from edged.errors import EdgedError
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.names import Name
from edged.pipeline.pipeline import Pipeline
from edged.pipeline.targets import MAX_TARGETS, RECENT

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon


class Follow(Command):
    """Learn one object that is in view now, and name its tracks whenever it returns."""

    word = "follow"

    name: Name
    """What to call it. Following a name again starts it afresh."""
    track: TrackId | None = None
    """An open track."""
    box: tuple[float, float, float, float] | None = None
    """Or `[x, y, w, h]` in the source's pixels."""

    @model_validator(mode="after")
    def _one_of(self) -> Self:
        if (self.track is None) == (self.box is None):
            raise ValueError("give either track or box")
        return self

    def sample(self, pipeline: Pipeline) -> tuple[Frame, Box]:
        if len({*pipeline.targets.names, self.name}) > MAX_TARGETS:
            raise EdgedError(f"{MAX_TARGETS} objects are followed already: unfollow one")
        if pipeline.frame is None:
            raise EdgedError("the camera gives no picture")
        if self.box:
            return pipeline.frame, Box(*self.box)
        track = pipeline.roster.find(self.track or 0)
        if track is None or pipeline.frame.time - track.last.time > RECENT:
            raise EdgedError(f"track {self.track} is not in view; choose one that is, or a box")
        return pipeline.frame, track.last.box

    def run(self, daemon: "Daemon") -> Result:
        return self.learn(daemon, *daemon.loop.call(self.sample))

    def learn(self, daemon: "Daemon", frame: Frame, box: Box) -> Result:
        follower = daemon.workshop.build("follower", daemon.config.follower, daemon.config).part
        follower.start(frame, box)
        daemon.store.models.save_target(self.name, follower.save())
        daemon.loop.call(
            lambda it: it.targets.add(self.name, follower, it.roster.find(self.track or 0))
        )
        return {"name": self.name, "box": [round(side) for side in box]}


class Unfollow(Command):
    """Stop following an object, and delete what was learned of it."""

    word = "unfollow"

    name: Name
    """Its name."""

    def run(self, daemon: "Daemon") -> Result:
        daemon.loop.call(lambda pipeline: pipeline.targets.remove(self.name))
        daemon.recorder.worker.flush()
        if not daemon.store.models.drop_target(self.name):
            raise EdgedError(f"nothing is followed as {self.name!r}")
        return {"name": self.name}
