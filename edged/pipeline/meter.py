"""Wraps each call of a plugin: adds up its time, and names it if it fails."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from edged.errors import EdgedError
from edged.plugins.hooks import Kind


class PluginFailed(EdgedError):
    def __init__(self, kind: Kind, error: Exception) -> None:
        super().__init__(f"the {kind} plugin failed: {type(error).__name__}: {error}")
        self.kind: Kind = kind


class Meter:
    def __init__(self, clock: Callable[[], float] = lambda: 0.0) -> None:
        self._clock = clock
        self.seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def __call__(self, kind: Kind) -> Iterator[None]:
        start = self._clock()
        try:
            yield
        except Exception as error:
            raise PluginFailed(kind, error) from error
        finally:
            self.seconds[kind] += self._clock() - start
