"""How well each classifier learns classes from a few labelled tracks."""

from dataclasses import dataclass

import cv2
import numpy as np

from benchmarks.retraining import retraining
from edged import Examples
from edged.learning.recogniser import Recogniser
from edged.learning.stored import CROPS, spread
from edged.learning.teach import teach
from edged.plugins.registry import installed

CONSTRAINTS = ("track", "exclusive", "background", "geometry")
SPLITS = {"tflite": 21, "fern": 21, "parts": 3}
"""Multiples of seven withhold each outfit as often. A split takes `parts` half a minute."""
DRAWS = 5000


@dataclass
class Track:
    label: str
    name: str
    features: np.ndarray

    @property
    def source(self):
        """The scene of a `street` track, or the walk of an `outfits` one."""
        return self.name.rsplit("-", 1)[0]


def describe_set(folder, classifier, classes=None):
    """The tracks of `folder/<label>/<track>/*.jpg`, described once for many trials."""
    tracks = []
    for track in sorted(folder.glob("*/*/")):
        if classes is None or track.parent.name in classes:
            files = spread(sorted(track.glob("*.jpg")), CROPS)
            crops = [cv2.imread(str(file), cv2.IMREAD_COLOR_RGB) for file in files]
            tracks.append(Track(track.parent.name, track.name, classifier.describe(crops)))
    return tracks


def _classes(tracks, random):
    """Each class's tracks, shuffled."""
    for label in sorted({track.label for track in tracks}):
        yield list(random.permutation([track for track in tracks if track.label == label]))


def split(tracks, count, seed):
    """Labelled, unlabelled and test tracks: a third of each class is for the test."""
    labelled, unlabelled, test = [], [], []
    for own in _classes(tracks, np.random.default_rng(seed)):
        third = len(own) // 3
        test += own[:third]
        labelled += own[third : third + count]
        unlabelled += own[third + count :]
    return labelled, unlabelled, test


def split_by_source(tracks, count, seed):
    """As `split`, but half of the sources are for the test, and every class is on both sides."""
    random, sources = np.random.default_rng(seed), sorted({track.source for track in tracks})
    labels = {track.label for track in tracks}
    for _ in range(DRAWS):
        out = set(random.choice(sources, len(sources) // 2, replace=False))
        test = [track for track in tracks if track.source in out]
        rest = list(_classes([track for track in tracks if track.source not in out], random))
        taught = {own[0].label for own in rest if len(own) >= count}
        if {track.label for track in test} == taught == labels:
            labelled = [track for own in rest for track in own[:count]]
            return labelled, [track for own in rest for track in own[count:]], test
    raise ValueError("the sources cannot be halved with every class on both sides")


def verdicts(classifier, labelled, unlabelled, test, constraints=CONSTRAINTS):
    """What a model that was taught so makes of each test track."""
    tracks = labelled + unlabelled
    owners = np.repeat(np.arange(len(tracks)), [len(track.features) for track in tracks])
    examples = Examples(
        np.concatenate([track.features for track in tracks]),
        owners,
        np.full((len(owners), 4), np.nan, np.float32),
        np.full(len(owners), np.nan),
    )
    given = [track.label for track in labelled] + [None] * len(unlabelled)
    built = {name: installed().context(None).constraint(name) for name in constraints}
    recogniser = Recogniser(classifier, teach("", classifier, examples, given, built).model)
    return [recogniser.judge(track.features) for track in test]


def measures(test, found):
    """Mean per-class accuracy of the best class, the share named, and the share named rightly."""
    truth = np.array([track.label for track in test])
    right = truth == [max(each.scores, key=each.scores.get) for each in found]
    names = np.array([each.label for each in found])
    accuracy = np.mean([right[truth == label].mean() for label in set(truth)])
    return float(accuracy), float(np.mean(names != "unknown")), float(np.mean(names == truth))


def trial(classifier, labelled, unlabelled, test, constraints=CONSTRAINTS):
    """Mean per-class accuracy of each test track's best class."""
    return measures(test, verdicts(classifier, labelled, unlabelled, test, constraints))[0]


def withheld(classifier, tracks, seed, seen):
    """The share named of a class that has no label. If `seen`, it is among the unlabelled."""
    labelled, unlabelled, test = split(tracks, 3, seed)
    label = labelled[3 * seed % len(labelled)].label
    labelled = [track for track in labelled if track.label != label]
    unlabelled = [track for track in unlabelled if seen or track.label != label]
    test = [track for track in test if track.label == label]
    return measures(test, verdicts(classifier, labelled, unlabelled, test))[1]


CASES = [
    ("outfits", 1, split),
    ("outfits", 3, split),
    ("street", 1, split),
    ("street", 3, split),
    ("person, car", 3, split),
    ("outfits", 3, split_by_source),
    ("street", 3, split_by_source),
]


def compare(classifier, splits):
    """One row of figures for these splits."""
    alone = [trial(classifier, *each, constraints=()) for each in splits]
    found = np.array([measures(each[2], verdicts(classifier, *each)) for each in splits])
    accuracy, named, right = found.mean(0)
    return {
        "splits": len(splits),
        "labels alone": np.mean(alone),
        "with constraints": accuracy,
        "error of the gain": np.std(found[:, 0] - alone) / np.sqrt(len(splits)),
        "named": named,
        "precision": right / named if named else None,
    }


def tables(name, data, models):
    """The figures of one classifier. One with few splits is spared the further trials."""
    classifier = installed().build("classifier", name, {}, installed().context(models))[1]
    sets = {it: describe_set(data / "classes" / it, classifier) for it in ("outfits", "street")}
    sets["person, car"] = [track for track in sets["street"] if track.label in ("person", "car")]
    seeds, thorough = range(SPLITS[name]), SPLITS[name] >= 7
    rows = [
        {"set": it, "labels": labels, "held out": "tracks" if cut is split else "sources"}
        | compare(classifier, [cut(sets[it], labels, seed) for seed in seeds])
        for it, labels, cut in CASES
        if thorough or cut is split
    ]
    yield f"`{name}`: mean per-class accuracy, and the labels that are published", rows
    if thorough:
        named = {
            title: np.mean([withheld(classifier, sets["outfits"], seed, seen) for seed in seeds])
            for title, seen in (("among the unlabelled", True), ("never seen", False))
        }
        yield f"`{name}`: the share named of a withheld outfit", [named]


def run(data, models):
    for name in SPLITS:
        yield from tables(name, data, models)
    yield "Retraining from the store", retraining(data / "classes" / "outfits", models)
