"""Describes crops by a network's embedding and by colour, and judges a track by their mean."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Arrays, Classifier, Examples, Image, Labels, Scores, by_track, colours
from edged_plugins.classifiers.tflite.embedding import Embedding
from edged_plugins.classifiers.tflite.head import Head
from edged_plugins.classifiers.tflite.packing import pack, unpack
from edged_plugins.classifiers.tflite.space import Floats, Space

FEATURES = 1
"""Raise it whenever `describe` changes, so that cached features and old models are not used."""


def _bytes(vectors: Floats) -> NDArray[np.int8]:
    """Only a vector's direction counts, so each is scaled to fill a byte."""
    largest = np.abs(vectors).max(1, keepdims=True, initial=1e-9)
    return np.asarray(np.round(vectors / largest * 127), np.int8)


class TfliteClassifier(Classifier):
    rounds = 8
    """A class may double in each, and a round takes milliseconds."""
    wary = True

    _space: Space
    _head: Head

    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding
        self._key = f"tflite-{FEATURES}-{embedding.digest}"
        self.cache_key = self._key
        self._fitted: tuple[Examples, Floats] | None = None
        """The loop fits and scores the same examples again and again, and their points stay."""

    def describe(self, crops: Sequence[Image]) -> NDArray[Any]:
        return np.hstack([_bytes(self._embedding.of(crops)), _bytes(colours(crops))])

    def fit(self, examples: Examples, labels: Labels) -> None:
        if self._fitted is None or self._fitted[0] is not examples:
            self._space, points = Space.of(
                examples.features, examples.tracks, self._embedding.length
            )
            self._fitted = examples, points
        said = np.sign(by_track(labels, examples.tracks)[0]).astype(np.int8)
        given = said.max(1) > 0
        if examples.given is not None:
            given &= by_track(examples.given, examples.tracks)[0] > 0
        moved = by_track(examples.tracks, examples.tracks)[0] >= 0
        self._head = Head.of(self._space.gains, self._fitted[1], said, given, moved)

    def score(self, features: NDArray[Any]) -> Scores:
        return self._head.score(self._space.place(features.astype(np.float32)))

    def score_tracks(self, features: NDArray[Any], tracks: NDArray[np.int64]) -> Scores:
        if self._fitted:
            examples, points = self._fitted
            if examples.features is features and examples.tracks is tracks:
                return self._head.score(points)[by_track(tracks, tracks)[1]]
        means, groups = by_track(features, tracks)
        return self.score(means)[groups]

    def save(self) -> Arrays:
        return pack(self._space, self._head, self._key)

    def load(self, arrays: Arrays) -> None:
        self._space, self._head = unpack(arrays, self._key, self._embedding.length)
        self._fitted = None
