"""Fills classes out with the unlabelled tracks that cluster around their labelled ones."""

import numpy as np

from edged import unit
from edged_plugins.classifiers.tflite.space import Flags, Floats, gaps, softmax

CONTENDING = 1.2
"""How far a track may be from a labelled one, in the usual distances between two classes."""
STEPS = 10
"""Of k-means. It has settled by then."""
TEMPERATURE = 0.05
"""A lead of this much in cosine gives a cluster e times the share of a track."""
STRANGER = 0.1
"""The cosine with a cluster's mean below which a track rather belongs to none."""
GUESSES = 4.0
"""All the guesses in a cluster together weigh no more than so many labelled tracks."""
SHRINKAGE = 0.02
"""The share of the clusters' whole variance that every axis is taken to have at least."""
RIDGE = 0.3
"""Against weights that fit single tracks, whose vectors have length 1."""


def contenders(points: Floats, given: Flags, members: Flags) -> Flags:
    """The tracks that are about as near to a labelled one as classes are to each other.

    Passing cars say nothing about telling two people apart, however many there are.
    """
    rivals = ~(members @ members.T)
    if not rivals.any():
        return np.ones_like(given)
    distances = gaps(points, points[:, given])
    apart = np.median(distances[:, given][:, rivals], axis=1, keepdims=True)
    return np.asarray(given | (distances.min(-1) < CONTENDING * apart).all(0))


def _shares(vectors: Floats, known: Flags, allowed: Flags) -> Floats:
    """(tracks, classes), by soft k-means on the sphere. Known tracks stay in their class.

    No track votes for itself, or it would stay where it first fell.
    """
    free, own = ~known.any(1, keepdims=True), (vectors**2).sum(1, keepdims=True)
    guesses = np.zeros(known.shape, np.float32)
    for _ in range(STEPS):
        weights = known + guesses * (GUESSES / np.maximum(guesses.sum(0), GUESSES))
        sums = weights.T @ vectors
        cosines = vectors @ unit(sums).T - own * weights / (np.linalg.norm(sums, axis=1) + 1e-6)
        options = np.pad(np.where(allowed, cosines, -1), ((0, 0), (0, 1)), constant_values=STRANGER)
        guesses = softmax(options / TEMPERATURE)[:, :-1] * free
    return np.asarray(known + guesses, np.float32)


def _scatter(vectors: Floats, floor: float) -> Floats:
    return np.asarray(vectors.T @ vectors + floor * np.eye(vectors.shape[1], dtype=np.float32))


def cluster_weights(vectors: Floats, known: Flags, allowed: Flags) -> Floats:
    """(dimensions, classes): a linear map from a track's vector to its share in each cluster.

    Clusters are found twice, the second time without what varies inside the first ones.
    """
    shares = _shares(vectors, known, allowed)
    means = shares.T @ vectors / (shares.sum(0)[:, None] + 1e-6)
    inside = vectors * shares.sum(1, keepdims=True) - shares @ means
    root = np.linalg.cholesky(_scatter(inside, SHRINKAGE * float((inside**2).sum()) + 1e-3))
    shares = _shares(unit(np.linalg.solve(root, vectors.T).T), known, allowed)
    return np.linalg.solve(_scatter(vectors, RIDGE), vectors.T @ shares).astype(np.float32)
