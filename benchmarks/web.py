"""How fast the web page answers on a full store, and what it costs the daemon. Needs chromium."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from tests.web.site import DESKTOP, Site, add_tracks, chromium

TRACKS = 20_000
APART = 60
"""Seconds between tracks, so that they fill two weeks."""
LABELS = "van", "fox", "car"
REPEATS = 9
SECONDS = 15
"""Over which the daemon's CPU is measured."""
SETTINGS = {
    "store": {"budget_mb": 5000},
    "learning": {"after_seconds": 1e6},
    "lines": {"gate": {"points": [[0.5, 0.1], [0.5, 0.9]]}},
}
REQUESTS = [
    "/api/status",
    "/api/live?mask=1",
    "/api/tracks?kind=unlabelled",
    f"/api/tracks?offset={TRACKS - 24}",
    "/api/tracks?label=fox&since=0&order=newest",
    "/api/tracks?kind=added",
    "/api/alike?track=1",
    "/api/labels",
    "/api/models",
    "/api/scene",
    "/api/counts?days=31&zone=Europe/Berlin",
    "/api/counts.csv?days=92&zone=Europe/Berlin",
    "/metrics",
]
CONTENT = {
    "teach": ".card",
    "learning": ".card",
    "scene": ".fields select",
    "counts": ".bar",
    "live": ".picture img:not([hidden])",
}
"""What shows that a view has loaded."""
TIME_TO_CONTENT = """([view, content]) => new Promise((done) => {
    const start = performance.now();
    const look = () => document.querySelector(`.${view} ${content}`);
    new MutationObserver((_, watcher) => {
        if (look()) done(performance.now() - start, watcher.disconnect());
    }).observe(document.body, {childList: true, subtree: true, attributes: true});
    location.hash = view;
})"""


def fill(store):
    rng, now = np.random.default_rng(0), time.time()

    def columns(track):
        label = LABELS[(track - 1) % len(LABELS)]
        if track % 20 == 0:
            return {"user_label": label}
        guess = {"guess_label": label, "guess_score": 0.9, "added": track % 10 == 1}
        return guess | {"seen_label": label, "teach": rng.random()}

    add_tracks(store, TRACKS, APART, columns)
    with store.db.transaction():
        for track in range(TRACKS):
            way = "forward" if track % 2 else "backward"
            store.counts.add(track, now - track * APART, "gate", way, LABELS[track % len(LABELS)])


def cpu_seconds(site):
    return sum(psutil.Process(site.process.pid).cpu_times()[:2])


def spread(milliseconds):
    return {
        "median, ms": round(statistics.median(milliseconds)),
        "worst, ms": round(max(milliseconds)),
    }


def time_request(site, path, body=None):
    took, before = [], cpu_seconds(site)
    for _ in range(REPEATS):
        start = time.perf_counter()
        answer = site.request(path, body)
        took.append(1000 * (time.perf_counter() - start))
        assert answer.status == 200, answer.text
    cpu = round(1000 * (cpu_seconds(site) - before) / REPEATS)
    return {"request": path, **spread(took), "CPU, ms": cpu, "kB": len(answer.text) // 1000}


def time_views(site):
    with chromium() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        page.goto(site.link)
        page.locator(CONTENT["live"]).wait_for()
        took = {view: [] for view in CONTENT}
        for _ in range(REPEATS):
            for view, content in CONTENT.items():
                took[view].append(page.evaluate(TIME_TO_CONTENT, [view, content]))
                page.wait_for_timeout(100)
    return [{"view": view, **spread(times)} for view, times in took.items()]


def cost(site, state, viewers=0):
    number, pictures = -1, 0
    before, start = cpu_seconds(site), time.monotonic()
    while time.monotonic() - start < SECONDS:
        for live in [site.get("live", after=number) for _ in range(viewers)][:1]:
            number, pictures = live["number"], pictures + 1
        time.sleep(0 if viewers else 1)
    seconds = time.monotonic() - start
    return {
        "the page is": state,
        "CPU, % of a core": f"{100 * (cpu_seconds(site) - before) / seconds:.1f}",
        "memory, MB": round(psutil.Process(site.process.pid).memory_info().rss / 1e6),
        "pictures a second": f"{pictures / seconds:.1f}",
    }


def costs(folder, models):
    for enabled in False, True:
        web = {"enabled": enabled, "port": 0}
        with Site(folder / str(enabled), "demo:?empty=1", web=web, models_dir=str(models)) as site:
            site.logs("motion ")
            time.sleep(3)
            yield cost(site, "never opened" if enabled else "turned off")
            if enabled:
                site.picture()
                yield cost(site, "watched by one", 1)
                yield cost(site, "watched by four", 4)
                yield cost(site, "closed again")


def run(data, models):
    with tempfile.TemporaryDirectory() as folder:
        with Site(Path(folder, "full"), "demo:?empty=1", fill, **SETTINGS) as site:
            site.picture()
            rows = [time_request(site, path) for path in REQUESTS]
            rows.append(time_request(site, "/api/commands/label", '{"track": 1, "label": "van"}'))
            yield f"Requests, with {TRACKS:,} tracks", rows
            yield "From choosing a view to its content", time_views(site)
        yield "What the page costs", list(costs(Path(folder), models))
