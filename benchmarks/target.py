"""Following one object: the `pn` follower beside its paper and OpenCV's trackers. It needs `uv`."""

import itertools
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from edged import Box, overlaps
from edged.camera.video import read_video
from edged.plugins.registry import installed

PAPER = {
    "david": 0.94,
    "jumping": 0.81,
    "pedestrian1": 0.18,
    "pedestrian2": 0.97,
    "pedestrian3": 0.97,
    "car": 0.88,
    "panda": 0.25,
}
"""The P-N tracker's F-measure in Kalal, Matas and Mikolajczyk (CVPR 2010), Table 2."""
PEERS = "TLD", "CSRT"
HIT = 0.5
"""The overlap above which a box is right."""
NUDGE, NUDGES = 0.04, 4
"""Further runs start from boxes that are off by up to this share of their size."""
RED_JACKET = 10, 6
"""Its tracks in the truth of PETS, before it leaves and after it returns."""


def run(data, models):
    clips = sorted((data / "target").glob("*/"))
    with tempfile.TemporaryDirectory() as folder:
        python = peers_python(Path(folder))
        rows = [beside_peers(clip, python) for clip in clips]
    mean = {key: np.mean([row[key] for row in rows]) for key in list(rows[0])[1:]}
    yield "F-measure at overlap 0.5, and milliseconds a frame", [*rows, {"clip": "mean", **mean}]
    yield "From other first boxes", [steadiness(clip) for clip in clips]
    yield "The red jacket of PETS", [red_jacket(data, fixed) for fixed in (False, True)]


def name_of(clip):
    return clip.name.split("-")[-1]


def read_truth(clip):
    """(frames, 4), NaN where the object is out of view."""
    return np.loadtxt(clip / "gt.txt", delimiter=",")


def follower(**settings):
    return installed().build("follower", "pn", settings, installed().context(None))[1]


def follow(clip, box=None, using=None):
    """The box in each frame, and the seconds that following took."""
    using, boxes, seconds = using or follower(), [], 0.0
    using.warm()
    for frame in read_video(clip / "video.mp4"):
        start = time.process_time()
        if boxes:
            found = using.update(frame)
            boxes.append(found.box if found else [np.nan] * 4)
        else:
            boxes.append(box or Box(*read_truth(clip)[0].tolist()))
            using.start(frame, boxes[0])
        seconds += time.process_time() - start
    return np.array(boxes), seconds


def hits(boxes, truth, least=HIT):
    return np.array([overlaps(*pair)[0, 0] > least for pair in zip(boxes, truth, strict=True)])


def f_measure(boxes, truth, least=HIT):
    claimed, visible = (np.isfinite(each[:, 0]).sum() for each in (boxes, truth))
    return 2 * hits(boxes, truth, least).sum() / (claimed + visible)


def peers_python(folder):
    python = folder / "bin" / "python"
    subprocess.run(["uv", "venv", "-q", folder], check=True)
    install = ["uv", "pip", "install", "-q", "--python", python, "opencv-contrib-python-headless"]
    subprocess.run(install, check=True)
    return python


def beside_peers(clip, python):
    truth, runs = read_truth(clip), {"pn": follow(clip)}
    for peer in PEERS:
        script = Path(__file__).with_name("target_peers.py")
        command = [python, script, peer, clip / "video.mp4", json.dumps(truth[0].tolist())]
        boxes, seconds = json.loads(subprocess.check_output(command))
        runs[peer] = np.array(boxes), seconds
    return {
        "clip": name_of(clip),
        "paper": PAPER.get(name_of(clip), np.nan),
        **{name: f_measure(boxes, truth) for name, (boxes, _) in runs.items()},
        **{f"{name} ms": 1000 * seconds / len(truth) for name, (_, seconds) in runs.items()},
    }


def steadiness(clip):
    truth, boxes = read_truth(clip), follow(clip)[0]
    nudges = np.random.default_rng(0).uniform(-NUDGE, NUDGE, (NUDGES, 4)) * truth[0, [2, 3, 2, 3]]
    others = [f_measure(follow(clip, Box(*box))[0], truth) for box in (truth[0] + nudges).tolist()]
    return {
        "clip": name_of(clip),
        "last hit": f"{np.flatnonzero(hits(boxes, truth))[-1] + 1} of {len(truth)}",
        "F at 0.25": f_measure(boxes, truth, 0.25),
        "least F": min(others),
        "mean F": np.mean(others),
        "most F": max(others),
    }


def red_jacket(data, fixed):
    """With a `fixed` camera, the candidates are everyone's true boxes."""
    clip = data / "tracks" / "pets09-s2l1"
    truth, using = np.loadtxt(clip / "gt.txt", delimiter=","), follower()
    using.warm()
    first, *_ = truth[truth[:, 1] == RED_JACKET[0]]
    frames = itertools.islice(enumerate(read_video(clip / "video.mp4"), 1), int(first[0]) - 1, None)
    using.start(next(frames)[1], Box(*first[2:6].tolist()))
    found, strangers, seconds = {track: [] for track in RED_JACKET}, 0, []
    for number, frame in frames:
        boxes = {int(row[1]): Box(*row[2:6]) for row in truth[truth[:, 0] == number].tolist()}
        start = time.process_time()
        seen = using.update(frame, list(boxes.values()) if fixed else None)
        seconds.append(time.process_time() - start)
        fits = {track: seen.box.overlap(box) if seen else 0 for track, box in boxes.items()}
        for track in found.keys() & fits.keys():
            found[track].append(fits[track] > HIT)
        nearest = max(fits, key=fits.get)
        strangers += nearest not in RED_JACKET and fits[nearest] > 0.25
    return {
        "candidates": "true boxes" if fixed else "none",
        "found at first": np.mean(found[RED_JACKET[0]]),
        "found on its return": np.mean(found[RED_JACKET[1]]),
        "frames on someone else": strangers,
        "ms a frame": 1000 * np.mean(seconds),
    }
