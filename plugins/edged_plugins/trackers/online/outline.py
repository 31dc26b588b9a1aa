"""The shape of the pixels that a track owns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged_plugins.kernel import kernel
from edged_plugins.trackers.online.template import Rectangle

THIN = 0.1
"""Outer rows with less than this share of the fullest are shadow or noise."""


@kernel
def _span(counts: NDArray[Any], thin: float) -> tuple[int, int]:
    least, first, last = thin * counts.max(), 0, len(counts)
    while counts[first] < least:
        first += 1
    while counts[last - 1] < least:
        last -= 1
    return first, last


@kernel
def outline(
    window: Rectangle,
    thin: float,
    slot: int,
    owners: NDArray[Any],
    labels: NDArray[Any],
    blobs: int,
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The slot's pixels within a window: their sides, their contacts, and their count by blob.

    Sides are (2, 2): left and right, top and bottom. `thin` is THIN for columns. Contacts are
    (2, 2, 2): the share of each side that touches foreground with no owner, and with another.
    """
    height, width = owners.shape
    left, top = max(0, round(window[0])), max(0, round(window[1]))
    right, bottom = (
        min(width, round(window[0] + window[2])),
        min(height, round(window[1] + window[3])),
    )
    sides, contacts, counts = np.zeros((2, 2)), np.zeros((2, 2, 2)), np.zeros(blobs, np.int32)
    if right <= left or bottom <= top:
        return sides, contacts, counts
    columns, rows = np.zeros(right - left, np.int32), np.zeros(bottom - top, np.int32)
    for y in range(top, bottom):
        for x in range(left, right):
            if owners[y, x] == slot:
                columns[x - left] += 1
                rows[y - top] += 1
                counts[labels[y, x] - 1] += 1
    sides[0, 0], sides[0, 1] = _span(columns, thin)
    sides[1, 0], sides[1, 1] = _span(rows, THIN)
    for end in range(2):
        sides[0, end] += left
        sides[1, end] += top
    for axis in range(2):
        low, high = int(sides[1 - axis, 0]), int(sides[1 - axis, 1])
        for end in range(2):
            beyond = int(sides[axis, end]) + end - 1
            if 0 <= beyond < owners.shape[1 - axis]:
                for along in range(low, high):
                    y, x = (beyond, along) if axis else (along, beyond)
                    if labels[y, x] and owners[y, x] != slot:
                        contacts[axis, end, int(owners[y, x] > 0)] += 1 / (high - low)
    return sides, contacts, counts
