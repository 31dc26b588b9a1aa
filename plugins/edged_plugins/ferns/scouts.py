"""Ferns that find where a class is in a picture. They are trained from tight crops alone.

A crop shows what a well-placed window looks like. Badly placed ones are made from it too: a part
of it, or all of it off centre or too small, on ground of the colour of its corners.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.ferns.cells import window_leaves
from edged_plugins.ferns.draw import LEAVES, draw, edging, shading
from edged_plugins.ferns.kernels import Bytes, Floats, total
from edged_plugins.ferns.weights import trained

WINDOW = 16
"""Cells across and down an object, whatever its shape."""
SIDE = 2 * WINDOW
"""Pixels."""
TESTS = draw([[edging] * 3, [edging, shading, shading]], 144, WINDOW)
"""None looks at colour, which would tie an object to the ground that it was seen on."""
SLACK = 0.1
"""Much, since some of a track's crops show a post before it, or nothing."""
GOOD, BAD = 4, 13
"""Windows that are made from each crop."""
PAIRS = 3
"""The last of them hold the object twice, as one box around two neighbours would."""
FAINTEST = 0.3
"""The least contrast that they are given, since the object may come before darker ground."""
MOST = 600
"""Crops of a class, and patches of the empty scene, that a scout learns from."""

_SPREAD = np.array(
    # Least and most, in crops: size, distance off centre across, and down.
    [[[0.96, 1.04], [0, 0.05], [0, 0.025]]] * GOOD
    + [[[0.4, 0.7], [0, 0.2], [0, 0.25]]] * 2
    + [[[0.65, 0.82], [0, 0.08], [0, 0.15]]] * 2
    + [[[0.8, 1.15], [0.25, 0.6], [0, 0.08]]] * 2
    + [[[0.85, 1.15], [0, 0.1], [0.12, 0.4]]] * 2
    + [[[1.2, 1.6], [0, 0.1], [0, 0.18]]] * 2
    + [[[1.1, 1.4], [0.15, 0.35], [0.04, 0.16]]] * PAIRS
)


def placements(crop: Image) -> Image:
    """(GOOD + BAD, SIDE, SIDE, 3) in Y, Cr and Cb. They are random, but the same for one crop."""
    square = cv2.resize(crop, (2 * SIDE, 2 * SIDE), interpolation=cv2.INTER_AREA)
    square = cv2.cvtColor(square, cv2.COLOR_RGB2YCrCb)
    ground = np.median(square[[0, 0, -1, -1], [0, -1, 0, -1]], axis=0).tolist()
    random = np.random.default_rng(int(square.sum()))
    drawn = random.uniform(_SPREAD[..., 0], _SPREAD[..., 1])
    drawn[:, 1:] *= random.choice([-1, 1], (len(drawn), 2))
    windows = np.empty((len(drawn), 2 * SIDE, 2 * SIDE, 3), np.uint8)
    for index, (size, across, down) in enumerate(drawn):
        mirror, around = size * (-1) ** index, None if index < GOOD else ground
        windows[index] = _window(square, (mirror, size), (across, down), around)
        if index >= len(drawn) - PAIRS:
            twin = _window(square, (-mirror, size), (-across, -down), around)
            first, second = (np.abs(each[..., 0] - ground[0]) for each in (windows[index], twin))
            np.copyto(windows[index], twin, where=(second > first)[..., None])
    halved = cv2.resize(windows.reshape(-1, 2 * SIDE, 3), (SIDE, len(drawn) * SIDE))
    placed = halved.reshape(-1, SIDE, SIDE, 3)
    placed[..., 0] = placed[..., 0] * random.uniform(FAINTEST, 1, (len(drawn), 1, 1))
    return placed


def _window(
    square: Image, size: tuple[float, float], off: tuple[float, float], ground: list[float] | None
) -> Image:
    """A window of this size and this far off centre, in squares. Without `ground`, the square's
    border repeats."""
    warp = np.column_stack([np.diag(size), (SIDE - 0.5) * (1 + 2 * np.array(off) - size)])
    border = cv2.BORDER_CONSTANT if ground else cv2.BORDER_REPLICATE
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(square, warp, (2 * SIDE, 2 * SIDE), None, flags, border, ground or 0)


def scout_leaves(crop: Image) -> Bytes:
    """(GOOD + BAD, ferns)."""
    return window_leaves(placements(crop), TESTS)


def scout(found: Bytes, own: NDArray[np.bool_], empty: NDArray[np.bool_]) -> Floats:
    """Weights from `scout_leaves`: those of a class's own crops, and of patches of the scene.

    The median well-placed window totals 1.
    """
    crops, patches = _thinned(own), _thinned(empty)
    good = np.zeros((len(crops) + len(patches), GOOD + BAD), bool)
    good[: len(crops), :GOOD] = True
    windows = found[np.concatenate([crops, patches])].reshape(-1, len(TESTS))
    weights = trained(windows, good.ravel(), LEAVES, SLACK)
    if len(crops):
        weights /= max(float(np.median(total(windows[good.ravel()], weights))), 0.1)
    return weights


def _thinned(marked: NDArray[np.bool_]) -> NDArray[np.intp]:
    rows = np.flatnonzero(marked)
    return rows[:: len(rows) // MOST + 1]
