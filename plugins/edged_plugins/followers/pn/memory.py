"""Looks of the object and of what was mistaken for it: the detector's nearest-neighbour stage."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Examples, Labels, Learner, Scores
from edged_plugins.ferns.kernels import Floats
from edged_plugins.followers.pn.looks import LENGTH

CAPACITY = 96
"""Looks of each kind that are kept: 0.8 MB in all."""
FOUNDERS = 8
"""The first looks are never dropped, since they are the ones that the user pointed at."""
NEAREST = 3
"""A look is measured against so many of the object's, so that one stray does little harm."""
FAR = 0.68
"""Something else is taken to lie at this distance, even if nothing that near has been seen."""
EVEN = 0.53
"""The relative similarity at which a look is as likely the object's as not."""
SLOPE = 8.0
"""Log-odds for each unit of relative similarity."""
SAME = 0.25
"""A look this near to the object's is not kept as something else's: it would hide the object."""


class Memory(Learner):
    def __init__(self) -> None:
        self.own: Floats = np.zeros((0, LENGTH), np.float32)
        self.others: Floats = np.zeros((0, LENGTH), np.float32)
        self._random = np.random.default_rng(0)

    def score(self, features: NDArray[Any]) -> Scores:
        near = _distances(features, self.own, NEAREST)
        far = np.minimum(_distances(features, self.others, 1), FAR)
        return np.asarray(SLOPE * (far / (near + far + 1e-6) - EVEN), np.float32)[:, None]

    def fit(self, examples: Examples, labels: Labels) -> None:
        self.own = self._with(self.own, examples.features[labels[:, 0] > 0])
        others = examples.features[labels[:, 0] < 0]
        self.others = self._with(self.others, others[_distances(others, self.own, NEAREST) > SAME])

    def _with(self, kept: Floats, new: Floats) -> Floats:
        """Once full, a new look takes a random one's place, so that old ones thin out slowly."""
        room = CAPACITY - len(kept)
        if len(new[:room]):
            kept = np.concatenate([kept, new[:room]])
        for look in new[room:]:
            kept[self._random.integers(FOUNDERS, CAPACITY)] = look
        return kept


def _distances(looks: Floats, kept: Floats, nearest: int) -> Floats:
    """The mean distance from each look to its nearest among the kept."""
    if not len(kept):
        return np.full(len(looks), FAR, np.float32)
    cosines = np.sort(looks @ kept.T)[:, -nearest:]
    return np.asarray(np.sqrt(np.abs(2 - 2 * cosines)).sum(axis=1) / cosines.shape[1])
