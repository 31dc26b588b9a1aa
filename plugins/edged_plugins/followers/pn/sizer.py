"""A correlation filter along a ladder of sizes (after Danelljan et al., BMVC 2014).

The rungs differ in height alone. A thing that turns changes its width, and a box that followed
the width would shrink onto one part of it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from edged import Box
from edged_plugins.ferns.edges import PLANES, edges
from edged_plugins.followers.pn.correlation import NOISE, WEIGHTS, vertex
from edged_plugins.followers.pn.view import View, around, centred

RUNGS = np.arange(-3, 4)
STEP = 1.08
"""From one rung to the next."""
CONTEXT = 1.3
"""Sides of the box that the middle rung spans. The outline says most about size."""
SIDE = 24
"""Pixels across each rung."""
RIDGE = 0.01
"""For rungs whose features have length 1."""
TRUST = 0.6
"""The share of a measured change that is made, since each measure is noisy."""
PULL = 0.3
"""Rungs towards the habitual height, for each factor of e away from it. It undoes slow drift."""
HABIT = 10
"""The habitual height changes so many times more slowly than the filter."""

_SPANS = CONTEXT * STEP ** np.outer(RUNGS, [0, 1])
_TAPER = np.hanning(len(RUNGS) + 2)[1:-1]
_FOURIER = np.fft.rfft(_TAPER * (np.eye(len(RUNGS)) - 1 / len(RUNGS))).T.astype(np.complex64)
"""Takes the mean off a ladder, tapers it and transforms it."""


class Sizer:
    def __init__(self, view: View, box: Box) -> None:
        self._filter, self._energy = _lesson(_ladder(view, box), 0.0)
        self._habit = box.h

    def fit(self, view: View, box: Box, rate: float) -> Box:
        """The box at the size that fits best, which is then learned."""
        ladder = _ladder(view, box)
        matched = (self._filter * ladder).sum(axis=1) / (self._energy + RIDGE)
        response = np.fft.irfft(matched, len(RUNGS))
        best = 1 + int(response[1:-1].argmax())
        measured = int(RUNGS[best]) + vertex(*response[best - 1 : best + 2].tolist())
        rung = TRUST * measured + PULL * math.log(self._habit / box.h)
        self._habit += rate / HABIT * (box.h - self._habit)
        for kept, new in zip((self._filter, self._energy), _lesson(ladder, rung), strict=True):
            kept += rate * (new - kept)
        zoom = max(STEP**rung, view.smallest / min(box.w, box.h))
        return centred(box.centre, zoom * box.w, zoom * box.h)


def _ladder(view: View, box: Box) -> NDArray[np.complex64]:
    """The edges of the box at each rung, transformed along the rungs: (frequencies, features)."""
    fine = view.cut(around(box.centre, _SPANS * box[2:]), (SIDE, SIDE), planes=1)[0]
    rows = (edges(fine, NOISE).swapaxes(0, 1) * WEIGHTS[:PLANES, None, None]).reshape(len(fine), -1)
    rows /= np.sqrt(np.vecdot(rows, rows))[:, None] + 1e-6
    return np.asarray(_FOURIER @ rows, np.complex64)


def _lesson(
    ladder: NDArray[np.complex64], rung: float
) -> tuple[NDArray[np.complex64], NDArray[np.float32]]:
    """Numerator and denominator of the filter whose response to this ladder peaks at `rung`."""
    wanted = np.fft.rfft(np.exp(-0.5 * (RUNGS - rung) ** 2)).astype(np.complex64)
    return wanted[:, None] * ladder.conj(), np.vecdot(ladder, ladder).real
