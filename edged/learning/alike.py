"""Finds the tracks that look like a given one, before any model is trained."""

from collections.abc import Mapping, Sequence

import numpy as np

from edged.learning.appearance import colours, unit
from edged.nouns.arrays import Image

CLOSE = 0.92
"""The cosine between two signatures from which their tracks look alike."""


def signature(crops: Sequence[Image]) -> bytes:
    """A few hundred bytes that sum up one track's crops, of which there is at least one."""
    return np.round(unit(colours(crops, bands=2).mean(0)) * 255).astype(np.uint8).tobytes()


def similar(target: bytes, others: Mapping[int, bytes], limit: int) -> list[int]:
    """The keys of at most `limit` signatures that are fairly close to `target`, best first."""
    keys = [key for key, other in others.items() if len(other) == len(target)]
    rows = np.frombuffer(b"".join(map(others.__getitem__, keys)), np.uint8).reshape(-1, len(target))
    cosines = np.einsum("ij,j", rows, np.frombuffer(target, np.uint8), dtype=np.int32) / 255**2
    return [keys[row] for row in np.argsort(-cosines)[:limit] if cosines[row] >= CLOSE]
