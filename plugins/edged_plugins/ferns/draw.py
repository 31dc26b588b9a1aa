"""Draws the ferns' tests. The draw is seeded, so every device has the same ferns."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.random import RandomState

from edged_plugins.ferns.cells import BLUE, EDGES, LUMA, PLANES, RED
from edged_plugins.ferns.kernels import ACROSS, DOWN, LEVEL, MEAN, SIDES, Tests, map_index

DEPTH = 6
LEAVES = 2**DEPTH
"""Of a fern of three patterns. Deeper ferns tell more apart, and need more examples."""

SHAPE = PLANES
"""One more plane, whose one value tells the shape of the box."""

CHROMA_SPREAD = 6
"""Levels from grey of a usual colour. Most things are dull, so thresholds crowd near grey."""

Pattern: TypeAlias = Callable[[RandomState, int], list[tuple[int, int, int, float]]]
"""Draws the two tests of a 2-bit pattern, for a window of so many pixels a side."""


def _square(random: RandomState, window: int) -> tuple[int, int, int]:
    side = int(random.choice(SIDES))
    row, column = random.randint(0, window - side + 1, 2)
    return side, row, column


def _central_square(random: RandomState, window: int) -> tuple[int, int, int]:
    """The sides of a box show mostly background, whose colour says nothing of the object."""
    side, row, _ = _square(random, window)
    return side, row, round(random.triangular(0, (window - side) / 2, window - side))


def shading(random: RandomState, window: int) -> list[tuple[int, int, int, float]]:
    """Kalal's pattern: is the right half brighter than the left, and the bottom than the top?"""
    side, row, column = _square(random, window)
    return [(map_index(LUMA, side, way), row, column, LEVEL) for way in (ACROSS, DOWN)]


def tinting(random: RandomState, window: int) -> list[tuple[int, int, int, float]]:
    """The same in one colour plane."""
    side, row, column = _square(random, window)
    plane, step = random.choice([RED, BLUE]), random.randint(-2, 2)
    return [(map_index(plane, side, way), row, column, LEVEL + step) for way in (ACROSS, DOWN)]


def colour(random: RandomState, window: int) -> list[tuple[int, int, int, float]]:
    """Is the square redder than some colour, and is it bluer?"""
    side, row, column = _central_square(random, window)
    return [
        (map_index(plane, side, MEAN), row, column, random.laplace(LEVEL, CHROMA_SPREAD))
        for plane in (RED, BLUE)
    ]


def brightness(random: RandomState, window: int) -> list[tuple[int, int, int, float]]:
    """Is the square brighter than some dark grey, and than some light one?"""
    side, row, column = _central_square(random, window)
    greys = random.uniform(10, 100), random.uniform(60, 220)
    return [(map_index(LUMA, side, MEAN), row, column, grey) for grey in greys]


def edging(random: RandomState, window: int) -> list[tuple[int, int, int, float]]:
    """Has the square strong edges one way, and has it at right angles to that?"""
    side, row, column = _square(random, window)
    first = EDGES + random.choice([0, 2])
    return [
        (map_index(plane, side, MEAN), row, column, random.uniform(8, 56))
        for plane in (first, first + 1)
    ]


def proportion(random: RandomState, window: int) -> list[tuple[int, int, int, float]]:
    """Is the box wider than some shape, and than another?"""
    return [(map_index(SHAPE, SIDES[0], MEAN), 0, 0, random.uniform(40, 180)) for _ in range(2)]


def draw(kinds: Sequence[Sequence[Pattern]], count: int, window: int) -> Tests:
    """`count` ferns, which take turns among these kinds. A kind lists the patterns of a fern."""
    random = RandomState(0)  # Unlike `default_rng`, its stream is the same in every NumPy.
    ferns = [
        [test for pattern in kinds[fern % len(kinds)] for test in pattern(random, window)]
        for fern in range(count)
    ]
    return np.array(ferns).astype(np.int32)
