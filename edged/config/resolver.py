"""The file, then stored overrides, then the command line."""

import copy
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from edged.config.checking import check
from edged.config.reading import Key, Layer, dotted, read_file
from edged.config.schema import SWAPPABLE, Config
from edged.config.secrets import expand
from edged.errors import ConfigError
from edged.plugins.hooks import Kind
from edged.plugins.registry import AUTO, Registry, installed

STORED = "stored override"
COMMAND_LINE = "command line"

log = logging.getLogger(__name__)


class Override(NamedTuple):
    """A change made by `use` or on the web page."""

    key: tuple[str, ...]
    value: Any
    """None deletes the entry."""
    base: Any
    """What the file said at the time. Once it says something else, the override is dropped."""


@dataclass(frozen=True)
class Resolved:
    config: Config
    layer: Layer
    """The values that were given, and where."""
    overrides: Sequence[Override]
    """Those that still hold."""


def _get(values: Any, key: Key) -> Any:
    for part in key:
        values = values.get(part) if isinstance(values, dict) else None
    return values


def _without_blanks(value: Any) -> Any:
    """A key with nothing after it, such as a section that is commented out, is not given."""
    if not isinstance(value, dict):
        return value
    return {key: _without_blanks(inner) for key, inner in value.items() if inner is not None}


@dataclass(frozen=True)
class Resolver:
    file: Path | None = None
    assignments: Sequence[tuple[Key, Any]] = ()
    """From the command line."""
    state: Path | None = None
    registry: Registry = field(default_factory=installed)

    def resolve(self, overrides: Sequence[Override] = (), change: Sequence[Any] = ()) -> Resolved:
        """Read the file anew. `change` holds keys and values that become further overrides."""
        written = read_file(self.file) if self.file else Layer()
        changed = {key: Override(key, value, _get(written.values, key)) for key, value in change}
        for key in changed:
            if any(given == key[: len(given)] for given, _ in self.assignments):
                raise ConfigError(f"{dotted(key)} is fixed by --set on the command line")
        valid = {each.key: each for each in overrides if self._holds(each, written)} | changed
        holding = [each for each in valid.values() if each.value != each.base]
        layer = Layer(expand(written.values, (), written), dict(written.origins))
        for key, value, _ in holding:
            self._assign(layer, key, value, STORED)
        for given, value in self.assignments:
            filled = expand(value, given, Layer(origins={given: COMMAND_LINE}))
            self._assign(layer, given, filled, COMMAND_LINE)
        layer.values = _without_blanks(layer.values)
        return Resolved(check(layer, self.registry), layer, holding)

    def _holds(self, override: Override, written: Layer) -> bool:
        key, value, base = override
        for kind in SWAPPABLE:
            if key == (kind, "use") and value not in (AUTO, *self.registry.names(kind)):
                log.warning("the %s %s, chosen by `use`, is no longer installed", kind, value)
                return False
        return bool(_get(written.values, key) == base)

    def _assign(self, layer: Layer, key: Key, value: Any, origin: str) -> None:
        section: Any = layer.values
        for depth, part in enumerate(key[:-1], 1):
            if section.get(part) is None:
                section[part] = {}
                layer.origins[key[:depth]] = origin
            section = section[part]
            if not isinstance(section, dict):
                raise ConfigError(
                    f"{layer.origin(key[:depth])}: {dotted(key[:depth])}: expected `key: value` "
                    f"pairs, so that {dotted(key)} can be set"
                )
        for kind in SWAPPABLE:
            if key == (kind, "use"):
                self._drop_foreign_settings(layer, kind, value, origin)
        section[key[-1]] = copy.deepcopy(value)
        layer.origins = {at: it for at, it in layer.origins.items() if at[: len(key)] != key}
        layer.origins[key] = origin

    def _drop_foreign_settings(self, layer: Layer, kind: Kind, use: object, origin: str) -> None:
        """What an earlier layer set for another plugin stays only if it means the same to this."""

        def meanings(name: object) -> set[tuple[str, str | None]]:
            known = name == AUTO or name in self.registry.names(kind)
            factories = self.registry.candidates(kind, str(name)) if known else []
            fields = (item for each in factories for item in each.settings.model_fields.items())
            return {(key, info.description) for key, info in fields}

        section = layer.values[kind]
        for key, _ in meanings(section.get("use") or Config().choice(kind).use) - meanings(use):
            if layer.origin((kind, key)) != origin:
                section.pop(key, None)

    def state_folder(self, config: Config) -> Path:
        if self.state:
            return self.state
        if service := os.environ.get("STATE_DIRECTORY"):
            return Path(service)
        return platformdirs.user_state_path("edged") / config.camera.name
