"""Opens whatever the user names as the source."""

import os
import re
from pathlib import Path

from edged.camera.base import Source
from edged.camera.demo import Demo
from edged.camera.device import open_device
from edged.camera.network import SCHEMES, open_url
from edged.camera.rpicam import Rpicam
from edged.camera.video import VideoFile
from edged.errors import ConfigError

__all__ = ["Source", "is_live", "open_source"]

DEVICES = "/dev/video", "/dev/v4l/"
FORMS = "a file, rtsp://, http://, /dev/videoN, rpicam: or demo:"


def is_live(source: str) -> bool:
    """Whether the source is a camera, which is worth trying again when it fails."""
    return _scheme(source) in SCHEMES or source.startswith(("rpicam:", *DEVICES))


def open_source(source: str, max_fps: float | None = None) -> Source:
    """Use the result in a `with`. Raises EdgedError, with one line that holds no password."""
    opened = _open(source)
    opened.limit(max_fps)
    return opened


def _open(source: str) -> Source:
    if not source.strip():
        raise ConfigError(f"the source is empty: give {FORMS}")
    if scheme := _scheme(source):
        if scheme not in SCHEMES:
            raise ConfigError(f"edged cannot read {scheme}:// addresses: give {FORMS}")
        return open_url(source)
    if source.startswith("demo:"):
        return Demo(source.removeprefix("demo:"))
    if source.startswith("rpicam:"):
        return Rpicam(source.removeprefix("rpicam:"))
    if source.startswith(DEVICES):
        return open_device(source)
    # Unlike Path's, this leaves a name such as `~clip.mp4` alone.
    return VideoFile(Path(os.path.expanduser(source)))  # noqa: PTH111


def _scheme(source: str) -> str | None:
    found = re.match(r"([a-z][a-z0-9+]*)://", source, re.IGNORECASE)
    return found[1].lower() if found else None
