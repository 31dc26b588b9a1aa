"""The `ksp` tracker on motion alone, scored as Chou and Teichman scored theirs, but one to one."""

import time
from collections import defaultdict

import numpy as np
from scipy.optimize import linear_sum_assignment

from edged import Box
from edged.camera.video import read_video
from edged.plugins.registry import installed
from edged.street import busy_street

STREET_SECONDS = 60


def follow(frames, **settings):
    """Rows of `frame, id, x, y, w, h`, and the CPU seconds a frame of motion and of tracking."""
    context = installed().context(None)
    motion = installed().build("motion", "bayes", {}, context)[1]
    tracker = installed().build("tracker", "ksp", settings, context)[1]
    motion.warm()
    tracker.warm()
    numbers, sightings, hold, spent = {}, [], (), np.zeros(2)
    for frame in frames:
        numbers[frame.time] = len(numbers) + 1
        began = time.thread_time()
        foreground = motion.apply(frame, hold)
        between = time.thread_time()
        tracking = tracker.update(frame, foreground, (), 0)
        spent += between - began, time.thread_time() - between
        sightings += tracking.sightings
        hold = tracking.hold
    sightings += tracker.finish().sightings
    return [(numbers[each.time], each.key, *each.box) for each in sightings], spent / len(numbers)


def street_truth(street, seconds):
    frames = range(round(seconds * street.fps))
    return [(n + 1, each.id, *each.box) for n in frames for each in street.truth(n / street.fps)]


def precision_and_recall(truth, rows):
    """A box and a true one match if each covers more than half of the other, and only once."""
    frames = defaultdict(lambda: ([], []))
    for side, table in enumerate((truth, rows)):
        for number, _, *box in table:
            frames[number][side].append(Box(*box))
    hits = 0
    for real, found in frames.values():
        if real and found:
            match = [
                [2 * a.intersection(b).area > max(a.area, b.area) for b in found] for a in real
            ]
            hits += int(np.array(match)[linear_sum_assignment(match, maximize=True)].sum())
    return hits / max(len(rows), 1), hits / len(truth)


def _row(name, truth, frames, **settings):
    from benchmarks.mot import score  # TrackEval is not needed by the tests that use this module.

    rows, (motion, tracking) = follow(frames, **settings)
    precision, recall = precision_and_recall(truth, rows)
    scores = score(truth, rows)
    return {
        "clip": name,
        "precision": precision,
        "recall": recall,
        **{metric: scores[metric] for metric in ("HOTA", "MOTA", "IDF1")},
        "fps": round(1 / tracking),
        "fps with motion": round(1 / (motion + tracking)),
    }


def _clips(folders, **settings):
    from benchmarks.mot import read_truth

    return [
        _row(each.name, read_truth(each / "gt.txt"), read_video(each / "video.mp4"), **settings)
        for each in folders
    ]


def run(data, models):
    rows = _clips(sorted(data.glob("tracks/*/")))
    for name, street in {
        "street": busy_street(seed=2),
        "street, 5 fps": busy_street(seed=3, fps=5),
        "street, 30 fps": busy_street(seed=4, fps=30),
        "street, 8 more walkers": busy_street(seed=5, crowd=8),
    }.items():
        rows.append(_row(name, street_truth(street, STREET_SECONDS), street.frames(STREET_SECONDS)))
    yield "ksp with its defaults", rows
    pets = [data / "tracks" / "pets09-s2l1"]
    yield "ksp by delay", [{"delay": it, **_clips(pets, delay=it)[0]} for it in (0.5, 1, 5)]
