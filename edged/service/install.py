"""`edged install`: checks everything first, then writes only what is missing."""

import itertools
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from edged.camera.source import is_live, open_source
from edged.config.reading import read_file
from edged.config.resolver import Resolver
from edged.config.schema import Web
from edged.config.secrets import REFERENCE
from edged.errors import ConfigError, EdgedError
from edged.service import texts
from edged.service.layout import MODELS, STATES, SYSTEM, Instance, assignment
from edged.service.reach import obstacle, package_obstacle

UNIT = Path("etc/systemd/system/edged@.service")
USER = Path("etc/sysusers.d/edged.conf")
PERMISSIONS = Path("etc/tmpfiles.d/edged.conf")


def install(
    instance: Instance, source: str, broker: str | None, ask: Callable[[str], str | None]
) -> Iterator[str]:
    """Gives lines to show. `ask` finds the value of a `${NAME}`."""
    live = instance.root == SYSTEM
    _check(instance.name, broker)
    source = _usable(source, live)
    if live and os.geteuid():
        raise ConfigError("only root can set up a service: run this with sudo")
    if problem := package_obstacle():
        if live:
            raise EdgedError(problem)
        yield f"warning: {problem}"
    os.umask(0o022)
    yield from _write_system_files(instance)
    yield _write_config(instance, source, broker)
    missing = _write_secrets(instance, ask)
    if live:
        _run("systemd-sysusers", SYSTEM / USER)
        _run("systemd-tmpfiles", "--create", SYSTEM / PERMISSIONS)
        _run("systemctl", "daemon-reload")
    elif shutil.which("systemd-sysusers") and os.geteuid() == 0:
        _run("systemd-sysusers", f"--root={instance.root}", USER.name)
    else:
        yield "run systemd-sysusers in the image, to make the user edged"
    if missing:
        yield f"add {', '.join(f'{name}=...' for name in missing)} to {instance.secrets_file}"
        yield f"and then: sudo systemctl restart {instance.unit}"
    elif live:
        _run("systemctl", "start", "--no-block", instance.unit)
        yield f"started {instance.unit}; its first start compiles for some minutes"
    yield f"its log:         journalctl -fu {instance.unit}"
    yield f"its web page:    sudo edged link --camera {instance.name}"
    yield f"to name things:  sudo edged models fetch && sudo systemctl restart {instance.unit}"


def _check(name: str, broker: str | None) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name, re.ASCII):
        raise ConfigError(
            "NAME names a unit and a file: use up to 64 ASCII letters, digits and _ . -; "
            "camera.name in the config may be changed afterwards"
        )
    url = broker and REFERENCE.sub("1", broker)
    Resolver(assignments=[(("camera", "name"), name), (("mqtt", "url"), url)]).resolve()


def _usable(source: str, live: bool) -> str:
    """The source as the service must be given it. A camera need not be on yet."""
    if is_live(source) or REFERENCE.search(source):
        return source
    is_file = bool(source.strip()) and "://" not in source and not source.startswith("demo:")
    if live or not is_file:
        with open_source(source):
            pass
    if not is_file:
        return source
    path = Path(os.path.expanduser(source)).absolute()  # noqa: PTH111
    if live and (problem := obstacle(path)):
        raise ConfigError(f"{problem}: move the video to a place such as /srv")
    return str(path)


def _write(path: Path, text: str, mode: int = 0o644) -> None:
    """Whole or not at all, and never more open than `mode`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".{path.name}.new")
    staged.unlink(missing_ok=True)
    staged.touch(mode)
    with staged.open("w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    staged.replace(path)


def _write_system_files(instance: Instance) -> Iterator[str]:
    root, unit = instance.root, instance.root / UNIT
    if unit.exists() and not texts.is_unedited(unit.read_text("utf-8", "replace")):
        yield f"kept {unit}, which you have edited; delete it to get this release's"
    else:
        _write(unit, texts.unit())
        yield f"wrote {unit}"
    for path, text in (root / USER, texts.USER), (root / PERMISSIONS, texts.PERMISSIONS):
        if not path.exists():
            _write(path, text)
    enabled = unit.parent / "multi-user.target.wants" / instance.unit
    for folder in root / MODELS, root / STATES, enabled.parent:
        folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        enabled.symlink_to(SYSTEM / UNIT)


def _write_config(instance: Instance, source: str, broker: str | None) -> str:
    if instance.config.exists():
        return f"kept {instance.config} as it is: edit it to change the source or the broker"
    instance.config.parent.mkdir(0o750, exist_ok=True)
    port = _free_port(instance.config.parent)
    _write(instance.config, texts.config(instance.name, source, broker, port), 0o640)
    return f"wrote {instance.config}"


def _free_port(configs: Path) -> int:
    """The first port for the web page that no other camera's config has."""
    default, taken = Web().port, []
    for path in configs.glob("*.yaml"):
        with suppress(ConfigError):
            web = read_file(path).values.get("web")
            taken.append(web.get("port", default) if isinstance(web, dict) else default)
    return next(port for port in itertools.count(default) if port not in taken)


def _write_secrets(instance: Instance, ask: Callable[[str], str | None]) -> list[str]:
    """Store a value for each `${NAME}` in the config. Returns the names that still lack one."""
    names = dict.fromkeys(REFERENCE.findall(str(read_file(instance.config).values)))
    values = {name: ask(name) for name in names if name not in instance.secrets()}
    if lines := "".join(assignment(name, it) for name, it in values.items() if it is not None):
        path = instance.secrets_file
        before = path.read_text("utf-8", "surrogateescape") if path.exists() else ""
        _write(path, lines + before, 0o640)
    return [name for name, value in values.items() if value is None]


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise EdgedError(f"{command[0]} failed: {' '.join(done.stderr.split())}")
