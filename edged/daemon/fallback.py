"""Sets aside a plugin that keeps raising."""

import logging
import time
from collections import defaultdict, deque
from dataclasses import dataclass

from edged.config.schema import Choice, Config
from edged.pipeline.meter import PluginFailed
from edged.plugins.hooks import Kind
from edged.plugins.kit import NO_DETECTOR

STRIKES = 3
WINDOW = 600.0
"""A plugin that fails so often within so many seconds is set aside."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Aside:
    choice: Choice
    name: str
    reason: str


class Fallback:
    def __init__(self) -> None:
        self._failures: defaultdict[Kind, deque[float]] = defaultdict(lambda: deque(maxlen=STRIKES))
        self._struck: dict[Kind, str] = {}
        self._aside: dict[Kind, _Aside] = {}

    @property
    def names(self) -> dict[str, str]:
        return {kind: aside.name for kind, aside in list(self._aside.items())}

    @property
    def problems(self) -> list[str]:
        return [f"{it.name} is set aside, as {it.reason}" for it in list(self._aside.values())]

    @property
    def due(self) -> bool:
        return bool(self._struck)

    def note(self, error: PluginFailed) -> None:
        """Any thread may report a failure."""
        times, now = self._failures[error.kind], time.monotonic()
        if not times or now - times[-1] > WINDOW:
            log.warning("%s", error, exc_info=error.__cause__)
        times.append(now)
        if len(times) == STRIKES and now - times[0] < WINDOW:
            self._struck[error.kind] = str(error)

    def strike(self, config: Config, names: dict[str, str]) -> list[Kind]:
        """Set aside the plugins that have failed too often. Returns their kinds."""
        struck, self._struck = self._struck, {}
        for kind, reason in struck.items():
            self._aside.setdefault(kind, _Aside(config.choice(kind), names[kind], reason))
            log.error("%s is set aside, as %s", names[kind], reason)
        return list(struck)

    def acquit(self, kinds: list[Kind]) -> None:
        """The failures so far were the old plugins' and do not count against the new."""
        for kind in kinds:
            self._failures.pop(kind, None)
            self._struck.pop(kind, None)

    def pardon(self) -> None:
        self._aside = {}

    def apply(self, config: Config) -> Config:
        """The config with the default in place of each plugin that is set aside."""
        self._aside = {k: it for k, it in self._aside.items() if it.choice == config.choice(k)}
        changes = {}
        for kind, aside in self._aside.items():
            default = Config().choice(kind)
            changes[str(kind)] = default
            if kind == "detector":
                use = NO_DETECTOR if aside.choice.use in (default.use, "tflite") else default.use
                budget = config.detector.looks_per_second
                changes[kind] = default.model_copy(update={"use": use, "looks_per_second": budget})
        return config.model_copy(update=changes)
