"""Nuisances to stage in the street. Times are seconds; places are fractions of the picture."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

import cv2
import numpy as np

from edged import Box
from edged.street import Effect
from edged.street.paint import fill, oval

COARSE = 64, 36


def size_of(picture):
    return picture.shape[1], picture.shape[0]


def chance(time, salt):
    """Random numbers that depend only on the frame's time."""
    return np.random.default_rng([salt, round(time * 1000)])


def lit(picture, gain):
    """The picture under `gain` times the light: a number, or a coarse map of the view."""
    if np.ndim(gain) == 0:
        grey = 128 * (1 - gain)
        return cv2.transform(picture, np.column_stack([gain * np.eye(3), [0, grey, grey]]))
    gain = cv2.resize(gain.astype(np.float32), size_of(picture))
    y, *chroma = cv2.split(picture)
    chroma = [cv2.multiply(c - np.float32(128), gain) for c in chroma]
    chroma = [cv2.add(c, 128.0, dtype=cv2.CV_8U) for c in chroma]
    return cv2.merge([cv2.multiply(y, gain, dtype=cv2.CV_8U), *chroma])


def pool(x, y, across, down):
    """A coarse map that is 1 within an oval and falls softly to 0 around it."""
    xs, ys = np.meshgrid(*(np.linspace(0, 1, n) for n in COARSE))
    return np.clip(2.5 - 2 * np.hypot((xs - x) / across, (ys - y) / down), 0, 1)


def veil(picture, cover, level):
    """Mix a grey level into the luma as far as `cover` (0 to 255, full size) says."""
    luma = picture[..., 0]
    luma[:] = luma + (np.float32(level) - luma) * (cover / np.float32(255))
    return picture


def moved(picture, across, down, degrees=0.0):
    width, height = size_of(picture)
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    turn[:, 2] += across * width, down * height
    return cv2.warpAffine(picture, turn, (width, height), borderMode=cv2.BORDER_REFLECT)


@dataclass
class CloudShadow(Effect):
    """A soft-edged shadow, half as wide as the picture, crosses it once."""

    start: float = 5.0
    seconds: float = 12.0
    depth: float = 0.4

    def over(self, picture, time):
        done = (time - self.start) / self.seconds
        if not 0 < done < 1:
            return picture
        return lit(picture, 1 - self.depth * pool(1.7 * done - 0.35, 0.65, 0.27, 0.45))


@dataclass
class Headlights(Effect):
    """The beam of an unseen car sweeps the road, again and again."""

    start: float = 5.0
    every: float = 60.0
    seconds: float = 3.0
    gain: float = 1.8

    def over(self, picture, time):
        done = (time - self.start) % self.every / self.seconds
        if time < self.start or done > 1:
            return picture
        return lit(picture, 1 + (self.gain - 1) * pool(1.5 * done - 0.25, 0.72, 0.2, 0.2))


@dataclass
class LightsOn(Effect):
    """Dusk, until a floodlight comes on that is brightest in the middle."""

    at: float = 10.0
    dusk: float = 0.35

    def over(self, picture, time):
        return lit(picture, self.dusk if time < self.at else 0.7 + 0.45 * pool(0.5, 0.7, 0.5, 0.6))


@dataclass
class Infrared(Effect):
    """The camera's night mode: no colour, bright leaves, a dark sky, light falling off."""

    at: float = 10.0

    def over(self, picture, time):
        if time < self.at:
            return picture
        glow = cv2.transform(picture, np.array([[0.7, -1.2, -0.9, 290], *[[0, 0, 0, 128]] * 2]))
        return lit(glow, 0.55 + 0.55 * pool(0.5, 0.75, 0.55, 0.6))


@dataclass
class NightNoise(Effect):
    """A dark picture at high gain: coarse grain in brightness and colour."""

    levels: float = 8.0
    light: float = 0.4

    def over(self, picture, time):
        width, height = size_of(picture)
        grain = chance(time, 1).standard_normal((height // 2, width // 2, 3), np.float32)
        grain *= np.float32([1, 0.5, 0.5]) * self.levels * 1.6  # Enlarging takes the 1.6 away.
        grain = cv2.resize(grain, (width, height))
        return cv2.add(lit(picture, self.light), grain, dtype=cv2.CV_8U)


@dataclass
class Rain(Effect):
    """Pale slanting streaks, new in every frame."""

    drops: int = 150
    start: float = 0.0

    def over(self, picture, time):
        if time < self.start:
            return picture
        width, height = size_of(picture)
        rng = chance(time, 2)
        tops = rng.random((self.drops, 2)) * [width, height]
        ends = tops + rng.uniform(0.03, 0.1, (self.drops, 1)) * [0.2 * height, height]
        cover = np.zeros((height, width), np.uint8)
        streaks = np.stack([tops, ends], axis=1).astype(np.int32)
        cv2.polylines(cover, streaks, False, 110, max(1, height // 360), cv2.LINE_AA)
        return veil(picture, cover, 235)


@dataclass
class Insects(Effect):
    """Moths near the lens: bright smears that dart about at one or two pictures a second."""

    count: int = 3
    start: float = 3.0

    def over(self, picture, time):
        if time < self.start:
            return picture
        width, height = size_of(picture)
        for moth in range(self.count):
            rates, phases = np.random.default_rng(moth).uniform(0.5, 1.5, (2, 3, 2))
            for moment in np.linspace(time, time + 0.02, 4):
                waves = np.sin(rates * [[1], [5], [17]] * moment + 7 * phases)
                x, y = (0.5 + [0.6, 0.25, 0.06] @ waves) * [width, height]
                fill(picture, oval(x, y, 0.012 * height, 0.009 * height), "#f4f4f0")
        return picture


@dataclass
class SpiderThread(Effect):
    """A bright, blurred thread across the lens that sways in the draught."""

    start: float = 3.0

    def over(self, picture, time):
        if time < self.start:
            return picture
        width, height = size_of(picture)
        down = np.linspace(0, 1, 20)
        sway = 0.04 * math.sin(2.3 * time) + 0.02 * math.sin(5.9 * time)
        points = np.column_stack([0.3 + 0.25 * down + sway * np.sin(np.pi * down), down])
        cover = np.zeros((height, width), np.uint8)
        thick = max(1, height // 120)
        cv2.polylines(cover, [(points * [width, height]).astype(np.int32)], False, 200, thick)
        return veil(picture, cv2.blur(cover, (thick + 1, thick + 1)), 245)


@dataclass
class Clock(Effect):
    """The date and time, burned into a corner. Every digit of it changes at `turn` seconds."""

    place: tuple = (0.6, 0.06)
    turn: int = 20

    def over(self, picture, time):
        width, height = size_of(picture)
        text = str(datetime(2030, 1, 1) + timedelta(seconds=int(time) - self.turn))
        corner = round(self.place[0] * width), round(self.place[1] * height)
        for level, shift in (0, max(1, height // 360)), (255, 0):
            where = corner[0] + shift, corner[1] + shift
            font = cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(picture, text, where, font, height / 600, (level, 128, 128), 2)
        return picture


@dataclass
class Knock(Effect):
    """The camera is knocked to a new view, and stays there."""

    at: float = 10.0
    across: float = 0.15
    down: float = -0.1
    degrees: float = 4.0

    def over(self, picture, time):
        return picture if time < self.at else moved(picture, self.across, self.down, self.degrees)


@dataclass
class Shake(Effect):
    """A camera on a pole in the wind. `reach` is the usual shift."""

    reach: float = 0.005
    start: float = 0.0

    def over(self, picture, time):
        if time < self.start:
            return picture
        return moved(picture, *chance(time, 3).normal(0, self.reach, 2) * [0.5, 1])


@dataclass
class Water(Effect):
    """Rippling, glinting water in place of the road. Actors pass before it."""

    where: Box = Box(0, 0.58, 1, 0.27)  # noqa: RUF009

    def under(self, picture, time):
        water = picture[self.where.scaled(*size_of(picture)).slices(size_of(picture))]
        x, y = np.meshgrid(*(np.linspace(0, 1, n, dtype=np.float32) for n in (160, 48)))
        waves = np.random.default_rng(4).uniform([-90, 20, 2], [90, 70, 7], (6, 3)).tolist()
        swell = sum(np.sin(a * x + b * y - rate * time % math.tau) for a, b, rate in waves)
        glints = 70 * (swell + chance(time, 5).normal(0, 0.6, swell.shape) > 3.5)
        water[:] = 0, 150, 108
        water[..., 0] = cv2.resize(105 + 10 * swell + glints, size_of(water)).clip(0, 255)
        return picture
