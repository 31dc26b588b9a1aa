"""Measures a learning run on labelled tracks that it was not shown."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edged.learning.examples import Examples, Labels, Scores, by_track
from edged.learning.training import Progress, Trainer

FOLDS = 3
"""Each holds out a third of every class."""
ENOUGH = 10
"""Held-out tracks of each class after which no further fold is worth its time."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    truth: NDArray[np.intp]
    """Each track's class."""
    odds: Scores
    """(tracks, classes)."""

    def accuracies(self) -> dict[int, float]:
        """For each class that has tracks here, the share whose best class is their own."""
        right = self.odds.argmax(1) == self.truth
        return {int(it): float(right[self.truth == it].mean()) for it in np.unique(self.truth)}

    def accuracy(self) -> float:
        """Every class counts the same."""
        return float(np.mean(list(self.accuracies().values())))

    def average_precision(self, column: int) -> float:
        """The mean, over the class's tracks, of the precision among all that score as high."""
        own, every = np.sort(self.odds[self.truth == column, column]), np.sort(self.odds[:, column])
        hits, picks = (len(it) - np.searchsorted(it, own) for it in (own, every))
        return float((hits / picks).mean())


def _folds(truth: NDArray[np.intp]) -> NDArray[np.intp]:
    """Each track's fold, or -1: it has no label, or is the only one of its class."""
    folds = np.full(len(truth), -1)
    for column in np.unique(truth[truth >= 0]):
        own = np.flatnonzero(truth == column)
        if len(own) > 1:
            folds[own] = np.arange(len(own)) % FOLDS
    return folds


def held_out(
    trainer: Trainer,
    examples: Examples,
    labels: Labels,
    truth: NDArray[np.intp],
    progress: Progress,
) -> tuple[HeldOut, HeldOut] | None:
    """The results without guesses and with them, or None if there are too few labels to tell.

    `truth` is each track's class, or -1. Crops of a track are near copies, so a track is held out
    whole, and is not even among the unlabelled ones.
    """
    folds = _folds(truth)
    tested = np.unique(truth[folds >= 0])
    if len(tested) < 2:
        return None
    order: list[int] = []
    odds: tuple[list[Scores], list[Scores]] = [], []
    for fold in range(folds.max() + 1):
        progress({"stage": "checking", "done": fold, "total": int(folds.max()) + 1})
        out = np.append(folds == fold, False)[examples.tracks]
        test = examples.only(out)
        plain, guessed, _ = trainer.train(examples.only(~out), labels[~out])
        for trained, found in zip((plain, guessed), odds, strict=True):
            trainer.classifier.load(trained.arrays)
            scores = trainer.classifier.score_tracks(test.features, test.tracks)
            found.append(by_track(scores, test.tracks)[0])
        order += np.unique(test.tracks).tolist()
        if np.bincount(truth[order])[tested].min() >= ENOUGH:
            break
    return HeldOut(truth[order], np.vstack(odds[0])), HeldOut(truth[order], np.vstack(odds[1]))
