"""A day of the simulated street through the whole daemon, as fast as it goes."""

import gc
import itertools
import os
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil

from edged.commands.dispatch import execute
from edged.config.resolver import Resolver
from edged.daemon.daemon import Daemon
from edged.store.store import Store
from edged.street import busy_street
from tests.brokers import Broker, until

HOURS = float(os.environ.get("EDGED_SOAK_HOURS", 24))
SWAPS, RETRAINS = 200, 20
"""In 24 hours."""
SIZE, FPS, BUDGET_MB = (320, 180), 5, 20
ROTA = [
    ("motion", "mog2"),
    ("motion", "bayes"),
    ("tracker", "ksp"),
    ("tracker", "online"),
    ("detector", "none"),
    ("detector", "auto"),
]
"""An hour holds a whole round, so every part has been loaded when the first hour is measured."""


class HurriedFeed:
    """Stands in for the camera: the next frame is there as soon as it is wanted."""

    state, problem, connection = "ok", None, 1
    dropped = spared = arrived = time = 0

    def __init__(self):
        self._frames = busy_street(5, SIZE, FPS).frames()

    def take(self, timeout):
        frame = next(self._frames)
        self.time, self.arrived = frame.time, time.monotonic()
        return frame

    start = stop = wake = lambda self: None


def reading(daemon, hour, done):
    process = psutil.Process()
    until(lambda: not daemon.trainer.busy)
    # The daemon prunes every five minutes of real time, which here are hours.
    daemon.prune()
    return {
        "hour": hour,
        "tracks so far": daemon.store.tracks.next_id() - 1,
        **done,
        "MB resident": process.memory_info().rss / 1e6,
        "threads": process.num_threads(),
        "open files": process.num_fds(),
        "MB on disk": sum(file.stat().st_size for file in daemon.store.folder.iterdir()) / 1e6,
    }


def drive(daemon, feed, rows):
    day, rota, done = 86_400, itertools.cycle(ROTA), {"swaps": 0, "retrains": 0}
    plan = [((n + 0.5) * day / SWAPS, "swaps") for n in range(SWAPS)]
    plan += [((n + 0.3) * day / RETRAINS, "retrains") for n in range(RETRAINS)]
    plan += [(hour * 3600, "reading") for hour in (1, 2, 4, 8, 12, 16, 20, 24)]
    try:
        for when, what in sorted(step for step in plan if step[0] <= HOURS * 3600):
            until(lambda when=when: feed.time >= when, seconds=3600)
            if what == "reading":
                rows.append(reading(daemon, round(when / 3600), done))
                print(rows[-1], file=sys.stderr)
                continue
            if what == "swaps":
                execute(daemon, "use", dict(zip(("kind", "name"), next(rota), strict=True)))
            else:
                # What is taught does not matter here, only that there is something to learn.
                for track, label in zip(daemon.store.tracks.ids()[-12::4], "abc", strict=False):
                    execute(daemon, "label", {"track": track, "label": label})
                execute(daemon, "retrain", {})
            done[what] += 1
    finally:
        daemon.loop.stopping = True


def run(data, models):
    with tempfile.TemporaryDirectory() as name, closing(Broker(Path(name))) as broker:
        broker.start()
        settings = {
            "camera": {"source": "demo:"},
            "mqtt": {"url": broker.url},
            "web": {"port": 0},
            "models_dir": str(models),
            "store": {"budget_mb": BUDGET_MB},
            "learning": {"after_seconds": 1e6},
            "zones": {"left": {"points": [[0, 0], [0.4, 0], [0.4, 1], [0, 1]]}},
            "lines": {"middle": {"points": [[0.5, 0], [0.5, 1]]}},
        }
        resolver = Resolver(assignments=[((key,), value) for key, value in settings.items()])
        with Store(Path(name, "state")) as store:
            daemon, rows = Daemon(resolver, store), []
            daemon.loop.feed = feed = HurriedFeed()
            threading.Thread(target=drive, args=(daemon, feed, rows)).start()
            gc.freeze()
            daemon.run()
    yield f"Soak: {SIZE[0]}x{SIZE[1]} at {FPS} fps", rows
