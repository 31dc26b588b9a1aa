"""Smooth-edged polygons on a picture of full-range Y, Cb and Cr."""

import functools
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from edged.nouns.arrays import Image

Points: TypeAlias = NDArray[np.float64]
"""The corners of a polygon, (n, 2)."""

SUBPIXEL_BITS = 4
"""Corners fall on sixteenths of a pixel, so that slow things glide."""


@functools.lru_cache(maxsize=256)
def ycbcr(colour: str) -> tuple[float, float, float]:
    """A colour written as `#rrggbb`, in the picture's channels."""
    rgb = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8).reshape(1, 1, 3)
    y, cr, cb = cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb).ravel().tolist()
    return y, cb, cr


def fill(picture: Image, pixels: Points, colour: str) -> None:
    corners = (pixels * (1 << SUBPIXEL_BITS)).astype(np.int32)
    cv2.fillPoly(picture, [corners], ycbcr(colour), cv2.LINE_AA, SUBPIXEL_BITS)


def polygon(*numbers: float) -> Points:
    return np.array(numbers, np.float64).reshape(-1, 2)


def slab(x0: float, y0: float, x1: float, y1: float) -> Points:
    return polygon(x0, y0, x1, y0, x1, y1, x0, y1)


def oval(x: float, y: float, across: float, up: float, corners: int = 14) -> Points:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.column_stack([x + across * np.cos(angles), y + up * np.sin(angles)])


def limb(joints: Points, *radii: float) -> Points:
    """The outline of a chain of joints, each as thick as its radius."""
    along = np.gradient(joints, axis=0)
    side = along[:, ::-1] * [1, -1] * (np.array(radii) / np.hypot(*along.T))[:, None]
    return np.concatenate([joints + side, (joints - side)[::-1]])
