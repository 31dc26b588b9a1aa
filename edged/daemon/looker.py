"""Runs the detector and the classifier beside the frame loop."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from edged.daemon.workers import OnError, Worker
from edged.pipeline.examiner import Examiner
from edged.pipeline.looks import BURST
from edged.pipeline.meter import Meter, PluginFailed
from edged.pipeline.step import Answer, LookRequest, Request
from edged.plugins.kit import Kit

BACKLOG = 200
"""Requests that may wait. Nearly all are for names, since looks stop while it is busy."""
BEHIND = 0.5
"""Seconds that a look may be out before further ones are dropped: its answer is growing stale."""


class Looker:
    def __init__(self, kit: Kit, on_error: OnError) -> None:
        self.worker: Worker[Callable[[], None]] = Worker("looker", self._work, BACKLOG, on_error)
        self._on_error = on_error
        self._answers: deque[Answer] = deque()
        self._asked: deque[float] = deque()
        """When each look that is still out was asked for."""
        self.use(kit)

    @property
    def busy(self) -> bool:
        out = self._asked.copy()
        return len(out) >= BURST or (bool(out) and time.monotonic() - out[0] > BEHIND)

    def use(self, kit: Kit) -> None:
        self._examiner = Examiner(kit.detector.part, kit.recogniser, Meter())

    def ask(self, requests: Iterable[Request]) -> None:
        for request in requests:
            # Noted first, since the answer may come before `offer` returns.
            if look := isinstance(request, LookRequest):
                self._asked.append(time.monotonic())
            if not self.worker.offer(partial(self._answer, self._examiner, request)) and look:
                self._asked.pop()

    def answers(self) -> list[Answer]:
        return [self._answers.popleft() for _ in range(len(self._answers))]

    def _work(self, jobs: list[Callable[[], None]]) -> None:
        for job in jobs:
            job()

    def _answer(self, examiner: Examiner, request: Request) -> None:
        try:
            if answer := examiner.answer(request):
                self._answers.append(answer)
        except PluginFailed as error:
            self._on_error(error)
        finally:
            if isinstance(request, LookRequest):
                self._asked.popleft()
