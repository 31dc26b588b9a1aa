"""A ridge head on embeddings and colour."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Arrays, Classifier, Examples, Image, Labels, Scores, colours, unit
from edged_plugins.classifiers.tflite.embedding import Embedding


class TfliteClassifier(Classifier):
    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding
        self.cache_key = f"tflite-0-{embedding.digest.hex()}"
        self._weights = np.zeros((0, 0), np.float32)

    def describe(self, crops: Sequence[Image]) -> NDArray[Any]:
        return np.hstack([unit(self._embedding.of(crops)), colours(crops)])

    def fit(self, examples: Examples, labels: Labels) -> None:
        said = labels.any(axis=1)
        rows, wanted = examples.features[said], labels[said] > 0
        self._weights = rows.T @ np.linalg.solve(rows @ rows.T + np.eye(len(rows)), wanted)

    def score(self, features: NDArray[Any]) -> Scores:
        return np.asarray(10 * (features @ self._weights - 0.5), np.float32)

    def save(self) -> Arrays:
        return {"weights": self._weights}

    def load(self, arrays: Arrays) -> None:
        self._weights = arrays["weights"]
