"""Colour and shape of crops, for comparing them without any model."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from edged.nouns.arrays import Image

Vectors = NDArray[np.float32]

WIDTH, HEIGHT = 16, 32
"""Pixels that every crop is shrunk to."""
BANDS = 8
"""Stripes from top to bottom. Things turn about the upright axis, so a stripe keeps its colours."""
BINS = (8, 5, 5)
"""Of luma and the two chromas."""
CHROMA_SPAN = 24
"""Chroma levels either side of grey that get most of the bins: few things outdoors are vivid."""
MIDDLE = 0.15
"""Spread of the weight across a crop, in widths. The sides of a box are mostly ground."""


def unit(vectors: NDArray[np.floating]) -> Vectors:
    """Each row at length 1, or 0 if it was."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def _shrunk(crops: Sequence[Image]) -> Vectors:
    """(crops, HEIGHT, WIDTH, 3) as Y, Cr, Cb."""
    small = [cv2.resize(crop, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for crop in crops]
    planes = [cv2.cvtColor(crop, cv2.COLOR_RGB2YCrCb) for crop in small]
    return np.array(planes, np.float32).reshape(-1, HEIGHT, WIDTH, 3)


def colours(crops: Sequence[Image], bands: int = BANDS) -> Vectors:
    """A unit vector for each crop: the square roots of a soft colour histogram of each band."""
    pixels = _shrunk(crops)
    luma, chroma = np.sqrt(pixels[..., :1] / 255), np.tanh((pixels[..., 1:] - 128) / CHROMA_SPAN)
    places = np.concatenate([luma, (chroma + 1) / 2], -1).reshape(len(crops), bands, -1, 3)
    y, cr, cb = (
        np.maximum(1 - np.abs(places[..., [axis]] * (bins - 1) - np.arange(bins, dtype="f4")), 0)
        for axis, bins in enumerate(BINS)
    )
    across = (np.arange(WIDTH, dtype="f4") + 0.5) / WIDTH - 0.5
    y *= np.tile(np.exp(-0.5 * (across / MIDDLE) ** 2), HEIGHT // bands)[:, None]
    hues = (cr[..., :, None] * cb[..., None, :]).reshape(*y.shape[:3], -1)
    return unit(np.sqrt(y.swapaxes(-1, -2) @ hues).reshape(len(crops), -1))
