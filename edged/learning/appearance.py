"""The colours of crops, for comparing them without any model."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edged.nouns.arrays import Image

Vectors = NDArray[np.float32]

WIDTH, HEIGHT = 20, 40
"""Pixels that every crop is shrunk to."""
BANDS = 8
"""Stripes from top to bottom. Things turn about the upright axis, so a stripe keeps its colours."""
BINS = 5
"""Of luma, and of each chroma."""
CHROMA_SPAN = 24
"""Chroma levels either side of grey that get most of the bins: few things outdoors are vivid."""
MIDDLE = 0.12
"""Spread of the weight across a crop, in widths. The sides of a box are mostly ground."""


def unit(vectors: NDArray[Any]) -> Vectors:
    """Each row at length 1, or 0 if it was."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def _shares(places: NDArray[Any], bins: int) -> Vectors:
    """(bins, *places.shape): each place from 0 to 1, shared between its two nearest bins."""
    offsets = np.subtract.outer(np.arange(bins, dtype=np.float32), places * (bins - 1))
    return np.asarray(np.maximum(1 - np.abs(offsets), 0))


def _histograms(crop: Image, bands: int) -> Vectors:
    small = cv2.resize(crop, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    y, cr, cb = cv2.split(cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb).astype(np.float32))
    across = np.linspace(-0.5, 0.5, WIDTH, dtype=np.float32)
    luma = _shares(np.sqrt(y / 255), BINS) * np.exp(-0.5 * (across / MIDDLE) ** 2)
    red, blue = (_shares((np.tanh((it - 128) / CHROMA_SPAN) + 1) / 2, BINS) for it in (cr, cb))
    hues = (red[:, None] * blue).reshape(-1, HEIGHT, WIDTH)
    rows = (luma.transpose(1, 0, 2) @ hues.transpose(1, 2, 0)).reshape(HEIGHT, -1)
    down = (np.arange(HEIGHT, dtype=np.float32) + 0.5) * bands / HEIGHT - 0.5
    return _shares(down / (bands - 1), bands) @ rows


def colours(crops: Sequence[Image], bands: int = BANDS) -> Vectors:
    """A unit vector for each crop: the square roots of a soft colour histogram of each band."""
    histograms = np.array([_histograms(crop, bands) for crop in crops], np.float32)
    return unit(np.sqrt(histograms.reshape(len(crops), bands * BINS**3)))
