"""`track` (P): every crop of a confident track has that track's class (Teichman and Thrun)."""

import numpy as np
from pydantic import Field

from edged import Constraint, Examples, Factory, Labels, Scores, Settings, by_track, hookimpl


class TrackSettings(Settings):
    odds: float = Field(0.9, ge=0, le=100)
    """The mean log-odds of a track's crops from which it is confident. More adds fewer tracks."""
    growth: float = Field(1.0, gt=0, le=100)
    """The tracks that a class may gain in a round, for each that it has. More needs fewer rounds,
    and lets mistakes in before the surest tracks have been learned from."""


class Track(Constraint):
    def __init__(self, settings: TrackSettings) -> None:
        self._settings = settings

    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        rows = examples.tracks >= 0
        odds, track = by_track(scores[rows], examples.tracks[rows])
        members, barred = (by_track(labels[rows] == it, track)[0] > 0 for it in (1, -1))
        best, ranked = odds.argmax(1), np.sort(odds, axis=1)
        # A track that two classes claim is sure by no more than the lead.
        sure = ranked[:, -1] - ranked[:, :-1].max(1, initial=0)
        confident = (sure > self._settings.odds) & ~members.any(1)
        added = np.zeros(odds.shape, np.int8)
        for column, size in enumerate(members.sum(0)):
            fit = np.flatnonzero(confident & (best == column) & ~barred[:, column])
            room = int(np.ceil(self._settings.growth * size))
            added[fit[np.argsort(-sure[fit], kind="stable")[:room]], column] = 1
        corrections = np.zeros_like(labels)
        corrections[rows] = added[track]
        return corrections


@hookimpl
def edged_factories() -> list[Factory[TrackSettings]]:
    summary = "P: every crop of a confident track has that track's class"
    return [Factory("constraint", "track", summary, TrackSettings, lambda own, _: Track(own))]
