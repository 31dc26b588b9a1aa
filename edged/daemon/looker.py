"""Runs the detector and the classifier beside the frame loop."""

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


class Looker:
    def __init__(self, kit: Kit, on_error: OnError) -> None:
        self.worker: Worker[Callable[[], None]] = Worker("looker", self._work, BACKLOG, on_error)
        self._on_error = on_error
        self._answers: deque[Answer] = deque()
        self._asked = self._done = 0
        self.use(kit)

    @property
    def busy(self) -> bool:
        return self._asked - self._done >= BURST

    def use(self, kit: Kit) -> None:
        self._examiner = Examiner(kit.detector.part, kit.recogniser, Meter())

    def ask(self, requests: Iterable[Request]) -> None:
        for request in requests:
            if self.worker.offer(partial(self._answer, self._examiner, request)):
                self._asked += isinstance(request, LookRequest)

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
            self._done += isinstance(request, LookRequest)
