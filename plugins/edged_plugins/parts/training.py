"""The latent SVM for one class: roots first, then parts, with hard negatives mined throughout.

Which component a positive belongs to, which way it faces and where its parts lie are latent.
Each round fixes them at their best under the current model and then solves a convex problem.
"""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.parts.component import PART, Component
from edged_plugins.parts.hog import CELL, CHANNELS, Floats, Level
from edged_plugins.parts.matching import peaks
from edged_plugins.parts.mixtures import SIDES
from edged_plugins.parts.samples import Samples
from edged_plugins.parts.svm import solve
from edged_plugins.parts.windows import Views, aspects

ROOT_CELLS = 42
"""A root's area: a window of about 2,700 pixels, which is what a far object offers."""
FEWEST = 6
"""Crops that it takes to earn a component."""
ROOT_ROUNDS, PART_ROUNDS = 2, 2
MINED = 250
"""The hardest negatives that join a component's cache each round."""
SCANNED = 120
"""Windows that each round takes from the scenes."""
PRICE = 4.0
"""What it costs for all of a component's positives to fall a unit short of the margin. Below
this the filters are little more than the class's mean; far above it they fit noise."""
STIFFNESS = 0.1
"""The cost of a squared cell of movement, before the data have a say."""


def blank(aspect: float) -> Component:
    """A root of this shape that has learned nothing, and has no parts."""
    rows, columns = (
        int(np.clip(round(math.sqrt(ROOT_CELLS * math.exp(way * aspect))), *SIDES))
        for way in (-1, 1)
    )
    return Component(
        aspect,
        np.zeros((rows, columns, CHANNELS), np.float32),
        np.zeros((0, PART, PART, CHANNELS), np.float32),
        np.zeros((0, 2), np.int32),
        np.zeros((0, 2, 2), np.float32),
    )


def with_parts(component: Component, count: int) -> Component:
    """Lay parts on the root's strongest regions, one after another, as copies of them."""
    fine = np.asarray(cv2.resize(component.root, None, fx=2, fy=2), np.float32)
    energy = (np.maximum(fine, 0) ** 2).sum(axis=2)
    anchors = np.zeros((count, 2), np.int32)
    parts = np.zeros((count, PART, PART, CHANNELS), np.float32)
    for part in range(count):
        covered = np.lib.stride_tricks.sliding_window_view(energy, (PART, PART)).sum(axis=(2, 3))
        anchors[part] = row, column = divmod(int(covered.argmax()), covered.shape[1])
        parts[part] = fine[row : row + PART, column : column + PART]
        energy[row : row + PART, column : column + PART] = 0
    costs = np.tile(np.array([0, STIFFNESS], np.float32), (count, 2, 1))
    return replace(component, parts=parts, anchors=anchors, costs=costs)


class Trainee:
    """A component, the windows of its shape, and its cache of hard negatives."""

    def __init__(self, component: Component, rows: Image, samples: Samples) -> None:
        self.component = component
        self._samples = samples
        both = Views.joined(samples.positives, samples.positives.mirrored())
        self._positives = both.cut(rows, component.shape)
        self._negatives = samples.negatives.cut(rows, component.shape)
        self._folds = samples.negative_folds
        self._forget()

    def add_parts(self, count: int) -> None:
        self.component = with_parts(self.component, count)
        self._forget()

    def _forget(self) -> None:
        self._cache = np.zeros((0, len(self.component.weights)), np.float32)
        self._cached = np.zeros(0, np.intp)

    def relabel(self) -> Floats:
        """Choose each positive's facing and the places of its parts, and return its score."""
        scores, self._places = self.component.match(self._positives)
        ways = scores.reshape(2, -1)
        self._facing = ways.argmax(axis=0) * ways.shape[1] + np.arange(ways.shape[1])
        return np.asarray(ways.max(axis=0))

    def learn(self, members: NDArray[np.intp]) -> None:
        """Train on these positives, as last relabelled, and on the hardest negatives."""
        chosen = self._facing[members]
        self._members = members
        self._vectors = self.component.vectors(self._positives.take(chosen), self._places[chosen])
        self._mine()
        weights, bias, holding = self._solve(self._vectors, self._cache)
        self.component = self.component.with_weights(weights, bias)
        self._cache, self._cached = self._cache[holding], self._cached[holding]

    def _scan(self) -> None:
        """Slide over the scenes as a detector would, and keep its worst mistakes as negatives."""
        scenes = self._samples.scenes
        places = peaks(self.component.match(scenes)[0], SCANNED)
        found = scenes.windows(places, self.component.shape)
        self._negatives = Level(*map(np.concatenate, zip(self._negatives, found, strict=True)))
        self._folds = np.r_[self._folds, places[:, 0]]

    def _mine(self) -> None:
        if self.component.root.any():
            self._scan()
        scores, places = self.component.match(self._negatives)
        self._negative_places = places
        scores[self._cached] -= 1
        hardest = np.argsort(-scores.ravel(), kind="stable")[:MINED]
        found = self.component.vectors(self._negatives.take(hardest), places[hardest])
        self._cache, self._cached = np.vstack([self._cache, found]), np.r_[self._cached, hardest]

    def _solve(
        self, positives: Floats, negatives: Floats
    ) -> tuple[Floats, float, NDArray[np.bool_]]:
        prior = np.zeros(positives.shape[1], np.float32)
        prior[len(prior) - self.component.costs.size + 1 :: 2] = STIFFNESS
        return solve(positives, negatives, prior, (PRICE / len(positives), PRICE / MINED))

    def held_out(self, fold: int) -> tuple[Floats, Floats]:
        """Margins of the positives and of the whole negative crops of one half of the tracks,
        under weights that were solved on the other half. Empty if that leaves nothing to learn."""
        samples = self._samples
        ours = samples.positive_folds[self._members] == fold
        theirs = self._folds[self._cached] == fold
        if ours.all() or theirs.all():
            return np.zeros(0, np.float32), np.zeros(0, np.float32)
        weights, bias, _ = self._solve(self._vectors[~ours], self._cache[~theirs])
        tried = np.flatnonzero(samples.negative_folds[: samples.whole] == fold)[:MINED]
        others = self.component.vectors(self._negatives.take(tried), self._negative_places[tried])
        return self._vectors[ours] @ weights + bias, others @ weights + bias


def train(rows: Image, samples: Samples, components: int, parts: int) -> list[Trainee]:
    """A mixture for the class of these samples. It starts as groups of like aspect."""
    shapes = aspects(rows[samples.positives.crops])
    count = min(components, max(1, len(np.unique(samples.positives.crops)) // FEWEST))
    groups = np.array_split(np.argsort(shapes, kind="stable"), count)
    mixture = [Trainee(blank(float(np.median(shapes[g]))), rows, samples) for g in groups]
    for turn in range(ROOT_ROUNDS + (PART_ROUNDS if parts else 0)):
        if turn == ROOT_ROUNDS:
            for trainee in mixture:
                trainee.add_parts(parts)
        scores = [each.relabel() - each.component.misfit(shapes) for each in mixture]
        # Fresh roots and fresh parts give scores that cannot be compared between components.
        if turn not in (0, ROOT_ROUNDS):
            best = np.argmax(scores, axis=0)
            if np.bincount(best, minlength=count).min() >= FEWEST:
                groups = [np.flatnonzero(best == index) for index in range(count)]
        for trainee, members in zip(mixture, groups, strict=True):
            trainee.learn(members)
    return mixture


def warm() -> None:
    """Compile the kernels that matching needs."""
    component = with_parts(blank(0.0), 1)
    component.match(Level.of(np.zeros((1, *(2 * CELL * np.array(component.shape))), np.uint8)))
