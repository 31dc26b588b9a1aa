"""Names a track with a trained model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged.nouns.arrays import Image
from edged.nouns.model import Model
from edged.nouns.observations import UNKNOWN, Category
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
        self.model = model
        self._classifier = classifier

    def describe(self, crops: Sequence[Image]) -> NDArray[Any]:
        """One row for each RGB crop. Rows of several calls may be concatenated."""
        return self._classifier.describe(crops)

    def judge(self, features: NDArray[Any]) -> Verdict:
        """Name the track whose crops have these rows."""
        odds = self._classifier.score(features).mean(0, dtype=np.float64)
        chances = np.exp(-np.logaddexp(0, -odds))
        scores = dict(zip(self.model.classes, chances.tolist(), strict=True))
        best = int(odds.argmax())
        if odds[best] <= 0:
            return Verdict(UNKNOWN, float(chances[best]), scores, "unknown")
        label, category = self.model.classes[best], self.model.categories[best]
        return Verdict(label, scores[label], scores, category)
