"""Commands that work on a camera's store. They may run beside its daemon."""

import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edged.cli.options import FOLDER, camera_option, configured, print_json, stored
from edged.errors import EdgedError

if TYPE_CHECKING:
    from edged.config.resolver import Resolver


@click.command("import")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@camera_option
@configured
def import_(resolver: "Resolver", folder: Path) -> None:
    """Add tracks from FOLDER/<label>/<track>/*.jpg.

    The folder `unlabelled` holds those without a label. A picture that lies directly in a label's
    folder is a track of its own.
    """
    from edged.exchange.importing import import_tracks

    with stored(resolver, create=True) as (store, _):
        print_json(import_tracks(store, folder))


@click.command()
@click.argument("folder", type=FOLDER)
@camera_option
@configured
def export(resolver: "Resolver", folder: Path) -> None:
    """Write the stored tracks to FOLDER/<label>/<track>/."""
    from edged.exchange.exporting import export_tracks
    from edged.store.privacy import unblanked

    with stored(resolver) as (store, resolved):
        print_json(export_tracks(store, folder, unblanked(store, resolved.config.masks)))


@click.command()
@camera_option
@configured
def retrain(resolver: "Resolver") -> None:
    """Learn from the stored tracks, and print the report as JSON."""
    from tqdm import tqdm

    from edged.learning.run import NO_LABELS, learn
    from edged.plugins.kit import Workshop

    os.nice(10)  # A daemon may be running beside it.
    with stored(resolver) as (store, resolved):
        if not store.labels.classes():
            raise EdgedError(NO_LABELS)
        classifiers = Workshop(resolver.registry, store).trained(resolved.config)
        with tqdm(desc="learning", unit="step", disable=None, leave=False) as bar:
            report = learn(store, resolved.config, classifiers, lambda _: bar.update())
        print_json(report)


@click.command()
@click.argument("tracks", nargs=-1, required=True, type=click.Path())
@camera_option
@configured
def classify(resolver: "Resolver", tracks: list[str]) -> None:
    """Name folders of crops with the live model: one JSON line each."""
    from edged.exchange.folders import read_track
    from edged.pictures import from_jpeg
    from edged.plugins.kit import Workshop

    with stored(resolver) as (store, resolved):
        recogniser = Workshop(resolver.registry, store).recogniser(resolved.config)
    failed = False
    for path in tracks:
        try:
            crops = [from_jpeg(jpeg) for jpeg in read_track(Path(path)).values()]
            print_json({"path": path, **asdict(recogniser.judge(recogniser.describe(crops)))})
        except (EdgedError, OSError) as error:
            print_json({"path": path, "label": None, "score": 0, "scores": {}, "error": str(error)})
            click.echo(f"edged: {error}", err=True)
            failed = True
    sys.exit(int(failed))


COMMANDS = [import_, export, retrain, classify]
