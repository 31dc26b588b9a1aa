"""Keeps the daemon connected to its broker, for ever, and empties the outbox into it."""

import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from paho.mqtt.client import Client, MQTTMessage

from edged.config.broker import Mqtt
from edged.errors import EdgedError
from edged.events.stamping import topic_of
from edged.mqtt.client import connect, hang_up, new_client
from edged.mqtt.outbox import Letter, Outbox

FIRST_RETRY, LAST_RETRY = 0.5, 8.0
"""Seconds between attempts to connect. They double."""
FAREWELL = 3.0
"""Seconds that stopping may wait for the broker. The rest stays on disk for the next start."""

log = logging.getLogger(__name__)


class Link:
    def __init__(self, settings: Mqtt, camera: str) -> None:
        self.outbox = Outbox(settings.outbox)
        self.problem: str | None = None
        self.settings, self._status = settings, topic_of(camera, "status")
        # Not the camera's name: two daemons with one name would throw each other off the broker.
        self._id = f"edged-{secrets.token_hex(8)}"
        new_client(settings, self._id)
        self._handlers: dict[str, Callable[[MQTTMessage], None]] = {}
        self._wake = threading.Event()
        self._stopping = threading.Event()
        self._deadline = float("inf")
        self._thread = threading.Thread(target=self._run, name="link", daemon=True)
        self.subscribe(self._status, self._correct_status)

    def subscribe(self, topic: str, handler: Callable[[MQTTMessage], None]) -> None:
        """Call this before `start`. Handlers run on the network thread, and must not wait."""
        self._handlers[topic] = handler

    def put(self, letter: Letter) -> None:
        self.outbox.put(letter)
        self._wake.set()

    def retain(self, topic: str, payload: bytes) -> None:
        """Keep this on the broker, also after it restarts. An empty payload clears the topic."""
        self.put(Letter(topic, payload, retained=True))

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._deadline = time.monotonic() + FAREWELL
        self._stopping.set()
        self._wake.set()
        self._thread.join(FAREWELL + 1)

    def _correct_status(self, message: MQTTMessage) -> None:
        """The will of an earlier connection may come after this one's `online`."""
        if message.payload == b"offline" and not message.retain and not self._stopping.is_set():
            self.retain(self._status, b"online")

    def _run(self) -> None:
        retry = FIRST_RETRY
        while True:
            began = time.monotonic()
            try:
                self._serve(self._connect())
            except Exception as error:  # Whatever the broker does, the thread must go on.
                if str(error) != self.problem:
                    log.warning("%s", error)
                self.problem = str(error)
            self.outbox.disconnected()
            retry = FIRST_RETRY if time.monotonic() - began > 4 * LAST_RETRY else retry
            if self._stopping.wait(retry):
                return
            retry = min(2 * retry, LAST_RETRY)

    def _connect(self) -> Client:
        client = new_client(self.settings, self._id)
        client.will_set(self._status, "offline", qos=1, retain=True)
        for topic, handler in self._handlers.items():
            client.message_callback_add(topic, lambda _c, _d, message, to=handler: to(message))  # type: ignore[misc]
        connect(client, self.settings)
        log.info("connected to the broker at %r", self.settings.address)
        if self.problem:
            self.outbox.mark_delayed()
        self.problem = None
        return client

    def _say_goodbye(self, client: Client) -> None:
        # Closing on unread data resets the connection, and the broker would send the will as well.
        client.unsubscribe(list(self._handlers))
        with suppress(RuntimeError):
            client.publish(self._status, "offline", qos=1, retain=True).wait_for_publish(0.5)

    def _serve(self, client: Client) -> None:
        flying: dict[int, Letter] = {}
        acknowledged: deque[int] = deque()

        def on_publish(_client: Client, _data: Any, mid: int, *_: Any) -> None:
            acknowledged.append(mid)
            self._wake.set()

        client.on_publish = on_publish
        client.on_disconnect = lambda *_: self._wake.set()
        try:
            client.subscribe([(topic, 1) for topic in self._handlers])
            client.publish(self._status, "online", qos=1, retain=True)
            self.outbox.connected()
            while client.is_connected():
                self._wake.clear()
                while acknowledged:
                    if letter := flying.pop(acknowledged.popleft(), None):
                        self.outbox.acknowledge(letter)
                while letter := self.outbox.take():
                    sent = client.publish(letter.topic, letter.text, letter.qos, letter.retained)
                    flying[sent.mid] = letter
                stopping = self._stopping.is_set()
                if stopping and (not len(self.outbox) or time.monotonic() > self._deadline):
                    return self._say_goodbye(client)
                self._wake.wait(0.1 if stopping else 5)
            raise EdgedError(f"lost the broker at {self.settings.address!r}")
        finally:
            hang_up(client)
