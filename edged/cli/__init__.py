"""The command line. Each command imports what it needs, so that `--help` is quick."""

import os
import sqlite3
import sys
from typing import Any

import click

from edged.cli import broker, files, running, service, setup, teaching
from edged.errors import EdgedError

MAX_PIXELS = 64_000_000
"""Of a picture file. A small PNG can unpack to more than a Pi has memory for."""


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        from edged.logs import start_logging

        start_logging()
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (EdgedError, OSError, sqlite3.Error) as error:
            from edged.camera.address import redact

            click.echo(f"edged: {redact(_cause(error))}", err=True)
            sys.exit(getattr(error, "exit_status", 1))


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return f"the store cannot be used: {error}" if isinstance(error, sqlite3.Error) else str(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="edged")
def main() -> None:
    """Finds what moves before a fixed camera, tracks it, names it and publishes that over MQTT."""
    # The arrays are small: more threads would only burn CPU while they wait for each other.
    for pool in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM":
        os.environ.setdefault(pool, "1")
    os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", str(MAX_PIXELS))


for module in running, files, teaching, broker, setup, service:
    for command in module.COMMANDS:
        main.add_command(command)
