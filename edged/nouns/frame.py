"""One picture from the camera, converted only as far as someone asks."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from edged.nouns.arrays import Image, Size
from edged.nouns.box import Box

WORKING_PIXELS = 320 * 240
"""Enough to see a person at the far side of a yard, and few enough for a Pi."""


def _to_rgb(black: int, luma_span: int, chroma_span: int) -> Image:
    """The 3x4 affine map from BT.601 YCbCr to RGB."""
    gains = np.array([[1, 0, 1.402], [1, -0.344136, -0.714136], [1, 1.772, 0]])
    gains *= 255 / np.array([luma_span, chroma_span, chroma_span])
    return np.column_stack([gains, -gains @ [black, 128, 128]]).astype(np.float32)


_TO_RGB = {False: _to_rgb(16, 219, 224), True: _to_rgb(0, 255, 255)}


def resize(image: Image, size: Size) -> Image:
    """The image at another size, at a cost that follows the result and not the original."""
    width, height = size
    if image.shape[1] > 2 * width and image.shape[0] > 2 * height:
        # Sampling at twice the size and halving averages 16 pixels for each one. A true area
        # average at an odd ratio costs ten times as much.
        image = cv2.resize(image, (2 * width, 2 * height))
    return cv2.resize(image, size)


@dataclass(frozen=True, eq=False)
class Frame:
    """The decoder's own planes. They may be shared with it, so never write to them."""

    time: float
    """Seconds since the source began. It rises strictly and never follows the wall clock."""
    planes: tuple[Image, Image, Image]
    """Y, Cb and Cr. The chroma planes may be smaller, and rows may be padded."""
    full_range: bool = False
    """Whether Y spans 0-255, as in JPEG, and not 16-235."""
    _resized: dict[tuple[int, Size], Image] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_rgb(cls, time: float, rgb: Image) -> "Frame":
        y, cr, cb = cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb))
        return cls(time, (y, cb, cr), full_range=True)

    @property
    def size(self) -> Size:
        height, width = self.planes[0].shape
        return width, height

    def working_size(self, pixels: int = WORKING_PIXELS) -> Size:
        """A size of the same shape with about this many pixels, even, and no larger."""
        width, height = self.size
        scale = min(1.0, math.sqrt(pixels / (width * height)))
        return max(2, int(width * scale + 0.5) & ~1), max(2, int(height * scale + 0.5) & ~1)

    def plane(self, index: int, size: Size) -> Image:
        """Y (0), Cb (1) or Cr (2) at this size, contiguous. Callers share it: do not write."""
        if (index, size) not in self._resized:
            self._resized[index, size] = resize(self.planes[index], size)
        return self._resized[index, size]

    def rgb(self, box: Box | None = None, longest: int | None = None) -> Image:
        """The picture or a box of it as RGB, shrunk if a side would pass `longest` pixels."""
        width, height = self.size
        box = box or Box(0, 0, width, height)
        rows, columns = box.slices(self.size)
        across, down = columns.stop - columns.start, rows.stop - rows.start
        scale = min(1.0, longest / max(across, down)) if longest else 1.0
        size = max(1, round(across * scale)), max(1, round(down * scale))
        cuts = []
        for plane in self.planes:
            high, wide = plane.shape
            part = box.scaled(wide / width, high / height).slices((wide, high))
            cuts.append(resize(plane[part], size))
        return cv2.transform(cv2.merge(cuts), _TO_RGB[self.full_range])
