"""The command that sets up the systemd service."""

import os
import sys
from pathlib import Path

import click

from edged.cli.options import FOLDER, mqtt_option


def _ask(name: str) -> str | None:
    if name in os.environ or not sys.stdin.isatty():
        return os.environ.get(name)
    return str(click.prompt(name, hide_input=True, err=True))


@click.command()
@click.argument("name")
@click.argument("source")
@mqtt_option
@click.option("--root", type=FOLDER, default="/", help="Write into this image, and start nothing.")
def install(name: str, source: str, mqtt: str | None, root: Path) -> None:
    """Run a camera as the systemd service edged@NAME, now and at every boot.

    It never overwrites a config, or a unit that you have edited. Write a password as
    '${CAMERA_PASSWORD}' to be asked for it, which keeps it out of your shell's history.
    """
    from edged.service.install import install
    from edged.service.layout import Instance

    for line in install(Instance(name, root.resolve()), source, mqtt, _ask):
        click.echo(line, err=line.startswith("warning"))


COMMANDS = [install]
