"""One learning run, as a function of arrays."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from edged.learning.examples import Examples
from edged.learning.loop import pn_rounds
from edged.nouns.model import Model
from edged.plugins.protocols import Classifier, Constraint

ROUNDS = 4


def teach(
    name: str,
    classifier: Classifier,
    examples: Examples,
    given: Sequence[str | None],
    constraints: Mapping[str, Constraint],
    progress: Callable[[dict[str, Any]], None] = lambda news: None,
) -> tuple[Model, dict[str, Any]]:
    """Train on examples whose tracks have these labels, of which at least one is set."""
    classes = tuple(sorted({label for label in given if label}))
    of_track = [[0 if not it else 1 if it == each else -1 for each in classes] for it in given]
    labels = np.array([*of_track, [0] * len(classes)], np.int8)[examples.tracks]
    classifier.fit(examples, labels)
    rounds = []
    for step in itertools.islice(pn_rounds(classifier, examples, labels, constraints), ROUNDS):
        rounds.append({key: int(np.count_nonzero(it)) for key, it in step.corrections.items()})
        progress({"round": len(rounds), "corrections": rounds[-1]})
    model = Model(name, classes, tuple("unknown" for _ in classes), classifier.save())
    return model, {"accuracy": None, "rounds": rounds}
