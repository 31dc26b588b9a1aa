import json
import signal
import subprocess
from collections import defaultdict

import pytest

from edged.pictures import from_jpeg
from tests.brokers import MOSQUITTO, until
from tests.running import EDGED, EMPTY_STREET, STREET, edged, json_lines, outside_plugin


def test_a_source_that_ends_gives_its_tracks_and_ends_the_daemon(broker, daemon):
    heard = broker.subscribe()
    assert daemon(broker, f"{STREET}&seconds=6").process.wait() == 0
    until(lambda: heard.on("status") == [b"online", b"offline"])
    tracks = [it for it in heard.heard if it.topic.endswith("/tracks")]
    assert {"seq" in it.payload for it in tracks} == {True, False}
    if MOSQUITTO:  # The embedded broker raises every message to the subscriber's QoS.
        assert all(it.qos == ("seq" in it.payload) for it in tracks)
    assert {it["id"] for it in heard.on("tracks", type="new")} == {
        it["id"] for it in heard.on("tracks", type="end")
    }
    assert from_jpeg(heard.on("snapshot")[-1]).size
    late = broker.subscribe()
    assert late.wait("counts")["objects"] == 0
    assert late.wait("health")["plugins"]["motion"] == "bayes"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_open_tracks_and_numbers_go_on_after_a_restart(broker, daemon, how):
    heard, running = broker.subscribe(), daemon(broker)
    first = heard.wait("tracks", type="new")
    assert running.stop(how) == 0
    until(lambda: heard.on("status")[-1] == b"offline")
    heard.wait("tracks", type="end", id=first["id"])
    before = len(heard.on("tracks", type="new"))
    running.start()
    until(lambda: len(heard.on("tracks", type="new")) > before)
    ids = [it["id"] for it in heard.on("tracks", type="new")]
    assert len(ids) == len(set(ids))
    seqs = defaultdict(list)
    for it in heard.heard:
        if isinstance(it.payload, dict) and "seq" in it.payload:
            seqs[it.topic].append(it.payload["seq"])
    assert all(each == list(range(1, len(each) + 1)) for each in seqs.values())
    assert "Traceback" not in running.log


def test_without_a_broker_events_go_to_stdout(daemon):
    running = daemon(None, f"{STREET}&seconds=5")
    assert running.process.wait() == 0
    assert "edged/camera/tracks" in {line["topic"] for line in json_lines(running.stdout)}


def test_a_second_daemon_on_one_state_is_refused_but_other_commands_work(broker, daemon, tmp_path):
    heard, running = broker.subscribe(), daemon(broker)
    track = heard.wait("tracks", type="new")["id"]
    assert "another edged" in edged("run", *running.options, status=2).stderr
    reply = edged(
        "send", "label", json.dumps({"track": track, "label": "fox"}), *running.options[:2]
    )
    assert json.loads(reply.stdout)["result"] == {"track": track, "label": "fox"}
    edged("export", tmp_path / "out", *running.options)
    edged("import", tmp_path / "out", *running.options)
    version = json.loads(edged("retrain", *running.options).stdout)["model"]
    heard.wait("health", where=lambda health: (health["model"] or 0) >= version)


def test_watch_status_and_send_reach_a_fleet(broker, daemon):
    heard, mqtt = broker.subscribe(), ("--mqtt", broker.url)
    assert "no camera is online" in edged("send", "pause", "--all", *mqtt, status=1).stderr
    for name in "no", "Cour été":
        daemon(broker, EMPTY_STREET, name)
    for name in "no", "Cour été":
        heard.wait("health", name, camera_state="ok")
    table = edged("send", "pause", "--all", *mqtt).stdout.splitlines()
    assert [row.split("  ")[0] for row in table] == ["camera", "Cour été", "no"]
    heard.wait("health", "no", camera_state="paused")
    assert "paused" in edged("status", *mqtt).stdout.splitlines()[2]
    assert "Cour été, no" in edged("send", "resume", *mqtt, status=1).stderr
    assert "did you mean resume" in edged("send", "resum", "--camera", "no", *mqtt, status=1).stderr
    with subprocess.Popen(
        [*EDGED, "watch", "--camera", "no", *mqtt], stdout=subprocess.PIPE
    ) as watch:
        assert json.loads(watch.stdout.readline())["topic"].startswith("edged/no/")
        watch.terminate()


def test_pause_lasts_across_a_restart(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker)
    track = heard.wait("tracks", type="new")["id"]
    assert heard.command("pause")["ok"]
    heard.wait("tracks", type="end", id=track)
    running.stop()
    heard.clear()
    running.start()
    heard.wait("health", camera_state="paused")
    assert not heard.command("snapshot")["ok"]
    heard.command("resume")
    heard.wait("tracks", type="new")
    assert heard.command("snapshot")["result"] == {"size": [480, 270]}


def test_an_idle_scene_writes_nothing_and_logs_nothing(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker, EMPTY_STREET)

    def traces():
        files = {it.name: it.stat().st_mtime_ns for it in running.state.iterdir()}
        return files, running.log

    heard.wait("health", where=lambda health: health["fps"])
    before = traces()
    heard.clear()
    heard.wait("health", where=lambda health: health["uptime"] > 12)
    assert traces() == before


def test_after_compiling_it_starts_anew_once_and_goes_online(broker, daemon, tmp_path):
    source = """
        import numba
        import edged

        class Compiling(edged.Tracker):
            def warm(self):
                print("compiled", numba.njit(lambda: 1)(), flush=True)

            def update(self, *_):
                return edged.Tracking()

        @edged.hookimpl
        def edged_factories():
            return [edged.Factory("tracker", "cold", "", edged.Settings, lambda *_: Compiling())]
    """
    heard, env = broker.subscribe(), outside_plugin(tmp_path / "site", source)
    running = daemon(broker, EMPTY_STREET, env=env, tracker={"use": "cold"})
    heard.online()
    assert running.stdout == "compiled 1\n" * 2
