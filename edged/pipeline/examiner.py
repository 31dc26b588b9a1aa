"""Answers the pipeline's requests. Live, it works beside the frame loop."""

import math
from typing import Any, get_args
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from edged.learning.recogniser import Recogniser
from edged.nouns.names import MAX_NAME, tidy_name
from edged.nouns.observations import Category, Detection, Look
from edged.nouns.records import Crop
from edged.pipeline.meter import Meter
from edged.pipeline.step import Answer, LookRequest, Named, NameRequest, Request
from edged.plugins.protocols import Detector


class Examiner:
    def __init__(self, detector: Detector, recogniser: Recogniser | None, meter: Meter) -> None:
        self._detector, self._recogniser, self._meter = detector, recogniser, meter
        self._features: WeakKeyDictionary[Crop, NDArray[Any]] = WeakKeyDictionary()

    def answer(self, request: Request) -> Answer | None:
        return self._look(request) if isinstance(request, LookRequest) else self._name(request)

    def _look(self, request: LookRequest) -> Look:
        region, (height, width) = request.region, request.image.shape[:2]
        detections = []
        with self._meter("detector"):
            for found in self._detector.detect(request.image):
                box = found.box.scaled(region.w / width, region.h / height)
                box = box._replace(x=box.x + region.x, y=box.y + region.y)
                if found.category not in get_args(Category):
                    raise ValueError(f"a category is one of {', '.join(get_args(Category))}")
                if not math.isfinite(sum(box) + found.score):
                    raise ValueError("it gave a box or a score that is not a number")
                label, score = tidy_name(found.label[:MAX_NAME]), min(max(found.score, 0), 1)
                detections.append(Detection(box, label, float(score), found.category))
        return Look(request.time, region, detections)

    def _name(self, request: NameRequest) -> Named | None:
        if self._recogniser is None:
            return None
        with self._meter("classifier"):
            if new := [crop for crop in request.crops if crop not in self._features]:
                rows = self._recogniser.describe([crop.pixels for crop in new])
                self._features.update(zip(new, rows, strict=True))
            verdict = self._recogniser.judge(np.stack([self._features[c] for c in request.crops]))
        return Named(request.track, verdict, self._recogniser.model.version)
