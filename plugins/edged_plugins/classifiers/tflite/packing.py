"""The classifier's model as plain arrays, and back."""

import numpy as np

from edged import Arrays, colours
from edged_plugins.classifiers.tflite.head import Head
from edged_plugins.classifiers.tflite.reach import Reach
from edged_plugins.classifiers.tflite.space import AXES, Metric, Space

MOST_TRACKS = 10_000
"""In a model. A learning run reads far fewer."""
LARGEST = 1e6
"""No value of a model is near this, and sums of such values stay finite."""


def pack(space: Space, head: Head, key: str) -> Arrays:
    return {
        "key": np.frombuffer(key.encode(), np.uint8),
        "axes": space.axes.astype(np.float16),
        "scales": space.scales,
        "gains": space.gains,
        "centre": head.metric.centre,
        "colour": np.array([head.metric.colour]),
        "spacing": head.reach.spacing,
        "variety": head.reach.variety,
        "points": head.points,
        "labels": head.labels,
        "votes": head.votes,
        "weights": head.weights,
        "kin": head.kin,
    }


def unpack(arrays: Arrays, key: str, split: int) -> tuple[Space, Head]:
    """Raises ValueError or KeyError unless the arrays are what `pack` made under this key."""
    if arrays["key"].tobytes() != key.encode():
        raise ValueError("it was trained with another embedding model")
    tracks, classes = arrays["labels"].shape
    shapes = {
        "axes": (split + colours([]).shape[1], AXES),
        "scales": (2, 1, 1),
        "gains": (2, 1, AXES + 1),
        "centre": (2, 1, AXES),
        "colour": (1,),
        "spacing": (tracks,),
        "variety": (classes,),
        "points": (2, tracks, AXES),
        "labels": (tracks, classes),
        "votes": (tracks, classes),
        "weights": (2 * AXES, classes),
        "kin": (classes,),
    }
    own = {name: arrays[name].astype(np.float32) for name in shapes}
    for name, shape in shapes.items():
        if own[name].shape != shape or not (np.abs(own[name]) < LARGEST).all():
            raise ValueError(f"{name} must be finite and of the shape {shape}")
    shares = np.append(own["colour"], own["scales"])
    if not (0 < tracks <= MOST_TRACKS and classes and 0 <= shares.min() <= shares.max() <= 1):
        raise ValueError("its tracks, classes or shares are out of range")
    return Space(own["axes"], own["scales"], own["gains"], split), Head(
        Metric(own["gains"], own["centre"], float(own["colour"][0])),
        Reach(own["spacing"], own["variety"]),
        own["points"],
        np.sign(own["labels"]).astype(np.int8),
        own["votes"],
        own["weights"],
        own["kin"] > 0,
    )
