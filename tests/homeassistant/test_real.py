"""A real Home Assistant beside a real daemon, with the automation from the manual."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest
import yaml

from tests.brokers import PATIENCE, until
from tests.puppets import ACROSS, LEFT, RIGHT, staged

PYTHON = os.environ.get("EDGED_HOME_ASSISTANT")
MANUAL = (Path(__file__).parents[2] / "docs/home-assistant.md").read_text()

pytestmark = pytest.mark.skipif(not PYTHON, reason="EDGED_HOME_ASSISTANT names no Python")


class Core:
    def __init__(self, folder, port):
        folder.mkdir()
        automation = yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.S)[1])
        (folder / "configuration.yaml").write_text(json.dumps({"automation": [automation]}))
        self._command = [PYTHON, "-P", Path(__file__).with_name("real_core.py"), folder, str(port)]
        self.log = folder / "log"
        self.start()

    def start(self):
        with self.log.open("a") as log:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._process = subprocess.Popen(self._command, stderr=log, text=True, **pipes)

    def stop(self):
        self._process.communicate(timeout=PATIENCE)

    def call(self, *service):
        print(json.dumps(service), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, self.log.read_text()
        return json.loads(line)

    def state(self, entity):
        return self.call()["states"].get(entity, [None])[0]

    def shows(self, entity, state):
        until(lambda: self.state(entity) == state, lambda: f"{entity}: {state} in {self.call()}")


@pytest.fixture
def core(broker, tmp_path):
    core = Core(tmp_path / "home", broker.port)
    yield core
    core.stop()


def test_home_assistant_takes_it_all_without_complaint(broker, daemon, core, tmp_path):
    scene = {"zones": {"porch": RIGHT, '{{ "é" }}/#': LEFT}, "lines": {"gate": ACROSS}}
    camera, heard = daemon(broker, name="drive", **staged(tmp_path, **scene)), broker.subscribe()
    car = heard.wait("tracks", "drive", label="car")["id"]
    heard.command("label", "drive", track=car, label="fox")
    core.shows("binary_sensor.drive_zone_e_fox_occupancy", "on")
    until(lambda: "On the porch: person" in core.call()["notes"], "the notification")
    documented = set(re.findall(r"`(\w+\.drive_\w+)`", MANUAL))
    assert documented <= core.call()["states"].keys()
    until(lambda: core.state("event.drive_crossing") != "unknown")
    assert core.call()["states"]["sensor.drive_zone_e_count"][1]["labels"] == {"fox": 1}

    core.call("button", "press", {"entity_id": "button.drive_retrain"})
    heard.wait("replies", "drive", command="retrain", ok=True)
    choice = {"entity_id": "select.drive_detector_plugin", "option": "(none)"}
    core.call("select", "select_option", choice)
    core.shows("select.drive_detector_plugin", "(none)")
    for service, state in ("turn_on", "on"), ("turn_off", "off"), ("turn_on", "on"):
        core.call("switch", service, {"entity_id": "switch.drive_pause"})
        core.shows("switch.drive_pause", state)
    core.shows("sensor.drive_object_count", "unavailable")

    last_event = core.state("event.drive_track")
    camera.stop()
    core.shows("sensor.drive_camera", "unavailable")
    camera.save(lines={})
    camera.start()
    core.shows("sensor.drive_line_gate_forward", None)
    core.shows("sensor.drive_camera", "paused")
    assert core.state("event.drive_track") == last_event

    core.stop()
    heard.command("draw", "drive", section="zones", name="porch", shape=None)
    heard.command("resume", "drive")
    time.sleep(1)
    core.start()
    core.shows("sensor.drive_zone_e_count", "1")
    until(lambda: not any("zone_porch" in entity for entity in core.call()["states"]))
    assert not re.search("mqtt|template|automation|sensor", core.log.read_text(), re.I)
