"""`rpicam:`, the Raspberry Pi's camera, through a pipe from `rpicam-vid`."""

import fcntl
import os
import select
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from pydantic import Field, field_validator

from edged.camera.base import Offer, Source
from edged.camera.clock import Clock
from edged.camera.options import Options, parse
from edged.errors import EdgedError
from edged.nouns.arrays import Image, Size
from edged.nouns.frame import Frame

PROGRAM = "rpicam-vid"
SILENT_SECONDS = 6.0
"""It retries a dead sensor for ever, so silence is the only sign. It starts in two seconds."""
PIPE_BYTES = 1 << 20
"""The largest pipe that Linux gives to anyone. A frame then takes one read, not six."""
LAST_WORDS = 1000
"""Bytes kept of what the program says, for the message when it fails."""


class RpicamOptions(Options):
    camera: int = Field(0, ge=0)
    flip: bool = False

    @field_validator("size")
    @classmethod
    def _unpadded(cls, size: Size) -> Size:
        if size[0] % 128 or size[1] % 2:  # Other rows are padded, each Pi in its own way.
            raise ValueError("the width must be a multiple of 128 and the height even")
        return size


class Rpicam(Source):
    live = True

    def __init__(self, query: str) -> None:
        super().__init__()
        options = parse("rpicam", query, RpicamOptions)
        self._size, self.fps = options.size, options.fps
        command = (
            f"{PROGRAM} -t 0 -n -v 0 --codec yuv420 --flush -o - --camera {options.camera}"
            f" --width {options.size[0]} --height {options.size[1]} --framerate {options.fps:g}"
            f" --rotation {180 * options.flip}"
        )
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command.split(), stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe
            )
        except OSError as error:
            raise EdgedError(
                f"cannot run {PROGRAM} ({error.strerror}): `sudo apt install rpicam-apps-lite`"
            ) from None
        self._opened.enter_context(self._process)
        self._opened.callback(self._process.kill)
        assert self._process.stdout and self._process.stderr
        self._pixels, self._words = self._process.stdout.fileno(), self._process.stderr.fileno()
        self._said = b""
        with suppress(PermissionError):  # The user's quota of large pipes is spent.
            fcntl.fcntl(self._pixels, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    def interrupt(self) -> None:
        super().interrupt()
        self._process.kill()

    def _offers(self) -> Iterator[Offer]:
        clock = Clock(self.fps)
        while (pixels := self._read()) is not None:
            when = clock.tick(time.monotonic())
            yield when, partial(self._frame, when, pixels)

    def _frame(self, when: float, pixels: Image) -> Frame:
        width, height = self._size
        y = pixels[: width * height].reshape(height, width)
        cb, cr = pixels[width * height :].reshape(2, height // 2, width // 2)
        return Frame(when, (y, cb, cr), full_range=True)

    def _read(self) -> Image | None:
        """One frame's bytes, or None once interrupted."""
        pixels = np.empty(self._size[0] * self._size[1] * 3 // 2, np.uint8)
        missing, deadline = pixels.data, time.monotonic() + SILENT_SECONDS
        pipes = [self._words, self._pixels]
        while missing:
            left = deadline - time.monotonic()
            ready = select.select(pipes, [], [], left)[0] if pipes and left > 0 else []
            if self._interrupted:
                return None
            if not ready:
                raise self._failure()
            if ready[0] == self._words:
                count = len(words := os.read(self._words, LAST_WORDS))
                self._said = (self._said + words)[-LAST_WORDS:]
            else:
                count = os.readv(self._pixels, [missing])
                missing = missing[count:]
            if not count:
                pipes.remove(ready[0])
        return pixels

    def _failure(self) -> EdgedError:
        lines = self._said.decode(errors="replace").strip().splitlines()
        said = f" ({lines[-1].strip()})" if lines else ""
        return EdgedError(
            f"{PROGRAM} gives no picture{said}: check the ribbon cable, and that no other program"
            " has the camera"
        )
