"""Tells objects from blobs that hold none: ghosts, light and shade, gusts, and threads."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy import float32
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel
from edged_plugins.motion.bayes.features import ZERO, bounds

GHOST = 2.0
"""A blob whose outline is this many times sharper in the background is where something has left."""
OLD_GHOST, OLD = 1.1, 3.0
"""The ratio that is enough once a blob that nobody holds has been at rest for these seconds."""
ALIKE = 0.65
"""A blob whose gradients have this cosine with the background's is the scene in another light."""
CANCELS, SHARPER = 0.2, 1.45
"""A blob whose changes cancel to this share, and whose edges are less than so many times as sharp
as the background's, is the same leaves or waves in another order: a gust after a calm."""
OPEN = 0.4
"""The share of a part's rim that must face the background, for its outline to say anything."""
LEAST = 12
"""Cells in the smallest part that is judged apart from its blob."""
FAINT = 5.0
"""The mean step in colour below which an outline is the soft edge of a beam or a shadow."""
THIN, SLIM = 1.5, 90
"""A thread's area over its rim is below the one, and its rim squared over its area above the other.
For a walker the latter is about 40."""


class Measures(NamedTuple):
    """Sums over the cells of each blob."""

    area: NDArray[Any]
    rested: NDArray[Any]
    """Seconds at rest, up to `OLD` a cell."""
    shared: NDArray[Any]
    """The dot product of the frame's and the background's gradient."""
    texture: NDArray[Any]
    old_texture: NDArray[Any]
    """Their squares."""
    rim: NDArray[Any]
    """Sides of cells that face out of the blob."""
    facing: NDArray[Any]
    """Those that face the background."""
    outline: NDArray[Any]
    old_outline: NDArray[Any]
    """The steps in colour across those, in the frame and in the background."""
    change: NDArray[Any]
    """The distance in colour from the background."""
    brighter: NDArray[Any]
    bluer: NDArray[Any]
    redder: NDArray[Any]
    """The three differences in it, with their signs."""

    def stirred(self) -> NDArray[Any]:
        """Which blobs are the background's own texture, moved about."""
        net = np.abs(self.brighter) + np.abs(self.bluer) + np.abs(self.redder)
        alike = self.texture < SHARPER**2 * self.old_texture
        seamless = self.outline < SHARPER * self.old_outline
        return np.asarray((net < CANCELS * self.change) & alike & seamless)

    def ghosts(self) -> NDArray[Any]:
        """Which blobs have their outline in the background rather than in the frame."""
        age = self.rested / (OLD * np.maximum(self.area, 1))
        return np.asarray((GHOST + (OLD_GHOST - GHOST) * age) * self.outline < self.old_outline)


class Blobs:
    """The connected regions of `part`, which is the `cut` (h, w) or some of it."""

    def __init__(
        self, part: Image, cut: Image, features: Image, mean: NDArray[Any], rested: NDArray[Any]
    ) -> None:
        self._shape, self._bounds = part.shape, bounds(part, 1)
        count, self._labels = cv2.connectedComponents(part[self._bounds])
        corner = self._bounds[0].start, self._bounds[1].start
        self._sums = Measures(*_measure(self._labels, count, corner, cut, features, mean, rested))

    def scenery(self) -> Image | None:
        """The whole blobs that show only the scene, if there are any."""
        sums = self._sums
        alike = sums.shared > ALIKE * np.sqrt(sums.texture * sums.old_texture)
        return self._mask(
            sums.ghosts() | alike | sums.stirred() | (sums.outline < FAINT * sums.facing)
        )

    def ghost_parts(self) -> Image | None:
        """The parts that are ghosts although an object touches them, if there are any."""
        sums = self._sums
        return self._mask(sums.ghosts() & (sums.facing > OPEN * sums.rim) & (sums.area > LEAST))

    def threads(self) -> Image | None:
        """The blobs that are too thin for their length to be an object, if there are any."""
        area, rim = self._sums.area, self._sums.rim
        return self._mask((area < THIN * rim) & (rim * rim > SLIM * area))

    def _mask(self, chosen: NDArray[Any]) -> Image | None:
        if not np.count_nonzero(chosen):
            return None
        mask = np.zeros(self._shape, np.uint8)
        mask[self._bounds] = (chosen * np.uint8(255)).take(self._labels)
        return mask


@kernel
def _measure(
    labels: NDArray[Any],
    count: int,
    corner: tuple[int, int],
    cut: Image,
    features: Image,
    mean: NDArray[Any],
    rested: NDArray[Any],
) -> NDArray[Any]:
    """The `Measures` (13, count) for `features` and their `mean` (5, h, w).

    `labels` covers the blobs and a cell around them, from the row and column of `corner` on.
    """
    height, width = labels.shape
    top, left = corner
    cut, rested = cut[top:, left:], rested[top:, left:]
    features, mean = features[:, top:, left:], mean[:, top:, left:]
    sums, zero = np.zeros((count, 13), float32), float32(ZERO)
    for y in range(height):
        for x in range(width):
            label = labels[y, x]
            if label == 0:
                continue
            a, b = float32(features[3, y, x]) - zero, float32(features[4, y, x]) - zero
            c, d = mean[3, y, x] - zero, mean[4, y, x] - zero
            sums[label, 0] += float32(1)
            sums[label, 1] += min(rested[y, x], float32(OLD))
            sums[label, 2] += a * c + b * d
            sums[label, 3] += a * a + b * b
            sums[label, 4] += c * c + d * d
            for channel in range(3):
                difference = float32(features[channel, y, x]) - mean[channel, y, x]
                sums[label, 9] += abs(difference)
                sums[label, 10 + channel] += difference
            for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                oy, ox = y + down, x + right
                if not (0 <= oy < height and 0 <= ox < width) or labels[oy, ox]:
                    continue
                sums[label, 5] += 1
                if cut[oy, ox]:
                    continue
                sums[label, 6] += 1
                # The rim's own cells are mixed, so the step is taken from one further in.
                iy, ix = min(max(y - down, 0), height - 1), min(max(x - right, 0), width - 1)
                if not labels[iy, ix]:
                    iy, ix = y, x
                for channel in range(3):
                    step = float32(features[channel, iy, ix]) - float32(features[channel, oy, ox])
                    sums[label, 7] += abs(step)
                    sums[label, 8] += abs(mean[channel, iy, ix] - mean[channel, oy, ox])
    return sums.T
