"""Talks to running cameras through their broker."""

import json
import secrets
from collections.abc import Iterator
from typing import Any

from paho.mqtt.client import MQTTMessage

from edged.config.broker import Mqtt
from edged.config.schema import EVERY_CAMERA
from edged.errors import EdgedError
from edged.events.stamping import topic_of
from edged.mqtt.client import PATIENCE, Session

LULL = 0.3
"""Seconds of silence after which the broker has sent all that it retains."""
ANY = "+"


def readable(message: MQTTMessage) -> Any:
    """JSON as values, a picture or model as its size, and anything else as text."""
    if message.topic.endswith(("/snapshot", "/model")) and "/commands/" not in message.topic:
        return f"{len(message.payload)} bytes"
    try:
        return json.loads(message.payload)
    except (ValueError, RecursionError):
        return message.payload.decode(errors="replace")


def _retained(session: Session) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for message in session.messages(PATIENCE / 2, LULL):
        _, camera, leaf = message.topic.split("/", 2)
        found.setdefault(camera, {})[leaf] = readable(message)
    return {camera: found[camera] for camera in sorted(found) if "status" in found[camera]}


def cameras(settings: Mqtt) -> dict[str, dict[str, Any]]:
    """The `status` and `health` of each camera that the broker knows."""
    with Session(settings, topic_of(ANY, "status"), topic_of(ANY, "health")) as session:
        return _retained(session)


def watch(settings: Mqtt, camera: str = ANY) -> Iterator[tuple[str, Any]]:
    with Session(settings, topic_of(camera, "#")) as session:
        for message in session.messages():
            yield message.topic, readable(message)


def send(
    settings: Mqtt, camera: str, command: str, arguments: dict[str, Any], seconds: float
) -> dict[str, dict[str, Any] | None]:
    """The reply of each camera that is addressed and online, or None if it gave none in time."""
    arguments = {"id": secrets.token_hex(6)} | arguments
    with Session(settings, topic_of(ANY, "status")) as session:
        online = [name for name, it in _retained(session).items() if it["status"] == "online"]
    addressed = [name for name in online if camera in (name, EVERY_CAMERA)]
    if not addressed:
        others = f"; choose with --camera from: {', '.join(online)}" if online else ""
        which = "no camera" if camera == EVERY_CAMERA else f"no camera named {camera!r}"
        raise EdgedError(f"{which} is online at this broker{others}")
    replies: dict[str, dict[str, Any] | None] = dict.fromkeys(addressed)
    with Session(settings, *(topic_of(name, "replies") for name in addressed)) as session:
        session.publish(topic_of(camera, f"commands/{command}"), json.dumps(arguments))
        for message in session.messages(seconds):
            reply = readable(message)
            if isinstance(reply, dict) and reply.get("id") == arguments["id"]:
                replies[message.topic.split("/")[1]] = reply
            if all(replies.values()):
                break
    return replies


def share_model(settings: Mqtt, camera: str, packed: bytes) -> None:
    """On a connection of its own, since a broker hangs up on a message that it finds too large."""
    with Session(settings) as session:
        if not session.retain(topic_of(camera, "model"), packed):
            raise EdgedError(
                f"the broker did not take the model: does it allow {len(packed)} bytes?"
            )


def shared_model(settings: Mqtt, camera: str) -> bytes:
    with Session(settings, topic_of(camera, "model")) as session:
        for message in session.messages(PATIENCE):
            return bytes(message.payload)
    raise EdgedError(f"{camera!r} has shared no model: send it share-model first")
