"""Whether detectors that were learned on a camera make its tracks better than motion alone.

edged tracks the first half of a clip with no model and stores what it sees. Some of those tracks
are labelled as a user would label them, the classifier is trained, and the second half is scored.
"""

import itertools
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import mot
from edged import overlaps
from edged.camera.video import read_video
from edged.learning.run import learn
from edged.store.store import Store
from tests.play import kit_for, play

CLIP = "pets09-s2l1"
DETECTORS = "fern", "parts"
ON_A_PERSON = 0.5
"""The mean overlap with the truth from which a track is labelled `person`."""
SHOWN = "HOTA", "MOTA", "IDF1", "missed", "false", "switches"


def run(data, models):
    clip = data / "tracks" / CLIP
    truth = mot.read_truth(clip / "gt.txt")
    half = int(truth[:, 0].max()) // 2
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "store") as store:
        labelled = train(store, clip, truth, half, DETECTORS)
        rows = [second_half(store, clip, truth, half, name) for name in ("none", *DETECTORS)]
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


def second_half(store, clip, truth, half, detector):
    rows, played = _tracked(store, clip, half, None, detector)
    frames = range(half + 1, int(truth[:, 0].max()) + 1)
    scores = mot.score(truth, rows, frames)
    return {
        "detector": detector,
        **{name: scores[name] for name in SHOWN},
        "looks": played.looks,
        "ms a look": 1000 * played.cpu["detector"] / played.looks if played.looks else None,
    }


def _tracked(store, clip, first, end, detector):
    numbers = {}

    def frames():
        numbered = enumerate(read_video(clip / "video.mp4"), 1)
        for number, frame in itertools.islice(numbered, first, end):
            numbers[frame.time] = number
            yield frame

    played = play(frames(), {"detector": {"use": detector}, "classifier": {"use": "fern"}}, store)
    rows = [(numbers[s.time], id, *s.box) for id, path in played.paths.items() for s in path]
    return np.array(rows), played
