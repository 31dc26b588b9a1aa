"""`demo:`, the simulated street."""

import itertools
from collections.abc import Iterator
from functools import partial

from pydantic import Field

from edged.camera.base import Offer, Source
from edged.camera.options import Options, parse
from edged.street import Street, busy_street


class DemoOptions(Options):
    seed: int = Field(0, ge=0)
    crowd: int = Field(0, ge=0, le=200)
    empty: bool = False
    seconds: float | None = Field(None, gt=0, le=1e9)


class Demo(Source):
    def __init__(self, query: str) -> None:
        super().__init__()
        options = parse("demo", query, DemoOptions)
        self._street = (
            Street(options.size, options.fps, options.seed)
            if options.empty
            else busy_street(options.seed, options.size, options.fps, options.crowd)
        )
        self.fps = options.fps
        self._count = max(1, round(options.seconds * options.fps)) if options.seconds else None
        self.frame_count = self._count

    def _offers(self) -> Iterator[Offer]:
        for index in itertools.islice(itertools.count(), self._count):
            time = index / self._street.fps
            yield time, partial(self._street.frame, time)
