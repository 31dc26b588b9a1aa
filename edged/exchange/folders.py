"""Finds the pictures in folders as people have them, and reads them as crops."""

import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

from edged.errors import EdgedError
from edged.nouns.frame import resize
from edged.nouns.records import CROP_SIDE
from edged.pictures import from_jpeg, to_jpeg

PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"}
LITTER = re.compile(r"\.|__MACOSX$|@eaDir$")
"""What file managers and archivers leave behind."""
MAX_CROPS = 200
"""Of one track. Past this, they are picked evenly."""
MAX_BYTES = 64 << 20
KEPT_SIDE, KEPT_BYTES = 2 * CROP_SIDE, 64 << 10
"""A JPEG within these is stored as it is. Anything else is shrunk to a crop."""

log = logging.getLogger(__name__)


def _natural(path: Path) -> list[tuple[int, str]]:
    """`2.jpg` sorts before `10.jpg`."""
    parts = re.split(r"(\d+)", path.name)
    return [(len(part) if part.isdigit() else 0, part) for part in parts]


def entries(folder: Path) -> list[Path]:
    return sorted((it for it in folder.iterdir() if not LITTER.match(it.name)), key=_natural)


def pictures(folder: Path) -> list[Path]:
    return [it for it in entries(folder) if it.suffix.lower() in PICTURES and it.is_file()]


def track_folders(folder: Path, seen: set[str] | None = None) -> Iterator[Path]:
    """Every folder with pictures below this one. Links are followed once, and never upwards."""
    if seen is None:
        seen = {os.path.realpath(it) for it in (folder, *folder.absolute().parents)}
    for inner in entries(folder):
        if inner.is_dir() and (real := os.path.realpath(inner)) not in seen:
            seen.add(real)
            if pictures(inner):
                yield inner
            yield from track_folders(inner, seen)


def _as_crop(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES >> 20} MB")
    data = path.read_bytes()
    pixels = from_jpeg(data)
    height, width = pixels.shape[:2]
    if data.startswith(b"\xff\xd8") and max(width, height) <= KEPT_SIDE and len(data) <= KEPT_BYTES:
        return data
    scale = min(1, CROP_SIDE / max(width, height))
    return to_jpeg(resize(pixels, (max(1, round(width * scale)), max(1, round(height * scale)))))


def read_crops(files: list[Path]) -> dict[str, bytes]:
    """A small JPEG for each file's name. A file that is no picture is reported and left out."""
    if len(files) > MAX_CROPS:
        log.warning("%s: taking %d of its %d pictures", files[0].parent, MAX_CROPS, len(files))
        files = [files[index * len(files) // MAX_CROPS] for index in range(MAX_CROPS)]
    crops = {}
    for file in files:
        try:
            crops[file.name] = _as_crop(file)
        except (OSError, ValueError) as error:
            log.warning("%s is left out: %s", file, getattr(error, "strerror", error))
    return crops


def read_track(path: Path) -> dict[str, bytes]:
    """The crops of a track's folder, or of a single picture."""
    if not path.exists():
        raise EdgedError(f"{path} does not exist")
    if crops := read_crops(pictures(path) if path.is_dir() else [path]):
        return crops
    raise EdgedError(f"{path} holds no picture that can be read")
