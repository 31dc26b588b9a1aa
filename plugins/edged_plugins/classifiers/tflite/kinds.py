"""What the users' labels tell about their classes.

Classes are individuals, which keep their colours, or kinds, which come in many. Individuals form
clusters. Two kinds that shade into each other, such as cars and vans, are kin: their tracks cluster
by light and view instead.
"""

from dataclasses import replace

import numpy as np

from edged_plugins.classifiers.tflite.space import Flags, Floats, Metric, gaps, softmax

SHARES = np.array([0.1, 0.2, 0.35, 0.5, 0.7, 0.85, 0.92])
"""The weights that colour may have against the embedding."""
LOOK_ALIKE = 0.25
"""The squared distance between classes' embeddings below which they are likelier individuals."""
LEANING = 60.0
"""Prior log-odds of all colour against none, for each unit of that distance."""
PREJUDICE = 6.0
"""The most that those log-odds may be, so that a few labels can overrule them."""
EVIDENCE = 150
"""Labelled tracks that suffice to weigh colour."""
NOISE = 0.2
"""The variance of a label, where a track's likeness to itself is 1."""
MIXED = np.array([0.09, 0.3], np.float32)
"""The variance, in embedding and in colour, from which tracks are of more than one thing."""
KIN = 0.12
"""Kin lie less than this much farther apart than each one's own tracks, in squared distance."""
SPREAD = 0.26
"""The usual squared distance between embeddings of one kind. It counts as one pair of tracks."""


def _shares(members: Flags) -> Floats:
    """(classes, tracks): what each track weighs in its class's mean."""
    return np.asarray(members.T / np.maximum(members.sum(0), 1)[:, None], np.float32)


def _colour_share(metric: Metric, points: Floats, members: Flags) -> float:
    """The posterior mean of colour's weight, by the likelihood of a Gaussian process."""
    means = _shares(members) @ points[0]
    rival = np.median(np.where(np.eye(len(means)), np.inf, gaps(means, means)).min(1))
    odds = SHARES * np.clip(LEANING * (LOOK_ALIKE - rival), -PREJUDICE, PREJUDICE)
    turns = (members.cumsum(0) * members).max(1)
    rows = np.argsort(turns, kind="stable")[: max(EVIDENCE, 3 * len(means))]
    wanted = members[rows] - members[rows].mean(0)
    views = [replace(metric, colour=share).vectors(points[:, rows]) for share in (0, 1)]
    shape, colour = (view @ view.T for view in views)
    for index, share in enumerate(SHARES):
        kernel = (1 - share) * shape + share * colour + 1 + NOISE * np.eye(len(rows))
        misfit = len(rows) * np.log((wanted * np.linalg.solve(kernel, wanted)).sum())
        odds[index] -= (len(means) - 1) / 2 * (np.linalg.slogdet(kernel)[1] + misfit)
    return float(softmax(odds) @ SHARES)


def suited(gains: Floats, crowd: Floats, points: Floats, members: Flags) -> Metric:
    """The metric for these labelled points, among a crowd of tracks.

    No class may lie at the centre, where it has no direction. So individuals are compared about the
    mean track, kinds about the mean class, and a lone class in a crowd of its own from afar.
    """
    metric = Metric(gains, crowd.mean(1, keepdims=True), 0.5)
    members = members[:, members.any(0)]
    if members.shape[1] < 2:
        mixed = np.minimum(crowd.var(1).sum(1) / MIXED, 1)
        return replace(metric, centre=metric.centre * mixed[:, None, None])
    metric = replace(metric, colour=_colour_share(metric, points, members))
    middle = (_shares(members) @ points).mean(1, keepdims=True)
    return replace(metric, centre=middle) if metric.of_kinds else metric


def families(metric: Metric, points: Floats, members: Flags) -> Flags:
    """(classes, families): kin share a family, and any other class has its own."""
    shares, sizes = _shares(members), members.sum(0)
    between = gaps(shares @ points[0], shares @ points[0])
    inside = (between.diagonal() * sizes**2 + SPREAD) / (sizes * (sizes - 1) + 1)
    kin = metric.of_kinds & (between - (inside + inside[:, None]) / 2 < KIN)
    means = shares @ metric.vectors(points)
    if len(means) > 2:  # kin lie on one side of the centre, which two classes never do
        kin &= means @ means.T > 0
    kin |= np.eye(len(kin), dtype=bool)
    while ((wider := kin @ kin) != kin).any():
        kin = wider
    return np.unique(kin, axis=1)
