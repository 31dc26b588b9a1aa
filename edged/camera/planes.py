"""From the decoder's picture to a Frame, without a copy where its format allows."""

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter

from edged.nouns.arrays import Image
from edged.nouns.frame import Frame

PLANAR = {f"yuv{kind}{layout}p" for kind in ("", "j") for layout in (411, 420, 422, 440, 444)}
"""Formats that are three 8-bit planes already."""
TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
"""By the quarter turns that the video asks for."""


class Converter:
    """One for each source: setting up a conversion costs more than running it."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def frame(self, time: float, picture: VideoFrame) -> Frame:
        turns = round(picture.rotation / 90) % 4
        name = picture.format.name
        full_range = picture.color_range == ColorRange.JPEG or name.startswith(("yuvj", "gray"))
        if name not in PLANAR:
            span = ColorRange.JPEG if full_range else ColorRange.MPEG
            picture = self._reformatter.reformat(
                picture, format="yuv420p", src_color_range=span, dst_color_range=span, threads=1
            )
        planes = [_view(plane) for plane in picture.planes]
        y, cb, cr = (cv2.rotate(plane, TURNS[turns]) if turns else plane for plane in planes)
        return Frame(time, (y, cb, cr), full_range)


def _view(plane: VideoPlane) -> Image:
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, plane.line_size)
    return rows[:, : plane.width]
