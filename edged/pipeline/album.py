"""A varied handful of one track's crops."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from edged.nouns.arrays import Image, Size
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Sighting
from edged.nouns.records import CROP_SIDE, Crop

CROPS = 8
MIN_GAP = 0.3
"""Seconds between crops. The gap grows with the track's age, so a long one costs little more."""
SNAPSHOT_SIDE = 320
BETTER = 1.4
"""How much larger a view must be to replace the snapshot."""
SPOILT = 0.1
"""The worth of a crop that the picture's edge cuts or another object covers. A whole one has 1."""
COVERED = 0.2
"""The share of a box that another must cover to spoil it."""


def _whole(box: Box, size: Size, others: Iterable[Box]) -> bool:
    inside = box.x > 1 and box.y > 1 and box.x + box.w < size[0] - 1 and box.y + box.h < size[1] - 1
    return inside and all(box.intersection(other).area < COVERED * box.area for other in others)


class Album:
    def __init__(self) -> None:
        self.taken = 0
        self.snapshot: Image | None = None
        self._kept: list[tuple[Crop, float, float]] = []
        """Each crop with its time and its worth."""
        self._due = 0.0
        self._best = 0.0
        self._resting = False

    @property
    def crops(self) -> list[Crop]:
        whole = [crop for crop, _, worth in self._kept if worth == 1]
        return whole if 2 * len(whole) >= len(self._kept) else [crop for crop, *_ in self._kept]

    def offer(self, frame: Frame, seen: Sighting, age: float, others: Iterable[Box]) -> bool:
        """Take a crop of this sighting if one is due. Returns whether it did."""
        at_hand = seen.time == frame.time or seen.crop is not None
        if age < self._due or not at_hand or (seen.stationary and self._resting):
            return False
        self._due, self._resting = age + max(MIN_GAP, age / CROPS), seen.stationary
        box = Box(*map(float, seen.box.clipped(frame.size)))
        worth = 1.0 if _whole(box, frame.size, others) else SPOILT
        pixels = frame.rgb(box, CROP_SIDE) if seen.crop is None else seen.crop
        place = box.scaled(1 / frame.size[0], 1 / frame.size[1])
        self._kept.append((Crop(pixels, round(age, 3), place), age, worth))
        if len(self._kept) > CROPS:
            del self._kept[min(range(len(self._kept)), key=self._loss)]
        if box.area * worth >= BETTER * self._best:
            self._best = box.area * worth
            self.snapshot = frame.rgb(box, SNAPSHOT_SIDE) if seen.crop is None else seen.crop
        self.taken += 1
        return True

    def _loss(self, index: int) -> float:
        """What dropping this crop would cost: its worth, by the time to its nearest fellow."""
        _, time, worth = self._kept[index]
        return worth * min(abs(time - other) for _, other, _ in self._kept if other != time)

    def repaint(self, paint: Callable[[Image, Box], Image]) -> None:
        """Repaint the crops for a new privacy mask. The snapshot is taken anew."""
        self._kept = [
            (replace(crop, pixels=paint(crop.pixels, crop.place)), time, worth)
            for crop, time, worth in self._kept
            if crop.place
        ]
        self.snapshot, self._best = None, 0.0
