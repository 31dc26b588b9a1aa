"""The components of every class, and their form at rest."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Arrays
from edged_plugins.parts import MOST_COMPONENTS, MOST_PARTS
from edged_plugins.parts.component import LEAST_CURVE, PART, Component
from edged_plugins.parts.hog import CHANNELS
from edged_plugins.parts.svm import USUAL

SIDES = (3, 12)
"""The fewest and the most cells along a root."""
MOST_CLASSES = 1024
LARGEST = 1e4
"""No trained number comes near this, and no sum of such numbers overflows."""


@dataclass(frozen=True)
class Mixtures:
    classes: tuple[tuple[Component, ...], ...] = ()
    """A class that had no positive has no component."""
    slope: float = USUAL[0]
    """Log-odds for each unit of margin."""
    offset: float = USUAL[1]
    """Log-odds of a crop with no margin."""

    def save(self) -> Arrays:
        arrays: Arrays = {
            "components": np.array([len(mixture) for mixture in self.classes], np.int32),
            "calibration": np.array([self.slope, self.offset]),
        }
        for index, each in enumerate(each for mixture in self.classes for each in mixture):
            arrays |= {
                f"root{index}": each.root,
                f"parts{index}": each.parts,
                f"anchors{index}": each.anchors,
                f"costs{index}": each.costs,
                f"aspect_bias{index}": np.array([each.aspect, each.bias]),
            }
        return arrays

    @classmethod
    def load(cls, arrays: Arrays) -> "Mixtures":
        """Raises ValueError or KeyError unless the arrays are safe for the kernels."""
        counts = _checked(arrays, "components", np.int32, (0, MOST_CLASSES))
        if ((counts < 0) | (counts > MOST_COMPONENTS)).any():
            raise ValueError(f"a class has up to {MOST_COMPONENTS} components")
        slope, offset = _checked(arrays, "calibration", np.float64, 2).tolist()
        indices = iter(range(counts.sum()))
        classes = (tuple(_component(arrays, next(indices)) for _ in range(n)) for n in counts)
        return cls(tuple(classes), slope, offset)


def _checked(arrays: Arrays, name: str, dtype: type, *shape: int | tuple[int, int]) -> NDArray[Any]:
    """The named array, if it has this type, ordinary values, and these lengths or ranges."""
    array = arrays[name]
    fits = array.ndim == len(shape) and all(
        np.min(allowed) <= length <= np.max(allowed)
        for length, allowed in zip(array.shape, shape, strict=True)
    )
    if not fits or array.dtype != dtype or not ((array > -LARGEST) & (array < LARGEST)).all():
        raise ValueError(f"the array {name!r} does not fit a part model")
    return array


def _component(arrays: Arrays, index: int) -> Component:
    root = _checked(arrays, f"root{index}", np.float32, SIDES, SIDES, CHANNELS)
    parts = _checked(arrays, f"parts{index}", np.float32, (0, MOST_PARTS), PART, PART, CHANNELS)
    anchors = _checked(arrays, f"anchors{index}", np.int32, len(parts), 2)
    costs = _checked(arrays, f"costs{index}", np.float32, len(parts), 2, 2)
    aspect, bias = _checked(arrays, f"aspect_bias{index}", np.float64, 2).tolist()
    if ((anchors < 0) | (anchors + PART > 2 * np.array(root.shape[:2]))).any():
        raise ValueError("a part is anchored outside its root")
    if (costs[:, :, 1] < LEAST_CURVE / 2).any():
        raise ValueError("a part moves at no cost")
    return Component(aspect, root, parts, anchors, costs, bias)
