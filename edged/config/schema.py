"""Every setting of the core. Each plugin brings the types of its own."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, SecretStr

from edged.config.broker import Mqtt
from edged.config.scene import MAX_SHAPES, Filter, Line, Mask, Zone
from edged.errors import ConfigError
from edged.nouns.names import Name
from edged.plugins.hooks import Kind, Settings

EVERY_CAMERA = "all"
"""The name in the topic on which every camera hears commands."""

SWAPPABLE: tuple[Kind, ...] = ("motion", "tracker", "detector", "classifier", "follower")
"""The kinds of plugin that have a section with `use`."""


def _camera_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .'-]*", name):
        raise ValueError("it names topics and a folder: use letters, digits, spaces and _ . ' -")
    if name == EVERY_CAMERA:
        raise ValueError(f"`{EVERY_CAMERA}` is kept for commands to every camera")
    return name


CameraName = Annotated[Name, AfterValidator(_camera_name)]


class Camera(Settings):
    name: CameraName = "camera"
    """Topics lie under `edged/<name>/`."""
    source: SecretStr | None = None
    """A file, `rtsp://`, `http://` (MJPEG), `/dev/videoN`, `rpicam:` or `demo:`."""
    max_fps: float = Field(10, ge=0.1, le=240)
    """Frames a second that the daemon works on. More follows fast things better and costs CPU."""


class Web(Settings):
    enabled: bool = True
    """Serve the web page and `/metrics`."""
    host: str = Field("127.0.0.1", min_length=1)
    """`0.0.0.0` opens the page to your network. It always wants its token."""
    port: int = Field(8650, ge=0, le=65535)
    """0 takes any free port."""


class Choice(Settings):
    model_config = ConfigDict(extra="allow")

    use: str
    """The plugin's name. Its own settings stand beside this key."""

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_extra or {}


class MotionChoice(Choice):
    use: str = "bayes"
    """The motion plugin."""


class TrackerChoice(Choice):
    use: str = "online"
    """The tracker plugin."""


class FollowerChoice(Choice):
    use: str = "pn"
    """The plugin that follows chosen objects."""


class ClassifierChoice(Choice):
    use: str = "auto"
    """The plugin that learns classes. `auto` takes the best that can run."""


class DetectorChoice(Choice):
    use: str = "auto"
    """The detector plugin. `auto` takes the best that can run."""
    looks_per_second: float = Field(2, ge=0, le=100)
    """The budget of detector looks. More splits crowds better, and costs CPU in proportion."""


class Storage(Settings):
    budget_mb: float = Field(500, ge=1)
    """Past this size the oldest unlabelled tracks go. A track that you labelled always stays."""
    keep_days: float = Field(14, gt=0)
    """How long an unlabelled track and its crops are kept."""


class Learning(Settings):
    after_seconds: float = Field(5, ge=0)
    """A learning run starts this long after the last new label, so that several share one run."""
    every_hours: float = Field(24, ge=0)
    """It also runs this often, to learn from new unlabelled tracks. 0 turns that off."""


def _default_models() -> Path:
    return Path(os.environ.get("EDGED_MODELS") or platformdirs.user_data_path("edged") / "models")


NamedChoice = Annotated[Choice, BeforeValidator(lambda v: {"use": v} if isinstance(v, str) else v)]


class Config(Settings):
    camera: Camera = Camera()
    mqtt: Mqtt = Mqtt()
    web: Web = Web()
    motion: MotionChoice = MotionChoice()
    tracker: TrackerChoice = TrackerChoice()
    detector: DetectorChoice = DetectorChoice()
    classifier: ClassifierChoice = ClassifierChoice()
    follower: FollowerChoice = FollowerChoice()
    constraints: list[NamedChoice] = Field(
        [Choice(use=name) for name in ("track", "exclusive", "background", "geometry")]
    )
    """Constraints for learning classes: names, or `{use: NAME, ...}` with settings. `[]` trains on
    your labels alone."""
    zones: dict[Name, Zone] = Field(default_factory=dict, max_length=MAX_SHAPES)
    lines: dict[Name, Line] = Field(default_factory=dict, max_length=MAX_SHAPES)
    masks: dict[Name, Mask] = Field(default_factory=dict, max_length=MAX_SHAPES)
    publish: Filter = Filter()
    store: Storage = Storage()
    learning: Learning = Learning()
    models_dir: Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)))] = (  # noqa: PTH111
        Field(default_factory=_default_models)
    )
    """The folder of `.tflite` files. The default is `$EDGED_MODELS`, or else
    `~/.local/share/edged/models`."""

    @property
    def source(self) -> str:
        """With its password, so never show it."""
        if not self.camera.source:
            raise ConfigError("no camera is set: give a SOURCE, or camera.source in the config")
        return self.camera.source.get_secret_value()

    def choice(self, kind: Kind) -> Choice:
        chosen: Choice = getattr(self, kind)
        return chosen
