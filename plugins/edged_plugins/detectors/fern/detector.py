"""Classifies a coarse grid of windows, and reports the best."""

import itertools

import numpy as np

from edged import Box, Detection, Detector, Image, Model
from edged_plugins.classifiers.fern.model import FernClassifier


class FernDetector(Detector):
    side = 192

    def __init__(self, model: Model) -> None:
        self._model, self._classifier = model, FernClassifier()
        self._classifier.load(model.arrays)

    def warm(self) -> None:
        self._classifier.warm()

    def detect(self, image: Image) -> list[Detection]:
        height, width = image.shape[:2]
        spans = [(0.0, 1.0), (0.2, 0.6), (0.35, 0.3), (0.0, 0.5), (0.5, 0.5)]
        boxes = [
            Box(x, y, w, h).scaled(width, height)
            for (x, w), (y, h) in itertools.product(spans, spans)
        ]
        crops = [image[box.slices((width, height))] for box in boxes]
        odds = self._classifier.score(self._classifier.describe(crops))
        row, column = divmod(int(odds.argmax()), odds.shape[1])
        label, score = self._model.classes[column], float(1 / (1 + np.exp(-odds.max())))
        found = Detection(boxes[row], label, score, self._model.categories[column])
        return [found] if score > 0.5 and label != "junk" else []
