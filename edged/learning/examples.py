"""The arrays that the P-N loop, its learner and its constraints share."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Labels: TypeAlias = NDArray[np.int8]
"""(examples, classes): 1 where an example is of a class, -1 where it is not, 0 where unsaid."""

Scores: TypeAlias = NDArray[np.float32]
"""(examples, classes): log-odds, so above 0 the learner takes the example for that class."""


@dataclass(frozen=True, eq=False)
class Examples:
    """Crops of tracks, patches of the empty scene or windows of a frame, one a row."""

    features: NDArray[Any]
    """As the learner describes them."""
    tracks: NDArray[np.int64]
    """The track that each lies on, from 0, or -1 for none: a patch of the empty scene, or a
    window that is not on the followed object's validated path."""
    boxes: NDArray[np.float32]
    """(examples, 4): x, y, w, h as fractions of the picture, or NaN if not known."""
    times: NDArray[np.float64]
    """Seconds, comparable within a track, or NaN if not known."""
    given: NDArray[np.bool_] | None = None
    """The rows that a user labelled. The labels of other rows are constraints' guesses."""

    def __len__(self) -> int:
        return len(self.tracks)

    def only(self, rows: NDArray[np.bool_]) -> "Examples":
        """These rows alone. Tracks keep their numbers."""
        given = None if self.given is None else self.given[rows]
        return Examples(
            self.features[rows], self.tracks[rows], self.boxes[rows], self.times[rows], given
        )


def by_track(values: NDArray[Any], tracks: NDArray[np.int64]) -> tuple[Scores, NDArray[np.intp]]:
    """The mean of each track's rows, in order of track, and which mean each row went into.

    Rows on no track come first, each by itself.
    """
    keys = np.where(tracks < 0, np.arange(-len(tracks), 0), tracks)
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    order, starts = np.argsort(groups, kind="stable"), np.cumsum(sizes) - sizes
    means = np.empty((len(sizes), *values.shape[1:]), np.float32)
    for size in np.unique(sizes):
        rows = order[starts[sizes == size, None] + np.arange(size)]
        means[sizes == size] = values[rows].mean(axis=1, dtype=np.float32)
    return means, groups
