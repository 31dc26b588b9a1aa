"""The analysis of the P-N paper, repeated on the `pn` follower. It redraws the plots in docs."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.target import HIT, follow, name_of, read_truth
from edged import Box, Constraint, Quality, constraint_quality, overlaps
from edged.camera.video import read_video
from edged.plugins.registry import installed
from edged_plugins.constraints.surround import APART
from edged_plugins.followers.pn.finder import Finder
from edged_plugins.followers.pn.follower import SEARCH_EVERY, PnFollower
from edged_plugins.followers.pn.view import View

PLOTS = Path(__file__).parents[1] / "docs" / "benchmarks"
SAMPLES = 60
"""Frames of a clip on which a detector is scored."""
SCALES = range(-2, 3)
CHECKS = 5
"""Times that a detector is scored during a simulation, besides the start."""
ERRORS = np.arange(10) / 10


def run(data, models):
    rows = [real_constraints(Clip(folder)) for folder in sorted((data / "target").glob("*/"))]
    yield "The detector alone, first and final, and the quality of its constraints", rows
    car = Clip(data / "target" / "tld-06-car")
    erring = {error: simulate(car, error, "PN") for error in ERRORS}
    yield "Simulated constraints on Car", [_ends("error", *each) for each in erring.items()]
    kinds = {kind: simulate(car, 0, kind) for kind in ("P", "N")} | {"P and N": erring[0]}
    yield "Faultless constraints on Car", [_ends("kinds", *each) for each in kinds.items()]
    plot(rows, erring, kinds, np.linspace(0, len(car.frames), CHECKS + 1))


class Clip:
    def __init__(self, folder):
        self.folder, self.truth = folder, read_truth(folder)
        self.frames = list(read_video(folder / "video.mp4"))
        self.first = Box(*self.truth[0].tolist())
        self.at = {frame.time: box for frame, box in zip(self.frames, self.truth, strict=True)}

    def finder(self, constraints):
        finder = Finder(constraints)
        finder.begin(View(self.frames[0]), self.first)
        return finder

    def labels(self, examples):
        """1 on the object, -1 away from it, and 0 between."""
        boxes = examples.boxes * (2 * self.frames[0].size)
        fits = overlaps(boxes, np.nan_to_num(self.at[examples.times[0]]))
        return (fits > HIT).astype(np.int8) - (fits < APART)

    def score(self, finder):
        """Precision, recall and F of a detector's distinct detections, with no tracker."""
        right = claimed = visible = 0
        for index in np.linspace(0, len(self.frames) - 1, SAMPLES).astype(int):
            finds, kept = finder.sweep(View(self.frames[index]), self.first, SCALES), []
            for box in finds.windows.boxes[np.argsort(-finds.odds)[: (finds.odds > 0).sum()]]:
                if not overlaps(box, kept).any():
                    kept.append(box)
            right += (overlaps(self.truth[index], kept) > HIT).any()
            claimed, visible = claimed + len(kept), visible + np.isfinite(self.truth[index, 0])
        return right / max(claimed, 1), right / visible, 2 * right / (claimed + visible)


class Watched(Constraint):
    """Stands for the constraints with these names, and measures them."""

    def __init__(self, clip, *names):
        self._real = [installed().context(None).constraint(name) for name in names]
        self._clip, self.quality, self.last = clip, Quality(), 0.0

    def correct(self, examples, scores, labels):
        added = sum((real.correct(examples, scores, labels) for real in self._real), 0 * labels)
        self.quality += constraint_quality(scores, added, self._clip.labels(examples))
        self.last = examples.times[0]
        return added


class Audited(PnFollower):
    """Whenever a lesson is missed, the errors that it would have seen are counted all the same."""

    def __init__(self, clip):
        self._clip = clip
        self.watched, self.unheeded = Watched(clip, "trajectory", "surround"), Watched(clip)
        super().__init__({"both": self.watched})

    def update(self, frame, candidates=None):
        found, box = super().update(frame), Box(*self._clip.at[frame.time].tolist())
        if box.w > 0 and frame.time - max(self.watched.last, self.unheeded.last) > SEARCH_EVERY:
            copy, view = Finder({"none": self.unheeded}), View(frame)
            copy.scanner, copy.memory = self.finder.scanner, self.finder.memory
            copy.teach(view, box, copy.sweep(view, box, [0]))
        return found


def real_constraints(clip):
    follower = Audited(clip)
    follow(clip.folder, using=follower)
    quality = follower.watched.quality + follower.unheeded.quality
    return {
        "clip": name_of(clip.folder),
        "first F": clip.score(clip.finder({}))[2],
        "final F": clip.score(follower.finder)[2],
        "P+": quality.p_precision,
        "R+": quality.p_recall,
        "P-": quality.n_precision,
        "R-": quality.n_recall,
        **dict(zip(("larger", "smaller"), quality.eigenvalues, strict=True)),
    }


class Simulated(Constraint):
    """Mends each error of the detector, but with the chance `error` spoils a right label of the
    other class in its place. So precision and recall are both 1 - error."""

    def __init__(self, clip, error, kinds):
        self._clip, self._error, self._random = clip, error, np.random.default_rng(0)
        self._signs = [sign for kind, sign in (("P", 1), ("N", -1)) if kind in kinds]

    def correct(self, examples, scores, labels):
        truth, said = self._clip.labels(examples)[:, 0], np.where(scores[:, 0] > 0, 1, -1)
        added = np.zeros_like(labels)
        for sign in self._signs:
            errors = np.flatnonzero((said == -sign) & (truth == sign))
            mended = self._random.random(len(errors)) >= self._error
            right = self._random.permutation(np.flatnonzero((said == -sign) & (truth == -sign)))
            added[[*errors[mended], *right[: (~mended).sum()]]] = sign
        return added


def simulate(clip, error, kinds):
    """Precision, recall and F at each check, (CHECKS + 1, 3). No tracker takes part."""
    finder = clip.finder({"simulated": Simulated(clip, error, kinds)})
    scores, lessons = [clip.score(finder)], list(clip.at.items())[5::5]
    frames = {frame.time: frame for frame in clip.frames}
    for part in np.array_split(np.arange(len(lessons)), CHECKS):
        for time, truth in (lessons[index] for index in part):
            if np.isfinite(truth[0]):
                view, box = View(frames[time]), Box(*truth.tolist())
                finder.teach(view, box, finder.sweep(view, box, [-1, 0, 1]))
        scores.append(clip.score(finder))
    return np.array(scores)


def _ends(title, key, scores):
    return {title: key, **dict(zip(("precision", "recall", "F"), scores[-1], strict=True))}


def plot(rows, erring, kinds, frames):
    figure = Figure((10, 3.2), layout="constrained")
    detectors, eigenvalues = figure.subplots(1, 2, sharey=True)
    places, names = np.arange(len(rows)), [row["clip"] for row in rows]
    for axes, keys in (detectors, ("first F", "final F")), (eigenvalues, ("larger", "smaller")):
        for shift, key in zip((-0.2, 0.2), keys, strict=True):
            axes.bar(places + shift, [row[key] for row in rows], 0.4, label=key)
        axes.set_xticks(places, names, rotation=25)
        axes.legend(ncols=2, loc="upper left")
    detectors.set(title="The detector alone", ylim=(0, 1.3))
    eigenvalues.set_title("Eigenvalues of the constraints")
    eigenvalues.axhline(1, color="grey", linewidth=0.8)
    figure.savefig(PLOTS / "target-clips.png", dpi=80)

    figure = Figure((10, 3.2), layout="constrained")
    errors, *both = figure.subplots(1, 3, sharey=True)
    for error, scores in erring.items():
        errors.plot(frames, scores[:, 2], color=(error, 0.3, 1 - error), label=f"{error:.1f}")
    errors.set(title="F by error of the constraints", xlabel="frames learned", ylim=(0, 1.03))
    errors.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small")
    for column, (axes, title) in enumerate(zip(both, ("Precision", "Recall"), strict=True)):
        for kind, scores in kinds.items():
            axes.plot(frames, scores[:, column], label=kind)
        axes.set(title=f"{title}, faultless constraints", xlabel="frames learned")
        axes.legend()
    figure.savefig(PLOTS / "target-simulated.png", dpi=80)
