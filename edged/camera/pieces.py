"""Joins the pieces in which RTP carries H.264 and H.265 into frames, without waiting for the next.

FFmpeg hides RTP's end-of-frame mark, and its own parser gives out a frame only when the next one
begins: 100 ms late at 10 fps. But cameras cut each frame into the same number of slices, and each
slice into full pieces and one shorter one. So the short piece of the last slice ends the frame.
That guess is first checked against the stream, and dropped for good if it is ever wrong.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

START = b"\0\0\0\1"
"""FFmpeg puts this before each unit. A piece without it continues the unit before."""
HEADER_BYTES = 6
"""The most by which a unit's first piece is longer than a full later one."""
TRIAL_FRAMES = 10
"""How many frames check the guess before it is acted on."""
MAX_FRAME_BYTES = 1 << 24
"""Ten times a 4K key frame. Data that forms no frame is passed on at this size."""

SLICES = {
    "h264": re.compile(rb"\x00\x00\x01[\x01\x21\x41\x61\x05\x25\x45\x65](.)", re.DOTALL),
    "hevc": re.compile(rb"\x00\x00\x01[\x00-\x3f].(.)", re.DOTALL),
}
"""Finds slices, and of each the byte whose top bit says that it is the first of its frame."""


class Coded(NamedTuple):
    """A frame, or a piece of one, before decoding."""

    data: bytes
    stamp: int | None


class Joiner:
    def __init__(self, codec: str) -> None:
        self._find_slices = SLICES[codec].findall
        self._pieces: list[bytes] = []
        self._bytes = self._slices = 0
        self._stamp: int | None = None
        self._usual_slices = self._frames = 0
        self._full: int | None = None
        """The size of the shortest piece that did not end its unit."""
        self._previous = 0
        self._guessed_end = self._misled = False

    def add(self, piece: bytes, stamp: int | None) -> Iterator[Coded]:
        """The frames that are whole now, each with the timestamp of its first slice."""
        slices, starts = self._find_slices(piece), piece.startswith(START)
        opens_frame = bool(slices) and slices[0][0] >= 0x80
        # What stands between two frames, such as parameter sets, goes with the second.
        ends_frame = opens_frame or (starts and not slices)
        if self._guessed_end and not ends_frame:
            self._misled = True
        if (self._slices and ends_frame) or self._bytes > MAX_FRAME_BYTES:
            yield self._join()
        if not starts and self._previous:
            self._full = min(self._full or self._previous, self._previous)
        self._previous = len(piece) - HEADER_BYTES * starts
        if slices and not self._slices:
            self._stamp = stamp
        self._pieces.append(piece)
        self._bytes += len(piece)
        self._slices += len(slices)
        short = self._full is not None and len(piece) < self._full
        self._guessed_end = short and 0 < self._usual_slices <= self._slices
        if self._guessed_end and self._frames > TRIAL_FRAMES and not self._misled:
            yield self._join()

    def _join(self) -> Coded:
        frame = Coded(b"".join(self._pieces), self._stamp)
        self._usual_slices = max(self._usual_slices, self._slices)
        self._pieces, self._bytes, self._slices = [], 0, 0
        self._frames += 1
        return frame
