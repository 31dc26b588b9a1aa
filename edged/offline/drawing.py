"""Boxes, labels, trails, zones and lines, drawn into a video file."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np

from edged.config.schema import Config
from edged.nouns.arrays import Image
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.pipeline.track import OpenTrack

Colour = tuple[int, int, int]

PALETTE = (255, 196, 0), (0, 214, 143), (77, 171, 255), (255, 110, 168), (181, 140, 255)
ZONE, LINE = (0, 220, 220), (255, 120, 60)
LONGEST = 1920
"""Pixels along the video's longer side, at most."""
TRAIL_SECONDS = 3.0
STALE = 0.5
"""Seconds after its last sighting for which a track is still drawn."""
TICKS = 90_000
"""Of the video's clock, each second."""


class Canvas:
    """One frame. Places are given in the source's pixels."""

    def __init__(self, frame: Frame) -> None:
        self.time, self._size = frame.time, frame.size
        self.pixels: Image = frame.rgb(longest=LONGEST)
        self._scale = self.pixels.shape[1] / frame.size[0]
        self._pen = max(1, self.pixels.shape[0] // 400)

    def _path(
        self, points: Sequence[Sequence[float]], colour: Colour, closed: bool = False
    ) -> None:
        corners = (np.array(points) * self._scale).round().astype(np.int32)
        cv2.polylines(self.pixels, [corners], closed, colour, self._pen + 1, cv2.LINE_AA)

    def _caption(self, text: str, x: float, y: float, colour: Colour) -> None:
        font, size = cv2.FONT_HERSHEY_SIMPLEX, 0.45 * self._pen
        (width, height), _ = cv2.getTextSize(text, font, size, self._pen)
        left, bottom = round(x * self._scale), max(round(y * self._scale), height + 6)
        cv2.rectangle(
            self.pixels, (left, bottom - height - 6), (left + width + 6, bottom), colour, -1
        )
        cv2.putText(
            self.pixels, text, (left + 3, bottom - 4), font, size, (0, 0, 0), self._pen, cv2.LINE_AA
        )

    def box(self, box: Box, text: str, colour: Colour = PALETTE[0]) -> None:
        x, y, w, h = box
        self._path([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], colour, closed=True)
        self._caption(text, x, y, colour)

    def scene(self, config: Config) -> None:
        shapes = [(name, zone.points, ZONE) for name, zone in config.zones.items()]
        shapes += [(name, list(line.points), LINE) for name, line in config.lines.items()]
        for name, fractions, colour in shapes:
            points = [(x * self._size[0], y * self._size[1]) for x, y in fractions]
            self._path(points, colour, closed=True)
            self._caption(name, *points[0], colour)

    def tracks(self, tracks: Iterable[OpenTrack]) -> None:
        for track in tracks:
            if track.published and not track.silenced and self.time - track.last.time <= STALE:
                colour = PALETTE[track.id % len(PALETTE)]
                recent = [
                    box for time, box in track.trail if track.last.time - time <= TRAIL_SECONDS
                ]
                self._path([(box.centre[0], box.y + box.h) for box in recent], colour)
                self.box(track.last.box, f"{track.name or track.label.text} {track.id}", colour)


class Film:
    """An H.264 file whose frames keep their times."""

    def __init__(self, path: Path) -> None:
        self._file = av.open(f"file:{path}", "w")
        self._stream = self._file.add_stream("h264", options={"preset": "veryfast", "bf": "0"})
        self._stream.codec_context.time_base = Fraction(1, TICKS)
        self._tick = -1

    def add(self, canvas: Canvas) -> None:
        if self._tick < 0:
            # H.264 needs even sides.
            self._stream.height, self._stream.width = (n + n % 2 for n in canvas.pixels.shape[:2])
        picture = av.VideoFrame.from_ndarray(canvas.pixels, format="rgb24")
        picture.pts = self._tick = max(round(canvas.time * TICKS), self._tick + 1)
        picture.time_base = Fraction(1, TICKS)
        self._file.mux(self._stream.encode(picture))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._file:
            if self._tick >= 0:
                self._file.mux(self._stream.encode())
