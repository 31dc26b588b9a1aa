"""Tables of leaf weights for each class, trained against all that is not of that class.

Which class a track is most like is learned from all labels. Whether it is of that class at all is
learned from the users' alone, so that a class cannot spread from guess to guess.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Arrays, Classifier, Examples, Image, Labels, Scores, by_track
from edged_plugins.classifiers.fern.features import FERNS, aspect, describe, fields, strangers
from edged_plugins.ferns import scouts
from edged_plugins.ferns.draw import LEAVES
from edged_plugins.ferns.kernels import Bytes, Floats, total
from edged_plugins.ferns.weights import checked, trained

SLOPE = 12.0
"""Log-odds for each unit of a table's total. Training asks for totals of 1 and 0."""
SLACK = 0.002
"""Little: labels are few, and each is to be met."""
GUESSES = 0.4
"""The share that a table trained with guesses has in the ranking."""
DOUBT = 0.05
"""Half the lead over the next class that a track needs to be named."""
REACH = 0.92
"""A class reaches down to this share of the total of its own held-out tracks."""
BARS = 0.3, 0.52, 0.75
"""The least total that it may so ask for, the one with nothing to hold out, and the most."""
ALONE = 0.58
"""The least that the only class asks for: no rival has shown it what all objects share."""
FOLDS = 3
"""Parts of a class's tracks, each of which is held out in turn."""


class FernClassifier(Classifier):
    cache_key: str | None = "fern-2"
    rounds = 3
    wary = True

    def __init__(self) -> None:
        self._tables = np.zeros((0, 2, FERNS, LEAVES), np.float32)
        """For each class, the table that ranks and the one that admits."""
        self._bars = np.zeros(0, np.float32)
        self.scouts: Floats = np.zeros((0, len(scouts.TESTS), LEAVES), np.float32)
        """For the `fern` detector: each class's table for scanning."""
        self.aspects: Floats = np.zeros(0, np.float32)
        """And each class's usual width over height."""

    def warm(self) -> None:
        _totals(strangers(), _table(strangers(), np.ones(len(strangers()), np.int8)))

    def describe(self, crops: Sequence[Image]) -> NDArray[Any]:
        return describe(crops)

    def fit(self, examples: Examples, labels: Labels) -> None:
        rows, empty = fields(examples.features), examples.tracks < 0
        known = np.ones(len(rows), bool) if examples.given is None else examples.given | empty
        tables, bars, scouting, aspects = [], [], [], []
        for said in labels.T:
            sure = _table(rows["views"], said * known)
            guessed = _table(rows["views"], said) if said[~known].any() else sure
            tables.append([sure + GUESSES * (guessed - sure), sure])
            least = ALONE * (labels.shape[1] == 1)
            bars.append(max(_bar(rows["views"], said * known, examples.tracks), least))
            scouting.append(scouts.scout(rows["scout"], said > 0, empty & (said < 0)))
            aspects.append(aspect(rows["shape"][said > 0]))
        self._tables, self._bars, self.scouts, self.aspects = (
            np.array(each, np.float32) for each in (tables, bars, scouting, aspects)
        )

    def score(self, features: NDArray[Any]) -> Scores:
        return self.score_tracks(features, np.full(len(features), -1))

    def score_tracks(self, features: NDArray[Any], tracks: NDArray[np.int64]) -> Scores:
        views = np.ascontiguousarray(fields(features)["views"])
        totals = np.array([[_totals(views, table) for table in both] for both in self._tables])
        means, track = by_track(totals.T, tracks)
        ranks, admitted = means[:, 0], means[:, 1] - self._bars
        best, behind = ranks.argmax(axis=1), ranks.max(axis=1, keepdims=True) - ranks
        is_best = np.arange(len(self._bars)) == best[:, None]
        lead = np.where(is_best, np.inf, behind).min(axis=1)
        margin = np.minimum(admitted[is_best], lead / 2 - DOUBT)
        return np.asarray(SLOPE * (margin[:, None] - behind), np.float32)[track]

    def save(self) -> Arrays:
        for_detector = {"scouts": self.scouts, "aspects": self.aspects}
        return {"tables": self._tables, "bars": self._bars, **for_detector}

    def load(self, arrays: Arrays) -> None:
        tables = checked(arrays, "tables", (None, 2, FERNS, LEAVES))
        bars, aspects = (checked(arrays, name, (len(tables),)) for name in ("bars", "aspects"))
        scouting = checked(arrays, "scouts", (len(tables), len(scouts.TESTS), LEAVES))
        if not len(tables) or not ((aspects > 1 / 8) & (aspects < 8)).all():
            raise ValueError("there must be a class, and each of a shape between 1:8 and 8:1")
        self._tables, self._bars, self.scouts, self.aspects = tables, bars, scouting, aspects


def _table(views: Bytes, said: NDArray[np.int8]) -> Floats:
    """Trained on the rows, (n, 2, FERNS), of which something is said."""
    found = np.concatenate([views[said != 0], strangers()])
    positive = np.pad(said[said != 0] > 0, (0, len(strangers())))
    return trained(found.reshape(-1, FERNS), np.repeat(positive, 2), LEAVES, SLACK)


def _totals(views: Bytes, table: Floats) -> Floats:
    found = np.ascontiguousarray(views).reshape(-1, FERNS)
    return np.asarray(total(found, table).reshape(-1, 2).mean(axis=1))


def _bar(views: Bytes, said: NDArray[np.int8], tracks: NDArray[np.int64]) -> float:
    """The total that admits a track. A class whose tracks are much alike asks for more."""
    own = np.unique(tracks[said > 0])
    if len(own) < 2:
        return BARS[1]
    totals = []
    for fold in range(min(FOLDS, len(own))):
        out = np.isin(tracks, own[fold::FOLDS])
        totals.append(by_track(_totals(views[out], _table(views, said * ~out)), tracks[out])[0])
    return float(np.clip(REACH * np.median(np.concatenate(totals)), BARS[0], BARS[2]))
