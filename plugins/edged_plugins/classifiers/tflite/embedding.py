"""Turns any network that takes a picture into one that gives a vector."""

import hashlib
import math
import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import NDArray

from edged import EdgedError, Image
from edged_plugins.litert import FloatRange, Network

POOLS = schema.BuiltinOperator.AVERAGE_POOL_2D, schema.BuiltinOperator.MEAN
MOST_VALUES = 4096
"""In an embedding. Common ones have 256 to 2,048."""


def _headless(content: bytes) -> bytes:
    """A classifier, which ends in a softmax, made to answer with its last pooling layer."""
    edited = bytearray(content)
    try:
        model = schema.Model.GetRootAs(edited)
        graph = model.Subgraphs(0)
        steps = [graph.Operators(index) for index in range(graph.OperatorsLength())]
        codes = [model.OperatorCodes(step.OpcodeIndex()).BuiltinCode() for step in steps]
        pools = [step for step, code in zip(steps, codes, strict=True) if code in POOLS]
        if pools and schema.BuiltinOperator.SOFTMAX in codes[-2:]:
            graph.OutputsAsNumpy()[0] = pools[-1].Outputs(0)
    except (struct.error, AttributeError, TypeError) as error:
        raise ValueError("it is not a whole .tflite file") from error
    return bytes(edited)


class Embedding:
    def __init__(self, path: Path, float_range: FloatRange) -> None:
        self._network = Network(path, float_range, _headless)
        shapes = self._network.shapes
        self.length = math.prod(shapes[0])
        if len(shapes) != 1 or self.length > MOST_VALUES:
            raise EdgedError(
                f"{path} is no embedding model: it must have one output of at most {MOST_VALUES} "
                f"values, but has {', '.join(str(list(shape)) for shape in shapes)}"
            )
        self.digest = hashlib.sha256(path.read_bytes() + repr(float_range).encode()).digest()[:8]
        """Differs between any two networks whose vectors do."""

    def of(self, crops: Sequence[Image]) -> NDArray[np.float32]:
        """(crops, length)."""
        vectors = [self._network.run(crop)[0] for crop in crops]
        return np.nan_to_num(np.array(vectors, np.float32)).reshape(len(crops), self.length)
