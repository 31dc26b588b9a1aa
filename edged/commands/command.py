"""What every command is: typed arguments, and a method that carries it out."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeAlias

from pydantic import BeforeValidator, Field

from edged.plugins.hooks import Settings

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

Result: TypeAlias = dict[str, Any]


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it should be a track's id")
    return value


TrackId = Annotated[int, Field(ge=1, lt=1 << 62), BeforeValidator(_not_a_flag)]


class Command(Settings):
    word: ClassVar[str]
    """The command's name, as in its topic."""

    @abstractmethod
    def run(self, daemon: "Daemon") -> Result:
        """Raises EdgedError if it cannot be done."""
