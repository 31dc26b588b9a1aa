"""Runs a `.tflite` network that takes one picture. Import it inside a factory: LiteRT is heavy."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from edged import EdgedError, Image, Size, resize

FloatRange = tuple[float, float]
"""The values that a float network expects for black and for white."""


@contextmanager
def _quiet() -> Iterator[None]:
    """LiteRT's C++ writes its notes straight to standard error, and has no switch for that."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


class Network:
    """One interpreter on one thread. Only one thread may use it at a time."""

    def __init__(
        self,
        path: Path,
        float_range: FloatRange = (-1.0, 1.0),
        edit: Callable[[bytes], bytes] = bytes,
    ) -> None:
        """Open the file, after passing its content through `edit`. Raises EdgedError."""
        self.path = path
        try:
            content = edit(path.read_bytes())
            with _quiet():
                self._interpreter = Interpreter(model_content=content, num_threads=1)
                self._interpreter.allocate_tensors()
        except OSError as error:
            raise EdgedError(f"cannot read the model {path}: {error.strerror}") from error
        except (ValueError, RuntimeError) as error:
            reason = " ".join(str(error).split())
            raise EdgedError(f"{path} is not a model that LiteRT can run: {reason}") from error
        self._input = self._picture_input()
        self._outputs = self._interpreter.get_output_details()
        self._levels = _levels(self._input["dtype"], float_range)
        self.size: Size = int(self._input["shape"][2]), int(self._input["shape"][1])
        """Width and height of its input."""
        self.shapes = [tuple(map(int, output["shape"])) for output in self._outputs]
        """The shape of each output."""
        self.names = [str(output["name"]) for output in self._outputs]
        """The name of each output."""

    def _picture_input(self) -> dict[str, Any]:
        inputs: list[dict[str, Any]] = self._interpreter.get_input_details()
        found = [(each["shape"].tolist(), np.dtype(each["dtype"]).name) for each in inputs]
        match found:
            case [([1, _, _, 1 | 3], "uint8" | "int8" | "float32")]:
                return inputs[0]
        raise EdgedError(
            f"{self.path} must take one picture of shape [1, height, width, 3 or 1] as uint8, int8"
            f" or float32, but takes {', '.join(f'{shape} as {kind}' for shape, kind in found)}"
        )

    def run(self, rgb: Image) -> list[NDArray[np.float32]]:
        """Every output as real numbers, for an RGB image that is stretched to the input's size."""
        pixels = resize(rgb, self.size)
        if self._input["shape"][3] == 1:
            pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        levels = cv2.LUT(pixels, self._levels).reshape(self._input["shape"])
        self._interpreter.set_tensor(self._input["index"], levels)
        self._interpreter.invoke()
        return [self._real(output) for output in self._outputs]

    def _real(self, output: dict[str, Any]) -> NDArray[np.float32]:
        values: NDArray[np.float32] = self._interpreter.get_tensor(output["index"]).astype("f4")
        scale, zero = output["quantization"]
        return (values - np.float32(zero)) * np.float32(scale) if scale else values


def _levels(dtype: type[Any], float_range: FloatRange) -> NDArray[Any]:
    """The input value for each of the 256 pixel levels. Integer inputs span their whole type."""
    if dtype == np.float32:
        return np.linspace(*float_range, 256, dtype=np.float32)
    return np.arange(np.iinfo(dtype).min, np.iinfo(dtype).max + 1).astype(dtype)
