"""Stages scenes for a motion plugin, and says what its masks show."""

from typing import NamedTuple

import cv2
import numpy as np

from edged import Box, Foreground, overlaps
from edged.plugins.registry import installed
from edged.street import NEAR_PAVEMENT, Street, across, walker

SIZE = 384, 216
MARGIN = 5
"""Pixels around an actor in which foreground is the actor's: its shadow lies there."""
SPECK = 60
"""Pixels of stray foreground in a frame that no tracker would take for a thing."""


class Seen(NamedTuple):
    time: float
    foreground: Foreground
    stray: int
    """Pixels of foreground away from every actor."""
    found: list
    """For each actor in view, whether a blob's box fits it."""


def build(name="bayes", **settings):
    factory = installed().factory("motion", name)
    return factory.build(factory.settings(**settings), None)


def stage(actors=(), effects=(), fps=5, size=SIZE, **more):
    return Street(size, fps, actors=actors, effects=effects, **more)


def passer_by(start, y=NEAR_PAVEMENT):
    return walker(across(start, 6, y), "blue")


def watch(street, seconds, motion=None, hold=False):
    """What a plugin sees in each frame. With `hold`, it is told where the actors just were."""
    motion, seen, boxes = motion or build(), [], []
    for frame in street.frames(seconds):
        foreground = motion.apply(frame, boxes if hold else ())
        boxes = [truth.box for truth in street.truth(frame.time)]
        mask = cv2.resize(foreground.mask, street.size, interpolation=cv2.INTER_NEAREST)
        blobs = cv2.connectedComponentsWithStats(mask)[2][1:, :4]
        found = (overlaps(boxes, blobs) > 0.5).any(axis=1).tolist()
        for x, y, w, h in boxes:
            about = Box(x - MARGIN, y - MARGIN, w + 2 * MARGIN, h + 2 * MARGIN)
            mask[about.slices(street.size)] = 0
        seen.append(Seen(frame.time, foreground, np.count_nonzero(mask), found))
    return seen


def recall(seen, after=0):
    return np.mean([found for each in seen if each.time >= after for found in each.found])


def false_share(seen, after=0):
    """The share of frames with more than a speck of stray foreground."""
    return np.mean([each.stray > SPECK for each in seen if each.time >= after])
