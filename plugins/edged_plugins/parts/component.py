"""One member of a class's mixture: a root filter and its parts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from edged_plugins.parts.hog import CHANNELS, MIRRORED, Floats, Level
from edged_plugins.parts.matching import place, responses

PART = 3
"""Fine cells across a part: about a head, on a person."""
LEAST_CURVE = 0.06
"""The least cost of a squared cell of movement. Training windows fence their parts in, so without
it the parts would learn to roam, and find something to like anywhere in a scan."""
ASPECT_SPREAD = 0.35
"""How the log of width over height varies within one view of a class, as with a stride."""


@dataclass(frozen=True, eq=False)
class Component:
    aspect: float
    """The log of width over height of the boxes that it stands for."""
    root: Floats
    """(rows, columns, CHANNELS)."""
    parts: Floats
    """(parts, PART, PART, CHANNELS), at twice the root's resolution."""
    anchors: NDArray[np.int32]
    """(parts, 2): the row and column of each part at rest, in fine cells from the root's corner."""
    costs: Floats
    """(parts, 2, 2): for moving down and across, the cost of a cell and of a squared cell."""
    bias: float = 0.0

    @property
    def shape(self) -> tuple[int, int]:
        return self.root.shape[0], self.root.shape[1]

    @cached_property
    def mirrored(self) -> "Component":
        """The same thing facing the other way."""
        anchors, costs = self.anchors.copy(), self.costs.copy()
        anchors[:, 1] = 2 * self.shape[1] - PART - anchors[:, 1]
        costs[:, 1, 0] *= -1
        root, parts = self.root[:, ::-1, MIRRORED], self.parts[:, :, ::-1, MIRRORED]
        return replace(self, root=root, parts=parts, anchors=anchors, costs=costs)

    def misfit(self, aspects: Floats) -> Floats:
        """The log-odds that boxes of these aspects lose for not having this one's shape: little
        within the spread, and beyond it enough to decide where no filter knows the thing."""
        spreads = (aspects - self.aspect) / ASPECT_SPREAD
        return np.asarray(2 * np.log1p(spreads**4 / 8), np.float32)

    def match(self, level: Level) -> tuple[Floats, NDArray[np.int32]]:
        """The score (n, rows, columns) of each place of the root with its parts at their best,
        and where the parts lie (n, parts, 2) when the root is in the top left corner."""
        scores = responses(level.coarse, self.root[None])[0] + np.float32(self.bias)
        places = np.empty((len(scores), len(self.parts), 2), np.int32)
        for part, response in enumerate(responses(level.fine, self.parts) if places.size else ()):
            best, places[:, part] = place(
                response, self.anchors[part], self.costs[part], scores.shape[1:]
            )
            scores += best
        return scores, places

    def either_way(self, level: Level) -> Floats:
        """The score of each place, whichever way the thing there faces."""
        return np.maximum(self.match(level)[0], self.mirrored.match(level)[0])

    @property
    def weights(self) -> Floats:
        """All but the bias, as one vector."""
        return np.concatenate([self.root.ravel(), self.parts.ravel(), self.costs.ravel()])

    def vectors(self, windows: Level, places: NDArray[np.int32]) -> Floats:
        """For windows of the root's size, the rows whose product with `weights` is their score."""
        count = len(places)
        span = np.arange(PART)
        rows = places[:, :, 0, None, None] + span[:, None]
        columns = places[:, :, 1, None, None] + span
        under = windows.fine[np.arange(count)[:, None, None, None], rows, columns]
        moves = (places - self.anchors).astype(np.float32)
        pieces = windows.coarse, under, -np.stack([moves, moves**2], axis=-1)
        return np.hstack([piece.reshape(count, np.prod(piece.shape[1:])) for piece in pieces])

    def with_weights(self, weights: Floats, bias: float) -> "Component":
        root, parts, costs = np.split(weights, np.cumsum([self.root.size, self.parts.size]))
        return replace(
            self,
            root=root.reshape(self.root.shape),
            parts=parts.reshape(-1, PART, PART, CHANNELS),
            costs=np.maximum(costs.reshape(-1, 2, 2), np.array([-np.inf, LEAST_CURVE], np.float32)),
            bias=bias,
        )
