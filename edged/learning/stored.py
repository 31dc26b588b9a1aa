"""Reads a bounded share of the store as examples."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from edged.learning.examples import Examples
from edged.learning.training import Progress
from edged.plugins.protocols import Classifier
from edged.store.crops import StoredCrop
from edged.store.store import Store
from edged.store.tracks import LearningTrack

T = TypeVar("T")

CROPS = 8
"""Of each track, spread over its life. More are near copies of these."""
MOST_UNLABELLED = 1500
"""The newest tracks without a label: days of a quiet street."""
MOST_LABELLED = 1000
"""Tracks, shared between the classes."""
BATCH = 256
"""Crops that are decoded at once."""


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many of the items, evenly spaced from the first to the last."""
    places = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    return [items[place] for place in places]


def choose_tracks(store: Store) -> list[LearningTrack]:
    """The tracks to learn from. Past the limits, the largest classes are thinned."""
    groups: dict[str | None, list[LearningTrack]] = {}
    for track in store.tracks.for_learning(MOST_UNLABELLED):
        groups.setdefault(track.user_label, []).append(track)
    chosen = groups.pop(None, [])
    room = MOST_LABELLED
    for done, group in enumerate(sorted(groups.values(), key=len)):
        share = spread(group[::-1], room // (len(groups) - done))
        chosen += share
        room -= len(share)
    return sorted(chosen, key=lambda track: track.id)


def read_examples(
    store: Store, classifier: Classifier, tracks: Sequence[LearningTrack], progress: Progress
) -> tuple[Examples, list[LearningTrack]]:
    """The tracks' crops and the patches of the empty scene, and the tracks that they number.

    Tracks may be forgotten or pruned meanwhile. Those are left out.
    """
    wanted = [(row, crop) for row, it in enumerate(tracks) for crop in spread(it.crops, CROPS)]
    wanted += [(-1, patch) for patch in store.crops.patches()]
    found: list[tuple[int, StoredCrop]] = []
    features = np.zeros((0, 0))
    for start in range(0, len(wanted), BATCH):
        batch = wanted[start : start + BATCH]
        rows = _described(store, classifier, [crop.id for _, crop in batch])
        for owner, crop in batch:
            if (row := rows.get(crop.id)) is not None:
                if not found:
                    features = np.empty((len(wanted), *row.shape), row.dtype)
                features[len(found)] = row
                found.append((owner, crop))
        progress({"stage": "describing", "done": start + len(batch), "total": len(wanted)})
    left, owners = np.unique([-1] + [owner for owner, _ in found], return_inverse=True)
    examples = Examples(
        features[: len(found)],
        owners[1:] - 1,
        np.array([crop.place or [np.nan] * 4 for _, crop in found], np.float32).reshape(-1, 4),
        np.array([crop.time for _, crop in found], np.float64),
    )
    return examples, [tracks[owner] for owner in left[1:]]


def _described(store: Store, classifier: Classifier, crops: list[int]) -> dict[int, NDArray[Any]]:
    key = classifier.cache_key
    cached = store.crops.features(key, crops) if key else {}
    pictures = store.crops.pictures([crop for crop in crops if crop not in cached])
    if not pictures:
        return cached
    fresh = dict(zip(pictures, classifier.describe(list(pictures.values())), strict=True))
    if key:
        store.crops.cache_features(key, fresh)
    return cached | fresh
