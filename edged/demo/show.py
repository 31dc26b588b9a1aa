"""The daemon on the simulated street, with a broker, a subscriber and an owner beside it."""

import json
import logging
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import click

from edged.config.reading import Key
from edged.config.resolver import Resolver
from edged.daemon.daemon import Daemon
from edged.daemon.serve import serve
from edged.daemon.workers import Ticker
from edged.demo.owner import Owner
from edged.errors import EdgedError
from edged.events.stamping import topic_of
from edged.mqtt.client import Session
from edged.mqtt.embedded import HOST, embedded_broker, free_port
from edged.mqtt.fleet import readable
from edged.web.link import show_links

SETTINGS: list[tuple[Key, object]] = [
    (("camera", "name"), "demo"),
    (("camera", "source"), "demo:"),
    (("learning", "after_seconds"), 1),
]
SCENE: list[tuple[tuple[str, ...], object]] = [
    (("zones", "pavement"), {"points": [[0.02, 0.86], [0.45, 0.86], [0.45, 1], [0.02, 1]]}),
    (("lines", "street"), {"points": [[0.55, 0.66], [0.55, 0.85]]}),
]
REMINDER = 20.0
"""Seconds after which the link is printed again, since events soon scroll it away."""

log = logging.getLogger(__name__)


def _subscribe(daemon: Daemon, session: Session, seconds: float | None) -> Ticker:
    owner, deadline = Owner(daemon, session), time.monotonic() + (seconds or float("inf"))

    def listen() -> None:
        for message in session.messages(0.2):
            payload = readable(message)
            leaf = message.topic.split("/", 2)[2]
            if leaf == "tracks" and (label := owner.hear(payload)):
                log.info(
                    "The owner labels track %d %r. edged learns the rest.", payload["id"], label
                )
            # Positions come twice a second for each track, and would hide everything else.
            if leaf != "tracks" or "seq" in payload:
                text = (
                    payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False)
                )
                click.echo(f"{click.style(message.topic, fg='cyan')} {text}")
        daemon.loop.stopping |= time.monotonic() > deadline

    return Ticker("subscriber", listen, 0, daemon.on_error)


def show(given: Resolver, seconds: float | None) -> None:
    port = free_port()
    with ExitStack() as stack:
        state = given.state or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        broker = ("mqtt", "url"), f"mqtt://{HOST}:{port}"
        resolver = replace(given, state=state, assignments=[*SETTINGS, broker, *given.assignments])
        stack.enter_context(embedded_broker(port))
        log.info("A simulated street. To listen in: edged watch --mqtt %s", broker[1])
        log.info("The very first start compiles for a minute or so.")

        def prepare(daemon: Daemon) -> None:
            if web := daemon.web:
                web.on_open = show_links
                web.may_move = "port" not in daemon.config.web.model_fields_set
                remind = Ticker("link", lambda: show_links(web.links), REMINDER, daemon.on_error)
                daemon.services.insert(0, remind)
            session = stack.enter_context(Session(daemon.config.mqtt, topic_of(daemon.name, "#")))
            subscriber = _subscribe(daemon, session, seconds)
            subscriber.start()
            stack.callback(subscriber.stop)
            threading.Thread(target=_draw_scene, args=[daemon], daemon=True).start()

        serve(resolver, prepare)


def _draw_scene(daemon: Daemon) -> None:
    """As overrides, so that they can be changed on the web page."""
    if not (daemon.config.zones or daemon.config.lines):
        with suppress(EdgedError):  # It is stopping already, or --set has fixed the scene.
            for key, shape in SCENE:
                daemon.reloader.override(key, shape)
