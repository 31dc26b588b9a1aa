"""What a box looks like, as a vector of length 1: its edges, and its colours from top to bottom."""

import numpy as np
from numpy.typing import ArrayLike

from edged_plugins.ferns.edges import DIRECTIONS, edges
from edged_plugins.ferns.kernels import Bytes, Floats
from edged_plugins.followers.pn.correlation import NOISE
from edged_plugins.followers.pn.view import View
from edged_plugins.kernel import kernel

SIDE = 16
"""Pixels across the patch whose colours are counted. Edges are found at twice that."""
CELLS = SIDE // 2
BANDS = 4
"""Stripes from top to bottom. Things turn about the upright axis, so a stripe keeps its colours."""
LUMAS, CHROMAS = 4, 5
"""Bins."""
CHROMA_SPAN = 16
"""Levels either side of grey that get most of the bins."""
EDGES, SHADES, BRIGHTNESS = 1 / 7, 4 / 7, 2 / 7
"""Shares of the squared length. Colours are counted twice: by how light they are beside the rest
of the box, which outlasts a change of light, and by how light they are outright."""
LENGTH = DIRECTIONS * CELLS**2 + 2 * BANDS * LUMAS * CHROMAS**2


def _bell(length: int, spread: float) -> Floats:
    places = (np.arange(length, dtype=np.float32) + 0.5) / length - 0.5
    return np.exp(-0.5 * (places / spread) ** 2)


# The rim of a box is mostly ground.
_CENTRE = np.outer(_bell(CELLS, 0.35), _bell(CELLS, 0.35))
_MIDDLE = _bell(SIDE, 0.17) / (SIDE * _bell(SIDE, 0.17).sum())
_CHROMA = np.tanh(np.arange(-128, 128) / CHROMA_SPAN) * 0.999
_CHROMA_BIN = ((_CHROMA + 1) / 2 * (CHROMAS - 1)).astype(np.float32)


def looks(view: View, boxes: ArrayLike) -> Floats:
    """(boxes, LENGTH)."""
    fine = view.cut(boxes, (2 * SIDE, 2 * SIDE), planes=1)[0]
    shapes = outlines(edges(fine, NOISE), _CENTRE)
    colours = histograms(view.cut(boxes, (SIDE, SIDE)), _CHROMA_BIN, _MIDDLE)
    return np.concatenate([shapes, colours], axis=1)


@kernel
def outlines(planes: Floats, centre: Floats) -> Floats:
    """Edges, (planes, n, SIDE, SIDE), to n rows: pooled 2x2, less their mean, times `centre`."""
    rows = np.zeros((planes.shape[1], DIRECTIONS * CELLS**2), np.float32)
    weights = centre.ravel()
    for n in range(len(rows)):
        row, squares = rows[n], 0.0
        for way in range(DIRECTIONS):
            for y in range(SIDE):
                for x in range(SIDE):
                    row[(way * CELLS + y // 2) * CELLS + x // 2] += planes[way, n, y, x]
        mean = row.mean()
        for i in range(len(row)):
            row[i] = (row[i] - mean) * weights[i % CELLS**2]
            squares += row[i] ** 2
        gain = EDGES**0.5 / (squares**0.5 + 0.02)
        for i in range(len(row)):
            row[i] *= gain
    return rows


@kernel
def histograms(patches: Bytes, chroma_bin: Floats, middle: Floats) -> Floats:
    """Y, Cr and Cb, (3, n, SIDE, SIDE), to n rows: the square roots of both soft histograms.

    `chroma_bin` is the fractional bin of each level, and `middle` the weight of each column.
    """
    counts = np.zeros((patches.shape[1], 2, BANDS, LUMAS, CHROMAS, CHROMAS), np.float32)
    for n in range(len(counts)):
        luma = patches[0, n]
        mean, spread = luma.mean(), 1.5 * (luma.std() + NOISE)
        for y in range(SIDE):
            for x in range(SIDE):
                red, blue = chroma_bin[patches[1, n, y, x]], chroma_bin[patches[2, n, y, x]]
                r, b = int(red), int(blue)
                beside = (luma[y, x] - mean) / spread
                relative = (beside / np.sqrt(1 + beside**2) + 1) / 2
                for kind in range(2):
                    light = (LUMAS - 1) * (np.sqrt(luma[y, x] / 256) if kind else relative)
                    low, weight = int(light), middle[x] * (BRIGHTNESS if kind else SHADES)
                    for i in range(2):
                        along = weight * (1 - abs(light - low - i))
                        for j in range(2):
                            for k in range(2):
                                share = along * (1 - abs(red - r - j)) * (1 - abs(blue - b - k))
                                counts[n, kind, y * BANDS // SIDE, low + i, r + j, b + k] += share
    return np.sqrt(counts.reshape(len(counts), LENGTH - DIRECTIONS * CELLS**2))
