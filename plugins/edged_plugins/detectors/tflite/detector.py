"""Turns a network's answer into detections."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from edged import Box, Detection, Detector, EdgedError, Image
from edged_plugins.detectors.tflite import TfliteSettings
from edged_plugins.detectors.tflite.labels import CATEGORIES, read_labels
from edged_plugins.litert import Network

REPEAT = 0.5
"""Boxes of one category that overlap by more than this show one thing."""


class TfliteDetector(Detector):
    def __init__(self, settings: TfliteSettings, folder: Path) -> None:
        self._network = Network(folder / settings.model, settings.float_range)
        self._min_score = settings.min_score
        self._boxes, self._lists = _outputs(self._network)
        self.side = max(self._network.size)
        labels = read_labels(self._network.path, settings.labels and folder / settings.labels)
        known = CATEGORIES | {name.lower(): kind for name, kind in settings.categories.items()}
        self._classes = {
            index: (name, known[name.lower()])
            for index, name in labels.items()
            if name.lower() in known
        }
        if not self._classes:
            raise EdgedError(
                f"no label of {self._network.path} is known as a person, vehicle or animal: give"
                " the ones to report in `detector.categories`"
            )

    def warm(self) -> None:
        self.detect(np.zeros((self.side, self.side, 3), np.uint8))

    def detect(self, image: Image) -> list[Detection]:
        kept: list[Detection] = []
        for found in sorted(self._answers(image), key=lambda found: -found.score):
            rivals = (other for other in kept if other.category == found.category)
            if all(other.box.overlap(found.box) <= REPEAT for other in rivals):
                kept.append(found)
        return kept

    def _answers(self, image: Image) -> Iterator[Detection]:
        height, width = image.shape[:2]
        outputs = [np.nan_to_num(each[0], posinf=0, neginf=0) for each in self._network.run(image)]
        # Exporters differ in the order of the two lists, but only scores have fractions.
        lists = (outputs[index] for index in self._lists)
        classes, scores = sorted(lists, key=lambda values: bool((values % 1).any()))
        rows = zip(outputs[self._boxes].tolist(), classes.tolist(), scores.tolist(), strict=True)
        for (top, left, bottom, right), index, score in rows:
            box = Box(left, top, right - left, bottom - top).clipped((1, 1)).scaled(width, height)
            if score >= self._min_score and round(index) in self._classes and box.area:
                label, category = self._classes[round(index)]
                yield Detection(box, label, min(score, 1.0), category)


def _outputs(network: Network) -> tuple[int, list[int]]:
    """Which output holds the boxes, and which two the classes and the scores."""
    for boxes, shape in enumerate(network.shapes):
        lists = [index for index, other in enumerate(network.shapes) if other == shape[:2]]
        if shape[2:] == (4,) and len(lists) == 2:
            return boxes, lists
    raise EdgedError(
        f"{network.path} must answer with boxes [1, n, 4], classes [1, n] and scores [1, n], but"
        f" answers with {', '.join(str(list(shape)) for shape in network.shapes)}"
    )
