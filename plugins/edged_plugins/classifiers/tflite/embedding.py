"""Turns any network that takes a picture into one that gives a vector."""

import hashlib
import math
import struct
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import NDArray

from edged import EdgedError, Image, Size, resize, unit
from edged_plugins.litert import FloatRange, Network

POOLS = schema.BuiltinOperator.AVERAGE_POOL_2D, schema.BuiltinOperator.MEAN
MOST_VALUES = 4096
"""In an embedding. Common ones have 256 to 2,048."""
FILL = 0.5
"""The side of a square crop, as a share of the network's input. Crops are small and networks
learn from sharp photographs, so a crop that is blown up to fill the input is seen as a blur."""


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


def _framed(crop: Image, size: Size) -> Image:
    """The crop, in its own shape, amid a picture of this size that has the colour of its rim."""
    (height, width), (across, down) = crop.shape[:2], size
    scale = min(FILL * math.sqrt(across * down / (width * height)), across / width, down / height)
    inner = resize(crop, (max(1, round(width * scale)), max(1, round(height * scale))))
    rim = np.median(np.vstack([inner[0], inner[-1], inner[:, 0], inner[:, -1]]), axis=0).tolist()
    rows, columns = down - inner.shape[0], across - inner.shape[1]
    margins = rows // 2, rows - rows // 2, columns // 2, columns - columns // 2
    return cv2.copyMakeBorder(inner, *margins, cv2.BORDER_CONSTANT, value=rim)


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
        content = path.read_bytes() + repr(float_range).encode()
        self.digest = hashlib.sha256(content).hexdigest()[:16]
        """Differs between any two networks whose vectors do."""

    def of(self, crops: Sequence[Image]) -> NDArray[np.float32]:
        """(crops, length): unit vectors of square roots, so that no few values rule."""
        outputs = [self._network.run(_framed(crop, self._network.size))[0] for crop in crops]
        values = np.array(outputs, np.float32).reshape(len(crops), self.length)
        values = np.nan_to_num(values, posinf=0, neginf=0)
        return unit(np.sign(values) * np.sqrt(np.abs(values)))
