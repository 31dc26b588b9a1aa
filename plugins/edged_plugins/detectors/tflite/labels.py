"""The names of a network's classes, and the category of each."""

import re
import zipfile
from pathlib import Path

from edged import Category, EdgedError

_MEMBERS: dict[Category, str] = {
    "person": "person people pedestrian human",
    "vehicle": "vehicle bicycle car motorcycle motorbike bus truck van tractor train boat",
    "animal": "animal bird cat dog horse sheep cow elephant bear zebra giraffe fox deer rabbit",
}
CATEGORIES = {name: kind for kind, names in _MEMBERS.items() for name in names.split()}
MAX_BYTES = 1 << 20
"""Twenty thousand labels fit in this."""


def read_labels(model: Path, file: Path | None) -> dict[int, str]:
    """The name of each class, from the file or else from the archive at the model's end."""
    try:
        content = _packed(model) if file is None else _plain(file)
        if len(content) > MAX_BYTES:
            raise EdgedError(f"the labels in {file or model} pass the limit of {MAX_BYTES} bytes")
        lines = content.decode("utf-8-sig").splitlines()
    except OSError as error:
        raise EdgedError(f"cannot read the labels {file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise EdgedError(f"the labels in {file or model} are not UTF-8 text") from error
    labels = {}
    for row, line in enumerate(map(str.strip, lines)):
        if numbered := re.fullmatch(r"(\d{1,9})[:\s]+(.+)", line):
            labels[int(numbered[1])] = numbered[2]
        elif line:
            labels[row] = line
    return labels


def _plain(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def _packed(model: Path) -> bytes:
    try:
        with zipfile.ZipFile(model) as archive, archive.open(archive.namelist()[0]) as stream:
            return stream.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, IndexError) as error:
        raise EdgedError(f"{model} holds no labels: name a file in `detector.labels`") from error
