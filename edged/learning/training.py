"""Trains a classifier twice over: without the constraints' guesses about tracks, and with them."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edged.errors import EdgedError
from edged.learning.examples import Examples, Labels, Scores
from edged.learning.loop import pn_rounds
from edged.nouns.arrays import Arrays
from edged.plugins.protocols import Classifier, Constraint, Learner

Progress: TypeAlias = Callable[[dict[str, Any]], None]


@dataclass(frozen=True, eq=False)
class Trained:
    arrays: Arrays
    labels: Labels
    """The training set."""


@dataclass(frozen=True)
class _ByTrack(Learner):
    """Lets the classifier judge the crops of each track together."""

    classifier: Classifier
    tracks: NDArray[np.int64]

    def fit(self, examples: Examples, labels: Labels) -> None:
        self.classifier.fit(examples, labels)

    def score(self, features: NDArray[Any]) -> Scores:
        return self.classifier.score_tracks(features, self.tracks)


@dataclass(frozen=True)
class _Checked(Constraint):
    """Anyone's constraint, which may say nothing where `open` is False."""

    name: str
    constraint: Constraint
    open: NDArray[np.bool_]

    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        added = np.asarray(self.constraint.correct(examples, scores.copy(), labels.copy()))
        if added.shape != labels.shape:
            raise EdgedError(
                f"the constraint {self.name} gave labels of the shape {added.shape}, "
                f"not {labels.shape}"
            )
        return np.asarray(((added > 0).astype(np.int8) - (added < 0)) * self.open)


@dataclass(frozen=True)
class Trainer:
    classifier: Classifier
    constraints: Mapping[str, Constraint]
    junk: NDArray[np.bool_]
    """(classes,): the class of false tracks. They look like the empty scene, and often are it."""
    guessing: bool = True

    def train(
        self, examples: Examples, labels: Labels, progress: Progress = lambda news: None
    ) -> tuple[Trained, Trained, list[dict[str, int]]]:
        """Without guesses, with them, and how many crops each constraint corrected in each round.

        The first two are one object if nothing was guessed. That a patch of the empty scene is not
        of a class is no guess, and both learn it.
        """
        patches = (examples.tracks < 0)[:, None]
        checked = {
            name: _Checked(name, constraint, ~(patches & self.junk))
            for name, constraint in self.constraints.items()
        }
        blank, facts = np.zeros(labels.shape, np.float32), {}
        for name, constraint in checked.items() if patches.any() else ():
            added = np.minimum(constraint.correct(examples, blank, labels), 0)
            facts[name] = added * (patches & (labels == 0))
            labels = labels + facts[name]
        self.classifier.fit(examples, labels)
        plain = guessed = self._kept(labels)
        rounds = [_crops(facts)] if any(added.any() for added in facts.values()) else []
        steps = pn_rounds(_ByTrack(self.classifier, examples.tracks), examples, labels, checked)
        for step in itertools.islice(
            steps, self.classifier.rounds if checked and self.guessing else 0
        ):
            rounds.append(_crops(step.corrections))
            progress({"stage": "learning", "round": len(rounds), "corrections": rounds[-1]})
            labels = step.labels
        if labels is not plain.labels:
            guessed = self._kept(labels)
        return plain, guessed, rounds

    def _kept(self, labels: Labels) -> Trained:
        """A copy, since the next fit may write into the same arrays."""
        return Trained({name: it.copy() for name, it in self.classifier.save().items()}, labels)


def _crops(corrections: Mapping[str, Labels]) -> dict[str, int]:
    return {name: int(added.any(1).sum()) for name, added in corrections.items()}
