"""The options of a source, as in `demo:?size=1280x720&fps=5`."""

import re
from typing import Annotated, TypeVar
from urllib.parse import parse_qsl

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from edged.errors import ConfigError

Side = Annotated[int, Field(ge=32, le=4096)]
Rate = Annotated[float, Field(ge=0.5, le=120)]


def _sides(text: str) -> list[str]:
    if not re.fullmatch(r"\d+x\d+", text):
        raise ValueError("write it like 640x360")
    return text.split("x")


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    size: Annotated[tuple[Side, Side], BeforeValidator(_sides)] = 640, 360
    fps: Rate = 10


OptionsT = TypeVar("OptionsT", bound=Options)


def parse(source: str, query: str, model: type[OptionsT]) -> OptionsT:
    try:
        return model.model_validate(dict(parse_qsl(query.lstrip("?"), keep_blank_values=True)))
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            reason = f"the options are {', '.join(model.model_fields)}"
        raise ConfigError(f"bad option `{first['loc'][0]}` for {source}: {reason}") from None
