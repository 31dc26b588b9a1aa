"""`track` (P): every crop of a confident track has that track's class (Teichman and Thrun)."""

import numpy as np

from edged import Constraint, Examples, Factory, Labels, Scores, Settings, hookimpl


class Track(Constraint):
    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        added = np.zeros_like(labels)
        tracks = np.setdiff1d(examples.tracks, [-1, *examples.tracks[(labels > 0).any(axis=1)]])
        if not tracks.size:
            return added
        odds = np.array([scores[examples.tracks == track].mean(0) for track in tracks])
        for column in range(labels.shape[1]):
            lead = odds[:, column] - np.delete(odds, column, 1).max(1, initial=0)
            for surest in np.argsort(-lead)[:2]:
                added[examples.tracks == tracks[surest], column] = lead[surest] > 0
        return added


@hookimpl
def edged_factories() -> list[Factory[Settings]]:
    summary = "P: every crop of a confident track has that track's class"
    return [Factory("constraint", "track", summary, Settings, lambda *_: Track())]
