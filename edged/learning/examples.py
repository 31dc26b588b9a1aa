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

    def __len__(self) -> int:
        return len(self.tracks)
