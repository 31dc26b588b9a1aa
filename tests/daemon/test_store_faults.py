import os
import random
import signal
import subprocess
import sys
import time
from datetime import datetime

import pytest

from edged.store.opening import verify
from edged.store.store import FILE, Store
from tests.brokers import until
from tests.running import EMPTY_STREET, STREET, edged, outside_plugin
from tests.store.filling import add_track

KILLS = int(os.environ.get("EDGED_KILLS", 5))
"""Of a whole daemon. Each takes seconds, so a full hundred are run only on request."""


def test_a_killed_daemon_keeps_every_acknowledged_label_and_the_last_model(broker, daemon):
    heard, rng = broker.subscribe(), random.Random(0)
    running = daemon(broker, f"{STREET}&crowd=4", learning={"after_seconds": 1e6})
    heard.online()
    running.stop()
    with Store(running.state) as store:
        tracks = [add_track(store) for _ in range(10)]
    given, model = {}, 0
    for _ in range(KILLS):
        heard.clear()
        running.start()
        heard.wait("health")
        track, label = rng.choice(tracks), rng.choice(["fox", "van", "cat"])
        assert heard.command("label", track=track, label=label)["ok"]
        given[track] = label
        heard.command("retrain")
        time.sleep(rng.uniform(0, 2.5))
        running.kill()
        model = max([model, *(it["model"] for it in heard.on("learning", type="done"))])
        with Store(running.state) as store:
            verify(store)
            assert {track: store.tracks.get(track)["user_label"] for track in given} == given
            assert not model or store.models.live("fern").version >= model


WRITER = """
import os, sys
from pathlib import Path
import numpy as np
from edged import Model
from edged.store.pruning import prune
from edged.store.store import Store
from tests.store.filling import add_track

for _ in sys.stdin:
    if os.fork() == 0:
        os.write(1, b"child %d\\n" % os.getpid())
        store = Store(Path(sys.argv[1]))
        while True:
            add_track(store)
            os.write(1, b"label %d\\n" % add_track(store, "fox"))
            model = Model("fern", ("fox",), ("animal",), {"w": np.random.rand(2000)})
            os.write(1, b"model %d\\n" % store.models.add(model, {}))
            prune(store, 0, 500)
    os.wait()
    os.write(1, b"killed 0\\n")
"""


def test_the_store_opens_whole_after_a_hundred_kills_in_mid_write(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    done = {"label": set(), "model": set()}
    with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], **pipes) as writer:
        for seed in range(100):
            print(file=writer.stdin, flush=True)
            child, rng = int(writer.stdout.readline().split()[1]), random.Random(seed)
            for _ in range(rng.randrange(3)):
                what, number = writer.stdout.readline().split()
                done[what].add(int(number))
            time.sleep(rng.uniform(0, 0.02))
            os.kill(child, signal.SIGKILL)
            for what, number in map(str.split, iter(writer.stdout.readline, "killed 0\n")):
                done[what].add(int(number))
            with Store(tmp_path) as store:
                verify(store)
                assert done["label"] <= set(store.labels.tracks_of("fox"))
                assert not done["model"] or store.models.live("fern").version >= max(done["model"])
    assert done["model"]


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=30m", "tmpfs", disk]
    if subprocess.run(mount, stderr=subprocess.DEVNULL).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_on_a_full_disk_tracking_and_mqtt_go_on(small_disk, broker, daemon):
    heard = broker.subscribe()
    running = daemon(broker, f"{STREET}&crowd=6", "camera", "--state", small_disk / "state")
    track = heard.wait("tracks", type="new")["id"]
    with pytest.raises(OSError, match="No space"):
        (small_disk / "filler").write_bytes(bytes(30 << 20))
    heard.wait("health", where=lambda health: "disk is full" in str(health["problems"]))
    heard.clear()
    heard.wait("tracks", type="new")
    assert "full" in heard.command("label", track=track, label="fox")["error"]
    (small_disk / "filler").unlink()
    heard.wait("health", problems=[])
    assert heard.command("label", track=track, label="fox")["ok"]
    assert "Traceback" not in running.log


@pytest.mark.parametrize("spared", [0, 100_000])
def test_a_damaged_store_is_set_aside_and_work_goes_on(broker, daemon, tmp_path, spared):
    state = tmp_path / "state"
    with Store(state) as store, store.db.transaction():
        for _ in range(60):
            add_track(store)
    damaged = (state / FILE).read_bytes()[:spared].ljust((state / FILE).stat().st_size, b"\xff")
    (state / FILE).write_bytes(damaged)
    heard = broker.subscribe()
    daemon(broker, STREET, "camera", "--state", state)
    heard.wait("health", where=lambda health: "damaged-1.sqlite" in str(health["problems"]))
    assert (state / "damaged-1.sqlite").read_bytes()[spared:] == damaged[spared:]
    assert heard.wait("tracks", type="new")["id"] > (60 if spared else 0)


def test_a_store_from_a_newer_release_stops_the_daemon_for_good(tmp_path):
    with Store(tmp_path) as store:
        store.db.run("PRAGMA user_version = 99")
    assert "newer release" in edged("run", EMPTY_STREET, "--state", tmp_path, status=2).stderr


JUMPING_CLOCK = """
    import signal, time

    real, offset = time.time, [-time.time()]
    time.time = lambda: real() + offset[0]
    signal.signal(signal.SIGUSR1, lambda *_: offset.__setitem__(0, 0 if offset[0] else -real()))
"""


def test_the_wall_clock_may_jump_from_1970_to_today_and_back(broker, daemon, tmp_path):
    heard, env = broker.subscribe(), outside_plugin(tmp_path / "site", JUMPING_CLOCK)
    running = daemon(broker, f"{STREET}&crowd=4", env=env)
    for unset in True, False, True:
        heard.clear()
        heard.wait("tracks", where=lambda it, unset=unset: (it["time"] < "2000") == unset)
        assert all(0 <= it["duration"] < 600 for it in heard.on("tracks"))
        running.process.send_signal(signal.SIGUSR1)
    until(lambda: datetime.fromisoformat(heard.on("tracks")[-1]["time"]).year > 2000)
    running.stop()
    heard.clear()
    running.start()
    first = heard.wait("tracks", type="new")["id"]
    assert Store(running.state).tracks.ids()[: first - 1] == list(range(1, first)) != []
