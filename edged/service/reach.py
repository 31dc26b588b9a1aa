"""Whether the service's user, inside its sandbox, can read a place."""

import stat
import sys
from pathlib import Path

import edged

HIDDEN = [Path(name) for name in ("/home", "/root", "/run/user", "/tmp", "/var/tmp")]
"""By the unit's ProtectHome and PrivateTmp."""


def obstacle(path: Path) -> str | None:
    """Why the service cannot read this, if it cannot."""
    for place in path.absolute(), path.resolve():
        for hidden in HIDDEN:
            if place.is_relative_to(hidden):
                return f"the service cannot read {place}, as {hidden} is hidden from it"
        for step in place, *place.parents:
            if not step.stat().st_mode & (stat.S_IXOTH if step.is_dir() else stat.S_IROTH):
                return f"the service cannot read {place}, as {step} is closed to other users"
    return None


def package_obstacle() -> str | None:
    places = edged.__file__, sys.prefix, sys.executable, sys.base_prefix
    cause = next(filter(None, (obstacle(Path(place)) for place in places)), None)
    return cause and (
        f"{cause}. Install edged for all users, from its clone: sudo /usr/bin/python3 -m venv "
        "/opt/edged && sudo /opt/edged/bin/pip install -c constraints.txt ."
    )
