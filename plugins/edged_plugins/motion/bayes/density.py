"""The two densities. Their kernels see pictures as flat rows, so that every loop vectorises.

A neighbour beyond the end of a row is thus a cell of the next. That is one poor sample among many.
"""

from typing import Any

import numpy as np
from numpy import float32, int16, int32, uint8
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

BLOCK = 2048
"""Cells compared at a time: with their results, they fit a Pi's 32 kB first-level cache."""
EVEN = 64
"""The cut's unit: the odds against a cell that matches the background exactly."""
FLOOR = 10.5
"""The distance at which a cell of a steady, clean picture is as likely foreground as not."""
DARK_FLOOR, FLOOR_RISE = 7.5, 0.07
"""That distance in the black, where everything has less contrast, and its rise with the luma."""
SWELL = 2.8
"""What a unit of usual distance adds to it. Leaves and waves stray far, and in patches."""
GRAIN = 1.1
"""What a unit of the sensor's noise adds to it."""
NOISE, LOUDEST = 1.2, 10.0
"""The noise is this multiple of the distances' lower quartile, up to that of a bad night. The
limit keeps someone who fills the picture from passing for noise."""
REACH = 24
"""The distance in colour at which the foreground's kernel ends."""
KIN = 0.2
"""Odds for each unit of the foreground's density. It cannot quite keep a blob alive on its own."""
PRICE = 64
"""What it costs to part two neighbours that have changed alike."""
STEP = 8
"""The difference in their change that halves that price: twenty grey levels."""


@kernel
def noise_in(distance: Image) -> float:
    """The `distance` (n,) that even the steady parts of this picture have."""
    counts, some = np.zeros(256, int32), distance[::7]
    for value in some:
        counts[value] += 1
    quartile, below = 0, counts[0]
    while below <= some.size // 4:
        quartile += 1
        below += counts[quartile]
    return min(LOUDEST, NOISE * quartile)


@kernel
def _apart(a: Any, b: Any) -> Any:
    return uint8(max(a, b) - min(a, b))


@kernel
def _plus(a: Any, b: Any) -> Any:
    """The sum, saturating at 255."""
    return uint8(a + min(b, uint8(~a)))


@kernel
def nearest(features: Image, samples: Image, starts: NDArray[Any], distance: Image) -> None:
    """Each cell's mean L1 `distance` (n,) to the nearest two of its `samples` (k, 5, n + margin).

    Sample j of cell i lies at `starts[j] + i`. The two nearest dominate a kernel density.
    """
    runner_up = np.empty(BLOCK, uint8)
    for at in range(0, distance.size, BLOCK):
        first = distance[at : at + BLOCK]
        second = runner_up[: first.size]
        for i in range(first.size):
            first[i] = second[i] = 255
        y, u, v = features[0, at:], features[1, at:], features[2, at:]
        p, q = features[3, at:], features[4, at:]
        for j in range(len(starts)):
            to = at + starts[j]
            sy, su, sv = samples[j, 0, to:], samples[j, 1, to:], samples[j, 2, to:]
            sp, sq = samples[j, 3, to:], samples[j, 4, to:]
            for i in range(first.size):
                far = _plus(_apart(y[i], sy[i]), _apart(u[i], su[i]))
                far = _plus(_plus(far, _apart(v[i], sv[i])), _apart(p[i], sp[i]))
                far = _plus(far, _apart(q[i], sq[i]))
                best = first[i]
                second[i] = min(second[i], max(best, far))
                first[i] = min(best, far)
        for i in range(first.size):
            first[i] = uint8((first[i] + second[i] + 1) >> 1)


@kernel
def kinship(features: Image, past: Image, was: Image, width: int) -> Image:
    """The foreground's density (n,): a triangular kernel for each neighbour that `was` foreground.

    `features` and `past` are (5, n), of which it reads the colour. Neighbours lie two cells apart.
    """
    out, top = np.zeros(was.size, uint8), uint8(REACH)
    for neighbour in range(9):
        step = 2 * ((neighbour // 3 - 1) * width + neighbour % 3 - 1)
        at, to = max(-step, 0), max(step, 0)
        total = out[at : out.size - to]
        y, u, v, inside = features[0, at:], features[1, at:], features[2, at:], was[to:]
        py, pu, pv = past[0, to:], past[1, to:], past[2, to:]
        for i in range(total.size):
            far = _plus(_plus(_apart(y[i], py[i]), _apart(u[i], pu[i])), _apart(v[i], pv[i]))
            total[i] = _plus(total[i], uint8(uint8(top - min(far, top)) & inside[i]))
    return out


@kernel
def log_odds(
    distance: Image,
    usual: NDArray[Any],
    empty: NDArray[Any],
    kin: Image,
    noise: float,
    threshold: float,
) -> NDArray[Any]:
    """Log-likelihood ratios (n,) of foreground to background, in the cut's units.

    The background's bandwidth grows with a cell's `usual` distance and its `empty` luma.
    The part of `usual` that is `noise` counts less, since the cut averages it away.
    """
    odds = np.empty(distance.size, int16)
    grain, even = float32(noise), float32(EVEN / threshold)
    for i in range(odds.size):
        floor = min(float32(DARK_FLOOR) + float32(FLOOR_RISE) * empty[i], float32(FLOOR))
        swell = float32(SWELL) * max(usual[i] - grain, float32(0))
        strange = even * float32(distance[i]) / (floor + swell + float32(GRAIN) * grain)
        odds[i] = int16(int32(strange + float32(KIN) * float32(kin[i])) - int32(EVEN))
    return odds


@kernel
def edge_prices(bright: Image, empty: NDArray[Any], width: int) -> Image:
    """Prices (2, n) of parting each cell from the next across and down.

    Parting is cheap where the change from the weighted luma `empty` to `bright` (n,) has a step.
    """
    prices = np.zeros((2, bright.size), uint8)
    for axis, to in enumerate((1, width)):
        out, beside, empty_beside = prices[axis], bright[to:], empty[to:]
        for i in range(beside.size):
            jump = float32(bright[i]) - empty[i] - float32(beside[i]) + empty_beside[i]
            out[i] = uint8(int32(float32(PRICE * STEP) / (float32(STEP) + abs(jump))))
    return prices
