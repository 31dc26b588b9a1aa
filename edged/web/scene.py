"""What the Scene view shows. It is picked from the config piece by piece, so no secret is in it."""

from typing import TYPE_CHECKING, Any

import yaml

from edged.config.schema import SWAPPABLE, Config
from edged.plugins.hooks import Kind
from edged.plugins.registry import AUTO

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

SECTIONS = "zones", "lines", "masks"


def _plugins(daemon: "Daemon", config: Config, kind: Kind) -> dict[str, Any]:
    registry = daemon.registry
    choices = [(name, registry.factory(kind, name).summary) for name in registry.names(kind)]
    if registry.candidates(kind, AUTO):
        choices.insert(0, (AUTO, "The best one that can run with the models at hand"))
    running = daemon.loop.pipeline.kit.names[kind]
    return {"kind": kind, "use": config.choice(kind).use, "running": running, "choices": choices}


def describe(daemon: "Daemon") -> dict[str, Any]:
    resolved = daemon.reloader.resolved
    config, overridden = resolved.config, {each.key for each in resolved.overrides}
    drawn = config.model_dump(mode="json", include=set(SECTIONS))
    copy = config.model_dump(mode="json", include=set(SECTIONS), exclude_defaults=True)
    for kind in SWAPPABLE:
        if (kind, "use") in overridden:
            copy[kind] = {"use": config.choice(kind).use}
    text = yaml.safe_dump(copy, default_flow_style=None, allow_unicode=True, sort_keys=False)
    return {
        "shapes": [
            {"section": section, "name": name, "shape": shape}
            for section in SECTIONS
            for name, shape in drawn[section].items()
        ],
        "plugins": [_plugins(daemon, config, kind) for kind in SWAPPABLE],
        "yaml": text if copy else "",
    }
