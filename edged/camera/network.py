"""RTSP and HTTP cameras."""

import ssl
import time
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from edged.camera.address import escaped, redact
from edged.camera.pieces import SLICES, Joiner
from edged.camera.stream import OPEN_SECONDS, QUICK_START, READ_SECONDS, Stream
from edged.errors import ConfigError, EdgedError

SCHEMES = "rtsp", "rtsps", "http", "https"
RTSP = QUICK_START | {"rtsp_transport": "tcp", "allowed_media_types": "video"}
"""UDP loses packets on Wi-Fi, and sound would hide that the picture has stalled."""
IN_PIECES = {"fflags": "noparse+nofillin"}
"""RTP's packets as they come, for the Joiner."""
HTTP = QUICK_START | {"probesize": "1000000", "http_proxy": ""}
"""Here the first bytes must tell the format. No proxy from the environment gets the pictures."""
UNVERIFIED = "#unverified"
"""At the end of an address, this accepts any certificate."""

_LOGIN = "refused the login: check the user and password, and write a % in them as %25"
_SILENT = "does not answer: check the address, and that the camera is on and on this network"
_TLS = f", and if the camera signs its own certificate, end the address with {UNVERIFIED}"
_AT = ", and write an @ in the password as %40"
_PROBLEMS: dict[type[Exception], str] = {
    av.HTTPUnauthorizedError: _LOGIN,
    av.HTTPForbiddenError: _LOGIN,
    av.HTTPNotFoundError: "has no such stream: look up the path in the camera's manual",
    ConnectionRefusedError: "refused the connection: check the port, and that streaming is on",
    av.InvalidDataError: "sends no video: give the address of the stream, not of a web page",
}


def open_url(url: str) -> Stream:
    url = escaped(url)
    _check(url)
    name = redact(url)
    secure = url.startswith(("rtsps", "https"))
    options = _trust(verify=not url.endswith(UNVERIFIED)) if secure else {}
    url = url.removesuffix(UNVERIFIED)
    if url.startswith("http"):
        return Stream(name, _connect(url, name, options | HTTP))
    container = _connect(url, name, options | RTSP | IN_PIECES)
    codec = container.streams.video[0].codec_context.name
    if codec in SLICES:
        return Stream(name, container, Joiner(codec))
    container.close()
    return Stream(name, _connect(url, name, options | RTSP))


def _check(url: str) -> None:
    try:
        parts = urlsplit(url)
        sound = parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:  # There is no telling which part is the password, so none is shown.
        raise ConfigError("write the camera's address like rtsp://user:password@host:554/path")


def _trust(verify: bool) -> dict[str, str]:
    """PyAV's own TLS library does not know where this system keeps its authorities."""
    authorities = ssl.get_default_verify_paths().cafile
    return {"tls_verify": str(int(verify))} | ({"ca_file": authorities} if authorities else {})


def _connect(url: str, name: str, options: dict[str, str]) -> InputContainer:
    began = time.monotonic()
    try:
        container = av.open(url, container_options=options, timeout=(OPEN_SECONDS, READ_SECONDS))
    except av.FFmpegError as error:
        # Only `strerror` is free of the password, so the error is not chained either.
        timed_out = time.monotonic() - began >= OPEN_SECONDS  # RTSP calls that invalid data.
        problem = _SILENT if timed_out else _explain(error, url, options)
        raise EdgedError(f"{name} {problem}") from None
    if not container.streams.video or not container.streams.video[0].codec_context:
        problem = "sends no video that edged can decode"
    elif url.startswith("http") and (container.size or 0) > 0:
        problem = "is a file, not a stream: download it, or give the address of the stream"
    else:
        return container
    container.close()
    raise EdgedError(f"{name} {problem}")


def _explain(error: av.FFmpegError, url: str, options: dict[str, str]) -> str:
    for kind, problem in _PROBLEMS.items():
        if isinstance(error, kind):
            return problem
    hint = _AT if url.count("@") > 1 else _TLS if options.get("tls_verify") == "1" else ""
    return f"cannot be reached ({error.strerror}): check the host name{hint}"
