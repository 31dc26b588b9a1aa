"""YAML as plain values that remember their line. Types are left to the schema.

Messages never quote a value, since it may be a password.
"""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from edged.errors import ConfigError

MAX_BYTES = 1 << 20
MAX_VALUES = 100_000
"""With aliases written out."""
MAX_DEPTH = 12
STANDARD = "tag:yaml.org,2002:"
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()
"""It comes along when a config is copied from a web page, and cannot be seen."""

Key: TypeAlias = tuple[str | int, ...]


@dataclass
class Layer:
    """Settings from one place."""

    values: dict[str, Any] = field(default_factory=dict)
    origins: dict[Key, str] = field(default_factory=dict)

    def origin(self, key: Key) -> str:
        """Where the value at this key, or else the nearest section around it, was given."""
        while key and key not in self.origins:
            key = key[:-1]
        return self.origins.get(key, "default")


def dotted(key: Key) -> str:
    return ".".join(map(str, key))


def _scalar(node: yaml.ScalarNode) -> Any:
    """Text, so that `no` and `01` stay as typed; a number only where that loses nothing."""
    # JSON writes an emoji as two escapes, which PyYAML does not join.
    text: str = node.value.encode("utf-16", "surrogatepass").decode("utf-16")
    if node.tag == STANDARD + "null":
        return None
    if node.style is None and re.fullmatch(r"-?\d{1,15}(\.\d{1,15})?", text):
        number = float(text) if "." in text else int(text)
        return number if str(number) == text and math.isfinite(number) else text
    return text


class _Reader:
    def __init__(self, name: str, lines: bool) -> None:
        self._name, self._lines = name, lines
        self._count = 0
        self.origins: dict[Key, str] = {}

    def _place(self, mark: Any) -> str:
        return f"{self._name}, line {mark.line + 1}" if self._lines and mark else self._name

    def read(self, text: bytes | str, key: Key) -> Any:
        try:
            node = yaml.compose(text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            tab = "'\\t'" in str(error.problem)
            problem = re.sub(r" '[^'<]{2,}'", "", f"{error.context or 'in YAML'}: {error.problem}")
            hint = "YAML is indented with spaces, not tabs" if tab else problem
            if isinstance(text, bytes) and (at := text.find(NO_BREAK_SPACE)) >= 0:
                hint += (
                    f"; line {len(text[: at + 1].splitlines())} holds a no-break space: retype it"
                )
            raise ConfigError(f"{self._place(error.problem_mark)}: {hint}") from None
        except yaml.YAMLError:
            raise ConfigError(f"{self._name}: it is not plain text; save it as UTF-8") from None
        except RecursionError:
            raise ConfigError(f"{self._name}: it nests over {MAX_DEPTH} levels") from None
        return node and self._value(node, key)

    def _value(self, node: yaml.Node, key: Key) -> Any:
        place = self._place(node.start_mark)
        self.origins.setdefault(key, place)
        self._count += 1
        if self._count > MAX_VALUES or len(key) > MAX_DEPTH:
            raise ConfigError(f"{place}: over {MAX_VALUES} values or {MAX_DEPTH} levels")
        if not node.tag.startswith(STANDARD):
            raise ConfigError(f"{place}: {dotted(key)}: put quotes around a value that starts `!`")
        if isinstance(node, yaml.ScalarNode):
            try:
                return _scalar(node)
            except UnicodeError:
                raise ConfigError(f"{place}: {dotted(key)}: a \\u escape is no character") from None
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*key, index)) for index, item in enumerate(node.value)]
        return self._mapping(node, key)

    def _mapping(self, node: yaml.Node, key: Key) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for name, value in node.value:
            place = self._place(name.start_mark)
            if not isinstance(name, yaml.ScalarNode):
                raise ConfigError(f"{place}: a key must be a plain name")
            inner = (*key, name.value)
            if name.value in own:
                first = self.origins[inner]
                raise ConfigError(f"{place}: {dotted(inner)} is given twice; first at {first}")
            if name.tag == STANDARD + "merge" and isinstance(value, yaml.MappingNode):
                merged |= self._value(value, inner)
            else:
                self.origins[inner] = place
                own[name.value] = self._value(value, inner)
        return merged | own


def read_file(path: Path) -> Layer:
    try:
        if path.is_fifo():
            raise ConfigError(f"{path}: a config is read more than once, so it cannot be a pipe")
        with path.open("rb") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    if len(text) > MAX_BYTES:
        raise ConfigError(f"{path}: a config has at most {MAX_BYTES >> 20} MB")
    reader = _Reader(str(path), lines=True)
    values = reader.read(text, ())
    if not isinstance(values, dict | None):
        raise ConfigError(f"{path}, line 1: expected sections such as `camera:`")
    return Layer(values or {}, {key: at for key, at in reader.origins.items() if key})


def read_assignment(text: str) -> tuple[Key, Any]:
    """The key and the value of `--set KEY=VALUE`."""
    name, equals, value = text.partition("=")
    key = tuple(name.strip().split("."))
    if not equals or not all(key):
        raise ConfigError("--set takes KEY=VALUE, such as camera.max_fps=5")
    # As YAML, the sources `demo:` and `rpicam:` would be mappings.
    if re.fullmatch(r"\w+:", value):
        return key, value
    return key, _Reader(f"--set {dotted(key)}", lines=False).read(value, key)
