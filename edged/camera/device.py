"""V4L2 cameras, such as those on USB."""

import errno
import os
from pathlib import Path

import av

from edged.camera.options import Options, parse
from edged.camera.stream import OPEN_SECONDS, QUICK_START, READ_SECONDS, Stream
from edged.errors import EdgedError

DESCRIPTIONS = Path("/sys/class/video4linux")
PI_RECEIVERS = "unicam", "rp1-cfe"
"""How the names of the Pi's own camera ports begin. They give raw Bayer data."""

_PROBLEMS: dict[int | None, str] = {
    errno.ENOENT: "does not exist: plug the camera in, or use `rpicam:` for the Pi's own camera",
    errno.EACCES: "may not be read: add this user to the group `video`",
    errno.EBUSY: "is busy: stop the other program that has the camera",
}


def open_device(source: str) -> Stream:
    path, _, query = source.partition("?")
    options = parse(path, query, Options)
    description = DESCRIPTIONS / Path(os.path.realpath(path)).name / "name"
    if description.exists() and description.read_text().startswith(PI_RECEIVERS):
        raise EdgedError(f"{path} is the Pi camera's raw Bayer sensor: use the source `rpicam:`")
    # The driver takes the nearest size and rate that it has.
    wishes = {"video_size": "{}x{}".format(*options.size), "framerate": f"{options.fps:g}"}
    try:
        container = av.open(
            path,
            format="v4l2",
            container_options=QUICK_START | wishes,
            timeout=(OPEN_SECONDS, READ_SECONDS),
        )
    except av.FFmpegError as error:
        otherwise = f"gives no video ({error.strerror}): `v4l2-ctl --list-devices` lists cameras"
        raise EdgedError(f"{path} {_PROBLEMS.get(error.errno, otherwise)}") from None
    return Stream(path, container)
