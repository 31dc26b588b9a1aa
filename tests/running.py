"""Runs the real `edged` command."""

import json
import os
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager

import pytest

from tests.brokers import PATIENCE, freeze, until

EDGED = [sys.executable, "-m", "edged"]
EMPTY_STREET = "demo:?size=320x180&empty=1"
STREET = "demo:?size=480x270"


def edged(*arguments, status=0, env=None):
    """Run a command to its end."""
    done = subprocess.run(
        [*EDGED, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        timeout=2 * PATIENCE,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def outside_plugin(folder, source, name="outsider"):
    """Install a plugin into a folder. Returns the environment in which edged finds it."""
    info = folder / f"{name}-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[edged]\n{name} = {name}\n")
    (folder / f"{name}.py").write_text(textwrap.dedent(source))
    return {"PYTHONPATH": str(folder)}


class Running:
    """`edged run` with a config file and a state folder of its own."""

    def __init__(self, folder, settings, arguments, env):
        folder.mkdir(parents=True, exist_ok=True)
        self.config, self.state = folder / "edged.yaml", folder / "state"
        self._out, self._log = folder / "stdout", folder / "stderr"
        self.settings = {"web": {"enabled": False}, **settings}
        self.options = ["--config", self.config, "--state", self.state]
        self._arguments, self._env = arguments, os.environ | (env or {})
        self.save()
        self.start()

    def save(self, **sections):
        self.settings |= sections
        self.config.write_text(json.dumps(self.settings, indent=1))

    def start(self):
        with self._out.open("a") as out, self._log.open("a") as log:
            command = [*EDGED, "run", *self.options, *self._arguments]
            self.process = subprocess.Popen(command, stdout=out, stderr=log, env=self._env)

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    @contextmanager
    def frozen(self):
        freeze(self.process)
        yield
        self.process.send_signal(signal.SIGCONT)

    def kill(self):
        self.stop(signal.SIGKILL)

    @property
    def stdout(self):
        return self._out.read_text()

    @property
    def log(self):
        return self._log.read_text()

    def logs(self, text):
        until(lambda: text in self.log, lambda: f"{text!r} in:\n{self.log}")


@pytest.fixture
def daemon(tmp_path):
    """Starts daemons: `daemon(broker, source, name, *arguments, **sections)`."""
    started = []

    def start(broker=None, source=STREET, name="camera", *arguments, env=None, **sections):
        sections["camera"] = {"name": name, "source": str(source)} | sections.get("camera", {})
        if broker:
            sections["mqtt"] = {"url": broker.url} | sections.get("mqtt", {})
        started.append(Running(tmp_path / f"daemon-{len(started)}", sections, arguments, env))
        return started[-1]

    yield start
    for each in started:
        each.kill()
        print(each.log)
