"""Commands about the camera and the settings."""

from typing import TYPE_CHECKING, Any, Literal

from edged.commands.command import Command, Result
from edged.config.schema import SWAPPABLE
from edged.errors import EdgedError
from edged.nouns.names import Name
from edged.plugins.hooks import Kind

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

SNAPSHOT_SIDE = 1280


class Reload(Command):
    """Read the config file again. Saving it or SIGHUP does the same."""

    word = "reload"

    def run(self, daemon: "Daemon") -> Result:
        return {"changed": daemon.reloader.reload(), "note": daemon.reloader.problem}


class Use(Command):
    """Swap a plugin. It lasts across restarts, until you edit that `use` in the file."""

    word = "use"

    kind: Kind
    """`motion`, `tracker`, `detector`, `classifier` or `follower`."""
    name: Name
    """The plugin."""

    def run(self, daemon: "Daemon") -> Result:
        if self.kind not in SWAPPABLE:
            raise EdgedError("constraints are a list: change `constraints` in the config")
        daemon.registry.candidates(self.kind, self.name)
        daemon.reloader.override((self.kind, "use"), self.name)
        return {"plugins": daemon.loop.pipeline.kit.names}


class Draw(Command):
    """Add, change or delete a zone, line or mask. It lasts until you edit it in the file."""

    word = "draw"

    section: Literal["zones", "lines", "masks"]
    """Its kind."""
    name: Name
    """Its name."""
    shape: dict[str, Any] | None
    """Its entry as in the config, or null to delete it."""

    def run(self, daemon: "Daemon") -> Result:
        return {"changed": daemon.reloader.override((self.section, self.name), self.shape)}


class Snapshot(Command):
    """Put the whole current picture on the `snapshot` topic."""

    word = "snapshot"

    def run(self, daemon: "Daemon") -> Result:
        frame = daemon.loop.pipeline.frame
        if frame is None or daemon.loop.feed.state != "ok":
            raise EdgedError(f"the camera gives no picture: it is {daemon.loop.feed.state}")
        picture = frame.rgb(longest=SNAPSHOT_SIDE)
        daemon.recorder.show(picture)
        return {"size": picture.shape[1::-1]}


class Pause(Command):
    """Stop capturing and close the camera, also across restarts."""

    word = "pause"

    paused: bool = True
    """False resumes, for a switch that has only one topic."""

    def run(self, daemon: "Daemon") -> Result:
        if not self.paused:
            return Resume().run(daemon)
        daemon.loop.feed.pause()
        daemon.store.notes.set("paused", True)
        return {"paused": True}


class Resume(Command):
    """Capture again."""

    word = "resume"

    def run(self, daemon: "Daemon") -> Result:
        daemon.loop.feed.resume()
        daemon.store.notes.set("paused", False)
        return {"paused": False}
