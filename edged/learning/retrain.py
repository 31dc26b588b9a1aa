"""One learning run on what the store holds."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from edged.learning.recogniser import Recogniser
from edged.learning.stored import Progress, choose_tracks, read_examples
from edged.learning.teach import teach
from edged.nouns.model import Model
from edged.plugins.protocols import Classifier, Constraint
from edged.store.store import Store
from edged.store.tracks import Guess


def retrain(
    store: Store,
    name: str,
    classifier: Classifier,
    constraints: Mapping[str, Constraint],
    progress: Progress,
) -> tuple[Model | None, dict[str, Any]]:
    """The model, or None if no track has a user's label, and a report. Guesses are stored."""
    tracks = choose_tracks(store)
    given = [track.user_label for track in tracks]
    report = {
        "classifier": name,
        "classes": dict(Counter(filter(None, given))),
        "tracks": len(tracks),
        "crops": 0,
        "rounds": [],
        "added": {},
        "kept": False,
        "accuracy": None,
        "per_class": {},
        "note": "no track has a label yet",
    }
    if not any(given):
        store.tracks.set_guesses({})
        return None, report
    examples, tracks = read_examples(store, classifier, tracks, progress)
    given = [track.user_label for track in tracks]
    model, found = teach(name, classifier, examples, given, constraints, progress)
    recogniser, guesses = Recogniser(classifier, model), {}
    for row, track in enumerate(tracks):
        if not track.user_label:
            verdict = recogniser.judge(examples.features[examples.tracks == row])
            label = verdict.label if verdict.label in model.classes else None
            guesses[track.id] = Guess(label, verdict.score, False, 1 - verdict.score)
    store.tracks.set_guesses(guesses)
    return model, report | found | {"crops": len(examples), "note": "too few labels to tell"}
