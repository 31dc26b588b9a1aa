"""Runs the suites and prints their tables.

A suite is a module here with `run(data, models)`, which yields a title and rows for each table.
"""

import importlib
import os
from pathlib import Path

import click
from tabulate import tabulate

SUITES = [
    "masks",
    "tracks",
    "classes",
    "target",
    "target_analysis",
    "learned",
    "sources",
    "ksp",
    "parts",
    "vectors",
    "live",
    "commands",
    "soak",
    "web",
]
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--models", type=FOLDER, envvar="EDGED_MODELS", required=True)
def main(data: Path, suites: tuple[str, ...], models: Path) -> None:
    """Measure edged and its peers side by side, on one thread, on the clips in DATA."""
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    importlib.import_module("cv2").setNumThreads(1)
    for suite in suites or SUITES:
        for title, rows in importlib.import_module(f"benchmarks.{suite}").run(data, models):
            table = tabulate(rows, headers="keys", tablefmt="github", floatfmt=".3f")
            print(f"\n### {title}\n\n{table}", flush=True)


if __name__ == "__main__":
    main()
