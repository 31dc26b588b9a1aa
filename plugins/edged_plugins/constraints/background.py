"""`background` (N): patches of the empty scene are no object."""

import numpy as np

from edged import Constraint, Examples, Factory, Labels, Scores, Settings, hookimpl


class Background(Constraint):
    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        return np.where((examples.tracks < 0)[:, None] & (labels == 0), -1, 0).astype(np.int8)


@hookimpl
def edged_factories() -> list[Factory[Settings]]:
    summary = "N: patches of the empty scene are no object"
    return [Factory("constraint", "background", summary, Settings, lambda *_: Background())]
