"""From pixels to leaves, and from leaves to scores.

Every square of a plane has three responses: its mean, its right half less its left, and its bottom
half less its top. A test compares one response at one place in a window with a threshold. A fern
is up to eight tests, whose answers number one of its leaves. A window scores the sum of the weights
of its leaves. Neighbouring windows read neighbouring bytes, so a scan runs on vector instructions.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from edged_plugins.kernel import kernel

Bytes: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float32]
Tests: TypeAlias = NDArray[np.int32]
"""(ferns, tests, 4): the response's map, its row and column in the window, and the threshold."""

SIDES = (2, 4, 8)
"""Pixels across the squares. Each is made of four of the one before."""
MEAN, ACROSS, DOWN = range(3)
LEVEL = 128
"""The response of a square whose halves are alike."""


def map_index(plane: int, side: int, response: int) -> int:
    return (plane * len(SIDES) + SIDES.index(side)) * 3 + response


@kernel
def responses(planes: Bytes) -> Bytes:
    """(planes, h, w) to (maps, h, w), in the order of `map_index`.

    A square's responses lie at its top left corner. They mean nothing where it leaves the plane.
    """
    count, height, width = planes.shape
    maps = np.zeros((count * len(SIDES) * 3, height * width), np.uint8)
    for plane in range(count):
        quarters = planes[plane].ravel()
        for size in range(len(SIDES)):
            half, first = SIDES[size] // 2, (plane * len(SIDES) + size) * 3
            mean, across, down = maps[first + MEAN], maps[first + ACROSS], maps[first + DOWN]
            right, below = quarters[half:], quarters[half * width :]
            opposite = below[half:]
            for i in range(len(opposite)):
                a, b = np.int16(quarters[i]), np.int16(right[i])
                c, d = np.int16(below[i]), np.int16(opposite[i])
                mean[i] = np.int16(a + b + c + d + 2) >> 2
                across[i] = np.int16(b + d - a - c + 4 * LEVEL + 1) >> 2
                down[i] = np.int16(c + d - a - b + 4 * LEVEL + 1) >> 2
            quarters = mean
    return maps.reshape(-1, height, width)


@kernel
def leaves(maps: Bytes, tests: Tests, corners: NDArray[np.int64]) -> Bytes:
    """The leaves, (windows, ferns), of windows whose corners are at these row * width + column."""
    _, height, width = maps.shape
    flat = maps.ravel()
    found = np.zeros((len(corners), len(tests)), np.uint8)
    for window in range(len(corners)):
        for fern in range(len(tests)):
            leaf = 0
            for t in range(tests.shape[1]):
                place = (tests[fern, t, 0] * height + tests[fern, t, 1]) * width + tests[fern, t, 2]
                leaf = 2 * leaf + (flat[np.uint64(place + corners[window])] > tests[fern, t, 3])
            found[window, fern] = leaf
    return found


@kernel
def scan(maps: Bytes, tests: Tests, weights: Floats, side: int) -> Floats:
    """The score of every window of `side` pixels, (h - side + 1, w - side + 1), under weights
    of shape (ferns, leaves)."""
    _, height, width = maps.shape
    flat = maps.ravel()
    scores = np.zeros((height - side + 1) * width, np.float32)
    found = np.empty(len(scores) - side + 1, np.uint8)
    for fern in range(len(tests)):
        found[:] = 0
        for t in range(tests.shape[1]):
            place = (tests[fern, t, 0] * height + tests[fern, t, 1]) * width + tests[fern, t, 2]
            values, threshold = flat[place:], np.uint8(tests[fern, t, 3])
            for i in range(len(found)):
                found[i] = np.uint8(found[i] + found[i]) | np.uint8(values[i] > threshold)
        table = weights[fern]
        for i in range(len(found)):
            scores[i] += table[found[i]]
    return scores.reshape(-1, width)[:, : width - side + 1]


@kernel
def total(found: Bytes, weights: Floats) -> Floats:
    """The score of each row of leaves (rows, ferns) under weights (ferns, leaves)."""
    scores = np.zeros(len(found), np.float32)
    for row in range(len(found)):
        score = np.float32(0)
        for fern in range(found.shape[1]):
            score += weights[fern, found[row, fern]]
        scores[row] = score
    return scores


@kernel
def descend(
    found: Bytes, goals: Floats, slack: Floats, order: NDArray[np.int64], weights: Floats
) -> None:
    """Move the weights as little as will take each row's score past its goal, away from zero.

    This is dual coordinate descent on the squared hinge loss (Hsieh et al., ICML 2008), visiting
    the rows in `order`. A row with more `slack` may fall further short: 1 lets it go half way.
    """
    ferns = found.shape[1]
    pulls = np.zeros(len(found), np.float32)
    for row in order:
        score = np.float32(0)
        for fern in range(ferns):
            score += weights[fern, found[row, fern]]
        sign = 1 if goals[row] > 0 else -1
        short = sign * (goals[row] - score) - slack[row] * pulls[row]
        step = max(short / (1 + slack[row]), -pulls[row])
        if step != 0:
            pulls[row] += step
            for fern in range(ferns):
                weights[fern, found[row, fern]] += sign * step / ferns
