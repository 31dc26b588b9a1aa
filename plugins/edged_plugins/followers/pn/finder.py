"""The object's own detector: ferns propose windows, and the memory judges them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Arrays, Box, Constraint, Examples, Learner, overlaps, pn_rounds
from edged_plugins.constraints.surround import APART
from edged_plugins.ferns.kernels import Bytes, Floats
from edged_plugins.ferns.weights import checked
from edged_plugins.followers.pn.looks import LENGTH, looks
from edged_plugins.followers.pn.memory import CAPACITY, Memory
from edged_plugins.followers.pn.scanner import (
    WINDOW,
    Scanner,
    Windows,
    joined,
    patch_leaves,
    windows,
)
from edged_plugins.followers.pn.view import Boxes, View, around, centred

SCALE_STEP = 1.2
"""From one scanned size to the next."""
FINEST = 15
"""Pixels along the mean side of the smallest window, unless the object itself is smaller."""
PROPOSALS = 10
"""The most windows that one scan hands to the memory."""
FERN_SAY = 0.05
"""The weight of the ferns' log-odds beside the memory's."""
KINSHIP = 0.15
"""Log-odds taken off a candidate. Things that move are more alike than windows at large, and a
wrong name does more harm than a late one."""
WARPS = 100
"""Affine copies of the first box."""
TURN = 10
"""Degrees by which they are turned, at most."""
SHIFT, STRETCH = 0.05, 0.1
"""How far, in sides of the box, the windows that are learned stray from it: half a scan's step."""
PATH_WINDOWS = 10
"""Learned in each lesson."""
FIRST_SCALES = (0, 0, 1, -1, 2, -2, 0)
"""The scans of the first frame, each of which adds its false alarms to what is not the object."""


class Finds(NamedTuple):
    windows: Windows
    looks: Floats
    odds: Floats


class Finder:
    def __init__(self, constraints: Mapping[str, Constraint]) -> None:
        self._constraints = constraints
        self.scanner, self.memory = Scanner(), Memory()
        self._random = np.random.default_rng(0)

    def begin(self, view: View, box: Box) -> None:
        """Learn the box that the user gave, and that the rest of its frame is something else."""
        warps, own = patch_leaves(self._warps(view, box)), looks(view, box)
        _tell(self.memory, own, own[:0])
        _tell(self.scanner, warps, warps[:0])
        for scale in FIRST_SCALES:
            found = self._level(view, box, scale, 4 * PROPOSALS)
            away = overlaps(found.boxes, box)[:, 0] < APART
            _tell(self.scanner, warps, found.leaves[away])
            _tell(self.memory, own[:0], looks(view, found.boxes[away][:PROPOSALS]))

    def sweep(self, view: View, like: Box, scales: Sequence[int]) -> Finds:
        """Search the whole picture, at sizes so many steps from that of `like`."""
        found = [self._level(view, like, scale, PROPOSALS) for scale in scales]
        return self._judged(view, joined(*found))

    def inspect(self, view: View, like: Box, candidates: Sequence[Box]) -> Finds:
        """Search each candidate: as it is, and in the shape of `like` at its height, its width
        and the size of `like`, since a candidate may include a shadow or a companion."""
        given, size = np.array(candidates, np.float64), np.array(like[2:])
        centres, sizes = given[:, :2] + given[:, 2:] / 2, np.maximum(given[:, 2:], view.smallest)
        zooms = np.column_stack([sizes / size, np.ones(len(given))]).reshape(-1, 1)
        zooms = np.maximum(zooms, view.smallest / size.min())
        regions = around(np.repeat(centres, 3, axis=0), 2 * zooms * size)
        found = self.scanner.search(view, regions, (2 * WINDOW, 2 * WINDOW), PROPOSALS)
        finds = self._judged(view, joined(found, windows(view, around(centres, sizes))))
        return finds._replace(odds=finds.odds - KINSHIP)

    def odds(self, view: View, box: Box) -> float:
        """The memory's log-odds that this box shows the object."""
        return float(self.memory.score(looks(view, box))[0, 0])

    def teach(self, view: View, box: Box, finds: Finds) -> None:
        """One round of P-N learning for each stage, on a validated box and its frame's finds."""
        size, strays = np.array(box[2:]), self._random.uniform(-1, 1, (PATH_WINDOWS, 3))
        centres = box.centre + SHIFT * strays[:, :2] * size
        near = windows(view, around(centres, (1 + STRETCH * strays[:, 2:]) * size))
        both = joined(near, finds.windows)
        self._round(self.scanner, view, both.leaves, both.boxes, PATH_WINDOWS)
        seen = np.concatenate([looks(view, box), finds.looks])
        self._round(self.memory, view, seen, np.vstack([box, finds.windows.boxes]), 1)

    def save(self) -> Arrays:
        kept = {
            "weights": self.scanner.weights,
            "own": self.memory.own,
            "others": self.memory.others,
        }
        return {name: array.copy() for name, array in kept.items()}

    def load(self, arrays: Arrays) -> None:
        self.scanner.weights = checked(arrays, "weights", self.scanner.weights.shape)
        self.memory.own = checked(arrays, "own", (None, LENGTH))[:CAPACITY]
        self.memory.others = checked(arrays, "others", (None, LENGTH))[:CAPACITY]

    def _level(self, view: View, like: Box, scale: int, most: int) -> Windows:
        """Small windows are many and show little, so none is much smaller than it need be."""
        finest = min(FINEST / math.sqrt(like.area), 1)
        zoom = max(SCALE_STEP**scale, finest, view.smallest / min(like.w, like.h))
        return self.scanner.sweep(view, zoom * like.w, zoom * like.h, most)

    def _judged(self, view: View, found: Windows) -> Finds:
        seen = looks(view, found.boxes)
        odds = self.memory.score(seen) + FERN_SAY * self.scanner.score(found.leaves)
        return Finds(found, seen, odds[:, 0])

    def _round(
        self, learner: Learner, view: View, features: NDArray[Any], boxes: Boxes, on_path: int
    ) -> None:
        tracks = np.where(np.arange(len(boxes)) < on_path, 0, -1)
        places, times = view.fractions(boxes).astype(np.float32), np.full(len(boxes), view.time)
        unsaid = np.zeros((len(boxes), 1), np.int8)
        examples = Examples(features, tracks, places, times)
        next(pn_rounds(learner, examples, unsaid, self._constraints), None)

    def _warps(self, view: View, box: Box) -> Bytes:
        """(3, WARPS, WINDOW, WINDOW): the box, a little turned, stretched and shifted."""
        side = 2 * WINDOW
        planes = view.cut(centred(box.centre, 2 * box.w, 2 * box.h), (2 * side, 2 * side))
        wide, warps = cv2.merge(list(planes[:, 0])), []
        for turn, stretch, *shift in self._random.uniform(-1, 1, (WARPS, 4)):
            warp = cv2.getRotationMatrix2D((side - 0.5,) * 2, TURN * turn, 1 + STRETCH * stretch)
            warp[:, 2] += side * (SHIFT * np.array(shift) - 0.5)
            warps.append(cv2.resize(cv2.warpAffine(wide, warp, (side, side)), (WINDOW, WINDOW)))
        return np.ascontiguousarray(np.transpose(warps, (3, 0, 1, 2)))


def _tell(learner: Learner, own: NDArray[Any], others: NDArray[Any]) -> None:
    """Train on labels that are given and need no constraint."""
    count = len(own) + len(others)
    order = np.random.default_rng(0).permutation(count)
    unknown = np.full((count, 4), np.nan, np.float32)
    features = np.concatenate([own, others])[order]
    examples = Examples(features, np.where(order < len(own), 0, -1), unknown, np.zeros(count))
    learner.fit(examples, np.where(order < len(own), 1, -1).astype(np.int8)[:, None])
