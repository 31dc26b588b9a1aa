"""Median flow (Kalal et al., ICPR 2010): where a box went, by Lucas-Kanade."""

import cv2
import numpy as np

from edged import Box, Image
from edged_plugins.ferns.kernels import Floats
from edged_plugins.followers.pn.view import View, surroundings

REACH = 4.0
"""Mean sides of the box that the searched region adds to it."""
SIDE = 96
"""Pixels across that region."""
GRID = np.mgrid[-0.4:0.4:4j, -0.4:0.4:4j].reshape(2, -1).T
"""The points that are followed, in widths and heights from the centre of the box."""
ROUND_TRIP = 1.0
"""Pixels by which a point, followed there and back, may miss its start."""
FEWEST = 3
"""Points that must come back, for their median to mean something."""


def flow(before: View, after: View, box: Box) -> Box | None:
    """The box as its points have moved, or None if too few of them can be followed."""
    region = surroundings(box, REACH)
    first, second = (view.cut(region, (SIDE, SIDE), planes=1)[0, 0] for view in (before, after))
    pixel = np.array(region[2:]) / SIDE
    points = (GRID * box[2:] / pixel + (SIDE - 1) / 2).astype(np.float32)
    there = _followed(first, second, points)
    returned = np.abs(_followed(second, first, there) - points).sum(axis=1) < ROUND_TRIP
    if returned.sum() < FEWEST:
        return None
    across, down = (np.median((there - points)[returned], axis=0) * pixel).tolist()
    return Box(box.x + across, box.y + down, box.w, box.h)


def _followed(first: Image, second: Image, points: Floats) -> Floats:
    """A point that cannot be followed stays where it was."""
    stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03
    moved, _, _ = cv2.calcOpticalFlowPyrLK(
        first, second, points, points.copy(), None, None, (7, 7), 2, stop, 0, 1e-6
    )
    return np.asarray(moved, np.float32)
