"""Tells objects from blobs that hold none: ghosts, light and shade, gusts, and threads."""

from typing import Any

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
SUMS = 13
"""For each blob, the sums that `_measure` takes."""
OBJECT, SCENERY, THREAD = range(3)


class Blobs:
    """The connected regions of the `cut` (h, w), or of a `part` of it, each with its verdict."""

    def __init__(
        self,
        cut: Image,
        features: Image,
        mean: NDArray[Any],
        rested: NDArray[Any],
        part: Image | None = None,
    ) -> None:
        regions = cut if part is None else part
        self._shape, self._bounds = cut.shape, bounds(regions, 1)
        count, self._labels = cv2.connectedComponents(regions[self._bounds])
        corner, sums = (
            (self._bounds[0].start, self._bounds[1].start),
            np.zeros((count, SUMS), float32),
        )
        _measure(self._labels, corner, cut, features, mean, rested, sums)
        self._verdicts = np.zeros(count, np.uint8)
        _judge(sums, part is None, self._verdicts)

    def mask(self, verdict: int) -> Image | None:
        """The blobs with this verdict, if there are any."""
        if verdict not in self._verdicts.tolist():
            return None
        mask = np.zeros(self._shape, np.uint8)
        mask[self._bounds] = ((self._verdicts == verdict) * np.uint8(255)).take(self._labels)
        return mask


@kernel
def _judge(sums: NDArray[Any], whole: bool, verdicts: Image) -> None:
    """Set the `verdicts` (n,) by the `sums` (n, 13). Of a mere part, only the outline tells."""
    for blob in range(1, len(sums)):
        row = sums[blob]
        area, rested, shared, texture, old_texture = row[0], row[1], row[2], row[3], row[4]
        rim, facing, outline, old_outline = row[5], row[6], row[7], row[8]
        change, net = row[9], abs(row[10]) + abs(row[11]) + abs(row[12])
        ghost = (GHOST + (OLD_GHOST - GHOST) * rested / (OLD * area)) * outline < old_outline
        relit = shared > ALIKE * np.sqrt(texture * old_texture) or outline < FAINT * facing
        seamless = texture < SHARPER**2 * old_texture and outline < SHARPER * old_outline
        if not whole:
            verdicts[blob] = SCENERY if ghost and facing > OPEN * rim and area > LEAST else OBJECT
        elif ghost or relit or (seamless and net < CANCELS * change):
            verdicts[blob] = SCENERY
        elif area < THIN * rim and rim * rim > SLIM * area:
            verdicts[blob] = THREAD


@kernel
def _measure(
    labels: NDArray[Any],
    corner: tuple[int, int],
    cut: Image,
    features: Image,
    mean: NDArray[Any],
    rested: NDArray[Any],
    sums: NDArray[Any],
) -> None:
    """Add up the `sums` (blobs, 13) over each blob, for `features` and their `mean` (5, h, w).

    0-1: cells, and their seconds at rest. 2-4: the dot product of the frame's and the background's
    gradient, and their squares. 5-6: sides of cells that face out of the blob, and those that face
    the background. 7-8: the steps in colour across the latter, in the frame and in the background.
    9-12: the distance in colour from the background, and its three parts with their signs.

    `labels` covers the blobs and a cell around them, from the row and column of `corner` on.
    """
    height, width = labels.shape
    top, left = corner
    cut, rested = cut[top:, left:], rested[top:, left:]
    features, mean = features[:, top:, left:], mean[:, top:, left:]
    zero = float32(ZERO)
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
