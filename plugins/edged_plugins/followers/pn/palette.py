"""Which colours are the object's and which its surroundings' (Bertinetto et al., CVPR 2016).

Colour holds where shape does not: on an animal that turns, or legs that swing.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from edged_plugins.ferns.kernels import Bytes, Floats

LUMAS, CHROMAS = 12, 8
"""Bins."""
COLOURS = LUMAS * CHROMAS * CHROMAS
CHROMA_SPAN = 24
"""Levels either side of grey that get most of the bins: few things are vivid."""
CORE = 0.8
"""The share of a box's width and height that is taken to be all object."""
RARE = 0.001
"""A colour with a smaller share of the pixels speaks for neither side."""

_LEVELS = np.arange(256)
_LUMA = _LEVELS * LUMAS // 256 * CHROMAS * CHROMAS
_BLUE = ((np.tanh((_LEVELS - 128) / CHROMA_SPAN) + 1) / 2 * CHROMAS).astype(int)
_RED = _BLUE * CHROMAS


class Palette:
    """Its regions are squares of Y, Cr and Cb, and the object in them is `w` by `h` pixels."""

    def __init__(self) -> None:
        self.state = np.zeros((3, COLOURS), np.float32)
        self._shares, self._chances = self.state[:2], self.state[2]

    def response(self, region: Bytes, w: float, h: float) -> Floats:
        """For an object centred on each pixel, the mean chance that its colours are its own."""
        core = [2 * max(int(CORE * side / 2), 1) for side in (w, h)]
        chances = self._chances.take(_bins(region))
        return np.asarray(cv2.blur(chances, core, borderType=cv2.BORDER_CONSTANT), np.float32)

    def learn(self, region: Bytes, w: float, h: float, rate: float) -> None:
        """Take in a region with the object in its middle."""
        offsets = (2 * np.arange(region.shape[1]) + 1 - region.shape[1]) ** 2
        across, down = offsets / w**2, offsets[:, None] / h**2
        inside, outside = np.maximum(CORE - across - down, 0), np.maximum(across, down) > 1 / CORE
        bins = _bins(region).ravel()
        for shares, weights in zip(self._shares, (inside, outside), strict=True):
            counts = np.bincount(bins, weights.ravel(), COLOURS)
            shares += rate * (counts / max(counts.sum(), 1e-9) - shares)
        own, others = self._shares + RARE
        self._chances[:] = own / (own + others)


def _bins(region: Bytes) -> NDArray[np.int64]:
    return np.asarray(_LUMA.take(region[0]) + _RED.take(region[1]) + _BLUE.take(region[2]))
