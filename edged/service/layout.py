"""Where an installed camera's files lie. The unit file names the same places."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

SYSTEM = Path("/")
CONFIGS = Path("etc/edged")
STATES = Path("var/lib/edged")
MODELS = Path("usr/local/share/edged/models")

_ASSIGNMENT = re.compile(
    r"""^[ \t]*(\w+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*))""", re.MULTILINE
)
_SPECIAL = r'["\\$`]'
"""What a backslash stands before between double quotes in systemd's environment files."""


@dataclass(frozen=True)
class Instance:
    name: str
    root: Path = SYSTEM

    @property
    def unit(self) -> str:
        return f"edged@{self.name}.service"

    @property
    def config(self) -> Path:
        return self.root / CONFIGS / f"{self.name}.yaml"

    @property
    def secrets_file(self) -> Path:
        return self.config.with_suffix(".env")

    def secrets(self) -> dict[str, str]:
        """The values for `${NAME}`, as systemd reads them."""
        if not os.access(self.secrets_file, os.R_OK):
            return {}
        text = self.secrets_file.read_text("utf-8", "surrogateescape")
        return {
            name: re.sub(rf"\\({_SPECIAL})", r"\1", double)
            or single
            or re.sub(r"\\(.)", r"\1", bare.strip())
            for name, double, single, bare in _ASSIGNMENT.findall(text)
        }


def assignment(name: str, value: str) -> str:
    """One line of a secrets file."""
    return '{}="{}"\n'.format(name, re.sub(_SPECIAL, r"\\\g<0>", value))


def installed_config(camera: str | None) -> Path | None:
    """The config of the installed camera with this name, if this user may read it."""
    config = Instance(camera or "").config
    return config if camera and os.access(config, os.R_OK) else None


def join_service(config: Path | None) -> None:
    """With an installed camera's config, take the state, models and secrets that its service has.

    Root shares the service's models in any case. What the environment has set already stays.
    """
    environment = {}
    if config and (path := config.absolute()).match(f"{CONFIGS}/*.yaml"):
        instance = Instance(path.stem, path.parents[len(CONFIGS.parts)])
        if (instance.root / MODELS).is_dir():
            environment = {
                "STATE_DIRECTORY": str(instance.root / STATES / instance.name),
                "EDGED_MODELS": str(instance.root / MODELS),
            } | instance.secrets()
    elif os.geteuid() == 0 and (SYSTEM / MODELS).is_dir():
        environment = {"EDGED_MODELS": str(SYSTEM / MODELS)}
    os.environ.update(environment | dict(os.environ))
