"""31-channel histograms of oriented gradients, and pyramids of them."""

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

Floats: TypeAlias = NDArray[np.float32]

CELL = 4
"""Pixels across a cell. Roots see the image at half size, so their cells span twice this."""
DIRECTIONS = 18
AXES = DIRECTIONS // 2
CHANNELS = DIRECTIONS + AXES + 4
"""Signed directions, unsigned ones, and the energy under each of four normalisations."""
CLIP = 0.2
"""The most that one direction counts for after normalising, as in the paper."""
NOISE = 40.0
"""The length of a block's histogram under sensor noise alone. Flatter blocks are not amplified."""
MIRRORED = np.r_[
    (AXES - np.arange(DIRECTIONS)) % DIRECTIONS,
    DIRECTIONS + -np.arange(AXES) % AXES,
    DIRECTIONS + AXES + np.array([1, 0, 3, 2]),
]
"""The channel that each becomes when left and right are swapped."""


def _direction_table() -> NDArray[np.uint8]:
    """The direction of each gradient, indexed by its down and across parts plus 255."""
    steps = np.arange(-255, 256, dtype=np.float32)
    turns = np.arctan2(steps[:, None], steps) / (2 * np.pi)
    return np.asarray(np.rint(turns * DIRECTIONS) % DIRECTIONS, np.uint8)


_DIRECTION = _direction_table()


@kernel
def _vote(images: Image, direction: NDArray[np.uint8], votes: Floats) -> None:
    """Add each gradient of `images` (n, h, w) to its four nearest cells in `votes`, which is
    (n, h / CELL + 2, w / CELL + 2, DIRECTIONS) and so has a rim of one cell."""
    height, width = images.shape[1:]
    for n in range(len(images)):
        for y in range((votes.shape[1] - 2) * CELL):
            above, below = max(y - 1, 0), min(y + 1, height - 1)
            row = (y + CELL // 2) // CELL
            lower = np.float32(((y + CELL // 2) % CELL + 0.5) / CELL)
            for x in range((votes.shape[2] - 2) * CELL):
                left, right = max(x - 1, 0), min(x + 1, width - 1)
                down = np.int32(images[n, below, x]) - np.int32(images[n, above, x])
                across = np.int32(images[n, y, right]) - np.int32(images[n, y, left])
                length = np.sqrt(np.float32(down * down + across * across))
                to = direction[np.uint32(down + 255), np.uint32(across + 255)]
                if across == 0 and x & 1:
                    # Straight up or down lies between two directions: share it, as a mirror would.
                    to = np.uint8((DIRECTIONS + AXES - to) % DIRECTIONS)
                column = (x + CELL // 2) // CELL
                far = length * np.float32(((x + CELL // 2) % CELL + 0.5) / CELL)
                near = length - far
                votes[n, row, column, to] += near - near * lower
                votes[n, row, column + 1, to] += far - far * lower
                votes[n, row + 1, column, to] += near * lower
                votes[n, row + 1, column + 1, to] += far * lower


@kernel
def _normalise(votes: Floats, cells: Floats) -> None:
    """Fill `cells` (n, rows, columns, CHANNELS), all zero, from the `votes` inside their rim."""
    rows, columns = cells.shape[1:3]
    energy = np.empty((rows + 2, columns + 2), np.float32)
    gains = np.empty((rows + 1, columns + 1), np.float32)
    clip, half = np.float32(CLIP), np.float32(0.5)
    for n in range(len(cells)):
        for y in range(rows + 2):
            for x in range(columns + 2):
                row, column, total = min(max(y, 1), rows), min(max(x, 1), columns), np.float32(0)
                for axis in range(AXES):
                    total += (votes[n, row, column, axis] + votes[n, row, column, axis + AXES]) ** 2
                energy[y, x] = total
        for y in range(rows + 1):
            for x in range(columns + 1):
                block = energy[y, x] + energy[y, x + 1] + energy[y + 1, x] + energy[y + 1, x + 1]
                gains[y, x] = 1 / math.sqrt(block + NOISE**2)
        for y in range(rows):
            for x in range(columns):
                for corner in range(4):
                    gain, total = gains[y + corner // 2, x + corner % 2], np.float32(0)
                    for axis in range(AXES):
                        forth = votes[n, y + 1, x + 1, axis] * gain
                        back = votes[n, y + 1, x + 1, axis + AXES] * gain
                        cells[n, y, x, axis] += half * min(forth, clip)
                        cells[n, y, x, axis + AXES] += half * min(back, clip)
                        cells[n, y, x, axis + DIRECTIONS] += half * min(forth + back, clip)
                        total += min(forth, clip) + min(back, clip)
                    cells[n, y, x, DIRECTIONS + AXES + corner] = total * DIRECTIONS**-0.5


def hog(images: Image) -> Floats:
    """(n, h // CELL, w // CELL, CHANNELS) features of grey images (n, h, w)."""
    count, rows, columns = len(images), images.shape[1] // CELL, images.shape[2] // CELL
    votes = np.zeros((count, rows + 2, columns + 2, DIRECTIONS), np.float32)
    cells = np.zeros((count, rows, columns, CHANNELS), np.float32)
    _vote(np.ascontiguousarray(images), _DIRECTION, votes)
    _normalise(votes, cells)
    return cells


def halved(images: Image) -> Image:
    """Images (n, h, w) at half the size."""
    count, height, width = len(images), images.shape[1] // 2, images.shape[2] // 2
    stacked = images[:, : 2 * height, : 2 * width].reshape(-1, 2 * width)
    return cv2.resize(stacked, (width, count * height)).reshape(count, height, width)


class Level(NamedTuple):
    """Features of the same images, an octave apart."""

    coarse: Floats
    """What roots see."""
    fine: Floats
    """What parts see."""

    @classmethod
    def of(cls, images: Image) -> "Level":
        return cls(hog(halved(images)), hog(images))

    def take(self, which: NDArray[np.intp]) -> "Level":
        return Level(self.coarse[which], self.fine[which])

    def windows(self, places: NDArray[np.intp], shape: tuple[int, int]) -> "Level":
        """Those of this shape at `places` (n, 3): an image, a coarse row and a coarse column."""
        image, top, left = places.T[:, :, None, None]
        coarse, fine = (
            cells[
                image,
                n * top + np.arange(n * shape[0])[:, None],
                n * left + np.arange(n * shape[1]),
            ]
            for n, cells in enumerate(self, 1)
        )
        return Level(coarse, fine)


def pyramid(grey: Image, steps: int, fewest: int) -> Iterator[tuple[float, Level]]:
    """Levels at `steps` scales an octave, while they have `fewest` coarse cells each way.

    Each comes with the pixels of `grey` across one of its coarse cells.
    """
    for step in range(steps):
        scale = 2 ** (-step / steps)
        if min(grey.shape) * scale < 2 * CELL * fewest:
            return
        images = cv2.resize(grey, None, fx=scale, fy=scale)[None]
        fine = hog(images)
        while min(fine.shape[1:3]) >= 2 * fewest:
            images, scale = halved(images), scale / 2
            coarse = hog(images)
            yield CELL / scale, Level(coarse, fine)
            fine = coarse
