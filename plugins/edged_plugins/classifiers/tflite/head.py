"""Scores tracks: first which class each is most like, then whether it is of that class at all."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from edged import Labels, Scores
from edged_plugins.classifiers.tflite.clusters import cluster_weights, contenders
from edged_plugins.classifiers.tflite.kinds import NOISE, families, suited
from edged_plugins.classifiers.tflite.reach import Reach
from edged_plugins.classifiers.tflite.space import Flags, Floats, Metric, nearest

TRUST = 0.3
"""The share that the users' labels alone have in the ranking. The clusters have the rest."""
CURVE = 0.2
"""The kernel's square term, which lets a class with many labels have several looks."""
PEERS = 1.2
"""Times the root of the number of tracks: those that share a track's light and view."""
DISCOUNT = 0.5
"""The share of its peers' vote that is taken off a track's own, between kin."""
SLOPE = 15.0
"""Log-odds for each unit of a lead in the ranking, or of a margin of reach."""
DOUBT = 1.0
"""The log-odds that a class must lead by to be named."""
LIMITS = -3.0, 6.0
"""Of the best class's log-odds. Rounded scores still tell which class that is."""


def _likeness(first: Floats, second: Floats) -> Floats:
    cosines = first @ second.T
    return cosines + CURVE * cosines**2


def _votes(vectors: Floats, members: Flags) -> Floats:
    """(tracks, classes), by kernel ridge regression. A rare class weighs as a common one does."""
    sizes = members @ members.sum(0)
    kernel = _likeness(vectors, vectors) + np.diag(NOISE * sizes / sizes.min())
    return np.linalg.solve(kernel, members - 1 / members.shape[1]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Head:
    metric: Metric
    reach: Reach
    points: Floats
    """The known tracks."""
    labels: Labels
    """(tracks, classes)."""
    votes: Floats
    """(tracks, classes): 0 except where a user labelled the track."""
    weights: Floats
    """(dimensions, classes): of the clusters. Kin have the same."""
    kin: Flags
    """(classes,): whether each has any."""

    @classmethod
    def of(cls, gains: Floats, points: Floats, labels: Labels, given: Flags, moved: Flags) -> Self:
        """`given` marks the tracks that users labelled, and `moved` all but the empty scene."""
        members = labels[given] > 0
        near = moved & (contenders(points, given, members) | (labels > 0).any(1))
        metric = suited(gains, points[:, near], points[:, given], members)
        family = families(metric, points[:, given], members)
        vectors = metric.vectors(points)
        known, allowed = (labels[near] > 0) @ family, (labels[near] >= 0) @ family
        weights = cluster_weights(vectors[near], known, allowed) @ family.T
        votes = np.zeros(labels.shape, np.float32)
        votes[given] = _votes(vectors[given], members)
        reach = Reach.of(vectors, (labels > 0) & given[:, None] & metric.of_kinds)
        return cls(metric, reach, points, labels, votes, weights, family @ family.sum(0) > 1)

    @cached_property
    def _vectors(self) -> Floats:
        return self.metric.vectors(self.points)

    def _voted(self, vectors: Floats) -> Floats:
        voters = self.votes.any(1)
        return _likeness(vectors, self._vectors[voters]) @ self.votes[voters]

    @cached_property
    def _leanings(self) -> Floats:
        """(tracks, kin): how the vote on each known track leans between kin."""
        voted = self._voted(self._vectors)[:, self.kin]
        return np.asarray(voted - voted.mean(1, keepdims=True))

    def score(self, points: Floats) -> Scores:
        vectors = self.metric.vectors(points)
        voted = self._voted(vectors)
        if self.kin.any():
            peers = nearest(-vectors @ self._vectors.T, round(PEERS * len(self.labels) ** 0.5))
            voted[:, self.kin] -= DISCOUNT * self._leanings[peers].mean(1)
        ranks = SLOPE * ((1 - TRUST) * vectors @ self.weights + TRUST * voted)
        best, behind = ranks.argmax(1), ranks.max(1, keepdims=True) - ranks
        lead = np.where(np.arange(ranks.shape[1]) == best[:, None], np.inf, behind).min(1)
        known = self.points, self._vectors
        margins = self.reach.margins((points, vectors), best, known, self.labels)
        odds = np.clip(np.minimum(lead - DOUBT, SLOPE * margins), *LIMITS)
        return np.asarray(odds[:, None] - behind, np.float32)
