"""The example ACL on a real Mosquitto: each login can do its job, and nothing more."""

import shutil
import subprocess
from pathlib import Path

from tests.brokers import until
from tests.puppets import staged
from tests.running import edged

ACL = Path(__file__).parents[2] / "configs/mosquitto.acl"
USERS = "viewer", "operator", "homeassistant", "drive", "garden"


def test_subscribers_read_cameras_publish_and_only_operators_command(mosquitto, daemon, tmp_path):
    passwords = tmp_path / "passwords"
    passwords.write_text("".join(f"{user}:secret\n" for user in USERS))
    subprocess.run(["mosquitto_passwd", "-U", passwords], check=True)
    acl = shutil.copy(ACL, tmp_path)
    access = "allow_anonymous false", f"password_file {passwords}", f"acl_file {acl}"
    # Its default: with no bound on its queues, Mosquitto hangs up on a client that it denies.
    mosquitto.start(*access, "max_queued_messages 1000")
    viewer, operator, home, _, garden = (
        mosquitto.subscribe("#", lambda client, user=user: client.username_pw_set(user, "secret"))
        for user in USERS
    )
    for name in "drive", "garden":
        login = {"username": name, "password": "secret"}
        daemon(mosquitto, name=name, mqtt=login, **staged(tmp_path / name))
    car = viewer.wait("tracks", "drive", label="car")["id"]
    viewer.wait("snapshot", "drive")
    viewer.online("garden")

    def configs():
        return sum(it.topic == "homeassistant/device/edged_drive/config" for it in home.heard)

    assert operator.command("label", "drive", track=car, label="van")["ok"]
    assert home.command("retrain", "drive")["ok"]
    viewer.wait("learning", "drive", type="done")
    assert operator.command("share-model", "drive")["ok"]
    assert operator.command("adopt-model", "garden", camera="drive")["ok"]
    url = mosquitto.url.replace("//", "//operator:secret@")
    assert edged("send", "pause", "--all", "--mqtt", url).stdout.count(" yes ") == 2
    before = until(configs)
    home.client.publish("homeassistant/status", "online")
    until(lambda: configs() > before, "the config")

    commands = "edged/drive/commands/forget", "edged/all/commands/forget"
    forgeries = "edged/drive/tracks", "edged/drive/model"
    discovery = "homeassistant/device/edged_drive/config"
    refused = [
        *((who, topic) for who in (viewer, garden) for topic in (*commands, *forgeries, discovery)),
        *((home, topic) for topic in (*commands, *forgeries)),
        *((operator, topic) for topic in forgeries),
    ]
    for who, topic in refused:
        who.client.publish(topic, '"refused"', qos=1).wait_for_publish()
    assert home.command("pause", "drive")["ok"]
    assert operator.command("resume", "drive")["ok"]
    assert "refused" not in [it.payload for it in operator.heard + home.heard]
    assert {it.topic for it in garden.heard if "/drive/" in it.topic} == {"edged/drive/model"}
