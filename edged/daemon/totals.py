"""Keeps the published crossing totals in step with labels, whichever process changed them."""

from edged.daemon.loop import FrameLoop
from edged.daemon.recorder import Recorder
from edged.store.store import Store


class Recounter:
    def __init__(self, store: Store, loop: FrameLoop, recorder: Recorder) -> None:
        self._store, self._loop, self._recorder = store, loop, recorder
        self._revision = store.labels.revision()

    def poll(self) -> None:
        revision = self._store.labels.revision()
        if revision == self._revision:
            return
        before = self._loop.call(lambda pipeline: pipeline.roster.totals.copy())
        self._recorder.worker.flush()
        stored = self._store.counts.totals()
        if self._loop.call(lambda pipeline: pipeline.roster.replace_totals(before, stored)):
            self._revision = revision
