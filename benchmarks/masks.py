"""How well and how fast the motion plugins find foreground, beside OpenCV's subtractors."""

import dataclasses
import itertools
import time

import cv2
import numpy as np

from edged import Foreground
from edged.camera.video import read_video
from edged.street import Street, busy_street
from edged_plugins.motion.bayes import BayesSettings
from edged_plugins.motion.bayes.model import Bayes
from edged_plugins.motion.mog2.model import colours, tidy

TURN = 10
STREET_SECONDS = 40
SETTLING_SECONDS = 10


class Peer:
    """One of OpenCV's subtractors at its defaults, on a picture of the size that `bayes` takes."""

    def __init__(self, subtractor):
        self._subtractor = subtractor
        self.seconds = []
        """Each frame's CPU time in the subtractor, without shrinking, converting or tidying."""

    def apply(self, frame):
        rgb = colours(frame, frame.working_size())
        start = time.thread_time()
        raw = self._subtractor.apply(rgb)
        self.seconds.append(time.thread_time() - start)
        mask = tidy(raw)
        return Foreground(mask, mask)


def bayes():
    motion = Bayes(BayesSettings())
    motion.warm()
    return motion


def score(motions, clip):
    """For each of `motions`: F over the clip's scored pixels, and CPU ms from frame to mask.

    They take turns on short runs of frames, so that all meet the same load on the machine.
    """
    with np.load(clip / "truth.npz") as stored:
        truths = dict(zip(stored["frames"].tolist(), stored["masks"], strict=True))
    tallies, frames = np.zeros((len(motions), 3)), enumerate(read_video(clip / "video.mp4"))
    while turn := list(itertools.islice(frames, TURN)):
        for motion, tally in zip(motions, tallies, strict=True):
            for index, frame in turn:
                unshrunk, start = dataclasses.replace(frame), time.thread_time()
                mask = motion.apply(unshrunk).mask
                tally += time.thread_time() - start, *compare(mask, truths.get(index))
    seconds, hits, errors = tallies.T
    return 2 * hits / (2 * hits + errors), 1000 * seconds / (index + 1)


def compare(mask, truth):
    """The pixels of foreground that were found, and those that are wrong either way."""
    if truth is None:
        return 0, 0
    found = cv2.resize(mask, truth.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    return np.count_nonzero(found & (truth == 255)), np.count_nonzero(~found == truth)


def clip_row(clip):
    mog2 = Peer(cv2.createBackgroundSubtractorMOG2())
    quality, costs = score([bayes(), mog2, Peer(cv2.createBackgroundSubtractorKNN())], clip)
    return {
        "clip": clip.name,
        **dict(zip(("bayes F", "MOG2 F", "KNN F"), quality, strict=True)),
        "bayes ms": costs[0],
        "MOG2 stage ms": costs[1],
        "MOG2 alone ms": 1000 * np.mean(mog2.seconds),
    }


def street_row(name, street):
    """The cost of a frame once the model has settled."""
    motion, costs = bayes(), []
    for frame in street.frames(STREET_SECONDS):
        start = time.thread_time()
        motion.apply(frame)
        if frame.time >= SETTLING_SECONDS:
            costs.append(time.thread_time() - start)
    return {"street": name, "size": "{}x{}".format(*street.size), "bayes ms": 1000 * np.mean(costs)}


def run(data, models):
    rows = [clip_row(clip) for clip in sorted((data / "masks").glob("*/"))]
    means = {key: np.mean([row[key] for row in rows]) for key in list(rows[0])[1:]}
    rows.append({"clip": "mean", **means})
    yield (
        "Masks",
        [{**row, "alone / bayes": row["MOG2 alone ms"] / row["bayes ms"]} for row in rows],
    )
    streets = [
        street_row(name, make(size=size, fps=10))
        for name, make in {"empty": Street, "busy": busy_street}.items()
        for size in ((640, 360), (1920, 1080))
    ]
    yield "Cost of a frame of the simulated street at 10 fps", streets
