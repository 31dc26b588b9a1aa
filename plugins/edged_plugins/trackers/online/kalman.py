"""A box that moves at a steady speed, measured by its centre, its sides or its size.

A state is (2, 4, 3). For each axis, its first row is the centre, the speed and the size, in pixels
and seconds, and the other three rows are their covariance.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edged import Box
from edged_plugins.kernel import kernel

State: TypeAlias = NDArray[np.float64]
CENTRE, SPEED, SIZE = range(3)

FIRST_SPEED = 3.0
"""Doubt of a new thing's speed, in its own sizes a second."""
TURN = 0.7
"""How far the speed drifts in a second, in sizes a second."""
SWERVE = 0.25
"""And as a share of itself, since perspective speeds up whatever comes nearer."""
GROWTH = 0.05
"""How far the size drifts in a second, as a share of itself."""
APPROACH = 0.15
"""And for each own height a second that the thing moves up or down the picture."""


def begin(box: Box) -> State:
    state = np.zeros((2, 4, 3))
    for axis, (centre, size) in enumerate(zip(box.centre, box[2:], strict=True)):
        state[axis, 0] = centre, 0, size
        state[axis, 1:] = np.diag([0.1 * size, FIRST_SPEED * box.area**0.5, 0.2 * size]) ** 2
    return state


def box_of(state: State) -> Box:
    (x, _, w), (y, _, h) = state[:, 0].tolist()
    return Box(x - w / 2, y - h / 2, w, h)


@kernel
def predict(state: State, seconds: float, growth: float) -> None:
    """Move the state on. `growth` is a further drift of the size, like GROWTH."""
    scale = np.sqrt(state[0, 0, SIZE] * state[1, 0, SIZE])
    pace = np.hypot(state[0, 0, SPEED], state[1, 0, SPEED])
    growth += GROWTH + APPROACH * abs(state[1, 0, SPEED]) / state[1, 0, SIZE]
    for axis in range(2):
        mean, spread = state[axis, 0], state[axis, 1:]
        drift = ((TURN * scale * (1 - 0.4 * axis)) ** 2 + (SWERVE * pace) ** 2) * seconds
        mean[CENTRE] += seconds * mean[SPEED]
        for other in range(3):
            spread[CENTRE, other] += seconds * spread[SPEED, other]
        for other in range(3):
            spread[other, CENTRE] += seconds * spread[other, SPEED]
        spread[CENTRE, CENTRE] += drift * seconds**2 / 3
        spread[CENTRE, SPEED] += drift * seconds / 2
        spread[SPEED, CENTRE] += drift * seconds / 2
        spread[SPEED, SPEED] += drift
        spread[SIZE, SIZE] += (growth * mean[SIZE]) ** 2 * seconds


@kernel
def observe(
    state: State, axis: int, centres: float, sizes: float, value: float, error: float
) -> None:
    """Take in that `centres` x centre + `sizes` x size is `value`, give or take `error`."""
    mean, spread = state[axis, 0], state[axis, 1:]
    shared = np.empty(3)
    for row in range(3):
        shared[row] = centres * spread[row, CENTRE] + sizes * spread[row, SIZE]
    total = centres * shared[CENTRE] + sizes * shared[SIZE] + error**2
    surprise = value - centres * mean[CENTRE] - sizes * mean[SIZE]
    for row in range(3):
        mean[row] += shared[row] * surprise / total
        for column in range(3):
            spread[row, column] -= shared[row] * shared[column] / total
    mean[SIZE] = max(mean[SIZE], 2.0)


@kernel
def observe_sides(state: State, sides: NDArray[Any], errors: NDArray[Any], slack: float) -> None:
    """Take in the low and high side on each axis, (2, 2), where the error is finite.

    A side counts for less the further it lies from where it was expected, beyond `slack` errors.
    """
    for axis in range(2):
        centre, size = state[axis, 0, CENTRE], state[axis, 0, SIZE]
        for end in range(2):
            error = errors[axis, end]
            if np.isfinite(error):
                surprise = (sides[axis, end] - centre - (end - 0.5) * size) / slack
                observe(state, axis, 1.0, end - 0.5, sides[axis, end], error + surprise**2 / error)
