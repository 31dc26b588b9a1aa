"""The real pipeline around a tracker and a detector that do as a test says."""

from collections import defaultdict

import numpy as np

from edged import (
    Box,
    Detection,
    Factory,
    Frame,
    Look,
    Settings,
    Sighting,
    Tracker,
    Tracking,
    hookimpl,
)
from edged.config.resolver import Resolver
from edged.learning.recogniser import Verdict
from edged.nouns.model import Model
from edged.pipeline.meter import Meter
from edged.pipeline.pipeline import Pipeline
from edged.pipeline.step import Named
from edged.plugins.kit import Workshop
from edged.plugins.registry import Registry, installed

SIZE = 200, 100
PICTURE = np.random.default_rng(0).integers(100, 256, (100, 200, 3), np.uint8)


def standing(x, y, w=10, h=20):
    """A box with its feet at this pixel."""
    return Box(x - w / 2, y - h, w, h)


class Script(Tracker):
    next = Tracking()

    def update(self, frame, foreground, looks, allowed):
        told, self.next = self.next, Tracking()
        return told

    @hookimpl
    def edged_factories(self):
        return [Factory("tracker", "script", "", Settings, lambda *_: self)]


class Stage:
    def __init__(self, fps=10, **settings):
        self.script, self.fps, self.time, self.steps = Script(), fps, 0.0, []
        registry = Registry()
        registry.factories |= installed().factories
        registry.add("script", lambda: self.script)
        self._registry, self._answers = registry, []
        self.pipeline = Pipeline(self.kit(settings), Meter())

    def kit(self, settings, old=None):
        parts = {
            "tracker": {"use": "script"},
            "motion": {"use": "difference"},
            "detector": {"use": "none"},
        }
        given = [((key,), value) for key, value in (parts | settings).items()]
        config = Resolver(None, given, None, self._registry).resolve().config
        return Workshop(self._registry).kit(config, old)

    def change(self, **settings):
        self.pipeline.swap(self.kit(settings, self.pipeline.kit))
        self.steps.append(self.pipeline.drain())

    def step(self, boxes, ended=(), stationary=False):
        """`boxes` maps the tracker's keys to where they are now."""
        self.time += 1 / self.fps
        self.boxes = boxes
        seen = [Sighting(key, self.time, box, stationary=stationary) for key, box in boxes.items()]
        self.script.next = Tracking(seen, ended)
        self.steps.append(self.pipeline.step(Frame.from_rgb(self.time, PICTURE), self._answers))
        self._answers = []

    def walk(self, *feet, key=1):
        for x, y in feet:
            self.step({key: standing(x, y)})

    def end(self, key=1):
        self.step({}, ended=[key])

    def detect(self, label, score, category, key=1):
        found = Detection(self.boxes[key], label, score, category)
        self._answers.append(Look(self.time, Box(0, 0, *SIZE), [found]))

    def teach(self, *classes):
        self.pipeline.roster.use(Model("fern", classes, ("unknown",) * len(classes), {}, 1))

    def recognise(self, label, category="unknown", id=1):
        self._answers.append(Named(id, Verdict(label, 0.9, {label: 0.9}, category), 1))

    def on(self, topic):
        return [
            e for step in self.steps for e in step.events if e.topic == topic and not e.fleeting
        ]

    def told(self, topic, *fields):
        return [tuple(getattr(event, field) for field in fields) for event in self.on(topic)]

    def by_track(self, topic, key):
        grouped = defaultdict(list)
        for event in self.on(topic):
            grouped[getattr(event, key)].append(event)
        return grouped
