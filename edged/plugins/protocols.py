"""The six kinds of plugin. Subclass one to inherit `warm` and `close`."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from edged.learning.examples import Examples, Labels, Scores
from edged.nouns.arrays import Arrays, Image
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Detection, Foreground, Look, Tracking


class Part(Protocol):
    """Anything that can be swapped between two frames."""

    def warm(self) -> None:
        """Do the slow things now, such as compiling, and leave no trace in what is learned."""
        return

    def close(self) -> None:
        """Give back what the garbage collector would not."""
        return


class Motion(Part, Protocol):
    @abstractmethod
    def apply(self, frame: Frame, hold: Sequence[Box] = ()) -> Foreground:
        """Find the foreground, and learn the scene outside `hold`. Frames are of one size."""


class Tracker(Part, Protocol):
    @abstractmethod
    def update(
        self, frame: Frame, foreground: Foreground, looks: Sequence[Look], allowed: int
    ) -> Tracking:
        """Follow things into this frame. Frames are of one size.

        `looks` have finished since the last frame. `allowed` is how many more the budget can pay
        for now: unspent ones add up to a few, and it stays 0 without a detector.
        """

    def finish(self) -> Tracking:
        """No frame will follow: report what is still held back. The core ends every track."""
        return Tracking()


class Detector(Part, Protocol):
    side: int
    """Larger regions are shrunk to this many pixels before `detect` sees them; 0 takes no looks."""

    @abstractmethod
    def detect(self, image: Image) -> Sequence[Detection]:
        """The objects in an RGB image, in its own pixels. It runs beside the frame loop."""


class Learner(Protocol):
    """What the P-N loop trains."""

    @abstractmethod
    def fit(self, examples: Examples, labels: Labels) -> None:
        """Learn from the labels that are set: afresh, or on top of what was learned before."""

    @abstractmethod
    def score(self, features: NDArray[Any]) -> Scores:
        """Log-odds for each row and class."""


class Saved(Protocol):
    @abstractmethod
    def save(self) -> Arrays:
        """All that was learned."""

    @abstractmethod
    def load(self, arrays: Arrays) -> None:
        """Take back what `save` gave. Raise ValueError or KeyError if the arrays do not fit."""


class Classifier(Learner, Saved, Part, Protocol):
    """Its `fit` always starts afresh, so a corrected label leaves nothing behind."""

    cache_key: str | None = None
    """Set it to have features stored with their crops, and change it when they change."""
    rounds: int = 2
    """Of the P-N loop, at most. Each costs a `fit`, and again for each check on held-out labels."""
    wary: bool = False
    """Set it if `fit` trusts `Examples.given` above guesses. It then keeps the guesses even when
    there are too few labels to check them."""

    @abstractmethod
    def describe(self, crops: Sequence[Image]) -> NDArray[Any]:
        """One row of features for each RGB crop, the same whatever has been learned."""

    def score_tracks(self, features: NDArray[Any], tracks: NDArray[np.int64]) -> Scores:
        """As `score`, told which track each row lies on, or -1. A track's rows are averaged
        afterwards, so override this only to judge them together."""
        return self.score(features)


class Constraint(Part, Protocol):
    @abstractmethod
    def correct(self, examples: Examples, scores: Scores, labels: Labels) -> Labels:
        """Labels to add to the training set `labels`: 1 (P), -1 (N), or 0 to pass."""


class Follower(Saved, Part, Protocol):
    """Follows one object. It begins with `start`, or with `load` after a restart."""

    @abstractmethod
    def start(self, frame: Frame, box: Box) -> None:
        """Learn the object in this box."""

    @abstractmethod
    def update(self, frame: Frame, candidates: Sequence[Box] | None = None) -> Detection | None:
        """The object in this frame, or None if it is not in view.

        With a fixed camera, `candidates` are the things that move, and it need look nowhere else.
        """
