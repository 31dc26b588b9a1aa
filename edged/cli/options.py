"""The options that many commands share."""

import functools
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edged.errors import EdgedError

if TYPE_CHECKING:
    from edged.config.resolver import Resolved, Resolver
    from edged.store.store import Store

FOLDER = click.Path(file_okay=False, path_type=Path)

SHORTCUTS = {"source": ("camera", "source"), "camera": ("camera", "name"), "mqtt": ("mqtt", "url")}
"""Parameters that stand for a setting, and are taken as text."""

mqtt_option = click.option("--mqtt", metavar="URL", help="The broker, such as mqtt://HOST:1883.")
camera_option = click.option(
    "--camera",
    metavar="NAME",
    help="An installed camera, or else short for --set camera.name=NAME.",
)
out_option = click.option("--out", type=FOLDER, required=True, help="The folder for the results.")


def configured(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --config, --state and --set, and passes the resolver that they make."""

    @click.option("--config", type=click.Path(path_type=Path), help="A YAML file of settings.")
    @click.option("--state", type=FOLDER, help="The folder of this camera's store.")
    @click.option(
        "--set", "sets", metavar="KEY=VALUE", multiple=True, help="One setting; repeatable."
    )
    @functools.wraps(command)
    def wrapper(config: Path | None, state: Path | None, sets: list[str], **given: Any) -> None:
        from edged.config.reading import read_assignment
        from edged.config.resolver import Resolver
        from edged.service.layout import installed_config, join_service

        alone = not (config or state or given.get("mqtt") or given.get("source"))
        if alone and (config := installed_config(given.get("camera"))):
            del given["camera"]
        join_service(config)
        assignments = [read_assignment(text) for text in sets]
        for name, key in SHORTCUTS.items():
            if (value := given.pop(name, None)) is not None:
                assignments.append((key, value))
        command(Resolver(config, assignments, state), **given)

    return wrapper


@contextmanager
def stored(resolver: "Resolver", create: bool = False) -> Iterator[tuple["Store", "Resolved"]]:
    """The camera's store, and the settings with its overrides."""
    from edged.store.overrides import stored_overrides
    from edged.store.store import FILE, Store

    folder = resolver.state_folder(resolver.resolve().config)
    if not (create or (folder / FILE).exists()):
        raise EdgedError(f"there is no store in {folder}: name the camera's --config or --state")
    try:
        with Store(folder) as store:
            yield store, resolver.resolve(stored_overrides(store))
    except sqlite3.Error as error:
        raise EdgedError(f"the store {folder / FILE} cannot be used: {error}") from None


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace"))
