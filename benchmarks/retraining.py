"""The time and memory of a learning run from the store, each in a fresh process."""

import itertools
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from edged.learning.retrain import retrain
from edged.pictures import from_jpeg, to_jpeg
from edged.plugins.registry import installed
from edged.store.store import Store

TRACKS = 230
"""Of `outfits`, which then have about 3,000 crops."""
LABELS = 3
RUNS = [("tflite", False), ("tflite", True), ("fern", False), ("parts", False)]
"""Each classifier, and whether features are cached by then."""


def _fill(state, folder, count):
    """Store so many tracks. Past the set's own, they come again in another light."""
    random, tracks = np.random.default_rng(0), sorted(folder.glob("*/*/"))
    with Store(state) as store, store.db.transaction():
        for index, track in zip(range(count), itertools.cycle(tracks)):
            label = track.parent.name
            given = store.labels.classes().get(label, 0) < LABELS
            key = store.tracks.add_imported(str(index), {"user_label": label if given else None})
            light = (*random.uniform(0.85, 1.15, 3), 0) if index >= len(tracks) else (1, 1, 1, 0)
            for file in sorted(track.glob("*.jpg")):
                pixels = cv2.multiply(from_jpeg(file.read_bytes()), light)
                store.crops.add(key, to_jpeg(pixels), None, None)
        return store.db.value("SELECT count(*) FROM crops")


def _measure(state, name, models):
    cv2.setNumThreads(1)
    registry, start = installed(), time.process_time()
    context = registry.context(models)
    names = "track", "exclusive", "background", "geometry"
    constraints = {each: context.constraint(each) for each in names}
    classifier = registry.build("classifier", name, {}, context)[1]
    with Store(state) as store:
        report = retrain(store, name, classifier, constraints, lambda news: None)[1]
    return {
        "crops read": report["crops"],
        "CPU s": time.process_time() - start,
        "peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10,
    }


def retraining(folder, models, sizes=(TRACKS, 10 * TRACKS), runs=RUNS):
    rows, fresh = [], multiprocessing.get_context("forkserver")
    for count in sizes:
        with tempfile.TemporaryDirectory() as state:
            crops = _fill(Path(state), folder, count)
            for name, cached in runs:
                with ProcessPoolExecutor(1, fresh) as pool:
                    cost = pool.submit(_measure, Path(state), name, models).result()
                rows.append(
                    {"classifier": name, "cached": cached, "tracks": count, "crops": crops} | cost
                )
    return rows
