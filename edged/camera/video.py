"""Frames from a video file."""

import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer
from av.stream import Disposition

from edged.camera.address import redact
from edged.camera.base import Offer, Source
from edged.camera.clock import USUAL_FPS, Clock
from edged.camera.planes import Converter
from edged.errors import EdgedError
from edged.nouns.frame import Frame

NOT_VIDEO = {"tty", "bin", "xbin", "adf", "idf", "image2", "png_pipe", "bmp_pipe", "webp_pipe"}
"""FFmpeg would play text and single pictures too."""
BARE = {"h264", "hevc"}
"""Formats with no container, and so no timestamps."""
LONGEST_GAP = 600.0
"""Seconds. Recorders leave out still stretches, but a longer step is a clock that was set."""
SHORTFALL = 0.5
"""Seconds, besides two frames, by which a whole file may end before its header says."""


def read_video(path: Path) -> Iterator[Frame]:
    """Every frame of a file."""
    with VideoFile(path) as video:
        yield from video


class VideoFile(Source):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._name = redact(str(path))
        self._container = self._opened.enter_context(self._open(path))
        films = [
            stream
            for stream in self._container.streams.video
            if stream.codec_context and not stream.disposition & Disposition.attached_pic
        ]
        if not films or self._container.format.name in NOT_VIDEO:
            self._opened.close()
            raise EdgedError(f"{self._name} holds no video")
        self._stream = films[0]
        self._stream.codec_context.thread_count = 1
        # For a bare stream FFmpeg's average is a constant. Its guess heeds what the stream states.
        bare = self._container.format.name in BARE
        average = None if bare else self._stream.average_rate
        self.fps = float(average or self._stream.guessed_rate or USUAL_FPS)
        self._step = 1 / self.fps
        # AVI stores only the order of decoding, and FFmpeg shortens the duration of a cut one.
        self._avi = self._container.format.name == "avi"
        self._seconds = (self._container.duration or 0) / av.time_base
        if self._avi:
            self._seconds = self._stream.frames * float(self._stream.time_base or 0)
        self.frame_count = self._stream.frames or round(self._seconds * self.fps) or None
        self._damaged = False

    def _open(self, path: Path) -> InputContainer:
        try:
            status = path.stat()
            if stat.S_ISDIR(status.st_mode):
                raise EdgedError(f"{self._name} is a folder: name a video file")
            if not stat.S_ISREG(status.st_mode):
                raise EdgedError(f"{self._name} is neither a file nor a camera")
            if not status.st_size:
                raise EdgedError(f"{self._name} is empty")
            # With the prefix, a colon in the name is no protocol.
            return av.open(f"file:{path}")
        except (FileNotFoundError, PermissionError, NotADirectoryError) as error:
            raise EdgedError(f"cannot open {self._name}: {error.strerror}") from None
        except (av.FFmpegError, OSError, ValueError):
            raise EdgedError(
                f"{self._name} is not a video, or its recording was cut off before it had an index"
            ) from None

    def _offers(self) -> Iterator[Offer]:
        clock, converter, count = Clock(1 / self._step), Converter(), 0
        unit = float(self._stream.time_base or 0)
        for count, picture in enumerate(self._pictures(), 1):  # noqa: B007
            stamp = picture.dts if self._avi else picture.pts
            time = clock.tick(None if stamp is None else stamp * unit, LONGEST_GAP)
            yield time, partial(converter.frame, time, picture)
        if not count:
            raise EdgedError(f"{self._name} holds no frame that can be decoded")
        if self._damaged:
            self.warning = f"{self._name} is truncated or damaged: {count} frames could be read"

    def _pictures(self) -> Iterator[av.VideoFrame]:
        decoder = self._stream.codec_context
        for packet in self._packets():
            try:
                pictures = decoder.decode(packet)
            except av.FFmpegError:
                self._damaged = True
            else:
                self._damaged |= any(picture.is_corrupt for picture in pictures)
                yield from pictures

    def _packets(self) -> Iterator["av.Packet[av.VideoStream] | None"]:
        """The video's packets, then None to drain the decoder."""
        reached = 0.0
        try:
            for packet in self._container.demux():
                if packet.pts is not None or packet.dts is not None:
                    end = (packet.pts or packet.dts or 0) + (packet.duration or 0)
                    reached = max(reached, end * float(packet.time_base or 0))
                if packet.size and packet.stream_index == self._stream.index:
                    self._damaged |= packet.is_corrupt
                    yield cast("av.Packet[av.VideoStream]", packet)
        except av.FFmpegError:
            self._damaged = True
        self._damaged |= 0 < reached < self._seconds - SHORTFALL - 2 * self._step
        yield None
