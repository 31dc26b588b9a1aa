"""The hooks. They register factories, so that the frame loop calls plain objects."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import pluggy
from pydantic import BaseModel, ConfigDict

from edged.nouns.model import Model
from edged.plugins.protocols import Constraint, Part

hookspec = pluggy.HookspecMarker("edged")
hookimpl = pluggy.HookimplMarker("edged")

Kind: TypeAlias = Literal["motion", "tracker", "follower", "detector", "classifier", "constraint"]


class Settings(BaseModel):
    """Subclass it for a plugin's settings. Each field's docstring is shown to users."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
    )


@dataclass(frozen=True)
class Context:
    """What a factory may draw on."""

    models_dir: Path
    """The folder of `.tflite` files. It may not exist."""
    learned: Callable[[str], Model | None]
    """The live model of the classifier with this name. A detector that shares a classifier's
    name has that classifier trained for it."""
    constraint: Callable[[str], Constraint]
    """Builds the constraint with this name."""


S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Factory(Generic[S]):
    kind: Kind
    name: str
    summary: str
    """One line for `edged plugins`."""
    settings: type[S]
    build: Callable[[S, Context], Part]
    """Import heavy libraries in here, so that listing plugins stays quick. Raise `Unavailable`
    if a model is missing."""
    rank: int | None = None
    """`use: auto` takes the highest rank that can be built, and never a factory without one."""


@hookspec
def edged_factories() -> Iterable[Factory[Any]]:
    """Return the factories that this plugin offers."""
    raise NotImplementedError


@hookspec
def edged_on_event(topic: str, payload: Mapping[str, Any]) -> None:
    """Hear each JSON event. It is called beside the frame loop, in the events' order."""
