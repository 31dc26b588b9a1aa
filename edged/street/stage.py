"""Films actors in the street."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from edged.nouns.arrays import Image, Size
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Category
from edged.street import figures
from edged.street.actors import Actor, Pose
from edged.street.scenery import POST, Leaves, backdrop

NOISE = 1.5
"""The sensor's noise in grey levels: a fair camera by day."""
NOISE_FIELDS = 1 << 16
"""Each frame's noise is one of this many windows on a strip made once, which costs no time."""
LIGHT_SWING, LIGHT_PERIOD = 0.06, 120.0
"""Daylight rises and falls by this fraction, in this many seconds."""
SHADOW = 0.25
"""The fraction of light that is missing on the ground under an actor."""


class Truth(NamedTuple):
    id: int
    label: str
    category: Category
    box: Box
    """In pixels: the part within the picture, whether or not something stands before it."""


class Effect:
    """Weather, lighting or a fault. Pictures are (height, width, 3), full-range Y, Cb and Cr.

    A method may change the picture that it is given. The truth takes no account of effects.
    """

    def under(self, picture: Image, time: float) -> Image:
        """The scenery, before the actors are drawn."""
        return picture

    def over(self, picture: Image, time: float) -> Image:
        """The whole view, before the sensor adds its noise."""
        return picture


class Street:
    """A frame depends only on the arguments here and its time, so any can be asked for.

    Actors have ids from 1 in the order given. Raising `wind` makes leaves sway further.
    """

    def __init__(
        self,
        size: Size = (640, 360),
        fps: float = 10,
        seed: int = 0,
        actors: Iterable[Actor] = (),
        effects: Iterable[Effect] = (),
        wind: float = 1.0,
    ) -> None:
        self.size, self.fps, self.seed = size, fps, seed
        self.actors, self.effects = tuple(actors), tuple(effects)
        rng = np.random.default_rng(seed)
        self._backdrop = backdrop(size, rng)
        self._leaves = Leaves(self._backdrop, wind, rng)
        noise = rng.standard_normal(size[0] * size[1] + NOISE_FIELDS, np.float32)
        self._noise = (128 + NOISE * noise).round().astype(np.uint8)
        post = Actor("post", "unknown", figures.lamp_post, ((0, *POST), (1, *POST))).pose(0, size)
        assert post is not None
        self._post = post

    def frames(self, seconds: float | None = None) -> Iterator[Frame]:
        """The frames of the first so many seconds, or without end."""
        indices = itertools.count() if seconds is None else range(round(seconds * self.fps))
        return (self.frame(index / self.fps) for index in indices)

    def frame(self, time: float) -> Frame:
        picture = self._backdrop.copy()
        self._leaves.draw(picture, time)
        for effect in self.effects:
            picture = effect.under(picture, time)
        poses = [pose for _, _, pose in self._in_view(time)]
        for pose in poses:
            self._shade(picture, pose)
        for pose in sorted([*poses, self._post], key=lambda pose: pose.feet[1]):
            pose.draw(picture)
        for effect in self.effects:
            picture = effect.over(picture, time)
        return self._sense(picture, time)

    def truth(self, time: float) -> list[Truth]:
        return [
            Truth(number, actor.label, actor.category, pose.box.clipped(self.size))
            for number, actor, pose in self._in_view(time)
        ]

    def cast(self, time: float) -> Iterable[tuple[int, Actor]]:
        """The actors that may be in view, with their ids."""
        return enumerate(self.actors, 1)

    def _in_view(self, time: float) -> Iterator[tuple[int, Actor, Pose]]:
        for number, actor in self.cast(time):
            pose = actor.pose(time, self.size)
            if pose and pose.box.clipped(self.size).area:
                yield number, actor, pose

    def _shade(self, picture: Image, pose: Pose) -> None:
        x, _, width, height = pose.box
        patch = Box(x, pose.feet[1] - 0.06 * height, width, 0.1 * height)
        luma = picture[patch.slices(self.size)][..., 0]
        high, wide = luma.shape
        light = np.ones((high, wide), np.float32)
        cv2.ellipse(light, (((wide - 1) / 2, (high - 1) / 2), (wide, high), 0), (1 - SHADOW,), -1)
        luma[:] = luma * light

    def _sense(self, picture: Image, time: float) -> Frame:
        width, height = self.size
        light = 1 + LIGHT_SWING * math.sin(2 * math.pi * time / LIGHT_PERIOD)
        start = np.random.default_rng([self.seed, round(time * 1000)]).integers(NOISE_FIELDS)
        noise = self._noise[start : start + width * height].reshape(height, width)
        y, cb, cr = cv2.split(picture)
        half = (width + 1) // 2, (height + 1) // 2
        y = cv2.addWeighted(y, light, noise, 1, -128)
        return Frame(time, (y, cv2.resize(cb, half), cv2.resize(cr, half)), full_range=True)
