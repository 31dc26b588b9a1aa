"""Takes the cut from cells to pixels."""

import cv2
import numpy as np
from numpy import float32, int32, uint8

from edged import Image
from edged_plugins.kernel import kernel
from edged_plugins.motion.bayes.features import bounds, grown, halve

SHARE = 0.4
"""A pixel on the outline belongs to the object if it has this share of the change next to it."""
GRAIN = 6.0
"""Grey levels of change that say nothing, being noise."""
HALO = 36
"""Taken off the probability, out of 255, since gradients reach a pixel beyond an object."""
PULL = 96
"""The most that a pixel's own change adds or takes. It cannot overturn a cell deep in a region."""


def refine(cut: Image, luma: Image, empty: Image) -> Image:
    """The probability (2h, 2w) of foreground, given the `cut` (h, w) of `luma` against `empty`."""
    cells = bounds(cut, 2)
    pixels = tuple(slice(2 * part.start, 2 * part.stop) for part in cells)
    change = cv2.absdiff(luma[pixels], empty[pixels])
    beside = cv2.pyrUp(grown(halve(change)))
    part, probability = cv2.pyrUp(cut[cells]), np.zeros(luma.shape, uint8)
    _sharpen(part.ravel(), change.ravel(), beside.ravel())
    probability[pixels] = part
    return probability


@kernel
def _sharpen(probability: Image, change: Image, beside: Image) -> None:
    """Move each undecided `probability` (n,) by how its `change` compares with that `beside` it."""
    for i in range(probability.size):
        own, most, before = float32(change[i]), float32(beside[i]), probability[i]
        lead = float32(255) * (own - float32(SHARE) * most) / (most + float32(GRAIN))
        pull = min(max(int32(lead), int32(-PULL)), int32(PULL))
        after = uint8(min(max(int32(int32(before) + pull - int32(HALO)), int32(0)), int32(255)))
        probability[i] = after if uint8(before - uint8(1)) < uint8(254) else before
