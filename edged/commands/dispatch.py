"""Checks a command and carries it out."""

import difflib
import sqlite3
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from edged.commands.command import Command, Result
from edged.commands.control import Draw, Pause, Reload, Resume, Snapshot, Use
from edged.commands.labels import Forget, Label, Rename
from edged.commands.models import AdoptModel, Retrain, Rollback, ShareModel
from edged.commands.recall import Recall
from edged.commands.targets import Follow, Unfollow
from edged.config.checking import explain
from edged.config.reading import dotted
from edged.errors import EdgedError

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

COMMANDS: dict[str, type[Command]] = {
    command.word: command
    for group in (
        (Label, Rename, Forget, Retrain, Rollback, ShareModel, AdoptModel, Follow, Unfollow),
        (Reload, Use, Draw, Snapshot, Pause, Resume, Recall),
    )
    for command in group
}

_one_at_a_time = threading.Lock()


def parse(word: str, arguments: Mapping[str, Any]) -> Command:
    if word not in COMMANDS:
        nearest = difflib.get_close_matches(word[:40], COMMANDS, 1, 0)[0]
        raise EdgedError(f"there is no such command; did you mean {nearest}?")
    try:
        return COMMANDS[word].model_validate(arguments)
    except ValidationError as error:
        first = error.errors()[0]
        takes = ", ".join(COMMANDS[word].model_fields) or "no arguments"
        why = (
            f"unknown; {word} takes {takes}"
            if first["type"] == "extra_forbidden"
            else explain(first)
        )
        raise EdgedError(f"{dotted(first['loc'][:1])[:80] or word}: {why}") from None


def execute(daemon: "Daemon", word: str, arguments: Mapping[str, Any]) -> Result:
    """The command's result. Every failure is raised as EdgedError."""
    command = parse(word, arguments)
    with _one_at_a_time:
        try:
            return command.run(daemon)
        except EdgedError:
            raise
        except Exception as error:
            daemon.on_error(error)
            where = "the store" if isinstance(error, sqlite3.Error) else word
            raise EdgedError(f"{where} failed: {error or type(error).__name__}") from error
