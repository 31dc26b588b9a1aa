"""Models as bytes: a NumPy archive of plain arrays and one of JSON. Nothing is pickled."""

import io
import zipfile
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from edged.errors import EdgedError
from edged.nouns.arrays import Arrays
from edged.nouns.model import Model
from edged.nouns.names import Name
from edged.nouns.observations import Category
from edged.store.labels import MAX_CLASSES

MAX_BYTES = 64 << 20
"""Of a model, packed or unpacked."""
MAX_ARRAYS = 2000
HEADER = "edged.json"


class Header(BaseModel):
    classifier: Name
    classes: tuple[Name, ...] = Field(min_length=1, max_length=2 * MAX_CLASSES)
    categories: tuple[Category, ...]

    @model_validator(mode="after")
    def _one_category_each(self) -> Self:
        if len(self.classes) != len(self.categories):
            raise ValueError("classes and categories differ in number")
        return self


def pack_arrays(arrays: Arrays) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()


def unpack_arrays(packed: bytes) -> Arrays:
    """The arrays, from bytes that may come from anywhere."""
    try:
        entries = zipfile.ZipFile(io.BytesIO(packed)).infolist()
        if len(entries) > MAX_ARRAYS or sum(entry.file_size for entry in entries) > MAX_BYTES:
            raise ValueError(f"it has over {MAX_ARRAYS} arrays or {MAX_BYTES >> 20} MB")
        arrays: Arrays = dict(np.load(io.BytesIO(packed), allow_pickle=False))
        if any(array.dtype.kind not in "biuf" for array in arrays.values()):
            raise ValueError("it holds more than numbers")
    except Exception as error:  # zipfile, zlib and NumPy raise a dozen kinds between them
        raise EdgedError(f"the model is damaged: {error}") from None
    return arrays


def pack_model(model: Model) -> bytes:
    header = Header(classifier=model.classifier, classes=model.classes, categories=model.categories)
    text = np.frombuffer(header.model_dump_json().encode(), np.uint8)
    return pack_arrays({**model.arrays, HEADER: text})


def unpack_model(packed: bytes, version: int = 0) -> Model:
    arrays = unpack_arrays(packed)
    try:
        header = Header.model_validate_json(arrays.pop(HEADER).tobytes())
    except (KeyError, ValueError):
        raise EdgedError("the model is damaged: it does not list its classes") from None
    return Model(header.classifier, header.classes, header.categories, arrays, version)
