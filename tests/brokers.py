"""A real broker on loopback, and a subscriber that remembers all it hears."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack
from typing import NamedTuple

import pytest
from paho.mqtt.client import CallbackAPIVersion, Client

from edged.mqtt.embedded import HOST, embedded_broker, free_port

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin:/usr/local/sbin")
PATIENCE = 120
"""Seconds. It is long because the first daemon may have to compile, and no test is about speed."""


def until(condition, what="it", seconds=PATIENCE):
    """Wait for the condition to give something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{what() if callable(what) else what} never came"
        time.sleep(0.02)
    return result


def freeze(process):
    """Returns once it has really stopped."""
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class Broker:
    """Mosquitto where it is installed, else the embedded broker."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"mqtt://{HOST}:{self.port}"
        self._stack, self._process, self._subscribers = ExitStack(), None, []

    def start(self, *lines):
        """`lines` go into Mosquitto's config."""
        if not MOSQUITTO:
            self._stack.enter_context(embedded_broker(self.port))
            return
        base = [f"listener {self.port} {HOST}", "max_queued_messages 0", "set_tcp_nodelay true"]
        base += ["user root"] if os.geteuid() == 0 else []
        config = self.folder / "mosquitto.conf"
        config.write_text("\n".join([*base, *(lines or ["allow_anonymous true"]), ""]))
        self._process = subprocess.Popen([MOSQUITTO, "-c", config], stderr=subprocess.DEVNULL)
        self._stack.callback(self._process.wait)
        self._stack.callback(self._process.kill)
        until(lambda: listening(self.port), "the broker")

    def stop(self):
        self._stack.close()

    def freeze(self):
        freeze(self._process)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def subscribe(self, topic="#", prepare=lambda client: None):
        self._subscribers.append(Subscriber(self.port, topic, prepare))
        return self._subscribers[-1]

    def close(self):
        for subscriber in self._subscribers:
            subscriber.client.disconnect()
        self.stop()
        for subscriber in self._subscribers:
            subscriber.client.loop_stop()


class Heard(NamedTuple):
    topic: str
    payload: object
    """Decoded from JSON where it is JSON, else bytes."""
    retained: bool
    qos: int
    at: float
    """Unix time."""


class Subscriber:
    def __init__(self, port, topic, prepare):
        self.heard, self._ids, subscribed = [], iter(range(1, 1 << 30)), []
        self.client = client = Client(CallbackAPIVersion.VERSION2)
        client.on_connect = lambda *_: client.subscribe(topic, qos=1)
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.on_message = lambda _client, _data, message: self._hear(message)
        client.reconnect_delay_set(1, 1)
        prepare(client)
        client.connect(HOST, port, keepalive=600)
        client.loop_start()
        until(lambda: subscribed, "the subscription")

    def _hear(self, message):
        try:
            payload = json.loads(message.payload)
        except (ValueError, RecursionError):
            payload = bytes(message.payload)
        self.heard.append(
            Heard(message.topic, payload, bool(message.retain), message.qos, time.time())
        )

    def on(self, leaf, camera="camera", **fields):
        """The payloads heard so far on one of a camera's topics, that have these fields."""
        payloads = [it.payload for it in list(self.heard) if it.topic == f"edged/{camera}/{leaf}"]
        return [it for it in payloads if all(it.get(key) == fields[key] for key in fields)]

    def wait(self, leaf, camera="camera", where=lambda payload: True, **fields):
        """The first such payload, once there is one."""
        found = until(
            lambda: [it for it in self.on(leaf, camera, **fields) if where(it)],
            lambda: f"{leaf} {fields} (the last was {self.on(leaf, camera)[-1:]})",
        )
        return found[0]

    def online(self, camera="camera"):
        until(lambda: self.on("status", camera)[-1:] == [b"online"], "online")

    def clear(self):
        self.heard.clear()

    def command(self, word, camera="camera", /, **arguments):
        """Send a command, and return its reply."""
        id = f"{os.getpid()}-{hash(self)}-{next(self._ids)}"
        payload = json.dumps({"id": id, **arguments})
        self.client.publish(f"edged/{camera}/commands/{word}", payload, qos=1)
        return self.wait("replies", camera, id=id)


@pytest.fixture
def idle_broker(tmp_path):
    """A broker that has not been started."""
    assert MOSQUITTO or not os.environ.get("CI"), "CI needs Mosquitto"
    broker = Broker(tmp_path)
    yield broker
    broker.close()


@pytest.fixture
def broker(idle_broker):
    idle_broker.start()
    return idle_broker


@pytest.fixture
def mosquitto(idle_broker):
    """Not started either: for tests that freeze or configure it."""
    if not MOSQUITTO:
        pytest.skip("Mosquitto is not installed")
    return idle_broker
