"""Scouts scan a region at many sizes, and the classifier names or rejects what they find."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Box, Detection, Detector, Image, Model, overlaps
from edged_plugins.classifiers.fern.model import FernClassifier
from edged_plugins.ferns.cells import cells
from edged_plugins.ferns.kernels import Floats, responses, scan
from edged_plugins.ferns.scouts import SIDE, TESTS, WINDOW

LENGTHS = np.geomspace(0.22, 0.85, 11)
"""Of the things sought, as shares of the region's longer side."""
FINEST = 0.25
"""Pixels of the region for each pixel of a window, at least. Finer ones would show only blur."""
SHAPES = 0.6
"""Classes are scanned for together if the logarithms of their aspects lie this close."""
FLOOR = 0.55
"""The total under which a window has no vote. A usual one on the object totals 1."""
VOTERS = 400
"""The most windows that are merged."""
AGREEING = 0.5
"""Overlap at which a window votes for a better one's box."""
SHARED = 0.5
"""Of two boxes that share more than this of the smaller, the weaker is a repeat."""
MOST = 8
"""Boxes that are put to the classifier, for each shape."""
EVEN, SLOPE = 1.1, 3.0
"""The scout's total at which a box is as likely right as not, and log-odds for each unit more."""
SAY, CONVINCED = 0.15, 3.0
"""The weight of the classifier's log-odds, and the most that count: they say little of the box."""


class Shape(NamedTuple):
    aspect: float
    weights: Floats


class FernDetector(Detector):
    side = 192

    def __init__(self, model: Model) -> None:
        self._model, self._classifier = model, FernClassifier()
        self._classifier.load(model.arrays)
        # Junk is the name of what is no object, so there is nothing to look for.
        sought = [column for column, label in enumerate(model.classes) if label != "junk"]
        self._shapes = _shapes(self._classifier.aspects[sought], self._classifier.scouts[sought])

    def warm(self) -> None:
        self._classifier.warm()
        blank = np.zeros((2 * SIDE, 2 * SIDE, 3), np.uint8)
        _windows(blank, Shape(1.0, self._classifier.scouts[0]))

    def detect(self, image: Image) -> list[Detection]:
        size, picture = (image.shape[1], image.shape[0]), cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb)
        found = [each for shape in self._shapes for each in _merged(*_windows(picture, shape))]
        if not found:
            return []
        crops = [image[box.slices(size)] for box, _ in found]
        named = self._classifier.score(self._classifier.describe(crops))
        detections = []
        for (box, total), odds in zip(found, named, strict=True):
            best = int(odds.argmax())
            label, category = self._model.classes[best], self._model.categories[best]
            if label == "junk":
                continue
            if odds[best] <= 0:
                label, category = "unknown", "unknown"
            both = SLOPE * (total - EVEN) + SAY * min(float(odds[best]), CONVINCED)
            detections.append(Detection(box, label, (1 + math.tanh(both / 2)) / 2, category))
        return sorted(detections, key=lambda each: -each.score)


def _shapes(aspects: Floats, scouts: Floats) -> list[Shape]:
    """One scout for each group of classes of about one shape: the mean of theirs."""
    shapes, logarithms, left = [], np.log(aspects), np.ones(len(aspects), bool)
    while left.any():
        group = left & (logarithms < logarithms[left].min() + SHAPES)
        shapes.append(Shape(math.exp(logarithms[group].mean()), scouts[group].mean(axis=0)))
        left &= ~group
    return shapes


def _windows(picture: Image, shape: Shape) -> tuple[NDArray[np.float64], Floats]:
    """The boxes, (n, 4), and totals of all windows with a vote."""
    height, width = picture.shape[:2]
    boxes, totals = [np.zeros((0, 4))], [np.zeros(0, np.float32)]
    for length in LENGTHS * max(width, height):
        w, h = length * min(shape.aspect, 1), length / max(shape.aspect, 1)
        columns, rows = round(WINDOW * width / w), round(WINDOW * height / h)
        if min(columns, rows) < WINDOW or min(w, h) < FINEST * SIDE:
            continue
        level = cv2.resize(picture, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
        scores = scan(responses(cells(level[None])[:, 0]), TESTS, shape.weights, WINDOW)
        y, x = np.nonzero(scores > FLOOR)
        sides = np.full(len(x), WINDOW)
        boxes.append(np.column_stack([x, y, sides, sides]) * (2 * [width / columns, height / rows]))
        totals.append(scores[y, x])
    return np.concatenate(boxes), np.concatenate(totals)


def _merged(boxes: NDArray[np.float64], totals: Floats) -> list[tuple[Box, float]]:
    """The peaks, best first. Each box is the weighted mean of the windows that agree with it."""
    order = np.argsort(-totals)[:VOTERS]
    boxes, totals = boxes[order], totals[order]
    found: list[tuple[Box, float]] = []
    free = np.ones(len(boxes), bool)
    while free.any() and len(found) < MOST:
        best = int(free.argmax())
        votes = (overlaps(boxes, boxes[best])[:, 0] > AGREEING) * (totals - FLOOR) ** 2
        box = Box(*np.average(boxes, axis=0, weights=votes).tolist())
        if all(box.intersection(o).area <= SHARED * min(box.area, o.area) for o, _ in found):
            found.append((box, float(totals[best])))
        free &= votes == 0
    return found
