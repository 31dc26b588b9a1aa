"""A box that moves at a steady speed, measured by its centre, its sides or its size.

A state is (2, 5, 4). For each axis, its first row is the centre, the speed, the size and the size's
growth, in pixels and seconds, and the other four rows are their covariance.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edged import Box
from edged_plugins.kernel import kernel

State: TypeAlias = NDArray[np.float64]
CENTRE, SPEED, SIZE, GROWTH = range(4)

FIRST_SPEED = 3.0
"""Doubt of a new thing's speed, in its own sizes a second."""
TURN = 0.6, 0.28
"""How far the speed drifts in a second, across and down, in sizes a second."""
SWERVE = 0.25
"""And as a share of itself, since perspective speeds up whatever comes nearer."""
APPROACH = 0.05, 0.15
"""How far the growth drifts in a second, in sizes a second; and as much more for each own height a
second that the thing moves up or down the picture."""
PERSPECTIVE = 1.5
"""What comes nearer speeds up in the picture this many times as fast as it grows. Geometry says 2,
but some growth is only a change of shape."""


def begin(box: Box) -> State:
    state = np.zeros((2, 5, 4))
    for axis, (centre, size) in enumerate(zip(box.centre, box[2:], strict=True)):
        state[axis, 0] = centre, 0, size, 0
        doubts = [0.1 * size, FIRST_SPEED * box.area**0.5, 0.2 * size, 0.05 * size]
        state[axis, 1:] = np.diag(doubts) ** 2
    return state


def box_of(state: State) -> Box:
    (x, _, w, _), (y, _, h, _) = state[:, 0].tolist()
    return Box(x - w / 2, y - h / 2, w, h)


@kernel
def predict(state: State, seconds: float, morph: float) -> None:
    """Move the state on. `morph` is how far the size drifts in a second, as a share of itself."""
    scale = np.sqrt(state[0, 0, SIZE] * state[1, 0, SIZE])
    pace = np.hypot(state[0, 0, SPEED], state[1, 0, SPEED])
    nearing = APPROACH[0] + APPROACH[1] * abs(state[1, 0, SPEED]) / state[1, 0, SIZE]
    swell = (state[0, 0, GROWTH] + state[1, 0, GROWTH]) / (state[0, 0, SIZE] + state[1, 0, SIZE])
    for axis in range(2):
        mean, spread = state[axis, 0], state[axis, 1:]
        mean[SPEED] *= np.exp(min(max(PERSPECTIVE * swell * seconds, -0.3), 0.3))
        drifts = np.hypot(TURN[axis] * scale, SWERVE * pace), nearing * mean[SIZE]
        spread[SIZE, SIZE] += (morph * mean[SIZE]) ** 2 * seconds
        for value in CENTRE, SIZE:
            rate, drift = value + 1, drifts[value // 2] ** 2 * seconds
            mean[value] += seconds * mean[rate]
            for other in range(4):
                spread[value, other] += seconds * spread[rate, other]
            for other in range(4):
                spread[other, value] += seconds * spread[other, rate]
            spread[value, value] += drift * seconds**2 / 3
            spread[value, rate] += drift * seconds / 2
            spread[rate, value] += drift * seconds / 2
            spread[rate, rate] += drift
        mean[SIZE] = max(mean[SIZE], 2.0)


@kernel
def observe(
    state: State, axis: int, centres: float, sizes: float, value: float, error: float
) -> None:
    """Take in that `centres` x centre + `sizes` x size is `value`, give or take `error`."""
    mean, spread = state[axis, 0], state[axis, 1:]
    shared = np.empty(4)
    for row in range(4):
        shared[row] = centres * spread[row, CENTRE] + sizes * spread[row, SIZE]
    total = centres * shared[CENTRE] + sizes * shared[SIZE] + error**2
    surprise = value - centres * mean[CENTRE] - sizes * mean[SIZE]
    for row in range(4):
        mean[row] += shared[row] * surprise / total
        for column in range(4):
            spread[row, column] -= shared[row] * shared[column] / total
    mean[SIZE] = max(mean[SIZE], 2.0)


@kernel
def observe_sides(
    state: State, sides: NDArray[Any], errors: NDArray[Any], slack: tuple[float, float]
) -> None:
    """Take in the low and high side on each axis, (2, 2), where the error is finite.

    A side counts for less the further it lies from where it was expected, beyond `slack` errors
    inwards and outwards.
    """
    for axis in range(2):
        centre, size = state[axis, 0, CENTRE], state[axis, 0, SIZE]
        for end in range(2):
            error = errors[axis, end]
            if np.isfinite(error):
                outward = (sides[axis, end] - centre) * (2 * end - 1) - size / 2
                surprise = outward / slack[int(outward > 0)]
                observe(state, axis, 1.0, end - 0.5, sides[axis, end], error + surprise**2 / error)
