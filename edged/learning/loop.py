"""The P-N loop of Kalal, Matas and Mikolajczyk (CVPR 2010), for classes and followed objects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from edged.learning.examples import Examples, Labels, Scores
from edged.plugins.protocols import Constraint, Learner


@dataclass(frozen=True, eq=False)
class Round:
    scores: Scores
    """What the learner said before the round."""
    corrections: Mapping[str, Labels]
    """The labels that each constraint added."""
    labels: Labels
    """The training set that the learner has now been fitted to."""


def pn_rounds(
    learner: Learner, examples: Examples, labels: Labels, constraints: Mapping[str, Constraint]
) -> Iterator[Round]:
    """Improve a trained learner round by round, until no constraint has anything to add.

    A label once set is never changed, so given labels win and the loop ends. Each constraint
    sees what those before it added. The caller may stop after any round.
    """
    while True:
        scores = learner.score(examples.features)
        corrections = {}
        for name, constraint in constraints.items():
            corrections[name] = constraint.correct(examples, scores, labels) * (labels == 0)
            labels = labels + corrections[name]
        if not any(added.any() for added in corrections.values()):
            return
        learner.fit(examples, labels)
        yield Round(scores, corrections, labels)
