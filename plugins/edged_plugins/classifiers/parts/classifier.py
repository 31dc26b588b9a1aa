"""Scores whole crops with the part model."""

from collections.abc import Sequence

import numpy as np

from edged import Arrays, Classifier, Examples, Image, Labels, Scores
from edged_plugins.classifiers.parts import PartsSettings
from edged_plugins.parts.mixtures import Mixtures
from edged_plugins.parts.samples import draw
from edged_plugins.parts.svm import calibrate
from edged_plugins.parts.training import train, warm
from edged_plugins.parts.windows import Views, aspects, pack

BATCH = 64
"""Crops that are scored at once. Their features stay in the processor's cache."""
NEVER = -20.0
"""The lowest log-odds, and those of a class that had no positive."""


class PartsClassifier(Classifier):
    def __init__(self, settings: PartsSettings) -> None:
        self._settings = settings
        self._model = Mixtures()

    def warm(self) -> None:
        """Compile what scoring needs. Training runs in a process of its own."""
        warm()

    def describe(self, crops: Sequence[Image]) -> Image:
        return pack(crops)

    def fit(self, examples: Examples, labels: Labels) -> None:
        classes = []
        margins = [(np.zeros(0, np.float32), np.zeros(0, np.float32))]
        for column in labels.T:
            mixture = []
            if (column > 0).any():
                samples = draw(examples.features, column, examples.tracks)
                mixture = train(
                    examples.features, samples, self._settings.components, self._settings.parts
                )
            classes.append(tuple(trainee.component for trainee in mixture))
            margins += [trainee.held_out(fold) for trainee in mixture for fold in (0, 1)]
        # One line for all classes: a few tracks cannot tell how each class's own would differ.
        positives, negatives = (np.concatenate(kind) for kind in zip(*margins, strict=True))
        self._model = Mixtures(tuple(classes), *calibrate(positives, negatives))

    def score(self, features: Image) -> Scores:
        model = self._model
        scores = np.full((len(features), len(model.classes)), NEVER, np.float32)
        shapes = {each.shape for mixture in model.classes for each in mixture}
        for start in range(0, len(features), BATCH):
            rows, best = features[start : start + BATCH], scores[start : start + BATCH]
            views = Views.whole(np.arange(len(rows)))
            windows = {shape: views.cut(rows, shape) for shape in shapes}
            for column, mixture in zip(best.T, model.classes, strict=True):
                for each in mixture:
                    odds = model.slope * each.either_way(windows[each.shape]).ravel() + model.offset
                    np.maximum(column, odds - each.misfit(aspects(rows)), out=column)
        return scores

    def save(self) -> Arrays:
        return self._model.save()

    def load(self, arrays: Arrays) -> None:
        self._model = Mixtures.load(arrays)
