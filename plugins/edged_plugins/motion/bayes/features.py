"""What is compared: five numbers for each cell of 2x2 pixels."""

from typing import Any

import cv2
import numpy as np
from numpy import float32, int32, uint8
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

CHANNELS = 5
"""Luma, two of chroma, and the luma's gradient across and down."""
LUMA = 0.4
"""Weight of a grey level. It counts least, since light and shade change it most."""
CHROMA = 1.5
"""Weight of a level of Cb or Cr."""
GRADIENT = 0.28
"""Weight of the summed steps between a cell's corners."""
ZERO = 128
"""Where a channel that has a sign keeps its zero."""
PEDESTAL = 16
"""Grey levels added to the luma, so that ratios of dark pixels are not all noise."""
SQUARE = np.ones((3, 3), uint8)


def halve(image: Image) -> Image:
    """The mean of each 2x2 pixels."""
    return cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))


def grown(image: Image) -> Image:
    """The greatest of each 3x3 pixels."""
    return cv2.dilate(image, SQUARE)


def bounds(mask: Image, margin: int) -> tuple[slice, slice]:
    """The rows and columns that hold all of the mask and a margin, as far as the picture goes."""
    x, y, width, height = cv2.boundingRect(mask)
    return slice(max(y - margin, 0), y + height + margin), slice(
        max(x - margin, 0), x + width + margin
    )


def describe(luma: Image, grey: Image, cb: Image, cr: Image, gain: NDArray[Any]) -> Image:
    """Features (5, h, w) of a picture under `gain` times its light, scaled so that distances add.

    `luma` is (2h, 2w), and `grey` is its half. The others are (h, w) too.
    """
    corners = halve(cv2.copyMakeBorder(luma[:, :-1], 1, 3, 1, 0, cv2.BORDER_REPLICATE))
    features = np.empty((CHANNELS, *grey.shape), uint8)
    _describe(grey, cb, cr, corners, gain, features)
    return features


def scale(features: NDArray[Any], gain: NDArray[Any]) -> None:
    """Put `features` (5, h, w) under `gain` (h, w) times their light."""
    for channel, plane in enumerate(features):
        zero = float32(ZERO if channel else 0)
        plane[:] = cv2.convertScaleAbs(np.maximum((plane - zero) * gain + zero, 0))


def grey_of(features: NDArray[Any]) -> Image:
    """The grey levels that these features describe."""
    grey: Image = cv2.convertScaleAbs(features[0], alpha=1 / LUMA, beta=-PEDESTAL)
    return grey


@kernel
def _level(value: Any) -> Any:
    return uint8(min(max(int32(value + float32(0.5)), int32(0)), int32(255)))


@kernel
def _describe(
    grey: Image, cb: Image, cr: Image, corners: Image, gain: NDArray[Any], out: Image
) -> None:
    """`corners` (h + 2, w) is the luma about each cell's upper left corner."""
    width, zero, gains = grey.shape[1], float32(ZERO), gain.ravel()
    bright, colour, slope = float32(LUMA), float32(CHROMA), float32(GRADIENT)
    levels, into = grey.ravel(), out[0].ravel()
    for i in range(into.size):
        into[i] = _level((float32(levels[i]) + float32(PEDESTAL)) * gains[i] * bright)
    for channel in (1, 2):
        levels, into = (cb if channel == 1 else cr).ravel(), out[channel].ravel()
        for i in range(into.size):
            into[i] = _level((float32(levels[i]) - zero) * gains[i] * colour + zero)
    flat = corners.ravel()
    for channel, step, side in ((3, 1, width), (4, width, 1)):
        a, b, c, into = flat[side:], flat[step:], flat[step + side :], out[channel].ravel()
        for i in range(into.size):
            rise = float32(b[i]) + float32(c[i]) - float32(flat[i]) - float32(a[i])
            into[i] = _level(rise * gains[i] * slope + zero)
        out[channel, :, -1] = ZERO  # These cells' right corners are those of the next row.
