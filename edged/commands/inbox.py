"""Takes commands from the broker, within limits, and gives each one reply."""

import time
from typing import TYPE_CHECKING, Annotated, Any

from paho.mqtt.client import MQTTMessage
from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr, ValidationError

from edged.commands.dispatch import execute
from edged.config.schema import EVERY_CAMERA
from edged.daemon.workers import Worker
from edged.errors import EdgedError
from edged.events.payloads import Reply
from edged.events.stamping import topic_of
from edged.mqtt.link import Link

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

MAX_BYTES = 16_384
RATE, BURST = 20, 200
"""Commands a second, and at once."""
REPEAT_SECONDS = 60.0
"""The same command with the same id within this time is the same delivery again."""
MAX_ID_SEARCH = 1 << 20
"""Bytes of an oversized command that are still read, so that its refusal can bear its id."""

Id = (
    Annotated[StrictStr, Field(max_length=200)]
    | Annotated[StrictInt, Field(gt=-(1 << 63), lt=1 << 63)]
    | Annotated[float, Field(strict=True, allow_inf_nan=False)]
    | None
)


class _Envelope(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: Id = None


class _Allowance:
    def __init__(self) -> None:
        self._left, self._time = float(BURST), time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._left, self._time = min(self._left + (now - self._time) * RATE, BURST), now
        enough = self._left >= 1
        self._left -= enough
        return enough


class Inbox:
    def __init__(self, daemon: "Daemon", link: Link) -> None:
        self.worker = Worker("commands", self._work, BURST, daemon.on_error)
        self._daemon = daemon
        self._commands, self._refusals = _Allowance(), _Allowance()
        self._recent: dict[Id, tuple[int, float]] = {}
        for camera in daemon.name, EVERY_CAMERA:
            link.subscribe(topic_of(camera, "commands/#"), self._receive)

    def _receive(self, message: MQTTMessage) -> None:
        word = message.topic.partition("/commands/")[2][:40]
        id: Id = None
        try:
            envelope = self._open(bytes(message.payload))
            id = envelope.id
            if len(message.payload) > MAX_BYTES:
                raise EdgedError(f"a command has at most {MAX_BYTES} bytes")
            if message.retain:
                raise EdgedError("a retained command would run at every start: clear it")
            if self._repeats(id, hash((word, message.payload))):
                return
            if not (
                self._commands.spend() and self.worker.offer((id, word, envelope.model_extra or {}))
            ):
                self._recent.pop(id, None)
                raise EdgedError(f"too many commands: at most {RATE} a second")
        except EdgedError as error:
            # Replies are stored, so a flood of bad commands must not become a flood of writes.
            if self._refusals.spend():
                self._daemon.recorder.publish(
                    Reply(id=id, command=word, ok=False, error=str(error))
                )

    def _open(self, payload: bytes) -> _Envelope:
        if len(payload) > MAX_ID_SEARCH:
            return _Envelope()
        try:
            return _Envelope.model_validate_json(payload.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            if len(payload) > MAX_BYTES:
                return _Envelope()
            first = error.errors()[0]
            if first["loc"]:
                raise EdgedError("id should be a number or a short text") from None
            raise EdgedError(
                f"a command is a JSON object, at the least {{}}: {first['msg']}"
            ) from None

    def _repeats(self, id: Id, content: int) -> bool:
        now = time.monotonic()
        earlier, then = self._recent.get(id, (None, 0.0))
        if earlier == content and now - then < REPEAT_SECONDS:
            return True
        if id is not None:
            self._recent.pop(id, None)
            self._recent[id] = content, now
        if len(self._recent) > RATE * REPEAT_SECONDS + BURST:
            del self._recent[next(iter(self._recent))]
        return False

    def _work(self, commands: list[tuple[Id, str, dict[str, Any]]]) -> None:
        for id, word, arguments in commands:
            try:
                reply = Reply(
                    id=id, command=word, ok=True, result=execute(self._daemon, word, arguments)
                )
            except EdgedError as error:
                reply = Reply(id=id, command=word, ok=False, error=str(error))
            self._daemon.recorder.publish(reply)
