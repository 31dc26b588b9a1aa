"""A correlation filter that is confined to the object and trained against its surroundings.

The method is that of Galoogahi, Fagg and Lucey (ICCV 2017), with one step of ADMM a lesson.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from edged_plugins.ferns.edges import PLANES, edges
from edged_plugins.ferns.kernels import Bytes, Floats
from edged_plugins.kernel import kernel

Spectrum: TypeAlias = NDArray[np.complex64]
"""(planes, SIDE, SIDE // 2 + 1)."""

SIDE = 40
"""Cells across the region that the filter sees."""
NOISE = 2.0
"""Grey levels of slope that a flat surface may show. Few, so that dark scenes keep their edges."""
WEIGHTS = np.array([4, 4, 4, 4, 0.7, 0.7, 1 / 64, 1 / 16, 1 / 16], np.float32)
"""For the planes of edges and of Y, Cr and Cb, so that they vary about as much."""
SHARPNESS = 0.08
"""Spread of the wanted response, in mean sides of the object."""
COUPLING = 0.02
"""ADMM's penalty, for features of length 1."""
SHRINKAGE = 2 / 3
"""What the ridge penalty leaves of the filter in each step."""

_TAPER = np.outer(*2 * [np.hanning(SIDE + 2)[1:-1]]).astype(np.float32)
_FROM_CENTRE = np.abs(np.arange(SIDE, dtype=np.float32) - SIDE // 2)


def spectrum(fine: Bytes, colours: Bytes) -> Spectrum:
    """The features of a region, from its luma at twice SIDE and its three planes at SIDE."""
    planes = np.concatenate([edges(fine, NOISE)[:, 0], colours])
    taper(planes, WEIGHTS, _TAPER)
    return np.asarray(np.fft.rfft2(planes), np.complex64)


class Correlation:
    def __init__(self) -> None:
        self.state = np.zeros((3, PLANES + 3, SIDE, SIDE // 2 + 1), np.complex64)
        self._seen, self._filter, self._owed = self.state

    def response(self, features: Spectrum) -> Floats:
        """(SIDE, SIDE): near 1 in the cell of the object's centre, if it looks as it did."""
        return np.asarray(np.fft.irfft2((features * self._filter.conj()).sum(axis=0)), np.float32)

    def learn(self, features: Spectrum, w: float, h: float, rate: float) -> None:
        """Take in a region whose middle holds the object, `w` by `h` cells."""
        self._seen += rate * (features - self._seen)
        bell = np.exp(-0.5 * (_FROM_CENTRE / (SHARPNESS * math.sqrt(w * h))) ** 2)
        wanted = np.fft.rfft2(np.outer(bell, bell)).real
        # The filter lies about the origin, so that the response peaks where the object is.
        inside = [np.clip((side + 1) / 2 - (SIDE // 2 - _FROM_CENTRE), 0, 1) for side in (h, w)]
        seen, guess = self._seen, self._filter - self._owed
        conjugate = seen.conj()
        error = wanted - (conjugate * guess).sum(axis=0)
        free = guess + seen * (error / ((conjugate * seen).real.sum(axis=0) + COUPLING))
        free += self._owed
        self._filter[:] = np.fft.rfft2(np.fft.irfft2(free) * (SHRINKAGE * np.outer(*inside)))
        self._owed[:] = free - self._filter


@kernel
def taper(planes: Floats, weights: Floats, window: Floats) -> None:
    """In place: take each plane's mean off it, weigh and window it, and scale all to length 1."""
    shares, squares = window.ravel(), np.zeros(window.size, np.float32)
    for plane in range(len(planes)):
        values = planes[plane].ravel()
        mean, weight = np.float32(values.mean()), weights[plane]
        for i in range(len(values)):
            values[i] = (values[i] - mean) * weight * shares[i]
            squares[i] += values[i] * values[i]
    values, gain = planes.ravel(), np.float32(1 / (np.sqrt(squares.sum()) + 1e-3))
    for i in range(len(values)):
        values[i] *= gain


def vertex(before: float, peak: float, after: float) -> float:
    """How far from the middle of three samples their parabola peaks, within one sample."""
    return min(max((after - before) / (2 * max(2 * peak - before - after, 1e-9)), -1.0), 1.0)
