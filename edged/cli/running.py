"""Commands that run the daemon."""

import sys
from typing import TYPE_CHECKING

import click

from edged.cli.options import camera_option, configured, mqtt_option

if TYPE_CHECKING:
    from edged.config.resolver import Resolver


@click.command()
@click.argument("source", required=False)
@mqtt_option
@camera_option
@configured
def run(resolver: "Resolver") -> None:
    """Watch a camera and publish what moves.

    SOURCE is a file, rtsp://, http:// (MJPEG), /dev/videoN, rpicam: or demo:. A file plays in real
    time and ends the run. With no broker, events go to stdout as JSON lines.
    """
    from edged.daemon.daemon import Daemon
    from edged.daemon.serve import serve
    from edged.web.link import show_links

    def prepare(daemon: Daemon) -> None:
        if daemon.web and sys.stderr.isatty():
            daemon.web.on_open = show_links
        if not daemon.link:
            daemon.listen("stdout", lambda message: click.echo(message.line().encode()))

    serve(resolver, prepare, alone=True)


@click.command()
@click.option(
    "--seconds", type=click.FloatRange(0, 1e9, min_open=True), help="End after this long."
)
@configured
def demo(resolver: "Resolver", seconds: float | None) -> None:
    """See it work on a simulated street: no camera, download or broker needed."""
    from edged.demo.show import show

    show(resolver, seconds)


@click.command()
@configured
def bench(resolver: "Resolver") -> None:
    """Measure this device on the simulated street, and recommend settings."""
    from edged.offline.bench import bench

    click.echo(bench(resolver.resolve().config, resolver.registry))


COMMANDS = [demo, run, bench]
