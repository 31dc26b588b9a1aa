"""A crop as one row of bytes: the leaves that it falls into."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from edged import Image, colours
from edged_plugins.ferns import scouts
from edged_plugins.ferns.cells import window_leaves
from edged_plugins.ferns.draw import DEPTH, draw, edging, proportion, tinting
from edged_plugins.ferns.kernels import LEVEL, Bytes

WINDOW = 16
"""Cells across and down an object, whatever its shape."""
FORM_TESTS = draw(
    [[edging] * 3, [proportion, edging, edging], [proportion, proportion, edging], [tinting] * 3],
    256,
    WINDOW,
)
"""Ferns on places in the crop. They tell kinds of thing apart."""
COLOUR_FERNS = 384
"""Ferns on how much of a colour a stripe holds. They tell things of one kind apart."""
FERNS = COLOUR_FERNS + len(FORM_TESTS)
BANDS, BINS = 8, 5
"""The layout of `colours`: stripes, then luma and two chromas."""
AMOUNTS = 0.007, 0.15
"""The range of thresholds on its values: from a trace of a colour to a fifth of a stripe."""
LEVELS_PER_DOUBLING = 48
"""Of a box's width over its height, so that a byte spans 1:6 to 6:1."""
STRANGERS = 48
"""Random pictures that every class is trained against."""

ROW = np.dtype(
    [
        ("views", np.uint8, (2, FERNS)),  # The crop and its mirror image.
        ("shape", np.uint8),
        ("scout", np.uint8, (scouts.GOOD + scouts.BAD, len(scouts.TESTS))),
    ]
)


def _colour_tests() -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Bins and thresholds, (COLOUR_FERNS, DEPTH). Most things are dull, so most bins are too."""
    random, size = RandomState(0), (COLOUR_FERNS, DEPTH)
    chromas = random.normal(BINS // 2, 0.8, (2, *size)).round().clip(0, BINS - 1).astype(int)
    places = random.randint(BANDS, size=size), random.randint(BINS, size=size), *chromas
    return np.ravel_multi_index(places, (BANDS, BINS, BINS, BINS)), random.uniform(*AMOUNTS, size)


_BINS, _THRESHOLDS = _colour_tests()


def describe(crops: Sequence[Image]) -> Bytes:
    """(crops, bytes of ROW)."""
    rows, side = np.zeros(len(crops), ROW), 2 * WINDOW
    small = np.empty((len(crops), side, side, 3), np.uint8)
    for row, square, crop in zip(rows, small, crops, strict=True):
        squeezed = cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA)
        square[:] = cv2.cvtColor(squeezed, cv2.COLOR_RGB2YCrCb)
        doublings = np.log2(crop.shape[1] / crop.shape[0])
        row["shape"] = np.clip(LEVEL + LEVELS_PER_DOUBLING * doublings, 0, 255)
        row["scout"] = scouts.scout_leaves(crop)
        answers = colours([crop], BANDS)[0, _BINS] > _THRESHOLDS
        row["views"][:, :COLOUR_FERNS] = np.packbits(answers, axis=1, bitorder="little").T
    for view, seen in enumerate([small, small[:, :, ::-1]]):
        rows["views"][:, view, COLOUR_FERNS:] = window_leaves(seen, FORM_TESTS, rows["shape"])
    return rows.view(np.uint8).reshape(len(crops), ROW.itemsize)


def fields(features: Bytes) -> NDArray[np.void]:
    """What `describe` gave, with the names of ROW."""
    return np.ascontiguousarray(features).view(ROW)[:, 0]


def aspect(shapes: Bytes) -> float:
    """The usual width over height of crops with these shapes."""
    return float(2 ** ((np.median(shapes) - LEVEL) / LEVELS_PER_DOUBLING)) if len(shapes) else 1.0


@cache
def strangers() -> Bytes:
    """The views of random blotches. They have what all pictures share, which so counts for no
    class, even if nothing else was shown that is not of it."""
    random, crops = RandomState(0), []
    for _ in range(STRANGERS):
        blotches = random.normal(random.uniform(50, 170), 45, (6, 6, 1))
        tinted = blotches + random.normal(0, 6, 3) + random.normal(0, 5, (6, 6, 3))
        size = random.randint(20, 64, 2).tolist()
        crops.append(cv2.resize(tinted.clip(0, 255).astype(np.uint8), size))
    return np.asarray(fields(describe(crops))["views"])
