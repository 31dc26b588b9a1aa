"""The regions of a mask, with the pieces of one walker put together again."""

from typing import NamedTuple

import numpy as np

from edged import Box, Image
from edged_plugins.trackers.blobs import find_blobs
from edged_plugins.trackers.ksp.stature import Stature

MOST_REGIONS = 48
"""In one mask. The largest are kept."""
ALIGNED = 0.3
"""The share of the narrower piece's columns that the other must span."""
WHOLE = (0.7, 1.15)
"""The range of a whole walker's height, as a share of the usual."""


class Region(NamedTuple):
    box: Box
    area: int
    shape: Image
    """The mask of this region alone, inside its box."""


def find_regions(mask: Image, least: float, stature: Stature | None) -> list[Region]:
    """Those of at least `least` pixels, the largest first."""
    blobs = find_blobs(mask)
    groups: list[tuple[Box, list[int]]] = []
    for blob in np.argsort(-blobs.areas, kind="stable")[:MOST_REGIONS].tolist():
        piece = Box(*blobs.boxes[blob].tolist())
        for index, (box, members) in enumerate(groups):
            if stature and _cut_across(box, piece, stature):
                groups[index] = _union(box, piece), [*members, blob]
                break
        else:
            groups.append((piece, [blob]))
    regions = []
    for box, members in groups:
        area = int(blobs.areas[members].sum())
        if area >= least:
            shades = np.zeros(len(blobs.areas) + 1, np.uint8)
            shades[1:][members] = 255
            regions.append(Region(box, area, shades[blobs.labels[box.slices(mask.shape[::-1])]]))
    return regions


def _union(a: Box, b: Box) -> Box:
    x, y = min(a.x, b.x), min(a.y, b.y)
    return Box(x, y, max(a.x + a.w, b.x + b.w) - x, max(a.y + a.h, b.y + b.h) - y)


def _cut_across(large: Box, small: Box, stature: Stature) -> bool:
    """Whether these are the top and the bottom of one walker."""
    both = _union(large, small)
    height, shared = stature.height(both.y + both.h), large.w + small.w - both.w
    fits = both.h <= WHOLE[1] * height and both.w <= 2 * stature.width * height
    return fits and shared >= ALIGNED * min(large.w, small.w)
