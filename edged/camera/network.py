"""RTSP and HTTP cameras."""

import av

from edged.camera.address import escaped, redact
from edged.camera.stream import OPEN_SECONDS, QUICK_START, READ_SECONDS, Stream
from edged.errors import EdgedError

SCHEMES = "rtsp", "rtsps", "http", "https"
RTSP = {"rtsp_transport": "tcp", "allowed_media_types": "video"}
"""UDP loses packets on Wi-Fi, and sound would hide that the picture has stalled."""

_LOGIN = "refused the login: check the user and password, and write a % in them as %25"
_SILENT = "does not answer: check the address, and that the camera is on and on this network"
_PROBLEMS: dict[type[Exception], str] = {
    av.HTTPUnauthorizedError: _LOGIN,
    av.HTTPForbiddenError: _LOGIN,
    av.HTTPNotFoundError: "has no such stream: look up the path in the camera's manual",
    ConnectionRefusedError: "refused the connection: check the port, and that streaming is on",
    av.ExitError: _SILENT,
    TimeoutError: _SILENT,
    av.InvalidDataError: "sends no video: give the address of the stream, not of a web page",
}


def open_url(url: str) -> Stream:
    url = escaped(url)
    name = redact(url)
    options = QUICK_START | RTSP if url.startswith("rtsp") else {"analyzeduration": "1"}
    try:
        container = av.open(url, container_options=options, timeout=(OPEN_SECONDS, READ_SECONDS))
    except av.FFmpegError as error:
        # Only `strerror` is free of the password, so the error is not chained either.
        known = (problem for kind, problem in _PROBLEMS.items() if isinstance(error, kind))
        problem = next(known, f"cannot be reached: {error.strerror}")
        raise EdgedError(f"{name} {problem}") from None
    return Stream(name, container)
