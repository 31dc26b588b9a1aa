"""How well and how fast the motion plugins find foreground, beside OpenCV's subtractors."""

import time

import cv2
import numpy as np

from edged import Foreground
from edged.camera.video import read_video
from edged.street import Street, busy_street
from edged_plugins.motion.bayes import BayesSettings
from edged_plugins.motion.bayes.model import Bayes
from edged_plugins.motion.mog2.model import colours, tidy

STREET_SECONDS = 40
SETTLING_SECONDS = 10


class Peer:
    """One of OpenCV's subtractors at its defaults, on a picture of the size that `bayes` takes."""

    def __init__(self, subtractor):
        self._subtractor = subtractor
        self.seconds = 0.0
        """CPU time in the subtractor alone, without shrinking, converting or tidying."""

    def apply(self, frame):
        rgb = colours(frame, frame.working_size())
        start = time.thread_time()
        raw = self._subtractor.apply(rgb)
        self.seconds += time.thread_time() - start
        mask = tidy(raw)
        return Foreground(mask, mask)


def bayes():
    motion = Bayes(BayesSettings())
    motion.warm()
    return motion


def score(motion, clip):
    """F over the clip's scored pixels, CPU seconds from decoded frame to mask, and frames."""
    with np.load(clip / "truth.npz") as stored:
        truths = dict(zip(stored["frames"].tolist(), stored["masks"], strict=True))
    hits = errors = seconds = frames = 0
    for frames, frame in enumerate(read_video(clip / "video.mp4"), 1):
        start = time.thread_time()
        mask = motion.apply(frame).mask
        seconds += time.thread_time() - start
        if (truth := truths.get(frames - 1)) is not None:
            found = cv2.resize(mask, truth.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
            hits += np.count_nonzero(found & (truth == 255))
            errors += np.count_nonzero(~found == truth)
    return 2 * hits / (2 * hits + errors), seconds, frames


def clip_row(clip):
    mog2 = Peer(cv2.createBackgroundSubtractorMOG2())
    quality, seconds, frames = score(bayes(), clip)
    return {
        "clip": clip.name,
        "bayes F": quality,
        "MOG2 F": score(mog2, clip)[0],
        "KNN F": score(Peer(cv2.createBackgroundSubtractorKNN()), clip)[0],
        "bayes ms": 1000 * seconds / frames,
        "MOG2 ms": 1000 * mog2.seconds / frames,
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
    yield "Masks", [{**row, "times as fast": row["MOG2 ms"] / row["bayes ms"]} for row in rows]
    streets = [
        street_row(name, make(size=size, fps=10))
        for name, make in {"empty": Street, "busy": busy_street}.items()
        for size in ((640, 360), (1920, 1080))
    ]
    yield "Cost of a frame of the simulated street at 10 fps", streets
