"""Slides every component over a pyramid of the region."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from edged import Box, Detection, Detector, Image, Model
from edged_plugins.detectors.parts import PartsDetectorSettings
from edged_plugins.parts.component import Component
from edged_plugins.parts.hog import CELL, Level, pyramid
from edged_plugins.parts.matching import peaks
from edged_plugins.parts.mixtures import SIDES, Mixtures
from edged_plugins.parts.training import warm

EVEN_MARGIN = 0.7
"""The margin at which a window is as likely right as wrong. It is far above the classifier's,
since nearly all of a scan's thousands of windows are empty."""
LEAST_MARGIN = 0.3
"""Weaker windows are not reported. Their scores would lie well below a half."""
ENLARGEMENT = 2.0
"""The most that a small region is enlarged. Beyond it, parts would see only blur."""
RIM = 2 * CELL
"""Pixels added around the region, so that a root can reach a thing at its edge."""
SHARED = 0.5
"""Of two boxes that share more than this of the smaller, the weaker is a repeat."""
CANDIDATES = 20
"""The most windows that one component offers at one scale."""


class PartsDetector(Detector):
    def __init__(self, settings: PartsDetectorSettings, model: Model) -> None:
        self.side = settings.side
        self._scales = settings.scales
        mixtures = Mixtures.load(model.arrays)
        self._slope = mixtures.slope
        named = zip(mixtures.classes, model.classes, model.categories, strict=True)
        # Junk is the name of what is no object, so there is nothing to look for.
        self._sought = [
            (component, label, category)
            for mixture, label, category in named
            for component in mixture
            if label != "junk"
        ]

    def warm(self) -> None:
        warm()

    def detect(self, image: Image) -> list[Detection]:
        height, width = image.shape[:2]
        zoom = min(self.side / max(height, width), ENLARGEMENT)
        if min(height, width) * zoom < 1:
            return []
        grey = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), None, fx=zoom, fy=zoom)
        grey = cv2.copyMakeBorder(grey, RIM, RIM, RIM, RIM, cv2.BORDER_REPLICATE)
        found = []
        for cell, level in pyramid(grey, self._scales, SIDES[0]):
            for component, label, category in self._sought:
                for (x, y, w, h), margin in _windows(component, level):
                    box = Box(x * cell - RIM, y * cell - RIM, w * cell, h * cell)
                    box = box.scaled(1 / zoom, 1 / zoom).clipped((width, height))
                    score = (1 + math.tanh(self._slope * (margin - EVEN_MARGIN) / 2)) / 2
                    found.append(Detection(box, label, score, category))
        return _distinct(found)


def _windows(component: Component, level: Level) -> Iterator[tuple[Box, float]]:
    """The component's peaks, in coarse cells, with their margins."""
    rows, columns = component.shape
    if level.coarse.shape[1] < rows or level.coarse.shape[2] < columns:
        return
    margins = component.either_way(level)
    # A root's sides are whole cells; its boxes had this shape before they were stretched to it.
    stretch = math.exp(float(np.clip(component.aspect - math.log(columns / rows), -1, 1)) / 2)
    w, h = columns * stretch, rows / stretch
    for _, y, x in peaks(margins, CANDIDATES).tolist():
        if (margin := float(margins[0, y, x])) > LEAST_MARGIN:
            yield Box(x + (columns - w) / 2, y + (rows - h) / 2, w, h), margin


def _distinct(found: list[Detection]) -> list[Detection]:
    kept: list[Detection] = []
    for each in sorted(found, key=lambda detection: -detection.score):
        box = each.box
        if box.area and all(
            box.intersection(other.box).area <= SHARED * min(box.area, other.box.area)
            for other in kept
        ):
            kept.append(each)
    return kept
