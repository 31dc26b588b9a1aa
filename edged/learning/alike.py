"""Finds the tracks that look like a given one, before any model is trained."""

from collections.abc import Sequence

import numpy as np

from edged.learning.appearance import colours, unit
from edged.nouns.arrays import Image


def signature(crops: Sequence[Image]) -> bytes:
    """A few hundred bytes that sum up one track's crops, of which there is at least one."""
    return np.round(unit(colours(crops, bands=2).mean(0)) * 255).astype(np.uint8).tobytes()
