"""Whether detectors that were learned on a camera make its tracks better than motion alone.

edged tracks the first half of a clip with no model and stores what it sees. Some of those tracks
are labelled as a user would label them, the classifier is trained, and the second half is scored.
"""

import itertools
import tempfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks import mot
from edged import Frame, overlaps
from edged.camera.video import read_video
from edged.learning.run import learn
from edged.store.store import Store
from tests.play import kit_for, play

CLIP = "pets09-s2l1"
DETECTORS = "fern", "parts"
ON_A_PERSON = 0.5
"""The mean overlap with the truth from which a track is labelled `person`."""
SHOWN = "HOTA", "MOTA", "IDF1"
RUNS = (0, False), (0, True), (25, False), (60, True)
"""Frames by which a run starts late, and whether it is mirrored. One run alone is much luck."""


def run(data, models):
    clip = data / "tracks" / CLIP
    truth = mot.read_truth(clip / "gt.txt")
    half = int(truth[:, 0].max()) // 2
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "store") as store:
        labelled = train(store, clip, truth, half, DETECTORS)
        rows = []
        for name in "none", *DETECTORS:
            runs = [scored(store, clip, truth, half + late, name, flip) for late, flip in RUNS]
            means = {f"mean {key}": np.mean([each[key] for each in runs]) for key in SHOWN}
            rows.append({"detector": name, **runs[0], **means})
    yield f"The second half of {CLIP}, after labelling {labelled} tracks of the first", rows


def train(store, clip, truth, half, classifiers):
    """Returns how many tracks were labelled."""
    rows, _ = _tracked(store, clip, 0, half, "none")
    people = []
    for track in np.unique(rows[:, 1]):
        path = rows[rows[:, 1] == track]
        fits = [overlaps(r[2:], truth[truth[:, 0] == r[0], 2:]).max(initial=0) for r in path]
        if np.mean(fits) >= ON_A_PERSON and store.tracks.get(int(track)):
            people.append(int(track))
    store.labels.give(people, "person")
    learn(store, kit_for().config, classifiers, lambda news: None)
    return len(people)


def scored(store, clip, truth, first, detector, mirrored):
    rows, played = _tracked(store, clip, first, None, detector, mirrored)
    scores = mot.score(truth, rows, range(first + 1, int(truth[:, 0].max()) + 1))
    return {
        **{name: scores[name] for name in SHOWN},
        "looks": played.looks,
        "ms a look": 1000 * played.cpu["detector"] / played.looks if played.looks else None,
    }


def _tracked(store, clip, first, end, detector, mirrored=False):
    numbers, width = {}, next(read_video(clip / "video.mp4")).size[0]

    def frames():
        numbered = enumerate(read_video(clip / "video.mp4"), 1)
        for number, frame in itertools.islice(numbered, first, end):
            numbers[frame.time] = number
            planes = tuple(cv2.flip(each, 1) if mirrored else each for each in frame.planes)
            yield Frame(frame.time, planes, frame.full_range)

    played = play(frames(), {"detector": {"use": detector}, "classifier": {"use": "fern"}}, store)
    rows = np.array(
        [(numbers[s.time], id, *s.box) for id, path in played.paths.items() for s in path]
    )
    if mirrored:
        rows[:, 2] = width - rows[:, 2] - rows[:, 4]
    return rows, played
