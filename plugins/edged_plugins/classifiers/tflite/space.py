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
WIDEST = 0.1, 4.0
"""An embedding that wobbles more is scaled down to this, so that the distances which suit the
default network also suit one whose vectors spread over the whole sphere. Colour never is."""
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
    scales: Floats
    """(2, 1, 1): what squared distances are multiplied by."""
    gains: Floats
    """As in `Metric`."""
    split: int
    """The number of features that are the embedding's."""

    @classmethod
    def of(cls, crops: NDArray[Any], tracks: NDArray[np.int64], split: int) -> tuple[Self, Floats]:
        """The space that suits these crops, and the place in it of each mean of `by_track`."""
        means, groups = by_track(crops, tracks)
        sample = np.random.default_rng(0).permutation(np.flatnonzero(tracks >= 0))[:SAMPLE]
        some, parts = crops[sample].astype(np.float32), (np.s_[:split], np.s_[split:])
        views = [
            _view(unit(means[:, part]), unit(some[:, part]), groups[sample], floor, widest)
            for part, floor, widest in zip(parts, FLOORS, WIDEST, strict=True)
        ]
        axes, scales, gains = zip(*views, strict=True)
        space = cls(
            np.vstack(axes),
            np.array(scales, np.float32)[:, None, None],
            np.array(gains, np.float32)[:, None],
            split,
        )
        return space, space.place(means)

    def place(self, features: Floats) -> Floats:
        """The point of each row. The last axis takes up the length that scaling took away."""
        parts = np.s_[: self.split], np.s_[self.split :]
        points = np.stack([unit(features[:, part]) @ self.axes[part] for part in parts])
        points *= np.sqrt(self.scales)
        points[..., -1:] = np.sqrt(1 - self.scales)
        return points


def _view(
    means: Floats, crops: Floats, groups: NDArray[np.intp], floor: float, widest: float
) -> tuple[Floats, float, Floats]:
    """Axes, scale and gains for one kind of feature, from unit vectors of tracks and crops."""
    wobbles = crops - means[groups]
    axes = _main_axes(np.vstack([means, wobbles / 2]), AXES - 1)
    along = wobbles @ axes
    spreads, turn = np.linalg.eigh(along.T @ along / len(crops))
    axes = np.pad(axes @ turn, ((0, 0), (0, 1))).astype(np.float16)  # as they are saved
    scale = widest / max(float(spreads.sum()), widest)
    gains = (np.pad(scale * spreads, (0, 2)) + (floor + SCANT / len(crops)) * WOBBLE) ** -0.5
    return axes.astype(np.float32), scale, gains


def _main_axes(rows: Floats, count: int) -> Floats:
    """(features, count) that span most of the rows, by subspace iteration from a seeded start."""
    axes = rows.T @ np.random.default_rng(0).standard_normal((len(rows), count), np.float32)
    axes = np.linalg.qr(rows.T @ (rows @ np.linalg.qr(axes).Q)).Q
    return np.pad(axes, ((0, 0), (0, count - axes.shape[1])))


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
