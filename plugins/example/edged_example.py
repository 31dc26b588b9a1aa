"""An outside plugin: a motion model and a constraint, each with its settings."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from pydantic import Field

import edged


class DifferenceSettings(edged.Settings):
    threshold: int = Field(25, ge=1, le=255)
    """Grey levels by which a pixel must differ. More ignores fainter things."""


class Difference(edged.Motion):
    """Takes the first frame for the empty scene."""

    def __init__(self, settings: DifferenceSettings, context: edged.Context) -> None:
        self._threshold = settings.threshold
        self._empty: edged.Image | None = None

    def apply(self, frame: edged.Frame, hold: Sequence[edged.Box] = ()) -> edged.Foreground:
        grey = frame.plane(0, frame.working_size())
        if self._empty is None:
            self._empty = grey.copy()
        mask = cv2.inRange(cv2.absdiff(grey, self._empty), np.array(self._threshold), np.array(255))
        return edged.Foreground(mask, probability=mask)


class SkySettings(edged.Settings):
    horizon: float = Field(0.2, ge=0, le=1)
    """The share of the picture that is sky."""


class Sky(edged.Constraint):
    """An N-constraint: what lies wholly above the horizon is of no class."""

    def __init__(self, settings: SkySettings, context: edged.Context) -> None:
        self._horizon = settings.horizon

    def correct(
        self, examples: edged.Examples, scores: edged.Scores, labels: edged.Labels
    ) -> edged.Labels:
        aloft = examples.boxes[:, 1] + examples.boxes[:, 3] < self._horizon
        return -(aloft[:, None] & (scores > 0)).astype(np.int8)


@edged.hookimpl
def edged_factories() -> list[edged.Factory[Any]]:
    return [
        edged.Factory(
            "motion",
            "difference",
            "Example: against the first frame",
            DifferenceSettings,
            Difference,
        ),
        edged.Factory("constraint", "sky", "Example: nothing is in the sky", SkySettings, Sky),
    ]
