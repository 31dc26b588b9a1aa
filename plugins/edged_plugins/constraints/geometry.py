"""`geometry` (N): a track is not of a class whose size or speed at that place is far from its own.

Before a fixed camera, a thing's height in the picture is a straight-line function of the row that
it stands on, and its speed in its own heights a second is the same everywhere.
"""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from edged import Constraint, Examples, Factory, Labels, Scores, Settings, hookimpl

Floats = NDArray[np.float64]

STEADY = 0.02
"""Picture heights that the rows of a class must spread over before they tell a slope."""
SLOWEST = 0.5
"""Sizes a second, a stroll. Anything may stand still, so slower tracks count as this fast."""


class GeometrySettings(Settings):
    size_ratio: float = Field(2.0, gt=1, le=100)
    """How many times larger or smaller than any known track of a class a track may be at that
    row. More rejects fewer."""
    speed_ratio: float = Field(4.0, gt=1, le=100)
    """How many times faster than any known track of a class a track may be. More rejects fewer."""


class Geometry(Constraint):
    def __init__(self, settings: GeometrySettings) -> None:
        self._settings = settings

    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        added = np.zeros_like(labels)
        rows = np.flatnonzero((examples.tracks >= 0) & (examples.boxes[:, 2:] > 0).all(axis=1))
        if not rows.size:
            return added
        rows = rows[np.lexsort((examples.times[rows], examples.tracks[rows]))]
        _, starts, track = np.unique(examples.tracks[rows], return_index=True, return_inverse=True)
        feet, sizes, speeds = np.transpose(
            [
                _measure(examples.boxes[its], examples.times[its])
                for its in np.split(rows, starts[1:])
            ]
        )
        members = np.logical_or.reduceat(labels[rows] > 0, starts)
        for column in np.flatnonzero(members.any(axis=0)):
            known = members[:, column]
            odd = self._odd_size(feet, sizes, known) | self._too_fast(speeds, known)
            added[rows[odd[track]], column] = -1
        return added

    def _odd_size(self, feet: Floats, sizes: Floats, known: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Sizes are compared at the nearest known row, by both bounds that perspective allows.

        Seen from above, size does not change with the row. With the horizon at the top of the
        picture it grows in proportion to it. A horizon lower down is steeper still, so the known
        tracks' own trend widens the bounds.
        """
        offsets = feet - feet[known].mean()
        trend = offsets[known] @ sizes[known] / (offsets[known] @ offsets[known] + STEADY**2)
        expected = [
            np.ones_like(feet),
            np.maximum(feet, STEADY),
            np.maximum(sizes[known].mean() + trend * offsets, sizes.min()),
        ]
        ratios, slack = sizes / np.array(expected), self._settings.size_ratio
        small = ratios < ratios[:, known].min(axis=1, keepdims=True) / slack
        large = ratios > ratios[:, known].max(axis=1, keepdims=True) * slack
        return np.asarray(small.all(axis=0) | large.all(axis=0))

    def _too_fast(self, speeds: Floats, known: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(speeds > np.fmax.reduce(speeds[known]) * self._settings.speed_ratio)


def _measure(boxes: NDArray[np.float32], times: Floats) -> tuple[float, float, float]:
    """A track's usual foot row and size in pictures, and its speed in sizes a second or NaN."""
    size = float(np.median(np.sqrt(boxes[:, 2] * boxes[:, 3])))
    path = np.linalg.norm(np.diff(boxes[:, :2] + boxes[:, 2:] / 2, axis=0), axis=1).sum()
    seconds = times[-1] - times[0]
    speed = max(path / size / seconds, SLOWEST) if seconds > 0 else np.nan
    return float(np.median(boxes[:, 1] + boxes[:, 3])), size, speed


@hookimpl
def edged_factories() -> list[Factory[GeometrySettings]]:
    summary = "N: a track is not of a class whose size or speed at that place is far from its own"
    return [
        Factory("constraint", "geometry", summary, GeometrySettings, lambda own, _: Geometry(own))
    ]
