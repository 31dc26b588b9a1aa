"""Finds the object with its detector, and teaches the detector along the path."""

from collections.abc import Mapping, Sequence

import numpy as np

from edged import (
    Arrays,
    Box,
    Constraint,
    Detection,
    EdgedError,
    Examples,
    Follower,
    Frame,
    pn_rounds,
)
from edged_plugins.ferns.weights import checked
from edged_plugins.followers.pn.scanner import Scanner
from edged_plugins.followers.pn.view import View

SMALLEST = 8
"""Pixels along each side of the smallest box that holds enough to learn."""


class PnFollower(Follower):
    def __init__(self, constraints: Mapping[str, Constraint]) -> None:
        self._constraints = constraints
        self._scanner = Scanner()
        self._box = Box(0, 0, SMALLEST, SMALLEST)

    def start(self, frame: Frame, box: Box) -> None:
        self._box = box.clipped(frame.size)
        if not (self._box.w >= SMALLEST and self._box.h >= SMALLEST):
            raise EdgedError(f"the box needs {SMALLEST} pixels a side inside the picture")
        for _ in range(3):
            self._learn(View(frame))

    def update(self, frame: Frame, candidates: Sequence[Box] | None = None) -> Detection | None:
        if candidates is not None and not candidates:
            return None
        view = View(frame)
        boxes = self._scanner.search(view, Box(0, 0, *frame.size), self._box.w, self._box.h)
        odds = self._scanner.score(self._scanner.describe(view, boxes[:1]))
        if not (odds > 0).any():
            return None
        self._box = Box(*boxes[0].tolist())
        self._learn(view)
        return Detection(self._box, "target", float(1 / (1 + np.exp(-odds[0, 0]))))

    def _learn(self, view: View) -> None:
        found = self._scanner.search(view, Box(0, 0, *view.size), self._box.w, self._box.h)
        boxes = np.vstack([self._box, found])
        tracks = np.array([0] + [-1] * len(found))
        places, times = view.fractions(boxes).astype(np.float32), np.full(len(boxes), view.time)
        examples = Examples(self._scanner.describe(view, boxes), tracks, places, times)
        labels = np.zeros((len(boxes), 1), np.int8)
        for _ in pn_rounds(self._scanner, examples, labels, self._constraints):
            pass

    def save(self) -> Arrays:
        return {"weights": self._scanner.weights.copy(), "box": np.array(self._box, np.float32)}

    def load(self, arrays: Arrays) -> None:
        self._scanner.weights = checked(arrays, "weights", self._scanner.weights.shape)
        self._box = Box(*checked(arrays, "box", (4,)).tolist())
