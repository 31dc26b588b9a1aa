"""One learning run, as a function of arrays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from edged.learning.examples import Examples
from edged.learning.held_out import HeldOut, held_out
from edged.learning.training import Progress, Trainer
from edged.nouns.model import Model
from edged.nouns.observations import JUNK
from edged.plugins.protocols import Classifier, Constraint

TOO_FEW = "too few labels to tell how accurate it is: label two tracks each of two classes"
WORSE = "what the constraints added did worse on held-out labels, and was dropped"
DIGITS = 4
"""Of a share in the report."""


class Lesson(NamedTuple):
    model: Model
    """Its categories are all `unknown`."""
    report: dict[str, Any]
    added: dict[int, str]
    """The tracks that the model learned from under a constraint's label."""


def teach(
    name: str,
    classifier: Classifier,
    examples: Examples,
    given: Sequence[str | None],
    constraints: Mapping[str, Constraint],
    progress: Progress = lambda news: None,
) -> Lesson:
    """Train on examples whose tracks have these labels, of which at least one is set.

    Without constraints, the classifier sees the labelled tracks alone.
    """
    classes = tuple(sorted({label for label in given if label}))
    truth = np.array([classes.index(label) if label else -1 for label in given], np.intp)
    columns = np.append(truth, -1)[examples.tracks]
    examples = replace(examples, given=columns >= 0)
    if not constraints:
        examples, columns = examples.only(columns >= 0), columns[columns >= 0]
    labels = np.where(columns[:, None] == np.arange(len(classes)), 1, -1).astype(np.int8)
    labels[columns < 0] = 0

    trainer = Trainer(classifier, constraints, np.array(classes) == JUNK)
    plain, guessed, rounds = trainer.train(examples, labels, progress)
    if guessed is plain:
        trainer = replace(trainer, guessing=False)
    results = held_out(trainer, examples, labels, truth, progress)
    if results:
        kept = results[1].accuracy() >= results[0].accuracy() - 1e-9
    else:  # a wrong guess can only harm the choice between classes if there are several
        kept = classifier.wary or len(classes) == 1 or guessed is plain

    rows, marked = np.nonzero((guessed.labels > labels) & (guessed.labels > 0))
    added = {
        int(track): classes[column]
        for track, column in zip(examples.tracks[rows], marked, strict=True)
        if track >= 0
    }
    report = {
        "rounds": rounds,
        "added": dict(sorted(Counter(added.values()).items())),
        "kept": kept,
        **_measures(results and results[kept], classes),
        "note": TOO_FEW if results is None else None if kept else WORSE,
    }
    arrays = (guessed if kept else plain).arrays
    model = Model(name, classes, tuple("unknown" for _ in classes), arrays)
    return Lesson(model, report, added if kept else {})


def _measures(result: HeldOut | None, classes: Sequence[str]) -> dict[str, Any]:
    if result is None:
        return {"accuracy": None, "per_class": {}}
    per_class = {
        classes[column]: {
            "accuracy": round(accuracy, DIGITS),
            "average_precision": round(result.average_precision(column), DIGITS),
        }
        for column, accuracy in result.accuracies().items()
    }
    return {"accuracy": round(result.accuracy(), DIGITS), "per_class": per_class}
