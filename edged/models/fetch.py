"""Installs pinned models. A file takes its name only once it is whole and its hash is right."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from http.client import HTTPException
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

from tqdm import tqdm

from edged.errors import ConfigError, EdgedError
from edged.models.catalogue import CATALOGUE, File

CHUNK_BYTES = 1 << 16
TIMEOUT_SECONDS = 30.0
"""How long a server may be silent."""


def fetch(models_dir: Path, names: Sequence[str] = (), folder: Path | None = None) -> list[Path]:
    """Install the named models, or the default ones, and give the paths of all their files.

    They are downloaded, or copied from `folder`. Files that are right already are left alone.
    """
    files = _files(names)
    try:
        missing = [file for file in files if not _is_installed(file, models_dir / file.name)]
        if missing:
            models_dir.mkdir(parents=True, exist_ok=True)
        for file in missing:
            _install(file, models_dir / file.name, folder)
    except OSError as error:
        raise EdgedError(f"cannot install models in {models_dir}: {error.strerror}") from error
    return [models_dir / file.name for file in files]


def _files(names: Sequence[str]) -> list[File]:
    for name in names:
        if name not in CATALOGUE:
            raise ConfigError(f"there is no model `{name}`: choose from {', '.join(CATALOGUE)}")
    chosen = names or [name for name, entry in CATALOGUE.items() if entry.default]
    return list(dict.fromkeys(file for name in chosen for file in CATALOGUE[name].files))


def _is_installed(file: File, path: Path) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    return hashlib.sha256(path.read_bytes()).hexdigest() == file.sha256


def _install(file: File, path: Path, folder: Path | None) -> None:
    origin = folder / file.name if folder else f"{file.origin}/{file.name}"
    content = bytearray()
    with tqdm(desc=file.name, total=file.size, unit="B", unit_scale=True, disable=None) as bar:
        for chunk in _chunks(origin):
            content += chunk
            bar.update(len(chunk))
            if len(content) > file.size:
                break
    if hashlib.sha256(content).hexdigest() != file.sha256:
        fault = "is incomplete" if len(content) < file.size else "has the wrong content"
        raise EdgedError(f"{origin} {fault}: its SHA-256 is not the pinned one, so it was not used")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".fetch-") as staging:
        staged = Path(staging, file.name)
        with staged.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        staged.chmod(0o644)  # The service reads it as another user.
        staged.replace(path)


def _chunks(origin: Path | str) -> Iterator[bytes]:
    local = isinstance(origin, Path)
    try:
        with (
            origin.open("rb")
            if isinstance(origin, Path)
            else urlopen(origin, timeout=TIMEOUT_SECONDS)
        ) as stream:
            yield from iter(lambda: stream.read(CHUNK_BYTES), b"")
    except (OSError, HTTPException) as error:
        cause = error.reason if type(error) is URLError else error
        reason = getattr(cause, "strerror", None) or cause
        hint = "" if local else "; without a network, install from a folder of the files"
        raise EdgedError(f"cannot get {origin}: {reason}{hint}") from error
