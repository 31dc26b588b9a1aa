"""The things that move in the street, and where each is at a given time."""

import bisect
import functools
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from edged.nouns.arrays import Image, Size
from edged.nouns.box import Box
from edged.nouns.observations import Category
from edged.street import figures
from edged.street.paint import Points, fill
from edged.street.scenery import metre

Waypoints: TypeAlias = Sequence[tuple[float, float, float]]
"""Rising times in seconds, each with the x and y of the actor's feet as fractions of the picture.

An actor exists from the first time to the last. It stands still between two equal places."""

STRIDE = 0.85
"""The ground that two steps cover, in heights of the actor."""
POSES = 8
"""Poses between legs together and legs apart."""
WINGS = 0.2
"""How far outside the picture `across` begins and ends, in widths: enough to hide a van."""

_GARMENTS = "top", "sleeves", "trim", "legs", "skin", "hair"
OUTFITS = {
    name: dict(zip(_GARMENTS, colours.split(), strict=True))
    for name, colours in {
        "red": "#c9303a #a82630 #f0e6dc #27324a #e8b896 #3b2a20",
        "blue": "#2d62b8 #234e94 #9cc2f0 #3a3a40 #9a6644 #17130f",
        "green": "#1f7a5c #175f47 #d8e0a0 #4a382a #e0ac84 #b8863c",
        "white": "#f0eee8 #d6d3cc #39465e #35507c #6e452c #17130f",
        "purple": "#74408f #5d3274 #e8c85a #202228 #f0c8a8 #7c3a1c",
        "black": "#24262b #34373e #8a8f98 #44546e #d8a47c #a8a8a8",
    }.items()
}


@functools.cache
def _posed(figure: Callable[[float], figures.Figure], pose: int) -> tuple[figures.Figure, Points]:
    """The figure in one of its few poses, and its lower left and upper right corners."""
    shapes = figure(pose / POSES)
    points = np.concatenate([points for _, points in shapes])
    return shapes, np.array([points.min(axis=0), points.max(axis=0)])


class Pose(NamedTuple):
    """An actor at one instant, in pixels."""

    box: Box
    feet: tuple[float, float]
    pixels_a_metre: tuple[float, float]
    shapes: figures.Figure
    paints: Mapping[str, str]

    def draw(self, picture: Image) -> None:
        scale, feet = np.array(self.pixels_a_metre), np.array(self.feet) - 0.5
        for paint, points in self.shapes:
            fill(picture, points * scale + feet, self.paints.get(paint, paint))


@dataclass(frozen=True, eq=False)
class Actor:
    label: str
    category: Category
    figure: Callable[[float], figures.Figure]
    path: Waypoints
    height: float | None = None
    """As a fraction of the picture's height. None is life size, in perspective."""
    paints: Mapping[str, str] = field(default_factory=dict)

    def pose(self, time: float, size: Size) -> Pose | None:
        """None before the actor's first waypoint and after its last."""
        if not self.path[0][0] <= time <= self.path[-1][0]:
            return None
        leg = max(1, bisect.bisect_left(self.path, time, key=lambda waypoint: waypoint[0]))
        (start, x0, y0), (end, x1, y1) = self.path[leg - 1], self.path[leg]
        done = (time - start) / (end - start)
        x, y = (x0 + done * (x1 - x0)) * size[0], (y0 + done * (y1 - y0)) * size[1]
        tall = float(_posed(self.figure, 0)[1][1, 1])
        scale = size[1] * (self.height / tall if self.height else metre(y / size[1]))
        strides = math.dist((x, y), (x0 * size[0], y0 * size[1])) / (STRIDE * tall * scale)
        shapes, corners = _posed(self.figure, round(POSES * math.sin(2 * math.pi * strides)))
        facing = self._facings[leg - 1]
        left, right = sorted((x + facing * scale * corners[:, 0]).tolist())
        box = Box(left, y - tall * scale, right - left, tall * scale)
        return Pose(box, (x, y), (facing * scale, -scale), shapes, self.paints)

    @functools.cached_property
    def _facings(self) -> list[float]:
        """1 for right and -1 for left on each leg of the path. One who stops does not turn."""
        steps = [after[1] - before[1] for before, after in itertools.pairwise(self.path)]
        first = next((step for step in steps if step), 1.0)
        held = itertools.accumulate(steps, lambda last, step: step or last, initial=first)
        return [math.copysign(1, step) for step in held][1:]


def across(start: float, seconds: float, y: float, leftward: bool = False) -> Waypoints:
    """A path from out of sight on one side to out of sight on the other."""
    first, last = (1 + WINGS, -WINGS) if leftward else (-WINGS, 1 + WINGS)
    return (start, first, y), (start + seconds, last, y)


def walker(path: Waypoints, outfit: str = "red", height: float | None = None) -> Actor:
    return Actor("person", "person", figures.person, path, height, OUTFITS[outfit])


def car(path: Waypoints, colour: str = "#2f6db5", height: float | None = None) -> Actor:
    return Actor("car", "vehicle", figures.saloon, path, height, {"body": colour})


def post_van(path: Waypoints, height: float | None = None) -> Actor:
    return Actor("post van", "vehicle", figures.van, path, height)


def fox(path: Waypoints, height: float | None = None) -> Actor:
    return Actor("fox", "animal", figures.red_fox, path, height)
