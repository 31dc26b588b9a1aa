"""One learning run on what the store holds."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

from edged.learning.recogniser import Recogniser, Verdict
from edged.learning.stored import choose_tracks, read_examples
from edged.learning.teach import teach
from edged.learning.training import Progress
from edged.nouns.model import Model
from edged.nouns.observations import JUNK, UNKNOWN, Category
from edged.plugins.protocols import Classifier, Constraint
from edged.store.store import Store
from edged.store.tracks import Guess, LearningTrack

CONVINCING = 0.3
"""The pretrained score for a category, averaged over all of a class's tracks, from which the class
is of it. One fox in ten that was taken for a person does not make foxes people."""


def retrain(
    store: Store,
    name: str,
    classifier: Classifier,
    constraints: Mapping[str, Constraint],
    progress: Progress,
) -> tuple[Model | None, dict[str, Any]]:
    """The model, or None if no track has a user's label, and a report. Guesses are stored."""
    tracks, crops = choose_tracks(store), 0
    if any(track.user_label for track in tracks):
        examples, tracks = read_examples(store, classifier, tracks, progress)
        crops = len(examples)
    given = [track.user_label for track in tracks]
    report = {
        "classifier": name,
        "classes": dict(sorted(Counter(filter(None, given)).items())),
        "tracks": len(tracks),
        "crops": crops,
    }
    if not any(given):
        store.tracks.set_guesses({})
        nothing = {"rounds": [], "added": {}, "kept": False, "accuracy": None, "per_class": {}}
        return None, report | nothing | {"note": "no track has a label yet"}

    model, found, added = teach(name, classifier, examples, given, constraints, progress)
    members = defaultdict(list)
    for row, track in enumerate(tracks):
        members[track.user_label or added.get(row)].append(track)
    model = replace(model, categories=tuple(_category(it, members[it]) for it in model.classes))
    verdicts = Recogniser(classifier, model).judge_all(examples.features, examples.tracks)
    store.tracks.set_guesses(
        {
            track.id: _guess(verdict, added.get(row))
            for row, (track, verdict) in enumerate(zip(tracks, verdicts, strict=True))
            if not track.user_label
        }
    )
    return model, report | found


def _category(label: str, tracks: Sequence[LearningTrack]) -> Category:
    if label.casefold() in get_args(Category):
        return cast(Category, label.casefold())
    support: dict[Category, float] = defaultdict(float, {"unknown": CONVINCING * len(tracks)})
    for track in tracks:
        if track.pretrained and track.pretrained.category != "unknown" and label != JUNK:
            support[track.pretrained.category] += track.pretrained.score
    return max(support, key=support.__getitem__)


def _guess(verdict: Verdict, added: str | None) -> Guess:
    """A label teaches most at the edge of a class, much far from all, and little deep inside."""
    teaches = min(0.5 + verdict.score, 2 * (1 - verdict.score))
    label = added or (None if verdict.label == UNKNOWN else verdict.label)
    return Guess(label, verdict.scores[added] if added else verdict.score, bool(added), teaches)
