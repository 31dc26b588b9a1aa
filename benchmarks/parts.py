"""What the part model costs, and how well it finds people as a detector."""

import time

import numpy as np

from benchmarks.mot import read_truth
from edged import Box, Examples, Model, overlaps
from edged.camera.video import read_video
from edged.plugins.registry import installed


def _build(kind, name="parts", model=None):
    part = installed().build(kind, name, {}, installed().context(None, lambda _: model))[1]
    part.warm()
    return part


def _timed(work, *arguments):
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def _detect(clip):
    """Train on the true boxes of a clip's first half, and look around people in its second."""
    truth, random = read_truth(clip / "gt.txt"), np.random.default_rng(0)
    half, crops, tracks, looks = truth[:, 0].max() // 2, [], [], []
    for number, frame in enumerate(read_video(clip / "video.mp4"), 1):
        rows = truth[truth[:, 0] == number]
        for _, id, *sides in rows.tolist() if number % 10 == 0 else ():
            box = Box(*sides)
            if number > half:
                x, y = box.centre + random.uniform(-0.3, 0.3, 2) * box.h
                region = Box(x - box.h, y - box.h, 2 * box.h, 2 * box.h).clipped(frame.size)
                looks.append((frame.rgb(region), rows[:, 2:] - (region.x, region.y, 0, 0)))
                continue
            empty = Box(*random.random(2) * np.subtract(frame.size, box[2:]), box.w, box.h)
            for each, track in (box, int(id)), (empty, -1):
                if track >= 0 or not overlaps(each, rows[:, 2:]).any():
                    crops.append(frame.rgb(each, 128))
                    tracks.append(track)
    classifier, tracks = _build("classifier"), np.array(tracks)
    labels = np.where(tracks < 0, -1, 1).astype(np.int8)[:, None]
    features, boxes = classifier.describe(crops), np.full((len(crops), 4), np.nan, np.float32)
    fitting = _timed(classifier.fit, Examples(features, tracks, boxes, tracks * np.nan), labels)[1]
    detector = _build("detector", model=Model("parts", ("person",), ("person",), classifier.save()))
    right = found = seen = there = seconds = 0
    for image, people in looks:
        detections, spent = _timed(detector.detect, image)
        hits = overlaps([each.box for each in detections if each.score > 0.5], people) > 0.5
        whole = np.array(
            [Box(*p).clipped(image.shape[1::-1]).area > 0.9 * p[2] * p[3] for p in people]
        )
        right, found = right + hits.any(axis=0).sum(), found + len(hits)
        seen, there = seen + hits.any(axis=0)[whole].sum(), there + whole.sum()
        seconds += spent
    return {
        "clip": clip.name,
        "precision": right / max(found, 1),
        "recall": seen / there,
        "s to fit": fitting,
        "ms to score a crop": 1000 * _timed(classifier.score, features)[1] / len(features),
        "ms a look": 1000 * seconds / len(looks),
    }


def run(data, models):
    yield "parts, with one class", [_detect(clip) for clip in sorted(data.glob("tracks/*/"))]
