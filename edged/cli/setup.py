"""Commands for setting a camera up."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edged.cli.options import camera_option, configured, mqtt_option, stored

if TYPE_CHECKING:
    from edged.config.resolver import Resolver


@click.command()
@click.argument("source", required=False)
@mqtt_option
@camera_option
@configured
def check(resolver: "Resolver") -> None:
    """Test a config with its plugins, camera and broker, and show where each value came from."""
    from edged.config.origins import given_values
    from edged.daemon.checkup import check_up
    from edged.store.store import FILE

    resolved = resolver.resolve()
    folder = resolver.state_folder(resolved.config)
    if (folder / FILE).exists():
        with stored(resolver) as (_, resolved):
            pass
    for key, value, origin in given_values(resolved):
        click.echo(f"{key} = {value}  ({origin})")
    click.echo(f"everything else has its default; the state folder is {folder}\n")
    worst = 0
    for part, status, finding in check_up(resolved.config, resolver.registry, folder):
        click.echo(f"{'FAILED' if status else 'ok':6} {part}: {finding}")
        worst = max(worst, status)
    sys.exit(worst)


@click.command()
def plugins() -> None:
    """List the installed plugins, with their settings."""
    from pydantic_core import to_jsonable_python

    from edged.plugins.registry import installed

    registry = installed()
    for (kind, name), factory in sorted(registry.factories.items()):
        click.echo(f"{click.style(f'{kind} {name}', bold=True)}: {factory.summary}")
        for key, field in factory.settings.model_fields.items():
            default = None if field.is_required() else field.get_default(call_default_factory=True)
            shown = (
                "(required)"
                if field.is_required()
                else json.dumps(to_jsonable_python(default, fallback=str))
            )
            click.echo(f"    {key}: {shown}")
            if field.description:
                text = " ".join(field.description.split())
                click.echo(click.wrap_text(text, 96, " " * 8, " " * 8))
    for listener in registry.manager.hook.edged_on_event.get_hookimpls():
        click.echo(
            f"{click.style(f'listener {listener.plugin_name}', bold=True)}: hears every event"
        )
    for name, cause in registry.broken.items():
        click.echo(f"{click.style(f'broken {name}', bold=True)}: {cause}")


@click.group()
def models() -> None:
    """Manage the pretrained models."""


@models.command()
@click.argument("names", nargs=-1)
@click.option(
    "--from",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take the files from this folder, and download nothing.",
)
@configured
def fetch(resolver: "Resolver", names: list[str], folder: Path | None) -> None:
    """Download the pinned models, check their hashes and install them."""
    from edged.models.fetch import fetch

    for path in fetch(resolver.resolve().config.models_dir, names, folder):
        click.echo(path)


@click.command()
@click.option("--renew", is_flag=True, help="Make a new token. The old link stops working at once.")
@camera_option
@configured
def link(resolver: "Resolver", renew: bool) -> None:
    """Print the web page's link, with its token."""
    from edged.errors import EdgedError
    from edged.web.link import SERVING, links, qr_code, renew_token

    with stored(resolver) as (store, resolved):
        web, serving = resolved.config.web, store.notes.get(SERVING)
        if not (serving or web.enabled):
            raise EdgedError("the web page is turned off by web.enabled")
        if renew:
            renew_token(store)
        found = links(store, *(serving or (web.host, web.port)))
    click.echo("\n".join(found))
    if not serving:
        click.echo("edged does not serve it now: it is stopped, or its port is taken", err=True)
    elif sys.stdout.isatty() and "//127.0.0.1:" not in found[0]:
        click.echo(qr_code(found[0]))


COMMANDS = [check, link, plugins, models]
