"""How well each classifier learns classes from a few labelled tracks."""

from dataclasses import dataclass

import cv2
import numpy as np

from edged import Examples
from edged.learning.recogniser import Recogniser
from edged.learning.teach import teach
from edged.plugins.registry import installed

CONSTRAINTS = ("track", "exclusive", "background", "geometry")
CROPS = 8


@dataclass
class Track:
    label: str
    name: str
    features: np.ndarray


def describe_set(folder, classifier, classes=None):
    """The tracks of `folder/<label>/<track>/*.jpg`, described once for many trials."""
    tracks = []
    for track in sorted(folder.glob("*/*/")):
        if classes is None or track.parent.name in classes:
            crops = [cv2.imread(str(f), cv2.IMREAD_COLOR_RGB) for f in sorted(track.glob("*.jpg"))]
            picks = np.unique(np.linspace(0, len(crops) - 1, CROPS).round().astype(int))
            features = classifier.describe([crops[i] for i in picks])
            tracks.append(Track(track.parent.name, track.name, features))
    return tracks


def split(tracks, count, seed):
    """Labelled, unlabelled and test tracks: a third of each class is for the test."""
    random = np.random.default_rng(seed)
    labelled, unlabelled, test = [], [], []
    for label in sorted({track.label for track in tracks}):
        own = list(random.permutation([track for track in tracks if track.label == label]))
        third = len(own) // 3
        test += own[:third]
        labelled += own[third : third + count]
        unlabelled += own[third + count :]
    return labelled, unlabelled, test


def trial(classifier, labelled, unlabelled, test, constraints=CONSTRAINTS):
    """Mean per-class accuracy of each test track's best class."""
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
    recogniser = Recogniser(classifier, teach("", classifier, examples, given, built)[0])
    scores = [recogniser.judge(track.features).scores for track in test]
    truth = np.array([track.label for track in test])
    right = truth == [max(each, key=each.get) for each in scores]
    return float(np.mean([right[truth == label].mean() for label in set(truth)]))
