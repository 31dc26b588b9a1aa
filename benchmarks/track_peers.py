"""The usual recipes for tracking on a fixed camera, to measure beside edged.

Each takes frames and gives MOTChallenge rows. "SSD + Norfair" is Frigate's recipe in outline, not
Frigate itself.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import norfair
import numpy as np

from edged import Box, Frame
from edged_plugins.detectors.tflite import TfliteSettings
from edged_plugins.detectors.tflite.detector import TfliteDetector
from edged_plugins.motion.mog2 import Mog2Settings
from edged_plugins.motion.mog2.model import Mog2
from edged_plugins.trackers.blobs import find_blobs

LEAST_BLOB = 0.0008
"""As a share of the picture."""
COAST = 3
"""Frames for which a track is reported without a detection."""
REGION = 300
"""Pixels in the side of the smallest region, which is the network's input."""


def mog2_norfair(frames: Iterable[Frame]) -> list[tuple]:
    return _link(frames, lambda frame, blobs: blobs)


def ssd_norfair(frames: Iterable[Frame], models: Path) -> list[tuple]:
    detector = TfliteDetector(TfliteSettings(min_score=0.5), models)

    def people(frame: Frame, blobs: list[Box]) -> list[Box]:
        found = []
        for region in _regions(blobs, frame):
            image = frame.rgb(region, detector.side)
            for each in detector.detect(image):
                x, y, w, h = each.box.scaled(region.w / image.shape[1], region.h / image.shape[0])
                if each.category == "person":
                    found.append((each.score, Box(x + region.x, y + region.y, w, h)))
        kept: list[Box] = []
        for _, box in sorted(found, reverse=True):
            if all(box.overlap(other) < 0.5 for other in kept):
                kept.append(box)
        return [box for box in kept if not any(_is_piece(box, other) for other in kept)]

    return _link(frames, people)


def _is_piece(box: Box, other: Box) -> bool:
    return box.area < other.area and box.intersection(other).area > 0.8 * box.area


def _regions(blobs: list[Box], frame: Frame) -> list[Box]:
    """Squares that between them hold every blob."""
    width, height = frame.size
    regions: list[Box] = []
    for blob in sorted(blobs, key=lambda blob: -blob.area):
        if all(region.intersection(blob).area < 0.99 * blob.area for region in regions):
            side = min(max(REGION, 1.35 * max(blob.w, blob.h)), width, height)
            x, y = np.clip(np.array(blob.centre) - side / 2, 0, [width - side, height - side])
            regions.append(Box(float(x), float(y), side, side))
    return regions


def _link(frames: Iterable[Frame], find: Callable[[Frame, list[Box]], list[Box]]) -> list[tuple]:
    motion, rows = Mog2(Mog2Settings()), []
    tracker = norfair.Tracker("iou", 0.85, hit_counter_max=15, initialization_delay=3)
    for number, frame in enumerate(frames, 1):
        mask = motion.apply(frame).mask
        blobs = find_blobs(mask)
        scale = frame.size[0] / mask.shape[1], frame.size[1] / mask.shape[0]
        large = blobs.boxes[blobs.areas >= LEAST_BLOB * mask.size].tolist()
        boxes = find(frame, [Box(*row).scaled(*scale) for row in large])
        corners = (np.array([[x, y], [x + w, y + h]]) for x, y, w, h in boxes)
        for track in tracker.update([norfair.Detection(points, data=number) for points in corners]):
            first, last = track.estimate
            if number - track.last_detection.data < COAST:
                rows.append((number, track.id, *first, *(last - first)))
    return rows
