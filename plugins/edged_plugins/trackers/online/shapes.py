"""The contours of blobs."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Box

PLUMP = 0.86
"""The share of its convex hull that one vehicle fills, and two that touch do not."""
NECK = 0.9
"""The widest waist, over the square root of the smaller part's area."""
LOPSIDED = 0.3
"""The least area of the smaller part, over that of the larger."""


def contour(shape: NDArray[np.bool_]) -> NDArray[Any]:
    """Of the main part of a shape that is not empty."""
    found = cv2.findContours(shape.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return max(found, key=len)


def is_plump(points: NDArray[Any], share: float = PLUMP) -> bool:
    return cv2.contourArea(points) > share * cv2.contourArea(cv2.convexHull(points))


def cut_at_waist(points: NDArray[Any]) -> list[Box]:
    """The boxes of two plump parts on either side of a waist, the larger first; or none."""
    hull = np.sort(cv2.convexHull(points, returnPoints=False).ravel())
    xy, dents = points[:, 0].astype(float), []
    for start, end in zip(hull, [*hull[1:], hull[0] + len(xy)], strict=True):
        bay = xy.take(range(start, end + 1), axis=0, mode="wrap") - xy[start]
        across, down = bay[-1]
        depths = np.abs(bay @ [down, -across]) / (math.hypot(across, down) + 1e-6)
        dents.append((depths.max(), (start + depths.argmax()) % len(xy)))
    if len(dents) < 3:
        return []
    start, end = sorted(index for _, index in sorted(dents)[-2:])
    parts = [points[start : end + 1], np.concatenate([points[end:], points[: start + 1]])]
    parts.sort(key=cv2.contourArea, reverse=True)
    large, small = map(cv2.contourArea, parts)
    narrow = math.dist(xy[start], xy[end]) < NECK * small**0.5
    if small < LOPSIDED * large or not narrow or not all(map(is_plump, parts)):
        return []
    return [Box(*map(float, cv2.boundingRect(part))) for part in parts]
