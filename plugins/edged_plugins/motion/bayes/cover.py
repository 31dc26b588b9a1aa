"""How long each cell has been foreground, and whether it has been at rest meanwhile."""

from typing import Any

import numpy as np
from numpy import float32, uint8
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

STIR = 5
"""The change of a cell's weighted luma that ends its rest: a dozen grey levels."""
REST = 0.4
"""Seconds without such a change after which a cell is at rest. Few limbs pause for as long."""
CHURN = 8.0
"""Seconds of unrest in one place after which it is the scene that moves, as an escalator does."""
FADE = 2.0
"""Seconds that each second as background takes off that count."""


class Cover:
    def __init__(self, bright: Image, absorb: float) -> None:
        self._anchor, self._absorb = bright.flatten(), absorb
        self._clocks, self._masks = (
            np.zeros((3, bright.size), float32),
            np.zeros((2, bright.size), uint8),
        )
        self.rested = self._clocks[0].reshape(bright.shape)
        """Seconds for which each cell has been foreground and at rest, up to `REST` if held."""
        self.resting = self._masks[0].reshape(bright.shape)
        """The foreground that is at rest."""
        self.stale = self._masks[1].reshape(bright.shape)
        """The cells that have been foreground for too long to be an object that passes."""

    def advance(self, bright: Image, cut: Image, held: Image, seconds: float) -> None:
        """Take in the weighted luma and the cut of a frame so many seconds after the last."""
        pictures = bright.ravel(), cut.ravel(), held.ravel()
        _advance(*pictures, float(seconds), self._absorb, self._anchor, self._clocks, self._masks)


@kernel
def _advance(
    bright: Image,
    cut: Image,
    held: Image,
    seconds: float,
    absorb: float,
    anchor: Image,
    clocks: NDArray[Any],
    masks: Image,
) -> None:
    """Run the `clocks` (3, n) of rest, cover and unrest, and set the two `masks` (2, n) by them.

    `anchor` (n,) is `bright` as it last stirred. One loop over so many arrays would not vectorise.
    """
    rested, covered, churned, resting, stale = clocks[0], clocks[1], clocks[2], masks[0], masks[1]
    step, zero, rest = float32(seconds), float32(0), float32(REST)
    for i in range(cut.size):
        now, then = bright[i], anchor[i]
        calm = (uint8(max(now, then) - min(now, then)) <= uint8(STIR)) & (cut[i] != 0)
        anchor[i], resting[i] = then if calm else now, calm
    for i in range(cut.size):
        lasted = (rested[i] + step) * float32(resting[i])
        rested[i] = min(lasted, rest) if held[i] else lasted
        resting[i] = uint8(255) if lasted >= rest else uint8(0)
    for i in range(cut.size):
        unrest = step if cut[i] > resting[i] else float32(-FADE) * step
        churn, cover = max(churned[i] + unrest, zero), covered[i] + step
        cover = cover if cut[i] else zero
        churned[i], covered[i] = churn, cover
        stale[i] = (
            uint8(255) if (cover >= float32(absorb)) | (churn >= float32(CHURN)) else uint8(0)
        )
