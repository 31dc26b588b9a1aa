"""Endless traffic. Each actor follows from the seed and its turn, so nothing builds up."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from edged.nouns.arrays import Size
from edged.street.actors import OUTFITS, Actor, across, car, fox, post_van, walker
from edged.street.scenery import FAR_LANE, FAR_PAVEMENT, LAWN, NEAR_LANE, NEAR_PAVEMENT
from edged.street.stage import Effect, Street

CAR_COLOURS = "#2f6db5", "#e8e8e4", "#a82a32", "#2c7a68", "#aeb6bf", "#23303f"
CROWD_SECONDS = 30.0
"""How long each member of a crowd takes to cross."""


class Stream(NamedTuple):
    """Actors that set out one after another."""

    first: float
    """When the first sets out, in seconds."""
    period: float
    """Seconds between two of them."""
    longest: float
    """Seconds after its turn by which an actor has surely left."""
    make: Callable[[float, int, np.random.Generator], Actor]
    """From its time of setting out, its turn and its own random numbers."""


def _outfit(rng: np.random.Generator) -> str:
    return str(rng.choice(list(OUTFITS)))


def _stroller(y: float, start: float, turn: int, rng: np.random.Generator) -> Actor:
    path = across(start, rng.uniform(13, 17) / y, y + rng.uniform(-0.02, 0.015), turn % 2 == 1)
    return walker(path, _outfit(rng))


def _vehicle(y: float, start: float, turn: int, rng: np.random.Generator) -> Actor:
    path = across(start + rng.uniform(0, 1), rng.uniform(4.5, 5.5), y, leftward=y == FAR_LANE)
    if turn % 2 == (y == FAR_LANE):
        return car(path, str(rng.choice(CAR_COLOURS)))
    return post_van(path) if turn % 6 < 4 else car(path, str(rng.choice(CAR_COLOURS)))


def _prowler(start: float, turn: int, rng: np.random.Generator) -> Actor:
    y = (NEAR_PAVEMENT + 0.035, LAWN + 0.02, NEAR_PAVEMENT - 0.05)[turn % 3]
    return fox(across(start, rng.uniform(8, 10), y, rng.random() < 0.5), height=0.12 * y)


def _one_of_a_crowd(start: float, turn: int, rng: np.random.Generator) -> Actor:
    near, far = rng.uniform(LAWN, NEAR_PAVEMENT, 2).tolist()
    side = turn % 2
    return walker(((start, side, near), (start + CROWD_SECONDS, 1 - side, far)), _outfit(rng))


STREAMS = (
    Stream(-0.5, 17, 19, functools.partial(_stroller, NEAR_PAVEMENT)),
    Stream(1, 29, 31, functools.partial(_stroller, FAR_PAVEMENT)),
    Stream(1.5, 13, 7, functools.partial(_vehicle, FAR_LANE)),
    Stream(7, 13, 7, functools.partial(_vehicle, NEAR_LANE)),
    Stream(4, 11, 10, _prowler),
)
"""The street starts empty. Its first minute brings five foxes and four post vans."""


class _BusyStreet(Street):
    streams: Sequence[Stream] = STREAMS

    def cast(self, time: float) -> Iterator[tuple[int, Actor]]:
        for index, stream in enumerate(self.streams):
            oldest = max(0, math.ceil((time - stream.first - stream.longest) / stream.period))
            for turn in range(oldest, math.floor((time - stream.first) / stream.period) + 1):
                yield 1 + index + turn * len(self.streams), _actor(self.seed, index, stream, turn)


@functools.lru_cache(maxsize=256)
def _actor(seed: int, index: int, stream: Stream, turn: int) -> Actor:
    rng = np.random.default_rng([seed, index, turn])
    return stream.make(stream.first + turn * stream.period, turn, rng)


def busy_street(
    seed: int = 0,
    size: Size = (640, 360),
    fps: float = 10,
    crowd: int = 0,
    effects: Iterable[Effect] = (),
) -> Street:
    """Walkers, cars, post vans and foxes for ever, and `crowd` more walkers always in view."""
    street = _BusyStreet(size, fps, seed, effects=effects)
    if crowd:
        throng = Stream(-CROWD_SECONDS, CROWD_SECONDS / crowd, CROWD_SECONDS, _one_of_a_crowd)
        street.streams = (*STREAMS, throng)
    return street
