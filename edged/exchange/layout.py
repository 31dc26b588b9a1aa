"""How labels become folder names, and what `track.json` holds."""

import hashlib
import re
from collections.abc import Iterable
from typing import Annotated
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, Field

from edged.events.payloads import LabelSource
from edged.nouns.names import Name, tidy_name
from edged.nouns.observations import Category

UNLABELLED = "unlabelled"
SIDECAR = "track.json"
SPELLINGS = (UNLABELLED, "unlabeled")
UNSAFE = re.compile(r'[%/\\:*?"<>|]|^[.@_]|\.$')
"""What some file system forbids, or what would make a folder hidden."""


def _escape(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())


def folder_name(label: str | None) -> str:
    if label is None:
        return UNLABELLED
    if label.casefold() in SPELLINGS:
        return _escape(label[0]) + label[1:]
    return UNSAFE.sub(lambda found: _escape(found[0]), label)


def folder_label(name: str) -> str | None:
    """Raises ValueError if the name makes no label."""
    return None if name.strip().casefold() in SPELLINGS else tidy_name(unquote(name))


def fingerprint(jpegs: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(sorted(hashlib.sha256(it).digest() for it in jpegs))).hexdigest()


class _Entry(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Said(_Entry):
    label: Name
    score: Annotated[float, Field(ge=0, le=1)]
    category: Category = "unknown"


class Shot(_Entry):
    time: float | None = None
    """Seconds since the track began."""
    box: tuple[float, float, float, float] | None = None
    """As fractions of the picture."""


class Sidecar(_Entry):
    """The folder that a track lies in gives the user's label. This gives everything else."""

    id: Annotated[int, Field(ge=1, lt=1 << 62)] | None = None
    label: Name | None = None
    source: LabelSource | None = None
    """Who gave `label`."""
    category: Category = "unknown"
    name: Name | None = None
    started: Annotated[float, Field(ge=-1e10, le=1e11)] | None = None
    """Unix time."""
    duration: float | None = None
    pretrained: Said | None = None
    learned: Said | None = None
    guess: Said | None = None
    """What constraints made of it in the last learning run."""
    crops: dict[str, Shot] = Field(default_factory=dict)
