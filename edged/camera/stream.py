"""Frames from a live camera that FFmpeg has opened."""

import time
from collections.abc import Iterator
from functools import partial

import av
from av.container import InputContainer

from edged.camera.base import Offer, Source
from edged.camera.clock import Clock
from edged.camera.planes import Converter
from edged.errors import EdgedError
from edged.nouns.frame import Frame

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

    def __init__(self, name: str, container: InputContainer) -> None:
        super().__init__()
        self._name, self._container = name, self._opened.enter_context(container)
        if not container.streams.video or not container.streams.video[0].codec_context:
            self._opened.close()
            raise EdgedError(f"{name} sends no video that edged can decode")
        self._stream = container.streams.video[0]
        self._decoder = self._stream.codec_context
        self._decoder.thread_count = 1
        self._converter = Converter()
        self.fps = float(self._decoder.framerate or 0) or None
        self._last_picture = time.monotonic()

    def _offers(self) -> Iterator[Offer]:
        clock = Clock(self.fps)
        for packet in self._packets():
            if self._decoder.name in STANDALONE:
                # FFmpeg invents the timestamps of MJPEG, so go by arrival.
                when = clock.tick(time.monotonic())
                yield when, partial(self._standalone, when, packet)
                continue
            waited = time.monotonic() - self._last_picture
            for picture in self._decode(packet):
                when = clock.tick(picture.time, waited + JUMP)
                yield when, partial(self._converter.frame, when, picture)

    def _packets(self) -> Iterator["av.Packet[av.VideoStream]"]:
        try:
            for packet in self._container.demux(self._stream):
                if self._interrupted:
                    return
                if time.monotonic() - self._last_picture > KEY_FRAME_SECONDS:
                    raise EdgedError(f"{self._name} sends data but no picture: try H.264")
                if packet.size:
                    yield packet
        except (av.ExitError, TimeoutError):
            raise EdgedError(f"{self._name} stopped sending") from None
        except av.FFmpegError as error:
            raise EdgedError(f"lost {self._name}: {error.strerror}") from None
        raise EdgedError(f"{self._name} stopped sending")

    def _decode(self, packet: "av.Packet[av.VideoStream]") -> list[av.VideoFrame]:
        try:
            pictures = self._decoder.decode(packet)
        except av.FFmpegError:
            return []  # The next key frame mends it.
        if pictures:
            self._last_picture = time.monotonic()
        return pictures

    def _standalone(self, when: float, packet: "av.Packet[av.VideoStream]") -> Frame | None:
        pictures = self._decode(packet)
        return self._converter.frame(when, pictures[0]) if pictures else None
