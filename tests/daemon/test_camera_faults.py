import os
import socket

from edged.street import Street
from tests.brokers import until
from tests.clips import write_clip
from tests.rtsp import street_clip
from tests.street.effects import Knock


def test_a_camera_that_refuses_stalls_changes_size_and_comes_back(
    broker, daemon, rtsp_camera, tmp_path
):
    address = f"edged-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{address}")
        systemd.settimeout(120)
        heard = broker.subscribe()
        running = daemon(broker, rtsp_camera.url, env={"NOTIFY_SOCKET": f"@{address}"})
        assert "refused" in str(heard.wait("health", camera_state="down")["problems"])
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
    rtsp_camera.start()
    heard.wait("tracks", type="new")
    rtsp_camera.freeze()
    began = heard.on("tracks", type="new")
    seen = len(heard.on("health"))
    until(lambda: any(it["camera_state"] == "down" for it in heard.on("health")[seen:]))
    for track in began:
        heard.wait("tracks", type="end", id=track["id"])
    rtsp_camera.thaw()
    rtsp_camera.play(street_clip(tmp_path / "larger.mp4", size=(480, 270)))
    heard.wait("tracks", type="new", frame_size=[480, 270])
    assert len(running.log.splitlines()) < 15


def test_health_says_that_a_knocked_camera_is_relearning(broker, daemon, tmp_path):
    clip = write_clip(tmp_path / "knock.mp4", Street(effects=[Knock(4)]).frames(30), 10)
    heard = broker.subscribe()
    daemon(broker, clip)
    assert not heard.wait("health")["relearning"]
    heard.wait("health", relearning=True)
    assert heard.on("tracks") == []
