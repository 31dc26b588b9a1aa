"""Edges in cells of 2x2 pixels, with the lighting cancelled."""

import numpy as np

from edged_plugins.ferns.kernels import Bytes, Floats
from edged_plugins.kernel import kernel

DIRECTIONS = 4
"""The first planes are edge strength: across, down and the two diagonals."""
PLANES = DIRECTIONS + 2
"""The last two are the slope with its sign, across and down."""


@kernel
def edges(pictures: Bytes, noise: float) -> Floats:
    """(n, h, w) of luma to (PLANES, n, h / 2, w / 2), as shares of the slope around each cell.

    `noise` is the slope, in grey levels over two pixels, that a flat surface may show.
    """
    count, height, width = pictures.shape
    rows, columns = height // 2, width // 2
    cells = np.empty((PLANES + 1, count, rows, columns), np.float32)
    fine = np.zeros((PLANES + 1, height * width), np.float32)
    for n in range(count):
        _slopes(pictures[n].ravel(), width, fine)
        for plane in range(PLANES + 1):
            _pool(fine[plane].reshape(height, width), cells[plane, n])
        gains = _around(cells[PLANES, n]).ravel()
        for i in range(len(gains)):
            gains[i] = np.float32(1) / (gains[i] + np.float32(noise))
        for plane in range(PLANES):
            values = cells[plane, n].ravel()
            for i in range(len(values)):
                values[i] *= gains[i]
    return cells[:PLANES]


@kernel
def _slopes(pixels: Bytes, width: int, fine: Floats) -> None:
    """For each pixel off the border: how far its slope in each direction exceeds the mean of the
    four, its signed slopes, and that mean. Rows are laid end to end."""
    left, right, below = pixels[width - 1 :], pixels[width + 1 :], pixels[2 * width :]
    across, down, mean = fine[4, width:], fine[5, width:], fine[6, width:]
    for i in range(len(below)):
        across[i] = np.float32(right[i]) - np.float32(left[i])
        down[i] = np.float32(below[i]) - np.float32(pixels[i])
    across[::width] = across[width - 1 :: width] = 0
    root = np.float32(0.5**0.5)
    for i in range(len(below)):
        dx, dy = across[i], down[i]
        mean[i] = (abs(dx) + abs(dy) + (abs(dx + dy) + abs(dx - dy)) * root) * np.float32(0.25)
    for way, (x, y) in enumerate(((1.0, 0.0), (0.0, 1.0), (0.7071, 0.7071), (0.7071, -0.7071))):
        strength = fine[way, width:]
        for i in range(len(below)):
            excess = abs(np.float32(x) * across[i] + np.float32(y) * down[i]) - mean[i]
            strength[i] = max(excess, np.float32(0))


@kernel
def _pool(fine: Floats, cells: Floats) -> None:
    for y in range(cells.shape[0]):
        top, bottom, row = fine[2 * y], fine[2 * y + 1], cells[y]
        for x in range(len(row)):
            four = top[2 * x] + top[2 * x + 1] + bottom[2 * x] + bottom[2 * x + 1]
            row[x] = four * np.float32(0.25)


@kernel
def _around(cells: Floats) -> Floats:
    """The mean of the 5x5 cells around each, with the border repeated."""
    rows, columns = cells.shape
    means, line = np.empty_like(cells), np.empty(columns + 4, np.float32)
    for y in range(rows):
        line[:] = 0
        for near in range(y - 2, y + 3):
            row = cells[min(max(near, 0), rows - 1)]
            for x in range(columns):
                line[x + 2] += row[x]
        line[:2], line[-2:] = line[2], line[-3]
        for x in range(columns):
            five = line[x] + line[x + 1] + line[x + 2] + line[x + 3] + line[x + 4]
            means[y, x] = five * np.float32(1 / 25)
    return means
