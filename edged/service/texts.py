"""The files that `edged install` writes."""

import hashlib
import json
import sys
from importlib.resources import files

import yaml

from edged.service.layout import CONFIGS

PROGRAM = "/usr/bin/env edged"
"""How the shipped unit starts edged."""
SEAL = "# `edged install` updates this file unless you have edited it: "

USER = 'u edged - "edged camera service"\n'
PERMISSIONS = f"""\
# Configs hold passwords: only root and the service may read them.
d /{CONFIGS} 2750 root edged
z /{CONFIGS}/*.yaml 0640 root edged
z /{CONFIGS}/*.env 0640 root edged
"""


def _sealed(text: str) -> str:
    return f"{SEAL}{hashlib.sha256(text.encode()).hexdigest()[:16]}\n{text}"


def is_unedited(unit: str) -> bool:
    return unit == _sealed(unit.partition("\n")[2])


def unit() -> str:
    """The shipped unit, starting the Python that runs now."""
    python = json.dumps(sys.executable, ensure_ascii=False).replace("%", "%%")
    shipped = (files("edged.service") / "edged@.service").read_text()
    return _sealed(shipped.replace(PROGRAM, f"{python} -P -m edged"))


def config(name: str, source: str, broker: str | None, port: int) -> str:
    def quoted(text: str) -> str:
        return yaml.safe_dump(text, default_style='"', width=sys.maxsize).strip()

    url = f"url: {quoted(broker)}" if broker else "# url: mqtt://broker.local:1883"
    return f"""\
# Saving this file applies it. To test it: sudo edged check --camera {name}
# ${{NAME}} takes its value from {name}.env, beside this file.
camera:
  name: {quoted(name)}
  source: {quoted(source)}

mqtt:                  # without a broker, events go to the journal
  {url}

web:
  host: 127.0.0.1      # 0.0.0.0 opens the page to your network; it always wants its token
  port: {port}
"""
