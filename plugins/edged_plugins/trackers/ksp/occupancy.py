"""Reduces a foreground mask to one peak of occupancy for each object."""

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Box, Foreground, Frame
from edged_plugins.trackers.blobs import find_blobs
from edged_plugins.trackers.ksp.grid import Grid, Peak

SURE = 0.9
"""The occupancy of a large region that is surely foreground."""
MOST_PEAKS = 64
"""In one layer. The largest are kept."""


class Occupancy:
    def __init__(self, grid: Grid, min_area: float) -> None:
        self._grid, self._min_area = grid, min_area

    def peaks(self, frame: Frame, foreground: Foreground, seconds: float) -> list[Peak]:
        mask = foreground.mask
        least = self._min_area * mask.size
        if foreground.relearning or cv2.countNonZero(mask) < least:
            return []
        blobs = find_blobs(mask)
        size = mask.shape[1], mask.shape[0]
        peaks: dict[tuple[int, int], Peak] = {}
        for blob in np.argsort(-blobs.areas)[:MOST_PEAKS]:
            if blobs.areas[blob] < least:
                break
            small = Box(*blobs.boxes[blob].tolist())
            box = small.scaled(frame.size[0] / size[0], frame.size[1] / size[1])
            cell, door = self._grid.cell(box), self._grid.at_door(box)
            colours = _colours(frame, foreground, small)
            peaks.setdefault(cell, Peak(frame.time, cell, box, SURE, seconds, door, colours))
        return list(peaks.values())


def _colours(frame: Frame, foreground: Foreground, box: Box) -> NDArray[np.float64]:
    size = foreground.mask.shape[1], foreground.mask.shape[0]
    x, y, w, h = box
    halves = [Box(x, top, w, h / 2).slices(size) for top in (y, y + h / 2)]
    return np.array(
        [
            cv2.mean(frame.plane(index, size)[half], foreground.mask[half])[0]
            for half in halves
            for index in range(3)
        ]
    )
