"""Each command, through MQTT or the command line, on a small and a large store; and a fleet."""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from edged.learning.alike import signature
from edged.nouns.box import Box
from edged.pictures import to_jpeg
from edged.store.store import Store
from edged.street import busy_street
from tests.brokers import Broker
from tests.running import STREET, Running, edged

STORED = 100, 20_000
CROPS = 6
FLEET = 20


def street_crops():
    """The label and the crops of each of a few minutes' things."""
    street, things = busy_street(seed=11), {}
    for step in range(400):
        frame = street.frame(step / 2)
        for thing in street.truth(frame.time):
            things.setdefault((thing.id, thing.label), []).append(frame.rgb(thing.box, 128))
    return [
        (label, crops[1 : CROPS + 1]) for (_, label), crops in things.items() if len(crops) > CROPS
    ]


def stock(folder, count, things):
    ready = [(label, list(map(to_jpeg, crops)), signature(crops)) for label, crops in things]
    with Store(folder) as store, store.db.transaction():
        for track in range(1, count + 1):
            label, jpegs, sign = ready[track % len(ready)]
            given = label if track <= 20 else None
            store.tracks.put(
                track, {"started": time.time(), "user_label": given, "signature": sign}
            )
            for index, jpeg in enumerate(jpegs):
                store.crops.add(track, jpeg, index / 2, Box(0.4, 0.5, 0.1, 0.2))
        store.notes.set("last_track", count)
        store.notes.raise_by("labels")


def seconds(action, *arguments, **more):
    start = time.perf_counter()
    action(*arguments, **more)
    return time.perf_counter() - start


def start_daemon(folder, broker, models, name="camera", source=STREET):
    settings = {
        "camera": {"name": name, "source": source},
        "mqtt": {"url": broker.url},
        "models_dir": str(models),
        "learning": {"after_seconds": 1e6},
    }
    return Running(folder, settings, (), None)


def time_commands(folder, broker, models):
    state, env = ("--state", folder / "state"), {"EDGED_MODELS": str(models)}
    times = {
        "edged --help": seconds(edged, "--help"),
        "edged retrain": seconds(edged, "retrain", *state, env=env),
        "edged retrain, features cached": seconds(edged, "retrain", *state, env=env),
        "edged export": seconds(edged, "export", folder / "out", *state),
        "edged import": seconds(edged, "import", folder / "out", "--state", folder / "other"),
    }
    some = sorted(folder.glob("out/*/*"))[:100]
    times["edged classify, 100 tracks"] = seconds(edged, "classify", *some, *state, env=env)
    heard, start = broker.subscribe(), time.perf_counter()
    running = start_daemon(folder, broker, models)
    heard.wait("health", camera_state="ok")
    times["edged run, to the first frame"] = time.perf_counter() - start
    square = {"points": [[0, 0], [0.1, 0], [0.1, 0.1], [0, 0.1]]}
    commands = [
        ("label", {"track": 50, "label": "fox"}),
        ("rename", {"label": "fox", "to": "vixen"}),
        ("forget", {"track": 51}),
        ("follow", {"name": "post", "box": [280, 100, 60, 120]}),
        ("unfollow", {"name": "post"}),
        ("use", {"kind": "motion", "name": "mog2"}),
        ("draw", {"section": "zones", "name": "corner", "shape": square}),
        ("adopt-model", {"camera": "camera"}),
    ]
    bare = "share-model", "snapshot", "reload", "rollback", "pause", "resume", "retrain"
    try:
        for word, arguments in [(bare[0], {}), *commands, *((word, {}) for word in bare[1:])]:
            start = time.time()
            reply = heard.command(word, **arguments)
            assert reply["ok"], reply
            times[word] = next(it.at for it in heard.heard if it.payload is reply) - start
        times["edged send"] = seconds(edged, "send", "resume", "--mqtt", broker.url)
    finally:
        running.stop()
        heard.client.publish("edged/camera/health", b"", retain=True)
    return times


def fleet(folder, broker, models, things):
    names, heard, daemons = [f"camera-{n:02}" for n in range(FLEET)], broker.subscribe(), []
    try:
        for name in names:
            stock(folder / name / "state", 30, things)
            source = "demo:?size=320x180&fps=2&empty=1"
            daemons.append(start_daemon(folder / name, broker, models, name, source))
            heard.online(name)
        start = time.perf_counter()
        table = edged("send", "retrain", "--all", "--mqtt", broker.url).stdout
        answered = time.perf_counter() - start
        done = [heard.wait("learning", name, type="done") for name in names]
        return {
            "daemons": FLEET,
            "answered yes": table.count(" yes "),
            "all answered, s": answered,
            "new models": sum(each["model"] == 1 for each in done),
            "all trained, s": time.perf_counter() - start,
        }
    finally:
        for each in daemons:
            each.kill()


def run(data, models):
    things = street_crops()
    with tempfile.TemporaryDirectory() as name, closing(Broker(Path(name))) as broker:
        broker.start()
        times = {}
        for count in STORED:
            stock(Path(name, str(count), "state"), count, things)
            times[f"{count} tracks, s"] = time_commands(Path(name, str(count)), broker, models)
        words = next(iter(times.values()))
        yield "Commands", [{"": w} | {key: it[w] for key, it in times.items()} for w in words]
        yield "One retrain for a fleet", [fleet(Path(name), broker, models, things)]
