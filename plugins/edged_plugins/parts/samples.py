"""The windows that one class is trained on. Their number is bounded, and so is a fit's time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edged import Image, overlaps
from edged_plugins.parts.hog import Level
from edged_plugins.parts.windows import WHOLE, Views, collage

POSITIVES = (120, 300)
"""Fewer than the first are made up to it with shifted copies; more than the second are thinned."""
NEGATIVES = 500
"""Whole crops of other things that are mined."""
STRAYS = 300
"""Windows that lie badly on the class, or anywhere in other crops, as a detector meets them."""
SCENE = 448
"""Pixels across each of two collages of other things, in which 5,000 more windows are mined."""
JITTER = 0.06
"""How far a tracker's box is off, as a share of its side."""
ASTRAY = 0.35
"""A window that overlaps an object by less than this is a negative."""


@dataclass(frozen=True)
class Samples:
    positives: Views
    negatives: Views
    whole: int
    """So many of the negatives, the first, are whole crops."""
    positive_folds: NDArray[np.intp]
    """0 or 1 for each view, the same for all of a track."""
    negative_folds: NDArray[np.intp]
    scenes: Level
    """For each fold, a picture without the class in it."""


def _boxes(
    random: np.random.Generator, count: int, shift: float, zoom: tuple[float, float]
) -> NDArray[np.float64]:
    """Boxes around a crop's centre, in fractions of it."""
    sides = np.exp(random.uniform(np.log(zoom[0]), np.log(zoom[1]), (count, 1))).repeat(2, axis=1)
    centres = 0.5 + random.uniform(-shift, shift, (count, 2))
    return np.hstack([centres - sides / 2, sides])


def draw(rows: Image, labels: NDArray[np.int8], tracks: NDArray[np.int64]) -> Samples:
    """Samples for the class with this column of labels, which has a positive."""
    random = np.random.default_rng(0)
    ours = random.permutation(np.flatnonzero(labels > 0))[: POSITIVES[1]]
    others = random.permutation(np.flatnonzero(labels < 0))[:NEGATIVES]
    copies = np.resize(ours, max(0, POSITIVES[0] - len(ours)))
    shifted = Views(copies, _boxes(random, len(copies), JITTER, (1 - JITTER, 1 + JITTER)))
    boxes = _boxes(random, 4 * STRAYS, 0.4, (0.35, 1.2))
    boxes = boxes[overlaps(boxes, WHOLE)[:, 0] < ASTRAY][:STRAYS]
    sources = np.r_[np.resize(ours, STRAYS // 2), others[: STRAYS // 2]]
    strays = Views(random.permutation(np.resize(sources, len(boxes))), boxes)
    positives = Views.joined(Views.whole(ours), shifted)
    negatives = Views.joined(Views.whole(others), strays)
    folds = np.where(tracks < 0, np.arange(len(tracks)), tracks) % 2
    own = np.unique(tracks[ours])
    folds[ours] = np.searchsorted(own, tracks[ours]) % 2
    scenes = Level.of(np.array([collage(rows, others[folds[others] == n], SCENE) for n in (0, 1)]))
    return Samples(
        positives, negatives, len(others), folds[positives.crops], folds[negatives.crops], scenes
    )
