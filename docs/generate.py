"""Writes the JSON Schemas and the manual's reference tables from the types that edged runs on.

A table stands between `<!-- generated: NAME -->` and `<!-- end -->` on any page.
"""

import inspect
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeGuard, get_args

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from edged.cli import main as command_line
from edged.commands.dispatch import COMMANDS
from edged.config.schema import Config
from edged.events.payloads import EVENTS, Event, TrackEvent
from edged.plugins.registry import installed

DOCS = Path(__file__).parent
BLOCK = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)

Schema = dict[str, Any]

STAMPS: Schema = {
    "camera": {"type": "string", "description": "The camera's name."},
    "time": {"type": "string", "format": "date-time", "description": "When it happened, in UTC."},
}
DURABLE: Schema = {
    "seq": {"type": "integer", "minimum": 1, "description": "Rises by one on each topic."},
    "delayed": {"const": True, "description": "Present if it waited out an outage."},
}
BOUNDS = {
    "minimum": "≥ {:.10g}",
    "exclusiveMinimum": "> {:.10g}",
    "maximum": "≤ {:.10g}",
}
SHARED_OPTIONS = "config", "state", "sets"


def schema_of(event: type[Event]) -> Schema:
    """Further fields are allowed, so that a subscriber's check survives a newer release."""
    schema = event.model_json_schema(mode="serialization")
    own = schema["properties"]
    for field in own.values():
        field.pop("title", None)
        field.pop("default", None)
    always = [name for name in own if not event.model_fields[name].exclude_if]
    schema["properties"] = STAMPS | ({} if event.retained else DURABLE) | own
    schema["required"] = [*STAMPS, *always]
    if event is TrackEvent:
        schema["if"] = {"properties": {"type": {"const": "update"}}}
        schema["else"] = {"required": ["seq"]}
    elif not event.retained:
        schema["required"].append("seq")
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | schema | {"title": f"edged/<camera>/{event.topic}"}


def _line(text: str | None) -> str:
    return " ".join((text or "").split())


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (" | ".join(_line(cell).replace("|", "\\|") for cell in row) for row in [head, *rows])
    first, *rest = (f"| {line} |\n" for line in lines)
    return "".join([first, f"{'|---' * len(head)}|\n", *rest])


def _kind(field: Schema) -> str:
    """A schema's type in a few words."""
    if "anyOf" in field:
        return " or ".join(map(_kind, field["anyOf"]))
    if "enum" in field:
        return ", ".join(f"`{value}`" for value in field["enum"])
    if "prefixItems" in field:
        return f"list of {len(field['prefixItems'])}"
    bounds = [text.format(field[key]) for key, text in BOUNDS.items() if key in field]
    kind = field.get("type", "object")
    return f"{'list' if kind == 'array' else kind} {', '.join(bounds)}".strip()


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory not in (None, list, dict):
        return ""  # It depends on the machine, and the description tells how.
    default = field.get_default(call_default_factory=True)
    if isinstance(default, list):
        default = [getattr(each, "use", each) for each in default]
    return "" if default is None else f"`{json.dumps(to_jsonable_python(default))}`"


def _is_model(annotation: Any) -> TypeGuard[type[BaseModel]]:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


def _settings(model: type[BaseModel], prefix: str = "") -> Iterator[list[str]]:
    properties = model.model_json_schema()["properties"]
    for name, field in model.model_fields.items():
        inner = get_args(field.annotation)
        if _is_model(field.annotation):
            yield from _settings(field.annotation, f"{prefix}{name}.")
        elif len(inner) == 2 and _is_model(inner[1]):
            yield from _settings(inner[1], f"{prefix}{name}.NAME.")
        else:
            kind = _kind(properties[name]).removesuffix(" or null")
            yield [f"`{prefix}{name}`", kind, _default(field), field.description or ""]


def settings() -> str:
    return _table(["Key", "Type", "Default", "Means"], _settings(Config))


def plugin_settings() -> str:
    parts = []
    for (kind, name), factory in sorted(installed().factories.items()):
        home = getattr(factory.build, "func", factory.build).__module__
        if home.startswith("edged_plugins."):
            parts.append(f"**{kind} `{name}`.** {factory.summary}.\n")
            if rows := list(_settings(factory.settings)):
                parts.append(_table(["Key", "Type", "Default", "Means"], rows))
    return "\n".join(parts)


def payloads() -> str:
    parts = []
    for event in EVENTS:
        schema = schema_of(event)
        parts.append(f"### [`{event.topic}`](schemas/{event.topic}.json)\n")
        parts.append(f"{_line(schema['description'])}\n")
        own = (item for item in schema["properties"].items() if item[0] in event.model_fields)
        rows = ([f"`{name}`", _kind(field), field["description"]] for name, field in own)
        parts.append(_table(["Field", "Type", "Means"], rows))
    return "\n".join(parts)


def commands() -> str:
    def arguments(command: type[BaseModel]) -> str:
        return "<br>".join(
            f"`{name}`{'' if field.is_required() else ' (optional)'}: {field.description}"
            for name, field in command.model_fields.items()
        )

    rows = ([f"`{word}`", it.__doc__ or "", arguments(it)] for word, it in COMMANDS.items())
    return _table(["Command", "Does", "Arguments"], rows)


def _option(option: click.Option) -> str:
    value = "" if option.is_flag else f" {option.metavar or option.type.name.split()[0].upper()}"
    return f"`{option.opts[0]}{value}`{' (required)' * option.required}: {option.help}"


def _usages(command: click.Command, name: str) -> Iterator[list[str]]:
    if isinstance(command, click.Group):
        for word, inner in command.commands.items():
            yield from _usages(inner, f"{name} {word}")
        return
    context = click.Context(command)
    words = [name, *(piece for it in command.params for piece in it.get_usage_pieces(context))]
    own = (it for it in command.params if it.name not in SHARED_OPTIONS)
    options = (_option(it) for it in own if isinstance(it, click.Option))
    summary = inspect.cleandoc(command.help or "").partition("\n\n")[0].replace("<", "&lt;")
    yield [f"`{' '.join(words)}`", summary, "<br>".join(options)]


def cli() -> str:
    return _table(["Command", "Does", "Options"], _usages(command_line, "edged"))


TABLES: dict[str, Callable[[], str]] = {
    table.__name__.replace("_", "-"): table
    for table in (settings, plugin_settings, payloads, commands, cli)
}


def files() -> Iterator[tuple[Path, str]]:
    """Each file as it should be."""
    for event in EVENTS:
        yield DOCS / f"schemas/{event.topic}.json", json.dumps(schema_of(event), indent=2) + "\n"
    for page in sorted(DOCS.glob("*.md")):
        yield page, BLOCK.sub(lambda it: it[1] + TABLES[it[2]]() + it[3], page.read_text("utf-8"))


@click.command(help=__doc__)
@click.option("--check", is_flag=True, help="Write nothing, and fail if anything is out of date.")
def main(check: bool) -> None:
    stale = {path: it for path, it in files() if not path.exists() or path.read_text("utf-8") != it}
    for path, text in stale.items():
        click.echo(f"{path} is out of date: run python docs/generate.py" if check else path)
        if not check:
            path.write_text(text, "utf-8")
    sys.exit(int(check and bool(stale)))


if __name__ == "__main__":
    main()
