import signal

from edged.store.store import Store
from tests.brokers import until
from tests.running import EMPTY_STREET, STREET, outside_plugin
from tests.store.filling import add_track

EVERYWHERE = {"points": [[0, 0], [1, 0], [1, 1], [0, 1]]}
CROWD = f"{STREET}&crowd=4"
PLUGINS = """
    import time
    import edged

    class Faulty(edged.Motion):
        def apply(self, frame, hold=()):
            raise ZeroDivisionError("on every frame")

    class Slow(edged.Detector):
        side = 100

        def detect(self, image):
            time.sleep(5)
            print("looked", flush=True)
            return []

    def stillborn(settings, context):
        raise OSError("it never starts")

    @edged.hookimpl
    def edged_factories():
        return [
            edged.Factory("motion", "faulty", "", edged.Settings, lambda *_: Faulty()),
            edged.Factory("detector", "slow", "", edged.Settings, lambda *_: Slow()),
            edged.Factory("tracker", "stillborn", "", edged.Settings, stillborn),
        ]
"""


def uses(kind, name):
    return lambda health: health["plugins"][kind] == name


def test_saving_the_config_adds_a_zone_and_tracks_carry_over(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker, CROWD)
    heard.wait("tracks", type="new")
    running.save(zones={"all": EVERYWHERE})
    entered = heard.wait("zones", type="enter")
    assert heard.wait("tracks", type="new", id=entered["track"])["zones"] == []
    running.logs("changed: zones\n")


def test_a_bad_or_half_written_config_changes_nothing_and_is_reported(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker, EMPTY_STREET, zones={"all": EVERYWHERE})
    heard.online()
    whole = running.config.read_text()
    for text, complaint in (whole[:50], "line"), ("", "no camera is set"):
        running.config.write_text(text)
        assert complaint in heard.command("reload")["error"]
        heard.wait("health", where=lambda it, words=complaint: words in str(it["problems"]))
    assert all(counts["zones"] == {"all": {}} for counts in heard.on("counts"))
    running.save(motion={"use": "mog2"})
    running.process.send_signal(signal.SIGHUP)
    assert heard.wait("health", where=uses("motion", "mog2"), camera_state="ok")


def test_use_ends_tracks_properly_and_lasts_until_the_file_says_otherwise(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker, CROWD)
    heard.wait("tracks", type="new")
    assert "there are:" in heard.command("use", kind="tracker", name="sort")["error"]
    before = {it["id"] for it in heard.on("tracks", type="new")}
    assert heard.command("use", kind="tracker", name="ksp")["result"]["plugins"]["tracker"] == "ksp"
    assert before <= {it["id"] for it in heard.on("tracks", type="end")}
    heard.clear()
    heard.wait("tracks", type="new")
    running.stop()
    heard.clear()
    running.start()
    heard.wait("health", where=uses("tracker", "ksp"))
    running.save(tracker={"use": "online"})
    heard.wait("health", where=uses("tracker", "online"))


def test_a_new_classifier_is_trained_while_the_old_one_serves(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker, EMPTY_STREET, learning={"after_seconds": 0})
    heard.online()
    with Store(running.state) as store, store.db.transaction():
        add_track(store, "fox")
        add_track(store, "van")
    heard.wait("health", model=1)
    heard.clear()
    assert heard.command("use", kind="classifier", name="parts")["ok"]
    done = heard.wait(
        "learning", type="done", where=lambda it: it["report"]["classifier"] == "parts"
    )
    heard.wait("health", model=done["model"], where=uses("classifier", "parts"))
    assert heard.on("health", model=None) == []


def test_a_learned_detector_starts_once_it_is_trained(broker, daemon):
    heard = broker.subscribe()
    running = daemon(broker, EMPTY_STREET, detector={"use": "fern"}, learning={"after_seconds": 0})
    heard.wait("health", where=uses("detector", "none"))
    with Store(running.state) as store:
        add_track(store, "fox")
    heard.wait("health", where=uses("detector", "fern"))


def test_a_plugin_that_keeps_raising_is_set_aside(broker, daemon, tmp_path):
    heard = broker.subscribe()
    daemon(broker, CROWD, env=outside_plugin(tmp_path / "site", PLUGINS), motion={"use": "faulty"})
    health = heard.wait("health", set_aside={"motion": "faulty"}, where=uses("motion", "bayes"))
    assert "on every frame" in str(health["problems"])
    heard.wait("tracks", type="new")
    assert "it never starts" in heard.command("use", kind="tracker", name="stillborn")["error"]


def test_frames_go_on_during_a_slow_look(broker, daemon, tmp_path):
    heard, env = broker.subscribe(), outside_plugin(tmp_path / "site", PLUGINS)
    running = daemon(broker, CROWD, env=env, detector={"use": "slow"})
    until(lambda: "looked" in running.stdout)
    assert heard.on("tracks", type="new")
    heard.wait("health", where=lambda health: health["dropped_looks"])


def test_a_new_source_is_taken_up_without_a_restart(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker, EMPTY_STREET)
    heard.wait("health", camera_state="ok")
    running.save(camera={"source": CROWD, "name": "other"})
    assert heard.wait("tracks", type="new")["frame_size"] == [480, 270]
    heard.wait(
        "health", where=lambda it: "restart to take up the new camera.name" in it["problems"]
    )
