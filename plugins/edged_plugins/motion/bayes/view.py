"""Tells why much of the picture has changed: new light, a new view, or something near the lens."""

import math
from enum import Enum, auto
from typing import Any

import cv2
import numpy as np
from numpy import float32
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel
from edged_plugins.motion.bayes import shake
from edged_plugins.motion.bayes.features import ZERO, grey_of

MUCH = 0.04
"""The share of the picture that must be foreground for the question to be asked."""
EVERY = 0.25
"""Seconds for which an answer stands, unless it is that the camera has moved."""
TILES = 8, 6
"""The picture's structure is compared in so many tiles across and down."""
PLAIN = 2.0
"""The mean squared gradient below which a tile has no structure to lose."""
KEPT = 0.35
"""The agreement of gradients, from 0 by chance to 1, at which a tile shows the same things."""
RELIT = 0.4
"""The share of tiles that are foreground, yet show the same things, when the light has switched."""
LEAP, JUMP = 0.05, 0.15
"""When the camera moves, the one share of the picture turns foreground from one frame to the next,
and the other of the structure is lost."""
HIDDEN = 0.8
"""The share of the structure that is lost when nothing is left of the old view."""
STIR, RESTLESS = 12, 0.15
"""Grey levels by which this share of the picture changes when something is before the lens."""
SUDDEN = 0.5
"""Seconds within which a knock hides the old view. Someone who walks up takes longer."""
SETTLE, SETTLE_GRADUAL = 1.0, 10.0
"""Seconds that a view must last to be the new one, if it came suddenly and if it did not."""
SHAKY, SHAKY_SECONDS = 0.4, 5.0
"""A camera that has been off centre for this share of so many seconds jolts all the time."""
DRIFT, DISPLACED = 2, 7
"""Pixels of lasting shift that the background follows, and that are a new view."""


class Change(Enum):
    NONE = auto()
    LIGHT = auto()
    """The same things in another kind of light."""
    JOLT = auto()
    """The camera has moved, and may yet swing back. The cut means nothing."""
    VIEW = auto()
    """The camera has settled on a new view."""


class View:
    def __init__(self, time: float) -> None:
        self._asked, self._share = -math.inf, 0.0
        self._clear = self._time = time
        self._shaky = 0.0
        self._jolted: float | None = None
        self._hidden: tuple[float, float, Image] | None = None
        self._shift, self._shifted = (0, 0), time

    @property
    def in_doubt(self) -> bool:
        """Whether this may be a new view."""
        return self._jolted is not None or self._hidden is not None

    def drifted(self, time: float, shift: tuple[int, int]) -> bool:
        """Take in the camera's shake, and say whether it has come to rest a little aside."""
        rate, self._time = min(1.0, (time - self._time) / SHAKY_SECONDS), time
        self._shaky += rate * (any(shift) - self._shaky)
        if math.hypot(*shift) < DRIFT or math.dist(shift, self._shift) > 1.5:
            self._shift, self._shifted = shift, time
        return time - self._shifted >= SETTLE / 2 and math.hypot(*shift) < DISPLACED

    def judge(self, time: float, features: Image, mean: NDArray[Any], cut: Image) -> Change:
        """What has happened to the view, given the `cut` of `features` against their `mean`."""
        if time - self._shifted >= SETTLE and math.hypot(*self._shift) >= DISPLACED:
            return Change.VIEW
        share = cv2.countNonZero(cut) / cut.size
        leapt, self._share = share > self._share + LEAP, share
        if share < MUCH:
            self._asked, self._clear = -math.inf, time
            self._jolted = self._hidden = None
        elif leapt or self._jolted is not None or time >= self._asked + EVERY:
            lost, relit = _shares(features, mean, cut)
            suspect = self._jolted is not None or (leapt and lost > JUMP and self._shaky < SHAKY)
            before = max(self._asked, self._clear)
            self._asked = time
            if relit > RELIT:
                return Change.LIGHT
            grey = grey_of(features)
            if not (suspect and shake.has_moved(grey, grey_of(mean))):
                self._jolted = None
            elif self._jolted is None:
                self._jolted = time
            if lost < HIDDEN:
                self._hidden = None
                self._clear = time if lost < JUMP else self._clear
            elif self._stays_hidden(time, grey, before - self._clear < SUDDEN):
                return Change.VIEW
        if self._jolted is None:
            return Change.NONE
        return Change.VIEW if time - self._jolted >= SETTLE else Change.JOLT

    def _stays_hidden(self, time: float, grey: Image, sudden: bool) -> bool:
        """Whether a picture with nothing of the old view has been at rest for long enough."""
        wait, since, rest = self._hidden or (SETTLE if sudden else SETTLE_GRADUAL, time, grey)
        if np.mean(cv2.absdiff(grey, rest) > STIR) > RESTLESS:
            wait, since, rest = wait, time, grey
        self._hidden = wait, since, rest
        return time - since >= wait


def _shares(features: Image, mean: NDArray[Any], cut: Image) -> tuple[float, float]:
    """Of the tiles with structure, the share that has lost it, and that has changed but kept it."""
    agreement, texture, old_texture, covered, cells = _tile_sums(features, mean, cut)
    marked = old_texture > PLAIN * cells
    kept = agreement > KEPT * np.sqrt(texture * old_texture)
    tiles = max(1, marked.sum())
    return (marked & ~kept).sum() / tiles, (marked & kept & (3 * covered > cells)).sum() / tiles


@kernel
def _tile_sums(features: Image, mean: NDArray[Any], cut: Image) -> NDArray[Any]:
    """Sums (5, tiles) over every other row of `features` and `mean` (5, h, w) and `cut` (h, w).

    They are how far the two gradients lie along each other rather than across (infrared may turn
    an edge's sign), the square of each, the cells of the cut, and all cells.
    """
    height, width = cut.shape
    sums, zero = np.zeros((5, TILES[1], TILES[0]), float32), float32(ZERO)
    for y in range(0, height, 2):
        for column in range(TILES[0]):
            tile = sums[:, y * TILES[1] // height, column]
            for x in range(column * width // TILES[0], (column + 1) * width // TILES[0]):
                a, b = float32(features[3, y, x]) - zero, float32(features[4, y, x]) - zero
                c, d = mean[3, y, x] - zero, mean[4, y, x] - zero
                tile[0] += abs(a * c + b * d) - abs(a * d - b * c)
                tile[1] += a * a + b * b
                tile[2] += c * c + d * d
                tile[3] += float32(cut[y, x] > 0)
                tile[4] += float32(1)
    return sums.reshape(5, -1)
