"""An outside plugin that stages a known scene, so that a real daemon's traffic is predictable.

A car is parked on the left. On the right one person after another walks down the picture.
"""

import time
from pathlib import Path

import numpy as np

import edged

SIZE = 128, 72
CAR = edged.Box(10, 40, 30, 16)
WALK_SECONDS = 1.5

LEFT = {"points": [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]}
RIGHT = {"points": [[0.5, 0], [1, 0], [1, 1], [0.5, 1]]}
ACROSS = {"points": [[0.5, 0.6], [1, 0.6]]}
SOURCE = "demo:?size={}x{}&empty=1".format(*SIZE)
SECTIONS = {kind: {"use": "puppet"} for kind in ("motion", "tracker", "detector", "classifier")} | {
    "constraints": [],
    "learning": {"after_seconds": 3600},
}


def staged(folder, **sections):
    """What the `daemon` fixture needs to play this scene."""
    from tests.running import outside_plugin

    env = outside_plugin(folder / "puppets", Path(__file__).read_text(), "puppets")
    return {"source": SOURCE, "env": env, **SECTIONS, **sections}


class Strings(edged.Settings):
    hang_on: Path | None = None
    """The frame loop hangs while this file exists."""


class Puppet:
    def __init__(self, settings, context):
        self.settings = settings


class Motion(Puppet, edged.Motion):
    def apply(self, frame, hold=()):
        while self.settings.hang_on and self.settings.hang_on.exists():
            time.sleep(0.1)
        nothing = np.zeros(SIZE[::-1], np.uint8)
        return edged.Foreground(nothing, nothing)


class Tracker(Puppet, edged.Tracker):
    walker = 1

    def update(self, frame, foreground, looks, allowed):
        lap, part = divmod(frame.time / WALK_SECONDS, 1)
        before, self.walker = self.walker, int(lap) + 1
        box = edged.Box(90, 55 * part, 8, 16)
        seen = [
            edged.Sighting(0, frame.time, CAR, stationary=True),
            edged.Sighting(self.walker, frame.time, box),
        ]
        wanted = [box if part < 0.5 else CAR][:allowed]
        return edged.Tracking(seen, [before] * (before != self.walker), wanted)


class Detector(Puppet, edged.Detector):
    side = 64

    def detect(self, image):
        height, width = image.shape[:2]
        label, category = ("person", "person") if height > width else ("car", "vehicle")
        return [edged.Detection(edged.Box(0, 0, width, height), label, 0.9, category)]


class Classifier(Puppet, edged.Classifier):
    """It is sure of nothing."""

    classes = 0

    def describe(self, crops):
        return np.array([crop.mean((0, 1)) for crop in crops], np.float32).reshape(-1, 3)

    def fit(self, examples, labels):
        self.classes = labels.shape[1]

    def score(self, features):
        return np.full((len(features), self.classes), -5, np.float32)

    def save(self):
        return {"classes": np.array([self.classes])}

    def load(self, arrays):
        self.classes = int(arrays["classes"][0])


@edged.hookimpl
def edged_factories():
    parts = Motion, Tracker, Detector, Classifier
    return [edged.Factory(it.__name__.lower(), "puppet", "Staged", Strings, it) for it in parts]
