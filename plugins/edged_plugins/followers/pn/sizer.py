"""A correlation filter along a ladder of sizes (after Danelljan et al., BMVC 2014).

The rungs differ in height alone. A thing that turns changes its width, and a box that followed
the width would shrink onto one part of it.
"""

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

_SPANS = CONTEXT * STEP ** np.outer(RUNGS, [0, 1])
_TAPER = np.hanning(len(RUNGS) + 2)[1:-1]
_FOURIER = np.fft.rfft(_TAPER * (np.eye(len(RUNGS)) - 1 / len(RUNGS))).T.astype(np.complex64)
"""Takes the mean off a ladder, tapers it and transforms it."""


class Sizer:
    def __init__(self) -> None:
        self.state = np.zeros((len(_FOURIER), PLANES * (SIDE // 2) ** 2 + 1), np.complex64)
        self._filter, self._energy = self.state[:, 1:], self.state[:, 0].real

    def begin(self, view: View, box: Box) -> None:
        self._learn(_ladder(view, box), 0.0, 1.0)

    def fit(self, view: View, box: Box, strength: float, rate: float) -> Box:
        """The box at the size that fits best, which is then learned.

        The weaker the tracker's match, the less the measure counts.
        """
        ladder = _ladder(view, box)
        matched = (self._filter * ladder).sum(axis=1) / (self._energy + RIDGE)
        response = np.fft.irfft(matched, len(RUNGS))
        best = 1 + int(response[1:-1].argmax())
        measured = int(RUNGS[best]) + vertex(*response[best - 1 : best + 2].tolist())
        rung = TRUST * min(strength, 1.0) ** 2 * measured
        self._learn(ladder, rung, rate)
        zoom = max(STEP**rung, view.smallest / min(box.w, box.h))
        return centred(box.centre, zoom * box.w, zoom * box.h)

    def _learn(self, ladder: NDArray[np.complex64], rung: float, rate: float) -> None:
        """Move towards the filter whose response to this ladder peaks at `rung`."""
        wanted = np.fft.rfft(np.exp(-0.5 * (RUNGS - rung) ** 2)).astype(np.complex64)
        self._filter += rate * (wanted[:, None] * ladder.conj() - self._filter)
        self._energy += rate * (np.vecdot(ladder, ladder).real - self._energy)


def _ladder(view: View, box: Box) -> NDArray[np.complex64]:
    """The edges of the box at each rung, transformed along the rungs: (frequencies, features)."""
    fine = view.cut(around(box.centre, _SPANS * box[2:]), (SIDE, SIDE), planes=1)[0]
    rows = (edges(fine, NOISE).swapaxes(0, 1) * WEIGHTS[:PLANES, None, None]).reshape(len(fine), -1)
    rows /= np.sqrt(np.vecdot(rows, rows))[:, None] + 1e-6
    return np.asarray(_FOURIER @ rows, np.complex64)
