"""Training a table of leaf weights from nothing, and taking one back from storage."""

import numpy as np
from numpy.typing import NDArray

from edged import Arrays
from edged_plugins.ferns.kernels import Bytes, Floats, descend

PASSES = 4
"""Over the examples. The weights have settled by then."""
LARGEST = 1e6
"""No stored value is near this, and sums of such values stay finite."""


def trained(found: Bytes, positive: NDArray[np.bool_], leaves: int, slack: float) -> Floats:
    """Weights, (ferns, leaves), under which positive rows total 1 or more and others 0 or less.

    More `slack` lets them fall further short. It grows with the rows on the same side, so that a
    rare class is not drowned out.
    """
    weights = np.zeros((found.shape[1], leaves), np.float32)
    alike = np.where(positive, positive.sum(), (~positive).sum())
    slacks = (slack * np.sqrt(alike)).astype(np.float32)
    order = np.random.default_rng(0).permutation(PASSES * len(found)) // PASSES
    descend(found, positive.astype(np.float32), slacks, order, weights)
    return weights


def checked(arrays: Arrays, name: str, shape: tuple[int | None, ...]) -> Floats:
    """A copy of a stored array, which must be of this shape (None for any length) and finite."""
    array = arrays[name]
    if array.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"{name} has the shape {array.shape}, not {shape}")
    if array.dtype != np.float32 or not (np.abs(array) < LARGEST).all():
        raise ValueError(f"{name} must hold float32 numbers below {LARGEST:g}")
    return np.array(array, order="C")
