"""Commands that talk to running cameras through their broker."""

import json
import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from edged.cli.options import camera_option, configured, mqtt_option, print_json
from edged.errors import ConfigError, EdgedError

if TYPE_CHECKING:
    from edged.config.resolver import Resolver


def _table(rows: list[dict[str, Any]]) -> None:
    from tabulate import tabulate

    printable = [
        {key: re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(it)) for key, it in row.items()}
        for row in rows
    ]
    click.echo(tabulate(printable, "keys", "plain", disable_numparse=True))


def _arguments(_context: click.Context, _option: click.Parameter, text: str) -> dict[str, Any]:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(dict[str, Any]).validate_json(text.encode(errors="replace"))
    except ValidationError as error:
        example = """'{"track": 12, "label": "fox"}'"""
        raise click.BadParameter(f"{error.errors()[0]['msg']}; an example is {example}") from None


@click.command()
@click.argument("command")
@click.argument("arguments", metavar="[JSON]", default="{}", callback=_arguments)
@click.option("--all", "everyone", is_flag=True, help="Send it to every camera on the broker.")
@click.option("--timeout", type=click.FloatRange(0.1, 3600), default=30.0, help="Seconds to wait.")
@mqtt_option
@camera_option
@configured
def send(
    resolver: "Resolver", command: str, arguments: dict[str, Any], everyone: bool, timeout: float
) -> None:
    """Send a command to a running camera, and print its reply."""
    from edged.config.schema import EVERY_CAMERA
    from edged.mqtt import fleet

    if not re.fullmatch(r"[\w-]{1,40}", command):
        raise ConfigError("COMMAND is one word, such as retrain or label")
    config = resolver.resolve().config
    camera = EVERY_CAMERA if everyone else config.camera.name
    answers = fleet.send(config.mqtt, camera, command, arguments, timeout)
    silence = {"ok": False, "error": f"no reply within {timeout:g} s; may this login command?"}
    replies = {name: reply or silence for name, reply in answers.items()}
    if everyone:
        _table(
            [
                {
                    "camera": name,
                    "ok": "yes" if reply.get("ok") else "no",
                    "reply": reply.get("error")
                    or json.dumps(reply.get("result"), ensure_ascii=False),
                }
                for name, reply in replies.items()
            ]
        )
        sys.exit(int(not all(reply.get("ok") for reply in replies.values())))
    if answers[camera]:
        print_json(answers[camera])
    if not replies[camera].get("ok"):
        raise EdgedError(str(replies[camera].get("error")))


@click.command()
@mqtt_option
@camera_option
@configured
def watch(resolver: "Resolver") -> None:
    """Print live events as JSON lines: of the named camera, or else of all."""
    from edged.mqtt import fleet

    config = resolver.resolve().config
    camera = config.camera.name if "name" in config.camera.model_fields_set else fleet.ANY
    with suppress(KeyboardInterrupt):
        for topic, payload in fleet.watch(config.mqtt, camera):
            print_json({"topic": topic, "payload": payload})


@click.command()
@mqtt_option
@configured
def status(resolver: "Resolver") -> None:
    """List the cameras on a broker."""
    from edged.mqtt import fleet

    rows = []
    for name, known in fleet.cameras(resolver.resolve().config.mqtt).items():
        fresh = known["status"] == "online" and isinstance(known.get("health"), dict)
        health = known["health"] if fresh else {}
        shown = ("camera_state", "fps", "cpu_percent", "memory_mb", "model", "problems")
        figures = {key: "-" if health.get(key) in (None, []) else health[key] for key in shown}
        if isinstance(figures["problems"], list):
            figures["problems"] = "; ".join(map(str, figures["problems"]))
        rows.append({"camera": name, "status": known["status"], **figures})
    if rows:
        _table(rows)
    else:
        click.echo("this broker knows no camera", err=True)


COMMANDS = [send, watch, status]
