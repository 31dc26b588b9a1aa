"""The kernels of the two densities. Pictures are flat uint8 rows, so that every loop vectorises."""

from typing import Any

import numpy as np
from numpy import float32, int16, uint8
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

CHANNELS = 5
"""Luma, two of chroma, and the luma's gradient across and down."""
BLOCK = 4096
"""Pixels compared at a time: with their results, they fit a Pi's 32 kB first-level cache."""
EVEN = 64
"""The strangeness at which foreground is as likely as background."""


@kernel
def _apart(a: Any, b: Any) -> Any:
    return uint8(max(a, b) - min(a, b))


@kernel
def _plus(a: Any, b: Any) -> Any:
    """The sum, saturating at 255."""
    return uint8(a + min(b, uint8(~a)))


@kernel
def describe(luma: Image, cb: Image, cr: Image, width: int, features: Image) -> None:
    """Fill `features` (5, n) from three planes (n,), scaled so that plain distances add up.

    Luma counts least, since light and shade change it most.
    """
    for i in range(luma.size):
        features[0, i] = uint8((luma[i] * 102) >> 8)
    for channel, plane in ((1, cb), (2, cr)):
        for i in range(plane.size):
            level = min(max(plane[i], uint8(43)), uint8(212))
            features[channel, i] = uint8(level + (level >> 1) - 64)
    for channel, step, side in ((3, 1, width), (4, width, 1)):
        start = width + 1
        out = features[channel, start:-start]
        a, b, c = luma[start + step - side :], luma[start + step :], luma[start + step + side :]
        d, e, f = luma[start - step - side :], luma[start - step :], luma[start - step + side :]
        for i in range(out.size):
            slope = int16(a[i] + 2 * b[i] + c[i] - d[i] - 2 * e[i] - f[i])
            out[i] = uint8(128 + (slope >> 3))


@kernel
def nearest(features: Image, samples: Image, starts: NDArray[Any], distance: Image) -> None:
    """Each pixel's mean L1 `distance` (n,) to the nearest two of its `samples` (k, 5, n + margin).

    Sample j of pixel i lies at `starts[j] + i`. The two nearest dominate a kernel density.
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
def strangeness(
    distance: Image, usual: NDArray[Any], floor: float, slope: float, out: Image
) -> None:
    """Minus the background's log density: `distance` over a bandwidth that grows with `usual`."""
    low, rise = float32(floor / EVEN), float32(slope / EVEN)
    for i in range(out.size):
        out[i] = uint8(np.int32(min(float32(distance[i]) / (low + rise * usual[i]), float32(255))))


@kernel
def kinship(
    colours: Image, past: Image, was: Image, steps: NDArray[Any], reach: int, out: Image
) -> None:
    """The foreground's density: add a triangular kernel for each neighbour that `was` foreground.

    `colours` and `past` are (3, n), `was` is a mask (n,), and `steps` lead to the neighbours.
    """
    top = uint8(reach)
    for step in steps:
        at, to = max(-step, 0), max(step, 0)
        total = out[at : out.size - to]
        y, u, v, inside = colours[0, at:], colours[1, at:], colours[2, at:], was[to:]
        py, pu, pv = past[0, to:], past[1, to:], past[2, to:]
        for i in range(total.size):
            far = _plus(_plus(_apart(y[i], py[i]), _apart(u[i], pu[i])), _apart(v[i], pv[i]))
            total[i] = _plus(total[i], uint8(uint8(top - min(far, top)) & inside[i]))
