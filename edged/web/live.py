"""The current picture with its tracks.

A viewer asks for one picture at a time. So nothing is done while nobody asks, nothing queues up for
a slow viewer, and all viewers share one encoding.
"""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any, NamedTuple

import cv2

from edged.daemon.loop import FrameLoop
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Foreground
from edged.pictures import to_jpeg
from edged.pipeline.pipeline import Pipeline
from edged.pipeline.track import OpenTrack
from edged.plugins.hooks import Settings
from edged.web.pictures import data_url

SIDE = 960
"""Pixels along the picture's longer side, at most."""
QUALITY = 75
GAP = 0.08
"""Least seconds between two encodings, whatever the camera's rate and the number of viewers."""
CHECK = 0.02
"""Seconds between looks for a new frame, while a viewer waits for one."""
PATIENCE = 1.0
"""Seconds after which a viewer is answered though no frame has come."""
TRAIL_SECONDS = 4.0


class Wish(Settings):
    after: int = -1
    """The number of the picture that the viewer has."""
    mask: bool = False


class _Moment(NamedTuple):
    number: int
    frame: Frame | None
    foreground: Foreground | None
    tracks: list[tuple[dict[str, Any], list[tuple[float, Box]]]]


def _share(pixels: float, whole: int) -> float:
    return round(float(pixels) / whole, 4)


def _places(trail: list[tuple[float, Box]], frame: Frame) -> dict[str, Any]:
    """The box, and the way of its feet, as fractions of the picture."""
    since, (width, height) = trail[-1][0] - TRAIL_SECONDS, frame.size
    box = trail[-1][1].clipped(frame.size)
    feet = [
        (_share(it.centre[0], width), _share(it.y + it.h, height))
        for at, it in trail
        if at >= since
    ]
    return {"box": list(map(_share, box, frame.size * 2)), "trail": feet}


def _about(track: OpenTrack) -> dict[str, Any]:
    return {
        "id": track.id,
        "label": track.label.text,
        "score": round(float(track.label.score), 2),
        "source": track.label.source,
        "name": track.name,
        "stationary": bool(track.last.stationary),
    }


def _take(pipeline: Pipeline, loop: FrameLoop) -> _Moment:
    """This runs in the frame loop, so it only copies references."""
    tracks = [(_about(it), list(it.trail)) for it in pipeline.roster.tracks.values()]
    frame = None if loop.feed.state == "paused" else pipeline.frame
    return _Moment(loop.frames, frame, pipeline.foreground, tracks)


class _Encoded:
    """A moment as JSON. It keeps no frame."""

    def __init__(self, moment: _Moment) -> None:
        self.number, frame, self._foreground, tracks = moment
        self._content: dict[str, Any] = {"number": self.number, "picture": None, "tracks": []}
        if frame:
            self._content["picture"] = data_url(to_jpeg(frame.rgb(longest=SIDE), QUALITY))
            self._content["tracks"] = [about | _places(trail, frame) for about, trail in tracks]

    @cached_property
    def plain(self) -> bytes:
        return json.dumps(self._content).encode()

    @cached_property
    def masked(self) -> bytes:
        if not (self._content["picture"] and self._foreground):
            return self.plain
        mask = data_url(cv2.imencode(".png", self._foreground.mask)[1].tobytes(), "png")
        return json.dumps(self._content | {"mask": mask}).encode()


class Live:
    def __init__(self, loop: FrameLoop) -> None:
        self._loop, self._encoder = loop, ThreadPoolExecutor(1, "web-encoder")
        self._latest = _Encoded(_Moment(-1, None, None, []))
        self._taken = -GAP

    @property
    def _due(self) -> bool:
        return time.monotonic() - self._taken >= GAP

    def _encode(self, mask: bool) -> bytes:
        if self._due:
            self._taken = time.monotonic()
            self._latest = _Encoded(self._loop.call(partial(_take, loop=self._loop)))
        return self._latest.masked if mask else self._latest.plain

    async def next(self, wish: Wish) -> bytes:
        """As JSON, once there is a picture that the viewer does not have."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            if wish.after != (self._loop.frames if self._due else self._latest.number):
                break
            await asyncio.sleep(CHECK)
        return await asyncio.wrap_future(self._encoder.submit(self._encode, wish.mask))
