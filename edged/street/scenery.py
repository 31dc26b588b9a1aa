"""The empty street. Places are fractions of the picture, with y down."""

import math

import cv2
import numpy as np

from edged.nouns.arrays import Image, Size
from edged.nouns.box import Box
from edged.street.paint import Points, fill, oval, polygon, slab, ycbcr

LAWN, FAR_PAVEMENT, FAR_LANE, NEAR_LANE, NEAR_PAVEMENT = 0.47, 0.55, 0.68, 0.81, 0.94
"""The height in the picture at which feet and wheels touch each strip of ground."""
POST = 0.66, 0.985
"""The foot of the lamp post, which everything passes behind."""
FOLIAGE = Box(0.0, 0.04, 0.22, 0.46)
"""The tree and its bushes."""
DRAWN_SIZE = 1280, 720
"""The scenery is drawn at one size and then resized, so that every camera sees the same street."""
GRAIN = (1, 2.0), (3, 3.0), (12, 1.5), (60, 2.0)
"""The texture of all surfaces: the size of a speck in drawn pixels, and its grey levels."""
SWAY = 0.005
"""How far leaves move in a wind of 1, as a fraction of the picture's height."""
BRANCH_RATES, GUST_RATE = (1.9, 3.1, 5.3), 0.37
"""In radians a second. None is a multiple of another, so that the sway does not repeat."""


def metre(y: float) -> float:
    """The fraction of the picture's height that a metre spans for something standing at y."""
    return 0.15 * max(y - 0.05, 0.1)


class _Sketch:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        width, height = DRAWN_SIZE
        sky = np.linspace(ycbcr("#7db7e8"), ycbcr("#e3f0f5"), height // 2).astype(np.uint8)
        self.picture = np.zeros((height, width, 3), np.uint8)
        self.picture[: len(sky)] = sky[:, None]

    def add(self, colour: str, points: Points) -> None:
        fill(self.picture, points * DRAWN_SIZE, colour)

    def ground(self) -> None:
        for x in np.arange(0, 1.1, 0.07):
            self.add("#7fa583", oval(x, 0.38, 0.06, self.rng.uniform(0.07, 0.14), 24))
        strips = (
            *((0.38, "#78a850"), (0.5, "#c4bdb0"), (0.57, "#918c84"), (0.582, "#676a71")),
            *((0.845, "#d9d4ca"), (0.86, "#b9b2a5")),
        )
        for top, colour in strips:
            self.add(colour, slab(0, top, 1, 1))
        for x in np.arange(-0.2, 1.2, 0.05):
            for top, bottom in (0.502, 0.568), (0.862, 1.0):
                far, near = (0.5 + (x - 0.5) * metre(y) / metre(0.7) for y in (top, bottom))
                self.add("#a59e92", polygon(far, top, near, bottom))
        for x in np.arange(0.02, 1, 0.17):
            self.add("#e6e3d8", slab(x, 0.708, x + 0.08, 0.715))

    def house(self, x: float, wall: str, roof: str, door: str) -> None:
        self.add("#cdbfa3", polygon(x + 0.08, 0.42, x + 0.11, 0.42, x + 0.115, 0.5, x + 0.075, 0.5))
        self.add("#8b5a48", slab(x + 0.14, 0.06, x + 0.158, 0.14))
        self.add(wall, slab(x, 0.18, x + 0.19, 0.425))
        self.add(roof, polygon(x - 0.012, 0.185, x + 0.03, 0.09, x + 0.16, 0.09, x + 0.202, 0.185))
        for left, top in (0.018, 0.21), (0.078, 0.21), (0.138, 0.21), (0.018, 0.32), (0.138, 0.32):
            self.add("#fbf8f0", slab(x + left, top, x + left + 0.034, top + 0.068))
            for pane in x + left + 0.003, x + left + 0.019:
                self.add("#54748c", slab(pane, top + 0.006, pane + 0.012, top + 0.06))
        self.add("#fbf8f0", slab(x + 0.077, 0.314, x + 0.113, 0.425))
        self.add(door, slab(x + 0.081, 0.322, x + 0.109, 0.425))
        for side in 0.03, 0.16:
            self.bush(x + side, 0.425, 0.036, 0.024, 160)

    def bush(self, x: float, y: float, across: float, up: float, leaves: int) -> None:
        greens = "#2c5a2e", "#3b7136", "#4f8a3d", "#6ba449", "#8fbf5c"
        self.add(greens[0], oval(x, y, across * 0.92, up * 0.92))
        for reach, angle, shade in self.rng.random((leaves, 3)):
            right, down = np.sqrt(reach) * np.sin(2 * np.pi * angle + np.array([np.pi / 2, 0]))
            green = greens[int(1 + 3 * shade - down * 0.99)]
            self.add(green, oval(x + across * right, y + up * down, 0.0035, 0.0045, 5))

    def grain(self) -> None:
        width, height = DRAWN_SIZE
        luma = self.picture[..., 0].astype(np.float32)
        for speck, levels in GRAIN:
            specks = self.rng.standard_normal((height // speck, width // speck), np.float32)
            rough = slice(round(0.18 * height), None)  # The sky stays smooth.
            luma[rough] += levels * cv2.resize(specks, DRAWN_SIZE)[rough]
        self.picture[..., 0] = luma.clip(0, 255)


def backdrop(size: Size, rng: np.random.Generator) -> Image:
    """All that never moves, as (height, width, 3) Y, Cb and Cr."""
    sketch = _Sketch(rng)
    sketch.ground()
    sketch.house(0.25, "#e9d8b4", "#9c4f3c", "#2f5d7c")
    sketch.house(0.5, "#c0765a", "#4d5560", "#27493a")
    sketch.house(0.76, "#c3d3d6", "#7a4a40", "#a8323a")
    sketch.add("#5a4130", polygon(0.095, 0.47, 0.102, 0.25, 0.118, 0.25, 0.125, 0.47))
    sketch.bush(0.11, 0.21, 0.09, 0.14, 1500)
    sketch.bush(0.06, 0.43, 0.05, 0.055, 350)
    sketch.bush(0.155, 0.435, 0.05, 0.05, 350)
    sketch.grain()
    return cv2.resize(sketch.picture, size, interpolation=cv2.INTER_AREA)


class Leaves:
    """Bends the foliage of a backdrop: each branch its own way, in gusts."""

    def __init__(self, still: Image, wind: float, rng: np.random.Generator) -> None:
        height, width = still.shape[:2]
        self._where = FOLIAGE.scaled(width, height).slices((width, height))
        self._still = still[self._where]
        high, wide = self._still.shape[:2]
        self._grid = np.vstack(np.meshgrid(np.arange(wide), np.arange(high))).astype(np.float32)
        green = cv2.blur((self._still[..., 1] < 120).astype(np.float32), (high // 16 + 1,) * 2)

        def bend(pixels: float) -> Image:
            branches = np.pad(pixels * rng.standard_normal((9, 7), np.float32), 1)
            return cv2.resize(branches, (wide, high)) * green

        reach = wind * SWAY * height
        self._bends = [np.vstack([bend(reach), bend(reach / 2)]) for _ in BRANCH_RATES]

    def draw(self, picture: Image, time: float) -> None:
        gust = 0.7 + 0.3 * math.sin(GUST_RATE * time)
        places: Image = self._grid
        for bend, rate in zip(self._bends, BRANCH_RATES, strict=True):
            places = cv2.scaleAdd(bend, gust * math.sin(rate * time), places)
        x, y = np.split(places, 2)
        picture[self._where] = cv2.remap(
            self._still, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
