"""Names a track with a trained model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged.learning.examples import by_track
from edged.nouns.arrays import Image
from edged.nouns.model import Model
from edged.nouns.observations import UNKNOWN, Category
from edged.nouns.records import CROP_SIDE
from edged.plugins.protocols import Classifier


@dataclass(frozen=True)
class Verdict:
    label: str
    """A taught class, or `unknown` if the track fits none or more than one."""
    score: float
    """From 0 to 1: how sure the best class is, also when that is not enough to name it."""
    scores: dict[str, float]
    """From 0 to 1 for each class."""
    category: Category


class Recogniser:
    def __init__(self, classifier: Classifier, model: Model) -> None:
        """Load the model. Raises ValueError or KeyError if it does not fit the classifier."""
        classifier.load(model.arrays)
        row = classifier.describe([np.zeros((CROP_SIDE, CROP_SIDE, 3), np.uint8)])
        if classifier.score(row).shape != (1, len(model.classes)):
            raise ValueError(f"its arrays are not those of {len(model.classes)} classes")
        self.model = model
        self._classifier = classifier

    def describe(self, crops: Sequence[Image]) -> NDArray[Any]:
        """One row for each RGB crop. Rows of several calls may be concatenated."""
        return self._classifier.describe(crops)

    def judge(self, features: NDArray[Any]) -> Verdict:
        """Name the track whose crops have these rows."""
        return self.judge_all(features, np.zeros(len(features), np.int64))[0]

    def judge_all(self, features: NDArray[Any], tracks: NDArray[np.int64]) -> list[Verdict]:
        """Name each track that rows lie on, in order of track."""
        scores = self._classifier.score_tracks(features, tracks)
        return list(map(self._verdict, by_track(scores[tracks >= 0], tracks[tracks >= 0])[0]))

    def _verdict(self, odds: NDArray[np.float32]) -> Verdict:
        chances = np.exp(-np.logaddexp(0, -odds, dtype=np.float64))
        scores = dict(zip(self.model.classes, chances.tolist(), strict=True))
        best = int(odds.argmax())
        if not odds[best] > 0 or (odds > 0).sum() > 1:
            return Verdict(UNKNOWN, float(chances[best]), scores, "unknown")
        label, category = self.model.classes[best], self.model.categories[best]
        return Verdict(label, scores[label], scores, category)
