"""Whether a track is of the class that it is most like, or of none that was taught.

It is if the class's tracks are about as near to it as neighbours usually are in those parts. So a
class reaches along a chain of similar tracks, and stops at the gap before a stranger's.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from edged import Labels, unit
from edged_plugins.classifiers.tflite.space import Flags, Floats, gaps, nearest

GRAIN = 0.1
"""Added to each squared distance between vectors: less than this is chance."""
TWIN = 1e-3
"""The squared distance within which two tracks are one, and so no neighbours."""
NEIGHBOURS = 0.8
"""Times the root of the number of tracks: those that tell the spacing around one."""
USUAL = 0.8
"""The spacing among real tracks. It counts as much as that which is measured."""
RATIO = 1.25
"""Spacings that a class reaches. More names more of its tracks, and more strangers."""
LINKS, MEMBERS_A_LINK = 3, 5
"""A track is measured against so many of a class's, so that one stray opens no way across a gap.
A small class has fewer."""
FARTHEST = np.array([0.2, 0.7], np.float32)
"""The squared distances in embedding and in colour that no class reaches past unless its own
labels do. They hold when there are too few tracks to tell a spacing."""
VARIED = 3
"""Labels from which a kind reaches as far as they lie apart."""
PLAUSIBLE = 0.05
"""The most margin which that gives: enough for a name, and too little to learn from."""


def _lengths(vectors: Floats, others: Floats) -> Floats:
    return np.asarray(np.log(gaps(unit(vectors), unit(others)) + GRAIN))


def _spacing(lengths: Floats) -> Floats:
    """The mean of each row's shortest lengths."""
    others = np.where(lengths < np.log(GRAIN + TWIN), np.log(np.float32(2)), lengths)
    count = round(NEIGHBOURS * lengths.shape[1] ** 0.5)
    return np.asarray(np.partition(others, count - 1, axis=1)[:, :count].mean(1))


@dataclass(frozen=True, eq=False)
class Reach:
    """Lengths, spacings and margins are logs of squared distances."""

    spacing: Floats
    """Around each known track."""
    variety: Floats
    """For each class, the usual length from a labelled track to the nearest other."""

    @classmethod
    def of(cls, vectors: Floats, given: Flags) -> Self:
        """From the known tracks, and (tracks, classes) those that users labelled as kinds."""
        lengths = _lengths(vectors, vectors)
        np.fill_diagonal(lengths, np.log(2))
        variety = [
            np.median(lengths[own][:, own].min(1)) if own.sum() >= VARIED else np.log(GRAIN)
            for own in given.T
        ]
        return cls(_spacing(lengths), np.array(variety, np.float32))

    def margins(
        self,
        tracks: tuple[Floats, Floats],
        classes: NDArray[np.intp],
        known: tuple[Floats, Floats],
        labels: Labels,
    ) -> Floats:
        """Above 0 for each track that its class reaches. Tracks come as points and vectors."""
        all_lengths = _lengths(tracks[1], known[1])
        margins = np.full(len(classes), -np.inf, np.float32)
        for column in np.intersect1d(classes, np.flatnonzero((labels > 0).any(0))):
            rows, members = classes == column, np.flatnonzero(labels[:, column] > 0)
            lengths = all_lengths[rows]
            count = min(LINKS, 1 + (len(members) - 1) // MEMBERS_A_LINK)
            links = members[nearest(lengths[:, members], count)]
            linked = np.take_along_axis(lengths, links, axis=1)
            spacing = np.minimum(_spacing(lengths), self.spacing[links].mean(1))
            near = (spacing + np.log(USUAL)) / 2 + np.log(RATIO) - linked.mean(1)
            plain = gaps(tracks[0][:, rows], known[0][:, members]) / FARTHEST[:, None, None]
            alike = np.minimum(near, -np.log(plain.max(0).min(1) + 1e-6))
            varied = np.minimum(self.variety[column] - linked.min(1), PLAUSIBLE)
            rival = lengths[:, labels[:, column] < 0].min(1, initial=np.inf) - linked.min(1)
            margins[rows] = np.minimum(np.maximum(alike, varied), rival)
        return margins
