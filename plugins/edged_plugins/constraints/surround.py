"""`surround` (N): a followed object is in one place at a time, so other windows are not it."""

import numpy as np

from edged import Constraint, Examples, Factory, Labels, Scores, Settings, hookimpl, overlaps

APART = 0.25
"""Overlap with the path below which a window shows something else."""
SETTLED = -1.0
"""Log-odds below which a window has nothing more to teach."""


class Surround(Constraint):
    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        placed = np.isfinite(examples.boxes).all(axis=1)
        on_path, off_path = placed & (examples.tracks >= 0), placed & (examples.tracks < 0)
        alarms = off_path[:, None] & (scores > SETTLED) & (labels == 0)
        rows = np.flatnonzero(alarms.any(axis=1))
        if rows.size:
            at_once = examples.times[rows, None] == examples.times[on_path]
            near = overlaps(examples.boxes[rows], examples.boxes[on_path]) >= APART
            # With no validated window in its frame, an alarm may well be the object.
            alarms[rows] &= (at_once.any(axis=1) & ~(at_once & near).any(axis=1))[:, None]
        return np.where(alarms, -1, 0).astype(np.int8)


@hookimpl
def edged_factories() -> list[Factory[Settings]]:
    summary = "N: windows away from a followed object's validated path are not that object"
    return [Factory("constraint", "surround", summary, Settings, lambda *_: Surround())]
