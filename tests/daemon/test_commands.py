import contextlib
import json

import psutil
from hypothesis import given
from hypothesis import strategies as st

from edged import EdgedError
from edged.commands.dispatch import COMMANDS, parse
from edged.config.schema import Config
from edged.plugins.kit import Workshop
from edged.plugins.registry import installed
from edged.store.store import Store
from tests.brokers import until
from tests.running import EMPTY_STREET
from tests.store.filling import add_track

PROMPT = {"after_seconds": 0}
NEVER = {"after_seconds": 1e6}


def stocked(running, *labels):
    with Store(running.state) as store:
        return [add_track(store, label) for label in labels]


def test_labels_start_a_run_and_rollback_holds_until_the_next(broker, daemon):
    heard, running = (
        broker.subscribe(),
        daemon(broker, EMPTY_STREET, learning=PROMPT | {"every_hours": 1e-3}),
    )
    heard.online()
    assert "no track has a label" in heard.command("retrain")["error"]
    tracks = stocked(running, None, None)
    assert heard.command("label", track=tracks[0], label=" Fox ")["result"]["label"] == "Fox"
    assert heard.wait("learning", type="done")["report"]["classes"] == {"Fox": 1}
    heard.wait("learning", type="done", reason="schedule")
    back = heard.command("rollback")["result"]["model"]
    heard.clear()
    uptime = heard.wait("health", model=back, training=False)["uptime"]
    heard.wait("health", model=back, where=lambda health: health["uptime"] > uptime + 6)
    assert heard.on("learning", type="started") == []
    assert heard.command("label", track=tracks[1], label="fox")["result"]["label"] == "Fox"
    assert heard.wait("learning", type="done")["model"] > back


def test_triggers_during_a_run_merge_and_a_killed_run_leaves_the_old_model(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker, EMPTY_STREET, learning=NEVER)
    heard.online()
    stocked(running, "fox", "van")
    for id in range(10):
        heard.client.publish("edged/camera/commands/retrain", json.dumps({"id": id}), qos=1)
    heard.wait("replies", id=9)
    heard.wait("learning", type="done")
    live = heard.wait("health", training=False, where=lambda health: health["model"])["model"]
    assert live <= 2
    heard.command("retrain")
    [child] = until(psutil.Process(running.process.pid).children)
    until(lambda: child.nice() == 19)
    child.kill()
    heard.wait("learning", type="failed")
    assert Store(running.state).models.live_versions() == {"fern": live}


def test_rename_merges_and_forget_reaches_the_next_model(broker, daemon):
    heard, running = broker.subscribe(), daemon(broker, EMPTY_STREET, learning=PROMPT)
    heard.online()
    stocked(running, "fox", "vixen", "van")

    def learned(classes):
        return heard.wait(
            "learning", type="done", where=lambda it: it["report"]["classes"] == classes
        )

    assert heard.command("rename", label="vixen", to="FOX")["result"] == {
        "label": "fox",
        "merged": True,
    }
    learned({"fox": 2, "van": 1})
    assert heard.command("forget", label="fox")["result"] == {"forgotten": 2}
    learned({"van": 1})
    assert "no track 1" in heard.command("forget", track=1)["error"]
    heard.command("forget", track=3)
    assert learned({})["model"] is None


def test_labelling_open_and_ended_tracks_moves_their_crossings(broker, daemon):
    heard = broker.subscribe()
    daemon(broker, lines={"gate": {"points": [[0.5, 0], [0.5, 1]]}}, learning=NEVER)
    crossing = heard.wait("crossings")
    track, way = crossing["track"], crossing["direction"]
    heard.command("label", track=track, label="first")
    heard.wait("counts", where=lambda counts: counts["lines"]["gate"][way].get("first") == 1)
    heard.wait("tracks", type="end", id=track)
    heard.command("label", track=track, label="<b>/#")
    totals = heard.wait("counts", where=lambda it: "<b>/#" in it["lines"]["gate"][way])["lines"]
    assert totals["gate"][way]["<b>/#"] == 1
    assert "first" not in totals["gate"][way]


def test_a_model_travels_between_cameras_and_can_be_rolled_back(broker, daemon):
    heard = broker.subscribe()
    teacher = daemon(broker, EMPTY_STREET, "teacher", learning=PROMPT)
    daemon(broker, EMPTY_STREET, "pupil")
    heard.online("teacher")
    heard.online("pupil")
    assert not heard.command("share-model", "teacher")["ok"]
    stocked(teacher, "fox", "van")
    heard.wait("learning", "teacher", type="done")
    assert heard.command("share-model", "teacher")["ok"]
    shared = heard.wait("model", "teacher")
    result = heard.command("adopt-model", "pupil", camera="teacher")["result"]
    assert {"fox", "van"} <= set(result["classes"])
    heard.wait("health", "pupil", model=result["model"])
    heard.client.publish("edged/liar/model", shared[:-100], qos=1, retain=True)
    assert "damaged" in heard.command("adopt-model", "pupil", camera="liar")["error"]
    assert heard.command("rollback", "pupil")["result"] == {"model": None}


def test_a_followed_object_is_named_and_survives_a_restart(broker, daemon):
    # Compiled first, or the walker would be gone before the follower is ready.
    Workshop(installed()).build("follower", Config().follower, Config())
    heard, running = broker.subscribe(), daemon(broker)
    track = heard.wait(
        "tracks", where=lambda it: it["duration"] > 1 and it["box"][3] > it["box"][2]
    )
    assert heard.command("follow", name="Red coat", track=track["id"])["ok"]
    heard.wait("tracks", name="Red coat", id=track["id"])
    assert not heard.command("follow", name="dot", box=[5, 5, 1, 1])["ok"]
    running.kill()
    heard.clear()
    running.start()
    heard.wait("health", targets=["Red coat"])
    heard.wait("tracks", name="Red coat", where=lambda it: it["id"] > track["id"])
    assert heard.command("unfollow", name="Red coat")["ok"]
    assert not heard.command("unfollow", name="Red coat")["ok"]


def test_bad_commands_are_refused_with_one_reply_each(broker, daemon):
    heard = broker.subscribe()

    def publish(word, payload, retain=False):
        heard.client.publish(f"edged/camera/commands/{word}", payload, qos=1, retain=retain)

    publish("pause", '{"id": "old"}', retain=True)
    running = daemon(broker, EMPTY_STREET)
    assert "retained" in heard.wait("replies", id="old")["error"]
    bad = [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe",
        b"[" * 9000,
        '{"id": {}}',
        '{"id": NaN}',
        b" " * (2 << 20),
    ]
    for payload in bad:
        publish("pause", payload)
    publish("label", json.dumps({"id": "big", "label": "x" * 20_000}))
    for _ in range(2):
        publish("snapshot", '{"id": "twice"}')
    assert "at most" in heard.wait("replies", id="big")["error"]
    assert "takes no arguments" in heard.command("reload", path="/etc")["error"]
    assert [it["ok"] for it in heard.on("replies", id=None)] == [False] * len(bad)
    assert len(heard.on("replies", id="twice")) == 1
    for id in range(300):
        publish("resume", json.dumps({"id": id}))
    until(lambda: sum(isinstance(it["id"], int) for it in heard.on("replies")) == 300)
    assert any("too many" in it.get("error", "") for it in heard.on("replies"))
    assert heard.on("health", camera_state="paused") == []
    assert "Traceback" not in running.log


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=70),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=5,
)


@st.composite
def commands(draw):
    word = draw(st.sampled_from(sorted(COMMANDS)))
    fields = dict.fromkeys(COMMANDS[word].model_fields, ANYTHING | st.integers(0, 3))
    return word, draw(st.fixed_dictionaries({}, optional=fields))


@given(commands())
def test_any_arguments_give_a_command_or_a_clear_error(command):
    with contextlib.suppress(EdgedError):
        assert parse(*command).word == command[0]


def test_any_command_gets_its_reply_and_writes_only_to_the_state_folder(broker, daemon, tmp_path):
    heard, running = broker.subscribe(), daemon(broker, EMPTY_STREET)
    heard.online()
    stocked(running, "fox", None, None)
    before = set(tmp_path.rglob("*"))

    @given(commands().filter(lambda command: command[0] != "adopt-model"))
    def send(command):
        word, arguments = command
        reply = heard.command(word, **arguments)
        assert reply["ok"] or "failed:" not in reply["error"]

    send()
    assert {path.parent for path in set(tmp_path.rglob("*")) - before} <= {running.state}
    assert "Traceback" not in running.log
