"""One connection to the broker, for the daemon and for the command line."""

import queue
import secrets
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from edged.config.broker import Mqtt
from edged.errors import ConfigError, EdgedError

KEEPALIVE = 10
"""Seconds. A frozen broker is noticed within twice this."""
PATIENCE = 5.0
"""Seconds to wait for the broker's answer."""
BACKLOG = 10_000
"""Messages that a slow reader may leave unread."""


def _no_passphrase() -> str:
    raise OSError("the key is encrypted, and nobody is there to type its passphrase")


def new_client(settings: Mqtt, id: str) -> Client:
    """A client that is set up and not yet connected. It does not reconnect by itself."""
    address = settings.address
    if address is None:
        raise ConfigError("no broker is set: give --mqtt URL, or mqtt.url in the config")
    client = Client(CallbackAPIVersion.VERSION2, id, reconnect_on_failure=False)
    client.suppress_exceptions = True
    client.connect_timeout = PATIENCE
    client.max_inflight_messages = 0
    client.on_socket_open = lambda _client, _data, wire: wire.setsockopt(  # type: ignore[attr-defined]
        socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
    )
    if address.username:
        client.username_pw_set(address.username, address.password)
    if address.tls:
        try:
            context = ssl.create_default_context(cafile=settings.ca_file)
            if settings.cert_file:
                context.load_cert_chain(settings.cert_file, settings.key_file, _no_passphrase)
        except OSError as error:
            raise ConfigError(f"mqtt: a certificate or key cannot be used: {error}") from None
        client.tls_set_context(context)
    return client


def connect(client: Client, settings: Mqtt) -> None:
    """Return once the broker has accepted the client, whose network thread then runs."""
    address = settings.address
    assert address
    verdicts: queue.SimpleQueue[ReasonCode | None] = queue.SimpleQueue()
    client.on_connect = lambda _client, _data, _flags, reason, _more: verdicts.put(reason)
    client.on_disconnect = lambda *_: verdicts.put(None)
    try:
        client.connect(address.host, address.port, KEEPALIVE)
        client.loop_start()
        reason = verdicts.get(timeout=PATIENCE)
    except ssl.SSLCertVerificationError as error:
        cause = f"its certificate is not trusted ({error.verify_message}); see mqtt.ca_file"
    except OSError as error:
        cause = error.strerror or str(error)
    except queue.Empty:
        cause = "it does not answer"
    else:
        if reason is None:
            cause = "it hung up; it may want mqtts:// or a client certificate"
        elif reason.is_failure:
            cause = f"it refused ({reason}); check mqtt.username and mqtt.password"
        else:
            return
    hang_up(client)
    raise EdgedError(f"cannot reach the broker at {address!r}: {cause}")


def hang_up(client: Client) -> None:
    """Say goodbye if the broker listens, and end the network thread even if it does not."""
    client.disconnect()
    deadline = time.monotonic() + 0.5
    while client.socket() and time.monotonic() < deadline:
        time.sleep(0.005)
    if isinstance(wire := client.socket(), socket.socket):
        wire.close()
    with suppress(AttributeError):  # Paho raises this if its thread ends at this very moment.
        client.loop_stop()


class Session:
    """A short visit to the broker."""

    def __init__(self, settings: Mqtt, *topics: str) -> None:
        self._client = client = new_client(settings, f"edged-{secrets.token_hex(8)}")
        self._inbox: queue.Queue[MQTTMessage] = queue.Queue(BACKLOG)
        # By topic, since the demo's broker also sends what other clients have subscribed to.
        for topic in topics:
            client.message_callback_add(topic, lambda _c, _d, heard: self._inbox.put_nowait(heard))
        connect(client, settings)
        if topics:
            # On a slow line, silence before this answer would pass for "nothing is retained".
            subscribed = threading.Event()
            client.on_subscribe = lambda *_: subscribed.set()
            client.subscribe([(topic, 1) for topic in topics])
            subscribed.wait(PATIENCE)

    def publish(self, topic: str, payload: str) -> None:
        self._client.publish(topic, payload, qos=1)

    def retain(self, topic: str, payload: bytes) -> bool:
        """Returns whether the broker took it."""
        with suppress(RuntimeError):
            sent = self._client.publish(topic, payload, qos=1, retain=True)
            while self._client.is_connected() and not sent.is_published():
                sent.wait_for_publish(0.1)
            return sent.is_published()
        return False

    def messages(
        self, seconds: float = float("inf"), lull: float = float("inf")
    ) -> Iterator[MQTTMessage]:
        """What arrives within so many seconds, or until nothing has for `lull` seconds."""
        last = time.monotonic()
        deadline = last + seconds
        while (left := min(deadline, last + lull) - time.monotonic()) > 0:
            try:
                yield self._inbox.get(timeout=min(left, 0.5))
                last = time.monotonic()
            except queue.Empty:
                if not self._client.is_connected():
                    raise EdgedError("the broker went away") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        hang_up(self._client)
