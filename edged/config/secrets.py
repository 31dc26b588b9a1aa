"""Fills `${NAME}` from the environment or from systemd's credentials."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from edged.config.reading import Key, Layer, dotted
from edged.errors import ConfigError

REFERENCE = re.compile(r"\$\{([A-Za-z_]\w*)\}")


def _lookup(name: str) -> str | None:
    folder = os.environ.get("CREDENTIALS_DIRECTORY")
    if folder and (file := Path(folder, name)).is_file():
        return file.read_text("utf-8-sig", "replace").rstrip("\r\n")
    return os.environ.get(name)


def expand(value: Any, key: Key, layer: Layer) -> Any:
    """The value with every reference filled in."""
    if isinstance(value, dict):
        return {name: expand(inner, (*key, name), layer) for name, inner in value.items()}
    if isinstance(value, list):
        return [expand(inner, (*key, index), layer) for index, inner in enumerate(value)]
    if not isinstance(value, str):
        return value

    def fill(match: re.Match[str]) -> str:
        found = _lookup(match[1])
        if found is None:
            raise ConfigError(
                f"{layer.origin(key)}: {dotted(key)}: {match[1]} is set neither in the "
                "environment nor as a systemd credential"
            )
        in_login = "://" in value[: match.start()] and "@" in value[match.end() :]
        return quote(found, safe=":") if in_login else found

    return REFERENCE.sub(fill, value)
