"""Filter responses, and the best place for each part by the generalised distance transform."""

import cv2
import numpy as np
from numpy.typing import NDArray

from edged_plugins.kernel import kernel
from edged_plugins.parts.hog import CHANNELS, Floats


@kernel
def _add_taps(taps: Floats, sums: Floats) -> None:
    """Sum `taps` (h, w, filters, n, rows, columns), each weight vector's product with each cell,
    into `sums` (filters, n, rows, columns). Sums within h or w of the far edges are of no use."""
    high, wide, filters, _, _, columns = taps.shape
    products, totals = taps.reshape(high, wide, filters, -1), sums.reshape(filters, -1)
    for f in range(filters):
        total = totals[f]
        for y in range(high):
            for x in range(wide):
                shifted = products[y, x, f, y * columns + x :]
                for i in range(len(shifted)):
                    total[i] += shifted[i]


def responses(cells: Floats, filters: Floats) -> Floats:
    """(filters, n, rows - h + 1, columns - w + 1): `filters` (filters, h, w, CHANNELS) at each
    place in `cells` (n, rows, columns, CHANNELS). One matrix product does nearly all the work."""
    count, high, wide, _ = filters.shape
    images, rows, columns, _ = cells.shape
    weights = filters.transpose(1, 2, 0, 3).reshape(-1, CHANNELS)
    taps = weights @ cells.reshape(-1, CHANNELS).T
    sums = np.zeros((count, images, rows, columns), np.float32)
    _add_taps(taps.reshape(high, wide, count, images, rows, columns), sums)
    return np.ascontiguousarray(sums[:, :, : rows - high + 1, : columns - wide + 1])


@kernel
def transform(
    lines: Floats, slope: float, curve: float, first: int, count: int
) -> tuple[Floats, NDArray[np.int32]]:
    """The distance transform of each of `lines` (n, m, length), in time linear in its length.

    For each of `count` anchors a = first, first + 2, ..., it finds the place q with the most
    line[q] - slope (q - a) - curve (q - a)^2. The values and the places come as (n, count, m),
    so that a second call transforms the other axis.
    """
    images, across, length = lines.shape
    best = np.empty((images, count, across), np.float32)
    places = np.empty((images, count, across), np.int32)
    # The upper envelope of one parabola for each place: its members, and where each takes over.
    members, starts = np.zeros(length, np.int32), np.empty(length)
    for n in range(images):
        for m in range(across):
            top, members[0], starts[0] = 0, 0, -np.inf
            for q in range(1, length):
                while True:
                    p = members[top]
                    drop = (lines[n, m, p] - lines[n, m, q]) / (q - p)
                    start = ((drop + slope) / curve + p + q) / 2
                    if top == 0 or start > starts[top]:
                        break
                    top -= 1
                top += 1
                members[top], starts[top] = q, start
            at = 0
            for index in range(count):
                anchor = first + 2 * index
                while at < top and starts[at + 1] < anchor:
                    at += 1
                move = members[at] - anchor
                best[n, index, m] = lines[n, m, members[at]] - (slope + curve * move) * move
                places[n, index, m] = members[at]
    return best, places


def place(
    response: Floats, anchor: NDArray[np.int32], cost: Floats, roots: tuple[int, ...]
) -> tuple[Floats, NDArray[np.int32]]:
    """A part's best score (n, rows, columns) for each of `roots` places of its root, and its
    row and column (n, 2) for the first of them. `response` is (n, fine rows, fine columns)."""
    (row, column), (down, across) = anchor.tolist(), cost.tolist()
    along, columns = transform(response, across[0], across[1], column, roots[1])
    best, rows = transform(along, down[0], down[1], row, roots[0])
    top = rows[:, 0, 0]
    return best, np.column_stack([top, columns[np.arange(len(top)), 0, top]])


def peaks(scores: Floats, most: int) -> NDArray[np.intp]:
    """The image, row and column of the highest local maxima of `scores` (n, rows, columns)."""
    tops = scores == [cv2.dilate(each, np.ones((3, 3), np.uint8)) for each in scores]
    return np.argwhere(tops)[np.argsort(-scores[tops], kind="stable")[:most]]
