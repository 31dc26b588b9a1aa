"""Follows the object from one frame to the next. It adapts within seconds, and forgets as fast."""

import math
from typing import NamedTuple

import numpy as np

from edged import Arrays, Box
from edged_plugins.ferns.kernels import Bytes
from edged_plugins.ferns.weights import checked
from edged_plugins.followers.pn.correlation import SIDE, Correlation, Spectrum, spectrum, vertex
from edged_plugins.followers.pn.flow import flow
from edged_plugins.followers.pn.palette import Palette
from edged_plugins.followers.pn.sizer import Sizer
from edged_plugins.followers.pn.view import View, surroundings

MARGIN = 2.0
"""Mean sides of the box that the searched region adds to it."""
COLOUR = 1.4
"""The weight of the palette's response beside the filter's."""
SHAPE_MEMORY, COLOUR_MEMORY, SIZE_MEMORY, PEAK_MEMORY = 1.5, 5.0, 3.0, 1.0
"""Seconds in which each forgets all but 1/e."""
LESSON_EVERY = 0.1
"""Seconds between lessons while the object looks as usual."""
LONGEST_LESSON = 0.3
"""Seconds that one frame may stand for, so that a gap does not wipe out what was learned."""
CHANGING = 0.75
"""Strength below which the object is changing or has jumped: then flow is asked where it went,
and every frame is a lesson."""
FIRST_STEPS = 6
"""Of ADMM, to settle on the first frame."""
FIRST_PEAK = 0.7
"""What later frames reach of the first frame's response to itself."""
FAINTEST = 0.1
"""No response below this becomes the usual one, or a blank picture would count as a match."""
YOUTH = 4
"""Lessons that are taken from every frame, before any is skipped."""
AGREED = 0.6
"""Overlap at which flow only confirms the filter."""


class Match(NamedTuple):
    box: Box
    strength: float
    """The filter's response, as a share of what it has lately been."""


class Tracker:
    def __init__(self) -> None:
        self._correlation, self._palette, self._sizer = Correlation(), Palette(), Sizer()
        self._usual, self._lessons, self._learned = 1.0, YOUTH, -math.inf

    @classmethod
    def on(cls, view: View, box: Box) -> "Tracker":
        """A tracker that knows this box and nothing else."""
        self = cls()
        self._sizer.begin(view, box)
        for _ in range(FIRST_STEPS):
            self._learn(view, box, 1.0, 1.0)
        self._usual = max(FIRST_PEAK * self.locate(view, box).strength, FAINTEST)
        self._lessons, self._learned = 1, view.time
        return self

    def locate(self, view: View, near: Box) -> Match:
        region = surroundings(near, MARGIN)
        cell_w, cell_h = region.w / SIDE, region.h / SIDE
        colours, features = _seen(view, region)
        shape = self._correlation.response(features)
        both = shape + COLOUR * self._palette.response(colours, near.w / cell_w, near.h / cell_h)
        row, column = divmod(int(both[1:-1, 1:-1].argmax()), SIDE - 2)
        across = column + 1 - SIDE // 2 + vertex(*both[row + 1, column : column + 3].tolist())
        down = row + 1 - SIDE // 2 + vertex(*both[row : row + 3, column + 1].tolist())
        box = Box(near.x + across * cell_w, near.y + down * cell_h, near.w, near.h)
        return Match(box, float(shape[row + 1, column + 1]) / self._usual)

    def follow(self, before: View, after: View, box: Box, expected: Box) -> Match:
        """Where the object that was in `box` has gone."""
        match = self.locate(after, expected)
        carried = flow(before, after, box) if match.strength < CHANGING else None
        if carried is None or carried.overlap(match.box) >= AGREED:
            return match
        return max(match, self.locate(after, carried), key=lambda each: each.strength)

    def adapt(self, view: View, match: Match) -> Match:
        """Learn from a match if a lesson is due, and give it back at the size that fits best."""
        seconds = min(view.time - self._learned, LONGEST_LESSON)
        if seconds < LESSON_EVERY and match.strength >= CHANGING and self._lessons > YOUTH:
            return match
        self._lessons, self._learned = self._lessons + 1, view.time
        shape, colour, size, peak = (
            -math.expm1(-seconds / memory)
            for memory in (SHAPE_MEMORY, COLOUR_MEMORY, SIZE_MEMORY, PEAK_MEMORY)
        )
        young = 1 / (self._lessons + 1)
        box = self._sizer.fit(view, match.box, match.strength, size)
        self._learn(view, box, max(shape, young), max(colour, young))
        self._usual *= 1 + peak * (match.strength - 1)
        self._usual = max(self._usual, FAINTEST)
        return Match(box, match.strength)

    def save(self) -> Arrays:
        states = {name: state.copy() for name, state in self._states().items()}
        return {**states, "usual": np.array([self._usual], np.float32)}

    def load(self, arrays: Arrays) -> None:
        for name, state in self._states().items():
            state[:] = checked(arrays, name, state.shape)
        self._usual = max(float(checked(arrays, "usual", (1,))[0]), FAINTEST)

    def _states(self) -> Arrays:
        """The parts' own arrays, not copies."""
        return {
            "filter": self._correlation.state.view(np.float32),
            "palette": self._palette.state,
            "sizer": self._sizer.state.view(np.float32),
        }

    def _learn(self, view: View, box: Box, shape_rate: float, colour_rate: float) -> None:
        region = surroundings(box, MARGIN)
        w, h = SIDE * box.w / region.w, SIDE * box.h / region.h
        colours, features = _seen(view, region)
        self._correlation.learn(features, w, h, shape_rate)
        self._palette.learn(colours, w, h, colour_rate)


def _seen(view: View, region: Box) -> tuple[Bytes, Spectrum]:
    """The region for the palette and for the filter."""
    colours = view.cut(region, (SIDE, SIDE))[:, 0]
    return colours, spectrum(view.cut(region, (2 * SIDE, 2 * SIDE), planes=1)[0], colours)
