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
    def __init__(self, bright: Image) -> None:
        self._anchor = bright.copy()
        self._seconds = np.zeros((3, *bright.shape), float32)

    def advance(self, bright: Image, cut: Image, held: Image, seconds: float) -> None:
        """Take in the weighted luma and the cut of a frame so many seconds after the last."""
        _advance(
            bright.ravel(),
            cut.ravel(),
            held.ravel(),
            seconds,
            self._anchor.ravel(),
            self._seconds.reshape(3, -1),
        )

    @property
    def rested(self) -> NDArray[Any]:
        """Seconds (h, w) for which each cell has been foreground and at rest."""
        return np.asarray(self._seconds[0])

    def resting(self) -> Image:
        """The foreground that is at rest."""
        return _from(self._seconds[0], REST)

    def stale(self, absorb: float) -> Image:
        """The cells that have been foreground for too long to be an object that passes."""
        _, covered, churned = self._seconds
        return _from(covered, absorb) | _from(churned, CHURN)


def _from(clock: NDArray[Any], seconds: float) -> Image:
    return (clock >= seconds).view(uint8) * uint8(255)


@kernel
def _advance(
    bright: Image, cut: Image, held: Image, seconds: float, anchor: Image, clocks: NDArray[Any]
) -> None:
    """Run the `clocks` (3, n) of rest, cover and unrest.

    `anchor` (n,) is `bright` as it last stirred.
    Where a cell is `held`, its rest counts no further than `REST`.
    """
    rested, covered, churned = clocks[0], clocks[1], clocks[2]
    step, zero = float32(seconds), float32(0)
    for i in range(cut.size):
        now, then, inside = bright[i], anchor[i], cut[i] != 0
        stirred = (uint8(max(now, then) - min(now, then)) > uint8(STIR)) | (not inside)
        anchor[i] = now if stirred else then
        rest = zero if stirred else rested[i] + step
        rested[i] = min(rest, float32(REST)) if held[i] else rest
        covered[i] = covered[i] + step if inside else zero
        unrest = step if inside & (rest < float32(REST)) else float32(-FADE) * step
        churned[i] = max(churned[i] + unrest, zero)
