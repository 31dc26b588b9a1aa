"""Turns values into a `Config`, or says which line is wrong and why."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from edged.config.reading import Key, Layer, dotted
from edged.config.schema import SWAPPABLE, Choice, Config
from edged.errors import ConfigError
from edged.plugins.hooks import Kind
from edged.plugins.registry import AUTO, Registry

MAX_PROBLEMS = 8
"""Lines in one message."""


def _keys(model: Any, within: Key) -> list[str]:
    """The valid keys of the section at `within`."""
    for part in within:
        if isinstance(model, type) and issubclass(model, BaseModel):
            model = model.model_fields[str(part)].annotation
        else:
            model = (get_args(model) or [None])[-1]
    return list(getattr(model, "model_fields", ()))


def _unknown(key: Key, valid: Iterable[str]) -> tuple[Key, str]:
    name = str(key[-1])
    nearest = difflib.get_close_matches(name.lower(), valid, 1, 0)
    # `password:hunter2` without its space is read as one key.
    shown = (*key[:-1], re.sub(r"([:=]).*", r"\1...", name)[:80])
    odd = " (it holds a special space or other character)" if not name.isascii() else ""
    return key, f"{dotted(shown)}: unknown key{odd}" + "".join(
        f"; did you mean {each}?" for each in nearest
    )


def explain(error: ErrorDetails) -> str:
    """Pydantic's complaint, in words that suit a file."""
    if error["type"] in ("model_type", "dict_type", "model_attributes_type"):
        return "expected `key: value` pairs"
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return message.replace("Field required", "it is missing").replace(" after validation", "")


def _problems(error: ValidationError, model: type[BaseModel], at: Key) -> Iterator[tuple[Key, str]]:
    for each in error.errors(include_input=False):
        key = (*at, *(part for part in each["loc"] if part != "[key]"))
        if each["type"] == "extra_forbidden":
            yield _unknown(key, _keys(model, each["loc"][:-1]))
        else:
            yield key, f"{dotted(key)}: {explain(each)}"


def _plugin_problems(
    kind: Kind, choice: Choice, at: Key, registry: Registry
) -> Iterator[tuple[Key, str]]:
    try:
        models = [factory.settings for factory in registry.candidates(kind, choice.use)]
    except ConfigError as error:
        yield (*at, "use"), f"{dotted(at)}: {error}"
        return
    valid = [*type(choice).model_fields, *(key for model in models for key in model.model_fields)]
    yield from (_unknown((*at, key), valid) for key in choice.settings if key not in valid)
    for model in models:
        own = {key: value for key, value in choice.settings.items() if key in model.model_fields}
        try:
            if own or choice.use != AUTO:
                model(**own)
        except ValidationError as error:
            yield from _problems(error, model, at)


def check(layer: Layer, registry: Registry) -> Config:
    try:
        config = Config.model_validate(layer.values)
    except ValidationError as error:
        problems = list(_problems(error, Config, ()))
    else:
        problems = []
        for kind in SWAPPABLE:
            problems += _plugin_problems(kind, config.choice(kind), (kind,), registry)
        for index, choice in enumerate(config.constraints):
            problems += _plugin_problems("constraint", choice, ("constraints", index), registry)
        if not problems:
            return config
    lines = (f"{layer.origin(key)}: {problem}" for key, problem in problems[:MAX_PROBLEMS])
    raise ConfigError("\n".join(lines))
