"""`exclusive` (N): a crop of one class is a negative for the others."""

import numpy as np

from edged import Constraint, Examples, Factory, Labels, Scores, Settings, hookimpl


class Exclusive(Constraint):
    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        named = (labels > 0).any(axis=1, keepdims=True)
        return np.where(named & (labels == 0), -1, 0).astype(np.int8)


@hookimpl
def edged_factories() -> list[Factory[Settings]]:
    summary = "N: a crop of one class is a negative for the others"
    return [Factory("constraint", "exclusive", summary, Settings, lambda *_: Exclusive())]
