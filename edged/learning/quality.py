"""How good a set of constraints is, by the measure of Kalal, Matas and Mikolajczyk (CVPR 2010)."""

import math
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Quality:
    """Counts of the learner's errors and of the corrections. Those of many rounds add up."""

    misses: int = 0
    """Positives that the learner took for negative."""
    right_p: int = 0
    wrong_p: int = 0
    alarms: int = 0
    """Negatives that the learner took for positive."""
    right_n: int = 0
    wrong_n: int = 0

    def __add__(self, other: "Quality") -> "Quality":
        return Quality(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def p_precision(self) -> float:
        """P+. Like the next three, it is NaN if there was nothing to count."""
        return _share(self.right_p, self.right_p + self.wrong_p)

    @property
    def p_recall(self) -> float:
        """R+."""
        return _share(self.right_p, self.misses)

    @property
    def n_precision(self) -> float:
        """P-."""
        return _share(self.right_n, self.right_n + self.wrong_n)

    @property
    def n_recall(self) -> float:
        """R-."""
        return _share(self.right_n, self.alarms)

    @property
    def eigenvalues(self) -> tuple[float, float]:
        """What each round multiplies the errors by, the larger first. Both below 1 means that
        they die out. A kind of error that never came up counts as left alone."""
        alarms, misses = max(self.alarms, 1), max(self.misses, 1)
        step = [
            [1 - self.right_n / alarms, self.wrong_p / misses],
            [self.wrong_n / alarms, 1 - self.right_p / misses],
        ]
        smaller, larger = sorted(np.linalg.eigvals(step).real.tolist())
        return larger, smaller


def constraint_quality(scores: ArrayLike, corrections: ArrayLike, truth: ArrayLike) -> Quality:
    """Measure what constraints made of a learner's `scores`, against the true labels.

    All three are (examples, classes). `corrections` is what `Constraint.correct` gave, or the sum
    of several. `truth` is 1, -1, or 0 to leave an example out. Only a correction that contradicts
    the learner counts.
    """
    said, added, known = np.asarray(scores) > 0, np.asarray(corrections), np.asarray(truth)
    if not said.shape == added.shape == known.shape:
        raise ValueError(f"the shapes {said.shape}, {added.shape} and {known.shape} must be equal")
    raised, lowered = ~said & (added > 0), said & (added < 0)
    positive, negative = known > 0, known < 0
    return Quality(
        misses=int((~said & positive).sum()),
        right_p=int((raised & positive).sum()),
        wrong_p=int((raised & negative).sum()),
        alarms=int((said & negative).sum()),
        right_n=int((lowered & negative).sum()),
        wrong_n=int((lowered & positive).sum()),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else math.nan
