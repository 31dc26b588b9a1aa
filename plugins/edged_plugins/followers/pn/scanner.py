"""The scanning-window fern detector of one object."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Box, Examples, Labels, Learner, Scores
from edged_plugins.ferns.draw import colour, draw, shading, tinting
from edged_plugins.ferns.kernels import Bytes, Floats, descend, leaves, responses, scan, total
from edged_plugins.followers.pn.view import View

WINDOW = 12
TESTS = draw([[shading] * 4, [shading] * 4, [shading, shading, tinting, colour]], 24, WINDOW)
LEAVES = 256
SURE = 4.0


class Scanner(Learner):
    def __init__(self) -> None:
        self.weights: Floats = np.zeros((len(TESTS), LEAVES), np.float32)

    def describe(self, view: View, boxes: NDArray[np.float64]) -> Bytes:
        stack = view.cut(boxes, (WINDOW, WINDOW)).reshape(3, -1, WINDOW)
        return leaves(responses(stack), TESTS, np.arange(len(boxes)) * WINDOW * WINDOW)

    def search(self, view: View, region: Box, w: float, h: float) -> NDArray[np.float64]:
        across, down = w / WINDOW, h / WINDOW
        size = max(round(region.w / across), WINDOW), max(round(region.h / down), WINDOW)
        level = view.cut([region.x, region.y, size[0] * across, size[1] * down], size)[:, 0]
        scores = np.ascontiguousarray(scan(responses(level), TESTS, self.weights, WINDOW))
        rows, columns = np.nonzero((scores > 0.3) & (scores == cv2.dilate(scores, np.ones((5, 5)))))
        best = np.argsort(-scores[rows, columns])[:20]
        x, y = region.x + columns[best] * across, region.y + rows[best] * down
        return np.column_stack([x, y, np.full(len(x), w), np.full(len(x), h)])

    def score(self, features: NDArray[Any]) -> Scores:
        return SURE * (2 * total(features, self.weights)[:, None] - 1)

    def fit(self, examples: Examples, labels: Labels) -> None:
        rows = np.flatnonzero(labels)
        slack = np.ones(len(labels), np.float32)
        goals = (labels[:, 0] > 0).astype(np.float32)
        descend(examples.features, goals, slack, np.tile(rows, 2), self.weights)
