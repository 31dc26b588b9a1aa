"""The two shapes of thread that the daemon has: one on a queue, and one on a timer."""

import queue
import threading
from collections.abc import Callable
from typing import Generic, TypeAlias, TypeVar

T = TypeVar("T")

OnError: TypeAlias = Callable[[Exception], None]

STOP_SECONDS = 5.0
"""How long a thread may take to finish before it is left behind."""


class Worker(Generic[T]):
    """Works on what is offered, in order, and in batches if it falls behind."""

    def __init__(
        self, name: str, work: Callable[[list[T]], None], limit: int, on_error: OnError
    ) -> None:
        self._work, self._limit, self._on_error = work, limit, on_error
        self._queue: queue.SimpleQueue[T | threading.Event | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    @property
    def waiting(self) -> int:
        return self._queue.qsize()

    def offer(self, item: T) -> bool:
        """Never waits. Returns whether there was room."""
        if room := self.waiting < self._limit:
            self._queue.put(item)
        return room

    def flush(self) -> None:
        """Wait for all that has been offered so far."""
        self._queue.put(done := threading.Event())
        done.wait(3 * STOP_SECONDS)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._queue.put(None)
        self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        while True:
            batch = []
            item = self._queue.get()
            while item is not None and not isinstance(item, threading.Event):
                batch.append(item)
                item = self._queue.get() if self.waiting else threading.Event()
            try:
                self._work(batch)
            except Exception as error:
                self._on_error(error)
            if item is None:
                return
            item.set()


class Ticker:
    """Does its job at the start, and then every so many seconds."""

    def __init__(
        self, name: str, job: Callable[[], None], seconds: float, on_error: OnError
    ) -> None:
        self._job, self._seconds, self._on_error = job, seconds, on_error
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        while True:
            try:
                self._job()
            except Exception as error:
                self._on_error(error)
            if self._stopping.wait(self._seconds):
                return
