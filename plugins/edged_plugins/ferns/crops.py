"""How the `fern` classifier and detector see a picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from edged import Image
from edged_plugins.ferns.cells import PLANES, cells
from edged_plugins.ferns.draw import brightness, colour, draw, edging, proportion, shading, tinting
from edged_plugins.ferns.kernels import LEVEL, Bytes, Tests, leaves, responses

WINDOW = 16
"""Cells across and down an object, whatever its shape."""
THUMBNAIL = 2 * WINDOW
"""Pixels across and down it. Edges are found at this size, and averaged over cells."""
FERNS = 512
LEAVES = 64
"""Three patterns a fern. Deeper ferns tell more apart, and need more examples to generalise."""
TESTS = draw(
    [
        *([pattern] * 3 for pattern in [shading, colour, edging, tinting] * 2),
        [brightness, colour, colour],
        *([proportion, pattern, pattern] for pattern in (shading, colour, edging, edging)),
    ],
    FERNS,
    WINDOW,
)
LEVELS_PER_DOUBLING = 48
"""Of a box's width over its height, so that a byte spans 1:6 to 6:1."""
BATCH = 64
"""Thumbnails whose responses are held at once: about 1 MB."""


def thumbnail(crop: Image) -> Image:
    """An RGB crop as Y, Cr and Cb, squeezed into a square."""
    square = cv2.resize(crop, (THUMBNAIL, THUMBNAIL), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(square, cv2.COLOR_RGB2YCrCb)


def shapes(crops: Sequence[Image]) -> Bytes:
    """Each crop's width over its height, as a byte."""
    doublings = np.log2([crop.shape[1] / crop.shape[0] for crop in crops])
    return np.asarray(np.clip(LEVEL + LEVELS_PER_DOUBLING * doublings, 0, 255), np.uint8)


def thumbnail_leaves(thumbnails: Image, shape: Bytes, tests: Tests = TESTS) -> Bytes:
    """The leaves, (n, ferns), of n thumbnails of these shapes."""
    found = np.empty((len(thumbnails), len(tests)), np.uint8)
    for first in range(0, len(thumbnails), BATCH):
        batch = slice(first, first + BATCH)
        stack = cells(np.ascontiguousarray(thumbnails[batch])).reshape(PLANES, -1, WINDOW)
        shape_plane = np.repeat(shape[batch], WINDOW * WINDOW).reshape(1, -1, WINDOW)
        corners = np.arange(len(shape[batch])) * WINDOW * WINDOW
        found[batch] = leaves(responses(np.concatenate([stack, shape_plane])), tests, corners)
    return found
