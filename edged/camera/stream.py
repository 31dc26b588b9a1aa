"""Frames from a live camera that FFmpeg has opened."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import cast

import av
from av.container import InputContainer

from edged.camera.base import Offer, Source
from edged.camera.clock import Backlog, Clock
from edged.camera.pieces import Coded, Joiner
from edged.camera.planes import Converter
from edged.errors import EdgedError
from edged.nouns.frame import Frame

log = logging.getLogger(__name__)

OPEN_SECONDS, READ_SECONDS = 5.0, 3.0
"""How long a camera may be silent. FFmpeg's RTSP waits twice before it gives up."""
KEY_FRAME_SECONDS = 30.0
"""How long data may come without a picture. Frugal cameras send key frames this far apart."""
JUMP = 2.0
"""Seconds by which a timestamp may run ahead of the frame's arrival before it counts as a jump."""
QUICK_START = {"probesize": "32", "analyzeduration": "1", "fpsprobesize": "0"}
"""FFmpeg would otherwise study the stream for five seconds."""
STANDALONE = {"mjpeg", "rawvideo"}
"""Codecs whose frames need no others, so that those which are dropped need no decoding."""


class Stream(Source):
    live = True

    def __init__(self, name: str, container: InputContainer, joiner: Joiner | None = None) -> None:
        """Give a joiner if the container's packets are pieces of frames."""
        super().__init__()
        self._name, self._joiner = name, joiner
        self._container = self._opened.enter_context(container)
        self._stream = container.streams.video[0]
        self._decoder = self._stream.codec_context
        self._decoder.thread_count = 1
        if self._decoder.name != "h264":
            # Others paint grey until the first key frame. H.264 may build a picture without one.
            self._decoder.skip_frame = "NONKEY"
        self._converter = Converter()
        self.fps = float(self._decoder.framerate or 0) or None
        self._barren_since: float | None = None

    def _offers(self) -> Iterator[Offer]:
        return self._by_arrival() if self._decoder.name in STANDALONE else self._by_timestamp()

    def _by_arrival(self) -> Iterator[Offer]:
        """MJPEG over HTTP has no timestamps but those that FFmpeg invents."""
        clock = Clock(self.fps)
        for coded in self._coded():
            when = clock.tick(time.monotonic())
            yield when, partial(self._standalone, when, coded)

    def _by_timestamp(self) -> Iterator[Offer]:
        clock, backlog, before = Clock(self.fps), Backlog(), time.monotonic()
        unit, warned = float(self._stream.time_base or 0), False
        for coded in self._coded():
            pictures = self._decode(coded)
            self.skipped += backlog.too_long and not pictures
            for picture in pictures:
                now = time.monotonic()
                stamp = None if picture.pts is None else picture.pts * unit
                when = clock.tick(stamp, now - before + backlog.seconds + JUMP)
                backlog.note(when, before := now)
                self._decoder.skip_frame = "NONKEY" if backlog.too_long else "DEFAULT"
                if backlog.too_long and not warned:
                    log.warning("decoding fell behind %s: its sub-stream costs less", self._name)
                    warned = True
                yield when, partial(self._converter.frame, when, picture)

    def _coded(self) -> Iterator[Coded]:
        # V4L2 lends memory that goes when the device closes, so none of its packets may be kept.
        copies = (
            Coded(bytes(packet), packet.pts)
            for packet in self._container.demux(self._stream)
            if packet.size
        )
        try:
            for coded in self._opened.enter_context(closing(copies)):
                if self._interrupted:
                    return
                yield from self._joiner.add(*coded) if self._joiner else [coded]
        except (av.ExitError, TimeoutError):
            pass
        except av.FFmpegError as error:
            raise EdgedError(f"lost {self._name}: {error.strerror}") from None
        raise EdgedError(f"{self._name} stopped sending")

    def _decode(self, coded: Coded) -> list[av.VideoFrame]:
        # A packet that is made by size has the padding that decoders read into.
        packet = cast("av.Packet[av.VideoStream]", av.Packet(len(coded.data)))
        packet.update(coded.data)
        packet.pts = coded.stamp
        try:
            pictures = self._decoder.decode(packet)
        except av.FFmpegError:
            pictures = []  # The next key frame mends it.
        self._barren_since = None if pictures else self._barren_since or time.monotonic()
        if self._barren_since and time.monotonic() - self._barren_since > KEY_FRAME_SECONDS:
            raise EdgedError(f"{self._name} sends data but no picture: set the camera to H.264")
        return pictures

    def _standalone(self, when: float, coded: Coded) -> Frame | None:
        pictures = self._decode(coded)
        return self._converter.frame(when, pictures[0]) if pictures else None
