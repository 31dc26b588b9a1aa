"""Stores that are filled with the simulated street's tracks, and learning runs on them."""

import functools
from dataclasses import dataclass

import numpy as np

from edged import Box, Examples
from edged.learning.recogniser import Recogniser
from edged.learning.retrain import retrain
from edged.learning.stored import spread
from edged.nouns.records import CROP_SIDE, Crop, TrackRecord
from edged.plugins.registry import installed
from edged.street import busy_street
from edged_plugins.classifiers.tflite import DEFAULT_MODEL
from tests.tiny_models import embedding_model

CONSTRAINTS = ("track", "exclusive", "background", "geometry")
JITTER = 0.04
"""How far a tracker's box is off, in box sizes."""


@dataclass
class Passer:
    label: str
    start: float
    crops: list[Crop]


def _cut(frame, box, time=None):
    width, height = frame.size
    return Crop(frame.rgb(box, CROP_SIDE), time, box.scaled(1 / width, 1 / height))


@functools.cache
def passers(seconds=150, seed=0):
    """All that pass on the busy street in this time, in order, and patches of its empty scene."""
    street, random, found, patches = busy_street(seed), np.random.default_rng(seed), {}, []
    for time in np.arange(0, seconds, 0.7):
        frame, truths = street.frame(time), street.truth(time)
        for truth in truths:
            x, _, w, h = truth.box
            if x > 0 and x + w < street.size[0]:
                passer = found.setdefault(truth.id, Passer(truth.label, time, []))
                box = Box(*(truth.box + random.normal(0, JITTER, 4) * [w, h, w, h]))
                passer.crops.append(_cut(frame, box.clipped(street.size), time - passer.start))
        box = Box(*random.uniform([0, 100, 20, 20], [520, 260, 120, 100]))
        if not any(box.overlap(truth.box) for truth in truths):
            patches.append(_cut(frame, box))
    whole = [Passer(it.label, it.start, spread(it.crops, 8)) for it in found.values()]
    return [passer for passer in whole if len(passer.crops) >= 3], patches


def fill(store, tracks, patches=(), **counts):
    """Store tracks with ids from 1, and label the first so many of each class, as in `fox=2`."""
    for number, passer in enumerate(tracks, 1):
        record = TrackRecord(number, 5.0, crops=passer.crops)
        store.tracks.save(record, passer.start)
    for patch in patches:
        store.crops.add_patch(patch)
    for key, count in counts.items():
        label = key.replace("_", " ")
        store.labels.give(ids_of(tracks, label)[:count], label)


def ids_of(tracks, label):
    return [number for number, passer in enumerate(tracks, 1) if passer.label == label]


def build(name, models=None, **settings):
    return installed().build("classifier", name, settings, installed().context(models))[1]


def constraints(names=CONSTRAINTS):
    return {name: installed().context(None).constraint(name) for name in names}


def learn(store, classifier, using=None, progress=lambda news: None):
    """A recogniser with what the store teaches, and the run's report."""
    using = constraints() if using is None else using
    model, report = retrain(store, "any", classifier, using, progress)
    return model and Recogniser(classifier, model), report


def name_of(recogniser, passer):
    return recogniser.judge(recogniser.describe([crop.pixels for crop in passer.crops])).label


def tiny_models(folder):
    """A models folder whose default embedding model is a tiny one."""
    embedding_model(folder / DEFAULT_MODEL, side=32, cells=8, signed=False)
    return folder


def examples_of(tracks, features=None, boxes=np.nan, times=np.nan):
    """Examples on these tracks, with whatever else is known."""
    count = len(tracks)
    return Examples(
        np.zeros((count, 1)) if features is None else features,
        np.array(tracks, np.int64),
        np.full((count, 4), boxes, np.float32),
        np.full(count, times, np.float64),
    )
