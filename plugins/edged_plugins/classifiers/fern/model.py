"""One table of leaf weights for each class, trained against all that is not of that class."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Arrays, Classifier, Examples, Image, Labels, Scores
from edged_plugins.ferns.crops import (
    FERNS,
    LEAVES,
    THUMBNAIL,
    shapes,
    thumbnail,
    thumbnail_leaves,
)
from edged_plugins.ferns.kernels import Bytes, total
from edged_plugins.ferns.weights import checked, trained

SURE = 5.0
"""The log-odds that training asks for. Leaves that were never seen score minus this, so what is
like no example belongs to no class."""
LONE = 2.0
"""Log-odds taken off a class with no rival, which gets credit for what all objects share."""


class FernClassifier(Classifier):
    """A row of features is a crop's leaves, and those of its mirror image."""

    def __init__(self) -> None:
        self._weights = np.zeros((0, FERNS, LEAVES), np.float32)

    def warm(self) -> None:
        found = self.describe([np.zeros((THUMBNAIL, THUMBNAIL, 3), np.uint8)])
        total(found, trained(found, np.ones(1, bool), LEAVES))

    def describe(self, crops: Sequence[Image]) -> NDArray[Any]:
        small = np.array([thumbnail(crop) for crop in crops], np.uint8)
        small = small.reshape(-1, THUMBNAIL, THUMBNAIL, 3)
        shape = shapes(crops)
        return np.hstack([thumbnail_leaves(view, shape) for view in (small, small[:, :, ::-1])])

    def fit(self, examples: Examples, labels: Labels) -> None:
        self._weights = np.zeros((labels.shape[1], FERNS, LEAVES), np.float32)
        for weights, said in zip(self._weights, labels.T, strict=True):
            found = _both_views(examples.features[said != 0])
            weights[:] = trained(found, np.repeat(said[said != 0] > 0, 2), LEAVES)

    def score(self, features: NDArray[Any]) -> Scores:
        found = _both_views(features)
        scores = np.empty((len(features), len(self._weights)), np.float32)
        for column, weights in enumerate(self._weights):
            scores[:, column] = total(found, weights).reshape(-1, 2).mean(axis=1)
        return SURE * (2 * scores - 1)

    def score_tracks(self, features: NDArray[Any], tracks: NDArray[np.int64]) -> Scores:
        return self.score(features) - LONE * (len(self._weights) == 1)

    def save(self) -> Arrays:
        return {"weights": self._weights}

    def load(self, arrays: Arrays) -> None:
        self._weights = checked(arrays, "weights", (None, FERNS, LEAVES))


def _both_views(features: Bytes) -> Bytes:
    return np.ascontiguousarray(features).reshape(-1, FERNS)
