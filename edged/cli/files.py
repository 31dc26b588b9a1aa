"""Commands that read a video file."""

import math
import re
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edged.cli.options import configured, out_option, stored
from edged.errors import ConfigError

if TYPE_CHECKING:
    from edged.config.resolver import Resolver

annotate_option = click.option("--annotate", is_flag=True, help="Also write annotated.mp4.")


def _spare(video: str, out: Path, annotate: bool) -> None:
    if annotate and (out / "annotated.mp4").resolve() == Path(video).resolve():
        raise ConfigError(f"the result would overwrite {video}: choose another --out")


@click.command()
@click.argument("video")
@out_option
@click.option("--masks", is_flag=True, help="Also write each frame's motion mask.")
@annotate_option
@configured
def analyze(resolver: "Resolver", video: str, out: Path, masks: bool, annotate: bool) -> None:
    """Track everything in a video file, on every frame and as fast as possible.

    With --state it uses what that camera has learned, and stores the tracks there.
    """
    from edged.offline.analyze import analyze
    from edged.offline.clip import open_clip
    from edged.store.opening import owning

    _spare(video, out, annotate)
    with ExitStack() as stack:
        store, resolved = None, resolver.resolve()
        clip = stack.enter_context(open_clip(video))
        if resolver.state:
            stack.enter_context(owning(resolver.state))
            store, resolved = stack.enter_context(stored(resolver, create=True))
        click.echo(analyze(clip, resolved.config, resolver.registry, store, out, masks, annotate))


def _box(_context: click.Context, _option: click.Parameter, text: str) -> list[float]:
    try:
        sides = [float(side) for side in re.split(r"[,\s]+", text.strip("[]() \t\r\n"))]
    except ValueError:
        sides = []
    if len(sides) != 4 or not all(map(math.isfinite, sides)):
        raise click.BadParameter("expected four numbers in pixels, such as 120,80,40,90")
    return sides


@click.command()
@click.argument("video")
@click.option("--box", metavar="X,Y,W,H", required=True, callback=_box, help="In the first frame.")
@out_option
@annotate_option
@configured
def follow(resolver: "Resolver", video: str, box: list[float], out: Path, annotate: bool) -> None:
    """Follow one object through a video file. The camera may move."""
    from edged.nouns.box import Box
    from edged.offline.clip import open_clip
    from edged.offline.follow import follow
    from edged.plugins.kit import Workshop

    _spare(video, out, annotate)
    config = resolver.resolve().config
    with open_clip(video) as clip:
        follower = Workshop(resolver.registry).build("follower", config.follower, config).part
        click.echo(follow(clip, follower, Box(*box), out, annotate))


COMMANDS = [analyze, follow]
