"""Frames from a video file."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from edged.nouns.frame import Frame


def read_video(path: Path) -> Iterator[Frame]:
    with av.open(str(path)) as container:
        for index, picture in enumerate(container.decode(video=0)):
            picture = picture.reformat(format="yuv420p")
            y, u, v = (
                np.frombuffer(memoryview(p), np.uint8).reshape(p.height, p.line_size)[:, : p.width]
                for p in picture.planes
            )
            yield Frame(picture.time if picture.pts is not None else index / 25, (y, u, v))
