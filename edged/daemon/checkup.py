"""`edged check`: tries each thing that the daemon would need."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

from edged.camera.source import open_source
from edged.config.schema import Config
from edged.errors import EdgedError
from edged.mqtt.client import Session
from edged.plugins.kit import Workshop
from edged.plugins.registry import Registry
from edged.store.store import FILE, Store

LARGE = 1280 * 720
"""Pixels past which decoding costs more than all the rest."""


def _plugins(config: Config, registry: Registry, folder: Path) -> str:
    with Store(folder) if (folder / FILE).exists() else nullcontext() as store:
        workshop = Workshop(registry, store)
        workshop.constraints(config)
        workshop.build("follower", config.follower, config, warm=False).part.close()
        kit = workshop.kit(config)
        kit.close()
        return kit.summary


def _camera(config: Config) -> str:
    with open_source(config.source) as source:
        width, height = next(iter(source)).size
        rate = f" at {source.fps:.3g} fps" if source.fps else ""
    advice = "; a sub-stream of about 640x360 would save most of the CPU"
    return f"{width}x{height}{rate}{advice if source.live and width * height > LARGE else ''}"


def _broker(config: Config) -> str:
    if not config.mqtt.url:
        return "none is set, so events go to stdout"
    with Session(config.mqtt):
        return f"connected to {config.mqtt.address!r}"


def check_up(config: Config, registry: Registry, folder: Path) -> Iterator[tuple[str, int, str]]:
    """For each part, the exit status that it calls for and what was found."""
    trials: dict[str, Callable[[], str]] = {
        "plugins": lambda: _plugins(config, registry, folder),
        "camera": lambda: _camera(config),
        "broker": lambda: _broker(config),
    }
    for part, trial in trials.items():
        try:
            yield part, 0, trial()
        except EdgedError as error:
            yield part, error.exit_status, str(error)
