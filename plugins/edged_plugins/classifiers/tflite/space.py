"""Where tracks are compared. What changes along a track, such as pose, counts for little there."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from edged import by_track, unit

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

AXES = 160
"""Kept of each view. The rest of a vector counts only by its length."""
WOBBLE = 0.08
"""The usual squared distance of a crop from its track's mean, as unit vectors."""
FLOORS = 0.002, 0.0004
"""Wobbles that every axis is taken to vary by at least, for the embedding and for colour."""
SCANT = 1.0
"""Wobbles, over the number of crops, that are added to the floor: few crops miss many axes."""
SAMPLE = 2000
"""Crops that tell what changes along a track."""


@dataclass(frozen=True, eq=False)
class Metric:
    """Compares points: (2, tracks, AXES) coordinates of unit vectors, in embedding and colour."""

    gains: Floats
    """(2, 1, AXES + 1): one over the spread along tracks. The last is for what the axes miss."""
    centre: Floats
    """(2, 1, AXES)."""
    colour: float
    """Colour's share, from 0 to 1."""

    @property
    def of_kinds(self) -> bool:
        """Whether the classes come in many colours."""
        return self.colour < 0.5

    def vectors(self, points: Floats) -> Floats:
        """(tracks, 2 * AXES), whose products are cosines about the centre."""
        rest = np.sqrt(np.maximum(1 - (points**2).sum(-1, keepdims=True), 0))
        white = unit(np.concatenate([points - self.centre, rest], axis=-1) * self.gains)[..., :-1]
        return np.hstack([white[0] * (1 - self.colour) ** 0.5, white[1] * self.colour**0.5])


@dataclass(frozen=True, eq=False)
class Space:
    axes: Floats
    """(features, AXES): the embedding's rows, then colour's. Orthonormal or zero in each."""
    gains: Floats
    """As in `Metric`."""
    split: int
    """The number of features that are the embedding's."""

    @classmethod
    def of(cls, crops: NDArray[Any], tracks: NDArray[np.int64], split: int) -> tuple[Self, Floats]:
        """The space that suits these crops, and the place in it of each mean of `by_track`."""
        means, groups = by_track(crops, tracks)
        sample = np.flatnonzero(tracks >= 0)
        sample = np.random.default_rng(0).permutation(sample)[:SAMPLE]
        views = []
        for part, floor in zip((np.s_[:split], np.s_[split:]), FLOORS, strict=True):
            whole = unit(means[:, part])
            wobbles = unit(crops[sample, part].astype(np.float32)) - whole[groups[sample]]
            axes = _main_axes(np.vstack([whole, wobbles / 2]))
            along = wobbles @ axes
            spreads, turn = np.linalg.eigh(along.T @ along / len(sample))
            axes = (axes @ turn).astype(np.float16).astype(np.float32)  # as they are saved
            gains = (np.append(spreads, 0) + (floor + SCANT / len(sample)) * WOBBLE) ** -0.5
            views.append((axes, [gains]))
        both, scales = zip(*views, strict=True)
        space = cls(np.vstack(both), np.array(scales, np.float32), split)
        return space, space.place(means)

    def place(self, features: Floats) -> Floats:
        """The point of each row."""
        parts = np.s_[: self.split], np.s_[self.split :]
        return np.stack([unit(features[:, part]) @ self.axes[part] for part in parts])


def _main_axes(rows: Floats) -> Floats:
    """(features, AXES) that span most of the rows, by subspace iteration from a seeded start."""
    axes = rows.T @ np.random.default_rng(0).standard_normal((len(rows), AXES), np.float32)
    axes = np.linalg.qr(rows.T @ (rows @ np.linalg.qr(axes).Q)).Q
    return np.pad(axes, ((0, 0), (0, AXES - axes.shape[1])))


def gaps(first: Floats, second: Floats) -> Floats:
    """Squared distances between unit vectors, whose rests are taken to be unrelated."""
    return np.maximum(2 - 2 * first @ second.swapaxes(-1, -2), 0)


def nearest(distances: Floats, count: int) -> NDArray[np.intp]:
    """The columns of each row's smallest values, in no order: so many, or all."""
    count = min(count, distances.shape[1])
    return np.argpartition(distances, count - 1, axis=1)[:, :count]


def softmax(odds: NDArray[Any]) -> Floats:
    weights = np.exp(odds - odds.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True), np.float32)
