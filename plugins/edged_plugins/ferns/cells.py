"""How the `fern` classifier and detector see a picture: colour and edges in cells of 2x2 pixels."""

import cv2
import numpy as np

from edged import Image
from edged_plugins.ferns.edges import DIRECTIONS, edges
from edged_plugins.ferns.kernels import Bytes, Tests, leaves, responses

LUMA, RED, BLUE = range(3)
"""The first planes are Y, Cr and Cb."""
EDGES = 3
"""The first of the planes of edge strength."""
PLANES = EDGES + DIRECTIONS
NOISE = 8.0
"""Grey levels of slope that a flat surface may show."""
GAIN = 256
"""Levels for an edge that stands out by as much as the mean slope around it."""
BATCH = 64
"""Windows whose responses are held at once: about 1 MB."""


def cells(pictures: Image) -> Bytes:
    """(n, h, w, 3) of Y, Cr and Cb, with even sides, to (PLANES, n, h / 2, w / 2)."""
    count, height, width, _ = pictures.shape
    halved = cv2.resize(pictures.reshape(-1, width, 3), (width // 2, count * height // 2))
    planes = np.empty((PLANES, count, height // 2, width // 2), np.uint8)
    planes[:EDGES] = np.moveaxis(halved.reshape(*planes.shape[1:], 3), 3, 0)
    strengths = edges(np.ascontiguousarray(pictures[..., LUMA]), NOISE)[:DIRECTIONS]
    planes[EDGES:] = np.minimum(GAIN * strengths, 255)
    return planes


def window_leaves(pictures: Image, tests: Tests, shapes: Bytes | None = None) -> Bytes:
    """The leaves, (n, ferns), of n square pictures that are each one window.

    `shapes`, one for each, fills one more plane.
    """
    side = pictures.shape[1] // 2
    found = np.empty((len(pictures), len(tests)), np.uint8)
    for first in range(0, len(pictures), BATCH):
        batch = slice(first, first + BATCH)
        stack = cells(pictures[batch]).reshape(PLANES, -1, side)
        if shapes is not None:
            stack = np.concatenate([stack, np.repeat(shapes[batch], side**2).reshape(1, -1, side)])
        found[batch] = leaves(responses(stack), tests, np.arange(len(found[batch])) * side**2)
    return found
