"""Crops as small rows of bytes, and the windows that are cut from them."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.parts.hog import CELL, Floats, Level

PIXELS = 3072
"""The most that a row holds: a few more than a window has. 30,000 rows take 92 MB."""
LONGEST = 255
"""A row's first two bytes are its height and width."""
STRIPS = (64, 96, 144)
"""Pixels that the rows of a collage are high: from about a window to twice that."""
WHOLE = (0.0, 0.0, 1.0, 1.0)


def pack(crops: Sequence[Image]) -> Image:
    """A row for each RGB crop: its height, its width and its grey pixels, shrunk to fit."""
    rows = np.zeros((len(crops), 2 + PIXELS), np.uint8)
    for row, crop in zip(rows, crops, strict=True):
        height, width = crop.shape[:2]
        scale = min(1.0, math.sqrt(PIXELS / (height * width)), LONGEST / max(height, width))
        size = max(1, int(width * scale)), max(1, int(height * scale))
        grey = cv2.resize(
            cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA
        )
        row[:2] = grey.shape
        row[2 : 2 + grey.size] = grey.ravel()
    return rows


def aspects(rows: Image) -> Floats:
    """The log of each crop's width over its height."""
    return np.log(rows[:, 1].astype(np.float32) / rows[:, 0])


def collage(rows: Image, crops: NDArray[np.intp], side: int) -> Image:
    """A square grey picture that is tiled with these crops, at a few sizes. Black without any."""
    picture = np.zeros((side, side), np.uint8)
    tiles, top = itertools.cycle(crops), 0
    for height in itertools.cycle(STRIPS):
        left = 0
        while len(crops) and left < side:
            grey = _grey(rows[next(tiles)])
            width = max(round(height * grey.shape[1] / len(grey)), CELL)
            room = picture[top : top + height, left : left + width]
            room[:] = cv2.resize(grey, (min(width, side), height))[: len(room), : room.shape[1]]
            left += width
        top += height
        if top >= side:
            break
    return picture


def _grey(row: Image) -> Image:
    height, width = row[:2].tolist()
    return row[2 : 2 + height * width].reshape(height, width)


class Views(NamedTuple):
    """Boxes in crops."""

    crops: NDArray[np.intp]
    """The row that each is cut from."""
    boxes: NDArray[np.float64]
    """(views, 4): x, y, w, h in fractions of the crop. A negative width mirrors the view."""

    @classmethod
    def whole(cls, crops: NDArray[np.intp]) -> "Views":
        return cls(crops, np.tile(WHOLE, (len(crops), 1)))

    @classmethod
    def joined(cls, *several: "Views") -> "Views":
        return cls(*(np.concatenate(each) for each in zip(*several, strict=True)))

    def mirrored(self) -> "Views":
        x, y, w, h = self.boxes.T
        return Views(self.crops, np.column_stack([x + w, y, -w, h]))

    def cut(self, rows: Image, shape: tuple[int, int]) -> Level:
        """The features of each view, stretched over a root of this many rows and columns."""
        height, width = 2 * CELL * shape[0], 2 * CELL * shape[1]
        sizes = rows[self.crops, 1::-1].astype(np.intp)
        steps = self.boxes[:, 2:] * sizes / (width, height)
        maps = np.zeros((len(sizes), 2, 3))
        maps[:, [0, 1], [0, 1]] = steps
        maps[:, :, 2] = self.boxes[:, :2] * sizes + (steps - 1) / 2
        images = np.empty((len(sizes), height, width), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for image, crop, to in zip(images, self.crops, maps, strict=True):
            grey = _grey(rows[crop])
            cv2.warpAffine(grey, to, (width, height), image, flags, cv2.BORDER_REPLICATE)
        return Level.of(images)
