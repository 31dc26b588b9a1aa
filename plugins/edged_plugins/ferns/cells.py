"""Colour and edges in cells of 2x2 pixels."""

import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

LUMA, RED, BLUE = range(3)
"""The first planes are Y, Cr and Cb."""
EDGES = 3
"""The first of four planes of edge strength: across, down and the two diagonals."""
PLANES = 7
REACH = 5
"""Cells across the neighbourhood that an edge is compared with, which cancels the lighting."""
NOISE = 4
"""Grey levels of edge strength that a flat surface may show."""
USUAL = 128
"""The value of an edge as strong as all four directions together are, on average, around it."""


@kernel
def cells(pictures: Image) -> NDArray[np.uint8]:
    """(n, h, w, 3) of Y, Cr and Cb to (PLANES, n, h / 2, w / 2)."""
    count, height, width = len(pictures), pictures.shape[1] // 2, pictures.shape[2] // 2
    planes = np.empty((PLANES, count, height, width), np.uint8)
    for n in range(count):
        picture = pictures[n]
        edges = _edges(picture)
        around = _neighbourhoods(edges)
        for y in range(height):
            for x in range(width):
                for c in range(3):
                    top = picture[2 * y, 2 * x, c] + picture[2 * y, 2 * x + 1, c]
                    bottom = picture[2 * y + 1, 2 * x, c] + picture[2 * y + 1, 2 * x + 1, c]
                    planes[c, n, y, x] = (top + bottom + 2) // 4
                gain = USUAL / (around[y, x] + NOISE)
                for way in range(4):
                    planes[EDGES + way, n, y, x] = min(edges[y, x, way] * gain, 255.0)
    return planes


@kernel
def _edges(picture: Image) -> NDArray[np.float32]:
    """How far the slope in each direction exceeds the mean of the four: (h / 2, w / 2, 4)."""
    height, width = picture.shape[0] // 2 * 2, picture.shape[1] // 2 * 2
    edges = np.zeros((height // 2, width // 2, 4), np.float32)
    zero, quarter, diagonal = np.float32(0), np.float32(0.25), np.float32(0.5**0.5)
    for y in range(height):
        above, row, below = picture[max(y - 1, 0)], picture[y], picture[min(y + 1, height - 1)]
        for x in range(width):
            dx = np.float32(row[min(x + 1, width - 1), 0]) - np.float32(row[max(x - 1, 0), 0])
            dy = np.float32(below[x, 0]) - np.float32(above[x, 0])
            slopes = abs(dx), abs(dy), abs(dx + dy) * diagonal, abs(dx - dy) * diagonal
            mean = (slopes[0] + slopes[1] + slopes[2] + slopes[3]) * quarter
            for way in range(4):
                edges[y >> 1, x >> 1, way] += max(slopes[way] - mean, zero) * quarter
    return edges


@kernel
def _neighbourhoods(edges: NDArray[np.float32]) -> NDArray[np.float64]:
    """The mean, over the cells within reach of each, of the sum of the four directions."""
    height, width, _ = edges.shape
    sums = np.zeros((height + 1, width + 1))
    for y in range(height):
        run = 0.0
        for x in range(width):
            run += edges[y, x, 0] + edges[y, x, 1] + edges[y, x, 2] + edges[y, x, 3]
            sums[y + 1, x + 1] = sums[y, x + 1] + run
    means = np.empty((height, width))
    for y in range(height):
        top, bottom = max(y - REACH // 2, 0), min(y + REACH // 2 + 1, height)
        for x in range(width):
            left, right = max(x - REACH // 2, 0), min(x + REACH // 2 + 1, width)
            inside = sums[bottom, right] - sums[bottom, left] - sums[top, right] + sums[top, left]
            means[y, x] = inside / ((bottom - top) * (right - left))
    return means
