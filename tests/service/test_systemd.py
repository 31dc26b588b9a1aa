"""The installed service under a real systemd, in namespaces of its own. It needs root."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.brokers import until
from tests.puppets import LEFT, SECTIONS, SOURCE, staged

PYTHON = Path("/usr/bin/python{}.{}".format(*sys.version_info))
NAMESPACES = ["--mount", "--pid", "--cgroup", "--net"]
UNIT = "edged@drive.service"
EDGED = ["/run/test/venv/bin/python", "-m", "edged"]
PASSWORD = 'a"b\\c$d `e'


class Machine:
    def __init__(self, pid):
        self._pid = pid

    def path(self, name):
        return Path(f"/proc/{self._pid}/root{name}")

    def run(self, *command, status=0):
        inside = ["nsenter", "--target", str(self._pid), *NAMESPACES, "env", "-i"]
        command = [*inside, "PATH=/usr/sbin:/usr/bin:/bin", *map(str, command)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert status in (None, done.returncode), done.stderr + self.log
        return done.stdout + done.stderr

    @property
    def log(self):
        path = self.path("/run/test/log")
        return path.read_text() if path.exists() else ""

    def logs(self, text):
        until(lambda: text in self.log, lambda: f"{text!r} in {self.log[-3000:]}")

    def show(self, name):
        return self.run("systemctl", "show", "--value", "--property", name, UNIT).strip()

    def reaches(self, **properties):
        def reached():
            time.sleep(0.2)
            return all(self.show(name) == value for name, value in properties.items())

        until(reached, lambda: f"{properties} after {self.log[-3000:]}")


@pytest.fixture
def cgroup():
    mounts = [it.mountpoint for it in psutil.disk_partitions(all=True) if it.fstype == "cgroup2"]
    if not (PYTHON.exists() and Path("/lib/systemd/systemd").exists() and shutil.which("ip")):
        pytest.skip(f"it needs systemd, iproute2 and {PYTHON}")
    if not (os.geteuid() == 0 and mounts and os.access(mounts[0], os.W_OK)):
        pytest.skip("it needs root and a writable cgroup2")
    if subprocess.run(["unshare", *NAMESPACES, "--fork", "true"]).returncode:
        pytest.skip("namespaces cannot be made here")
    own = Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip()
    folder = Path(mounts[0], own, f"edged-test-{os.getpid()}")
    folder.mkdir()
    yield folder
    until(lambda: "populated 0" in (folder / "cgroup.events").read_text(), "the end of the machine")
    for inner, _, _ in os.walk(folder, topdown=False):
        Path(inner).rmdir()


@pytest.fixture
def machine(cgroup, tmp_path):
    plugins = staged(tmp_path)["env"]["PYTHONPATH"]
    here = Path(__file__).parent
    boot = ["sh", here / "boot.sh", PYTHON, here.parents[1], sysconfig.get_path("purelib"), plugins]
    unshare = ["unshare", *NAMESPACES, "--fork", "--kill-child", "--mount-proc"]
    enter = ["sh", "-c", 'echo $$ >"$0" && exec "$@"', cgroup / "cgroup.procs"]
    with subprocess.Popen([*enter, *unshare, *boot], stdin=subprocess.DEVNULL) as process:
        try:
            yield Machine(until(lambda: booted(process), "systemd"))
        finally:
            process.kill()


def booted(process):
    assert process.poll() is None, "the machine did not boot"
    with suppress(psutil.Error):
        for first in psutil.Process(process.pid).children():
            booting = any(child.name() == "systemd" for child in first.children())
            if booting and Machine(first.pid).path("/run/systemd/private").exists():
                return first.pid
    return None


def test_the_service_starts_reloads_recovers_and_stops_on_a_bad_config(machine):
    config, hang = machine.path("/etc/edged/drive.yaml"), "/run/test/hang"
    settings = SECTIONS | {
        "camera": {"name": "drive", "source": SOURCE},
        "motion": {"use": "puppet", "hang_on": hang},
        "zones": {"bay": LEFT | {"labels": ["${SECRET}", "car"]}},
    }
    machine.path("/run/test/venv").chmod(0o700)
    refusal = machine.run(*EDGED, "install", "drive", SOURCE, status=1)
    assert "/run/test/venv is closed to other users" in refusal
    machine.path("/run/test/venv").chmod(0o755)
    config.parent.mkdir()
    config.write_text(json.dumps(settings))
    machine.run(f"SECRET={PASSWORD}", *EDGED, "install", "drive", SOURCE)
    machine.reaches(ActiveState="active")
    machine.logs('"zone": "bay"')
    first = machine.show("MainPID")
    assert machine.run("stat", "--format=%U", f"/proc/{first}") == "edged\n"
    assert f"SECRET={PASSWORD}\0" in machine.run("cat", f"/proc/{first}/environ")
    stranger = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    for private in "/etc/edged/drive.yaml", "/var/lib/edged/drive/edged.sqlite":
        assert "Permission denied" in machine.run(*stranger, "cat", private, status=1)

    assert "http://127.0.0.1:8650/" in machine.run(*EDGED, "link", "--camera", "drive")
    machine.run(*EDGED, "export", "/run/test/tracks", "--camera", "drive")
    machine.run(*EDGED, "import", "/run/test/tracks", "--camera", "drive")
    assert machine.run("find", "/var/lib/edged/drive", "!", "-user", "edged") == ""

    # Only the signal can bring this change in: the file's size and time stay as they were.
    before = config.stat()
    config.write_text(json.dumps(settings).replace('"bay"', '"lot"'))
    os.utime(config, ns=(before.st_atime_ns, before.st_mtime_ns))
    machine.run("systemctl", "reload", UNIT)
    machine.logs('"zone": "lot"')
    assert (machine.show("MainPID"), machine.show("NRestarts")) == (first, "0")

    machine.path(hang).touch()
    machine.logs("Fatal Python error: Aborted")
    machine.path(hang).unlink()
    machine.reaches(ActiveState="active", NRestarts="1")
    assert machine.show("MainPID") != first

    machine.run("systemctl", "stop", UNIT)
    assert machine.show("Result") == "success"
    config.write_text("camera:\n  sorce: x\n")
    machine.run("systemctl", "start", UNIT, status=1)
    machine.logs("drive.yaml, line 2: camera.sorce: unknown key; did you mean source?")
    time.sleep(2)
    assert (machine.show("ActiveState"), machine.show("ExecMainStatus")) == ("failed", "2")
    assert machine.log.count("camera.sorce") == 1
