"""Reduces a foreground mask to one peak of occupancy for each object."""

from collections.abc import Iterable, Iterator

import cv2

from edged import Box, Foreground, Frame, Size
from edged_plugins.trackers.ksp import KspSettings
from edged_plugins.trackers.ksp.crowds import bulky, walkers
from edged_plugins.trackers.ksp.grid import Grid, Peak
from edged_plugins.trackers.ksp.regions import WHOLE, Region, find_regions
from edged_plugins.trackers.ksp.stature import Stature, Statures

SURE = 0.9
"""The occupancy of an object in plain view."""
AMPLE = 4
"""A region is large at this many times the least area."""
CLEAR = 0.7
"""A walker in a crowd is sure if it alone explains this share of its rectangle."""
LEGIBLE = 8
"""The least height in pixels at which walkers can be told apart."""
ALONE = 1.3
"""A region with less than this many times a walker's pixels is not split."""
MOST_PEAKS = 64
"""In one layer. Those of the largest regions are kept."""


class Occupancy:
    def __init__(self, picture: Size, mask: Size, settings: KspSettings) -> None:
        self._size, self._scale = mask, (picture[0] / mask[0], picture[1] / mask[1])
        self._least = settings.min_area * mask[0] * mask[1]
        self._grid = Grid(mask, settings.doors)
        self._statures = Statures(mask[1])

    def learn(self, peaks: Iterable[Peak]) -> None:
        """Take note of peaks on the path of something that travels."""
        for peak in peaks:
            if peak.area and not peak.door:
                box = peak.box.scaled(1 / self._scale[0], 1 / self._scale[1])
                self._statures.learn(box, peak.area)

    def peaks(self, frame: Frame, foreground: Foreground, seconds: float) -> list[Peak]:
        if foreground.relearning or cv2.countNonZero(foreground.mask) < self._least:
            return []
        stature = self._statures.current()
        peaks: dict[tuple[int, int], Peak] = {}
        for region in find_regions(foreground.mask, self._least, stature):
            for box, evidence in self._objects(region, stature):
                cell = self._grid.cell(box)
                if cell not in peaks and len(peaks) < MOST_PEAKS:
                    peaks[cell] = Peak(
                        frame.time,
                        cell,
                        box.scaled(*self._scale),
                        0.5 + (SURE - 0.5) * evidence,
                        seconds,
                        self._grid.at_door(box),
                        self._colours(frame, foreground, box),
                        region.area if box is region.box else 0,
                    )
        return list(peaks.values())

    def _objects(self, region: Region, stature: Stature | None) -> Iterator[tuple[Box, float]]:
        """The box of each object in a region, and the evidence for it, up to 1."""
        box = region.box
        height = stature.height(box.y + box.h) if stature else 0
        if (
            stature
            and LEGIBLE <= height <= box.h / WHOLE[0]
            and (region.area > ALONE * stature.girth * height**2 or box.h > WHOLE[1] * height)
            and not bulky(region.shape, height)
        ):
            found = walkers(region.shape, box, stature)
            if len(found) > 1:
                yield from (
                    (each.clipped(self._size), min(1, gain / CLEAR)) for each, gain in found
                )
                return
        yield box, min(1.0, region.area / (AMPLE * self._least))

    def _colours(self, frame: Frame, foreground: Foreground, box: Box) -> tuple[float, ...]:
        x, y, w, h = box
        halves = [Box(x, top, w, h / 2).slices(self._size) for top in (y, y + h / 2)]
        planes = [frame.plane(index, self._size) for index in range(3)]
        return tuple(cv2.mean(p[at], foreground.mask[at])[0] for at in halves for p in planes)
