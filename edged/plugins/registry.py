"""Finds the installed plugins and builds them by name."""

import logging
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import pluggy

from edged.errors import ConfigError, Unavailable
from edged.nouns.model import Model
from edged.plugins import hooks
from edged.plugins.hooks import Context, Factory, Kind

AUTO = "auto"

log = logging.getLogger(__name__)


class Registry:
    def __init__(self) -> None:
        self.manager = pluggy.PluginManager("edged")
        self.manager.add_hookspecs(hooks)
        self.factories: dict[tuple[Kind, str], Factory[Any]] = {}
        self.broken: dict[str, str] = {}
        """Why each plugin that failed to load did so."""

    def add(self, name: str, load: Callable[[], object]) -> None:
        """Register the plugin that `load` returns. If that fails, nothing else is harmed."""
        try:
            others = self.manager.get_plugins()
            self.manager.register(load(), name)
            offered = self.manager.subset_hook_caller("edged_factories", others)()
            found = {(each.kind, each.name): each for group in offered for each in group}
            for kind, taken in found.keys() & self.factories.keys():
                raise ValueError(f"the {kind} name {taken!r} is taken")
            self.factories |= found
        except (Exception, SystemExit) as error:
            self.manager.unregister(name=name)
            self.broken[name] = f"{type(error).__name__}: {error}"
            log.warning("plugin %s failed to load: %s", name, self.broken[name])

    def names(self, kind: Kind) -> list[str]:
        return [name for its_kind, name in self.factories if its_kind == kind]

    def factory(self, kind: Kind, name: str) -> Factory[Any]:
        if (kind, name) not in self.factories:
            raise ConfigError(
                f"no {kind} plugin is named {name!r}; there are: {', '.join(self.names(kind))}"
            )
        return self.factories[kind, name]

    def candidates(self, kind: Kind, use: str) -> list[Factory[Any]]:
        """The factories that `use` may mean, best first."""
        if use != AUTO:
            return [self.factory(kind, use)]
        ranked = [f for f in self.factories.values() if f.kind == kind and f.rank is not None]
        return sorted(ranked, key=lambda factory: -(factory.rank or 0))

    def context(
        self, models_dir: Path, learned: Callable[[str], Model | None] = lambda name: None
    ) -> Context:
        context: Context = Context(
            models_dir, learned, lambda name: self.build("constraint", name, {}, context)[1]
        )
        return context

    def build(
        self, kind: Kind, use: str, settings: Mapping[str, Any], context: Context
    ) -> tuple[str, Any]:
        """The name and an instance of the plugin `use`, or for `auto` the best that can run."""
        refusal = Unavailable(f"no {kind} plugin offers itself for `use: {use}`")
        for factory in self.candidates(kind, use):
            known = factory.settings.model_fields
            own = {key: value for key, value in settings.items() if use != AUTO or key in known}
            try:
                return factory.name, factory.build(factory.settings(**own), context)
            except Unavailable as error:
                refusal = error
        raise refusal


@cache
def installed() -> Registry:
    """Every plugin with an `edged` entry point. The built-in ones go first and keep their names."""
    registry = Registry()
    points = entry_points(group="edged")
    for point in sorted(points, key=lambda p: (not p.module.startswith("edged_plugins."), p.name)):
        registry.add(point.name, point.load)
    return registry
