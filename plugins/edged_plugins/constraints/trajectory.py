"""`trajectory` (P): windows on a followed object's validated path show that object."""

import numpy as np

from edged import Constraint, Examples, Factory, Labels, Scores, Settings, hookimpl

SETTLED = 1.0
"""Log-odds beyond which a window has nothing more to teach."""


class Trajectory(Constraint):
    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        missed = (examples.tracks >= 0)[:, None] & (scores < SETTLED)
        return np.asarray(missed & (labels == 0), np.int8)


@hookimpl
def edged_factories() -> list[Factory[Settings]]:
    summary = "P: windows on a followed object's validated path show that object"
    return [Factory("constraint", "trajectory", summary, Settings, lambda *_: Trajectory())]
