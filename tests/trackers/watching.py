"""What tests of the online tracker ask about a played street."""

from itertools import groupby

import numpy as np


def follows(path, street, start, end, actor=1, overlap=0.5):
    """The share of the frames from `start` to `end` in which the path is on this actor.

    Frames that were never filmed do not count, but those before or after the path do.
    """
    boxes = {round(seen.time, 3): seen.box for seen in path}
    every = np.arange(np.ceil(start * street.fps), end * street.fps) / street.fps
    times = [t for t in every.round(3) if t in boxes or not path[0].time < t < path[-1].time]
    hits = [
        time in boxes and boxes[time].overlap(truth.box) > overlap
        for time in times
        for truth in street.truth(time)
        if truth.id == actor
    ]
    return np.mean(hits)


def paced(street, lively, otherwise):
    """Every frame within the `lively` spans of time, and one in `otherwise` seconds between."""
    time = 0.0
    while time < lively[-1][1]:
        yield street.frame(time)
        ahead = min(start - time for start, end in lively if time < end)
        time = round(time + min(otherwise, max(ahead, 1 / street.fps)), 3)


def story(played, id):
    """A track's `new`, its changes of state, and its `end`."""
    events = [event for event in played.on("tracks") if event.id == id]
    words = (event.state if event.type == "update" else event.type for event in events)
    return [word for word, _ in groupby(words)]
