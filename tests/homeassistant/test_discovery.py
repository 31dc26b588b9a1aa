"""What a Home Assistant user sees of a running daemon."""

import time

import pytest

from tests.brokers import until
from tests.homeassistant.home import Home
from tests.puppets import ACROSS, LEFT, RIGHT, staged

SCENE = {"zones": {"bay": LEFT, "path": RIGHT}, "lines": {"gate": ACROSS}}


@pytest.fixture
def camera(broker, daemon, tmp_path):
    return daemon(broker, name="Cour été", **staged(tmp_path, **SCENE))


@pytest.fixture
def home(broker, camera):
    home = Home(broker)
    home.shows("Zone bay car occupancy", "ON")
    return home


def command(home, word, **arguments):
    reply = home.subscriber.command(word, "Cour été", **arguments)
    assert reply["ok"], reply


def test_entities_show_the_scene_and_control_the_camera(home, camera):
    home.shows("Zone path person occupancy", "ON")
    until(lambda: int(home.state("Line gate forward")) >= 2)
    expected = {
        "Vehicle occupancy": "ON",
        "Animal occupancy": "OFF",
        "car count": "1",
        "Zone bay count": "1",
        "Zone bay person occupancy": "OFF",
        "Line gate backward": "0",
        "Camera": "ok",
        "Pause": "OFF",
        "Model": "None",
    }
    assert {name: home.state(name) for name in expected} == expected
    assert home.attributes("Zone bay count") == {"labels": {"car": 1}}
    assert home.attributes("Line gate forward")["labels"]["person"] >= 1
    assert home.payloads(home.entities["Snapshot"]["image_topic"])[-1][:2] == b"\xff\xd8"
    for name, entity in home.entities.items():
        if "availability" in entity and "state_topic" in entity:
            assert home.state(name) not in (None, "", "unavailable"), name
        if entity["platform"] == "select":
            assert home.state(name) in entity["options"]

    home.operate("Retrain", "payload_press")
    home.subscriber.wait("replies", "Cour été", command="retrain")
    home.operate("Detector plugin", option="(none)")
    home.shows("Detector plugin", "(none)")
    home.operate("Pause", "payload_on")
    home.shows("Pause", "ON")
    assert home.state("Vehicle occupancy") == "unavailable"
    home.operate("Pause", "payload_off")
    home.shows("Pause", "OFF")
    home.shows("Object occupancy", "ON")
    camera.kill()
    home.shows("Camera", "unavailable")


def test_only_fresh_news_fires_an_event(home, camera):
    until(lambda: all(map(home.fired, ["Track", "Zone", "Crossing", "Classification"])))
    camera.kill()
    camera.start()
    home.subscriber.wait("tracks", "Cour été", type="end", delayed=True)
    camera.stop()
    home.shows("Camera", "unavailable")
    tracks = home.subscriber.on("tracks", "Cour été")
    news = [it for it in tracks if "seq" in it and "delayed" not in it]
    assert any("seq" not in it for it in tracks)
    assert home.fired("Track") == [it | {"event_type": it["type"]} for it in news]
    assert "availability" not in home.entities["Track"]


def test_entities_follow_classes(home):
    car = home.subscriber.wait("tracks", "Cour été", label="car")["id"]
    command(home, "label", track=car, label='{{ 1 }} a/# "')
    home.shows('Zone bay {{ 1 }} a/# " occupancy', "ON")
    assert home.state("Zone bay vehicle occupancy") == "ON"
    assert home.state("car count") == "0"
    command(home, "rename", label='{{ 1 }} a/# "', to="van")
    home.shows("van count", "1")
    assert not any("{{" in name for name in home.entities)
    command(home, "forget", label="van")
    home.shows("van count", None)


def test_entities_follow_the_scene_also_while_the_daemon_is_stopped(home, camera):
    kept = home.entities["Zone bay count"]
    camera.save(zones={"bay": LEFT, "Bay": RIGHT})
    home.shows("Zone Bay person occupancy", "ON")
    assert not any("path" in name for name in home.entities)
    camera.stop()
    camera.save(lines={})
    camera.start()
    home.shows("Line gate forward", None)
    assert home.entities["Zone bay count"] == kept
    assert "car count" in home.entities

    camera.stop()
    camera.save(mqtt=camera.settings["mqtt"] | {"home_assistant": False})
    camera.start()
    until(lambda: not home.entities, "the device's removal")


def test_all_is_right_again_after_a_restart_of_the_broker_or_home_assistant(broker, home):
    line = home.entities["Line gate forward"]["unique_id"]
    command(home, "draw", section="lines", name="gate", shape=None)
    home.shows("Line gate forward", None)
    broker.stop()
    broker.start()
    later = Home(broker)
    later.shows("Zone bay count", "1")
    assert later.entities == home.entities

    before = len(later.configs)
    later.restart()
    until(lambda: len(later.configs) == before + 2)
    stand_ins, final = (config["components"] for config in later.configs[-2:])
    [key] = [key for key, it in stand_ins.items() if it["unique_id"] == line]
    assert final[key] == {"platform": "sensor"}
    later.restart()
    until(lambda: len(later.configs) == before + 3)
    assert key not in later.configs[-1]["components"]

    time.sleep(2)
    assert len(later.configs) == before + 3, "the config is sent again though nothing changed"


def test_a_twin_is_reported_by_both(broker, daemon, camera, home, tmp_path):
    assert home.state("Problem") == "OFF"
    twin = daemon(broker, name="Cour été", **staged(tmp_path / "twin", **SCENE))
    for each in camera, twin:
        each.logs("another edged also publishes as 'Cour été'")
    home.shows("Problem", "ON")
    until(lambda: "give each its own camera.name" in str(home.attributes("Problem")))
    twin.stop()
    time.sleep(0.5)
    home.shows("Camera", "ok")
