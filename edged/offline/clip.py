"""A recording, read with a progress bar and a stopwatch."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from edged.camera.source import Source, is_live, open_source
from edged.errors import ConfigError
from edged.nouns.frame import Frame

log = logging.getLogger(__name__)


class Clip:
    def __init__(self, source: Source) -> None:
        self.times: list[float] = []
        """Of the frames that have been read."""
        self.decode_seconds = 0.0
        self._source = source

    def __iter__(self) -> Iterator[Frame]:
        with tqdm(total=self._source.frame_count, unit="frame", disable=None, leave=False) as bar:
            start = time.process_time()
            for frame in self._source:
                self.decode_seconds += time.process_time() - start
                self.times.append(frame.time)
                yield frame
                bar.update()
                start = time.process_time()
        if self._source.warning:
            log.warning("%s", self._source.warning)


@contextmanager
def open_clip(video: str) -> Iterator[Clip]:
    if is_live(video) or video.startswith("demo:"):
        raise ConfigError("this command reads a video file to its end: use `edged run` on a camera")
    with open_source(video) as source:
        yield Clip(source)
