"""The current picture with its tracks.

A viewer asks for one picture at a time. So nothing is done while nobody asks, nothing queues up for
a slow viewer, and all viewers share one encoding.
"""

import asyncio
import json
import time
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import cv2

from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Foreground
from edged.pictures import to_jpeg
from edged.pipeline.pipeline import Pipeline
from edged.pipeline.track import OpenTrack
from edged.plugins.hooks import Settings
from edged.web.pictures import data_url

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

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


@dataclass
class _Moment:
    number: int
    frame: Frame | None
    foreground: Foreground | None
    tracks: list[tuple[dict[str, Any], list[tuple[float, Box]]]]

    @cached_property
    def _content(self) -> dict[str, Any]:
        if not self.frame:
            return {"number": self.number, "picture": None, "tracks": []}
        return {
            "number": self.number,
            "picture": data_url(to_jpeg(self.frame.rgb(longest=SIDE), QUALITY)),
            "tracks": [about | _places(trail, self.frame) for about, trail in self.tracks],
        }

    @cached_property
    def plain(self) -> bytes:
        return json.dumps(self._content).encode()

    @cached_property
    def masked(self) -> bytes:
        if not (self.frame and self.foreground):
            return self.plain
        mask = data_url(cv2.imencode(".png", self.foreground.mask)[1].tobytes(), "png")
        return json.dumps(self._content | {"mask": mask}).encode()


def _places(trail: list[tuple[float, Box]], frame: Frame) -> dict[str, Any]:
    """The box, and the way of its feet, as fractions of the picture."""
    since, (width, height) = trail[-1][0] - TRAIL_SECONDS, frame.size
    box = trail[-1][1].clipped(frame.size).scaled(1 / width, 1 / height)
    feet = [
        (round(it.centre[0] / width, 4), round((it.y + it.h) / height, 4))
        for at, it in trail
        if at >= since
    ]
    return {"box": [round(side, 4) for side in box], "trail": feet}


def _about(track: OpenTrack) -> dict[str, Any]:
    return {
        "id": track.id,
        "label": track.label.text,
        "score": round(float(track.label.score), 2),
        "source": track.label.source,
        "name": track.name,
        "stationary": bool(track.last.stationary),
    }


class Live:
    def __init__(self, daemon: "Daemon") -> None:
        self._loop = daemon.loop
        self._turn = asyncio.Lock()
        self._moment = _Moment(-1, None, None, [])
        self._taken = -PATIENCE

    def _take(self, pipeline: Pipeline) -> _Moment:
        """This runs in the frame loop, so it only copies references."""
        tracks = [(_about(it), list(it.trail)) for it in pipeline.roster.tracks.values()]
        frame = None if self._loop.feed.state == "paused" else pipeline.frame
        return _Moment(self._loop.frames, frame, pipeline.foreground, tracks)

    def _encode(self, mask: bool) -> bytes:
        if time.monotonic() - self._taken >= GAP:
            self._taken, self._moment = time.monotonic(), self._loop.call(self._take)
        return self._moment.masked if mask else self._moment.plain

    def _has_news(self, after: int) -> bool:
        due = time.monotonic() - self._taken >= GAP
        return after != (self._loop.frames if due else self._moment.number)

    async def next(self, wish: Wish) -> bytes:
        """As JSON, once there is a picture that the viewer does not have."""
        deadline = time.monotonic() + PATIENCE
        while not self._has_news(wish.after) and time.monotonic() < deadline:
            await asyncio.sleep(CHECK)
        async with self._turn:
            return await asyncio.to_thread(self._encode, wish.mask)
