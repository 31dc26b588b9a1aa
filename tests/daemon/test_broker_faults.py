from edged.store.store import Store
from tests.brokers import until
from tests.running import EMPTY_STREET, STREET

CROWD = f"{STREET}&crowd=6"


def waiting(running):
    """Durable events on the disk."""
    if not (running.state / "edged.sqlite").exists():
        return 0
    with Store(running.state) as store:
        return store.db.value("SELECT count(*) FROM outbox")


def numbers(heard):
    """In order of first arrival: QoS 1 may repeat one."""
    return list(dict.fromkeys(it["seq"] for it in heard.on("tracks") if "seq" in it))


def rejoin(broker, running):
    """Start the broker with a subscriber on it before the daemon can come back."""
    with running.frozen():
        broker.start()
        return broker.subscribe()


def test_events_wait_for_a_broker_that_is_down_at_start_also_across_a_kill(mosquitto, daemon):
    running = daemon(mosquitto, CROWD, zones={"all": {"points": [[0, 0], [1, 0], [1, 1], [0, 1]]}})
    until(lambda: waiting(running) >= 6)
    running.kill()
    mosquitto.start()
    heard = mosquitto.subscribe()
    running.save(camera={"source": EMPTY_STREET})
    running.start()
    assert heard.wait("counts")["objects"] == 0
    assert all(it["delayed"] for it in heard.on("tracks"))
    assert numbers(heard) == list(range(1, len(numbers(heard)) + 1))
    began, ended = ([it["id"] for it in heard.on("tracks", type=each)] for each in ("new", "end"))
    assert sorted(began) == sorted(ended) != []
    assert len(heard.on("zones", type="enter")) == len(heard.on("zones", type="exit"))
    until(lambda: waiting(running) == 0)


def test_a_broker_that_restarts_gets_the_backlog_and_the_retained_state(mosquitto, daemon):
    mosquitto.start()
    first, running = mosquitto.subscribe(), daemon(mosquitto, CROWD)
    first.wait("tracks", type="new")
    mosquitto.stop()
    first.client.loop_stop()
    running.logs("cannot reach the broker")
    before = waiting(running)
    until(lambda: waiting(running) > before)
    heard = rejoin(mosquitto, running)
    heard.wait("tracks", where=lambda it: "seq" in it and "delayed" not in it)
    assert heard.on("tracks")[0]["delayed"]
    assert numbers(heard) == list(range(numbers(heard)[0], numbers(heard)[-1] + 1))
    late = mosquitto.subscribe()
    late.online()
    assert late.wait("counts")
    assert heard.command("snapshot")["ok"]


def test_a_frozen_broker_loses_nothing(mosquitto, daemon):
    mosquitto.start()
    heard, running = mosquitto.subscribe(), daemon(mosquitto, CROWD)
    heard.wait("tracks", type="new")
    mosquitto.freeze()
    running.logs("lost the broker")
    mosquitto.thaw()
    last = heard.wait("tracks", delayed=True)["seq"]
    heard.wait("tracks", where=lambda it: it.get("seq", 0) > last and "delayed" not in it)
    assert numbers(heard) == list(range(1, len(numbers(heard)) + 1))
    heard.online()


def test_past_the_bound_the_oldest_go_and_health_counts_them(mosquitto, daemon):
    everywhere = {"points": [[0, 0], [1, 0], [1, 1], [0, 1]]}
    zones = {str(n): everywhere for n in range(20)}
    running = daemon(mosquitto, CROWD, mqtt={"outbox": 10}, zones=zones)
    until(lambda: waiting(running) > 0)
    until(lambda: Store(running.state).notes.get("seqs", {}).get("zones", 0) >= 20)
    until(lambda: waiting(running) <= 10)
    heard = rejoin(mosquitto, running)
    heard.wait("health", where=lambda health: health["dropped_events"] >= 10)
    assert heard.on("zones")[0]["seq"] > 1
