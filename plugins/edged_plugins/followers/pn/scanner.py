"""Ferns that scan for the object: the detector's first stage."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from edged import Examples, Labels, Learner, Scores, Size
from edged_plugins.ferns.draw import brightness, colour, draw, shading, tinting
from edged_plugins.ferns.kernels import Bytes, Floats, descend, leaves, responses, scan, total
from edged_plugins.followers.pn.view import Boxes, View

WINDOW = 12
"""Pixels across and down the object, whatever its shape. A scan steps by one."""
TESTS = draw([[shading] * 3 + [colour], [shading, shading, tinting, brightness]], 32, WINDOW)
LEAVES = 256
SURE = 4.0
"""The log-odds that training asks for. Leaves that were never seen score minus this."""
FLOOR = 0.2
"""Of the way from unseen to sure. Weaker windows are not worth a closer look."""
SLACK = 2.0
"""An example moves its own score a third of the way, so that no single one overturns the rest."""
PEAK = np.ones((7, 7), np.uint8)
"""A window is reported if it is the best within a quarter of its side."""


class Windows(NamedTuple):
    boxes: Boxes
    leaves: Bytes


def patch_leaves(patches: Bytes) -> Bytes:
    """The leaves of (3, n, WINDOW, WINDOW) patches."""
    corners = np.arange(patches.shape[1]) * WINDOW * WINDOW
    return leaves(responses(patches.reshape(3, -1, WINDOW)), TESTS, corners)


def windows(view: View, boxes: Boxes) -> Windows:
    return Windows(boxes, patch_leaves(view.cut(boxes, (WINDOW, WINDOW))))


def joined(*parts: Windows) -> Windows:
    return Windows(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


class Scanner(Learner):
    def __init__(self) -> None:
        self.weights: Floats = np.zeros((len(TESTS), LEAVES), np.float32)

    def sweep(self, view: View, w: float, h: float, most: int) -> Windows:
        """The best windows of this size in the whole picture, or reaching one step out of it."""
        across, down = w / WINDOW, h / WINDOW
        size = (
            max(round(view.size[0] / across), WINDOW) + 2,
            max(round(view.size[1] / down), WINDOW) + 2,
        )
        return self.search(view, [[-across, -down, size[0] * across, size[1] * down]], size, most)

    def search(self, view: View, regions: ArrayLike, size: Size, most: int) -> Windows:
        """The best windows in regions that are each scanned at this size."""
        maps = responses(view.cut(regions, size).reshape(3, -1, size[0]))
        scores = np.ascontiguousarray(scan(maps, TESTS, self.weights, WINDOW))
        peaks = np.flatnonzero((scores > FLOOR) & (scores == cv2.dilate(scores, PEAK)))
        # The regions lie one under the other, and a window across two of them means nothing.
        peaks = peaks[peaks // scores.shape[1] % size[1] <= size[1] - WINDOW]
        rows, columns = np.divmod(peaks[np.argsort(-scores.take(peaks))[:most]], scores.shape[1])
        boxes = np.asarray(regions, np.float64)[rows // size[1]]
        boxes[:, 2:] /= size
        boxes[:, 0] += columns * boxes[:, 2]
        boxes[:, 1] += rows % size[1] * boxes[:, 3]
        boxes[:, 2:] *= WINDOW
        return Windows(boxes, leaves(maps, TESTS, rows * size[0] + columns))

    def score(self, features: NDArray[Any]) -> Scores:
        return SURE * (2 * total(features, self.weights)[:, None] - 1)

    def fit(self, examples: Examples, labels: Labels) -> None:
        goals = (labels[:, 0] > 0).astype(np.float32)
        order = np.tile(np.flatnonzero(labels), 2)
        descend(examples.features, goals, np.full_like(goals, SLACK), order, self.weights)
