"""Prometheus metrics. They are read when scraped, so keeping them costs nothing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from prometheus_client import PROCESS_COLLECTOR, Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily
from prometheus_client.registry import Collector

from edged.web.news import News

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

GAUGES = {
    "fps": ("frames_per_second", "Frames worked on each second, lately."),
    "outbox": ("outbox_events", "Events that wait for the broker."),
    "overloaded": ("overloaded", "1 while frames are dropped for lack of CPU."),
    "training": ("training", "1 while a learning run is under way."),
    "model": ("model_version", "The live learned model, or 0."),
}
COUNTERS = {
    "dropped_frames": ("dropped_frames", "Frames skipped to stay current."),
    "dropped_looks": ("dropped_looks", "Looks left unspent because the detector was behind."),
    "dropped_events": ("dropped_events", "Events lost to a full outbox."),
    "silenced": ("junk_tracks", "Tracks taken for junk."),
}
"""The fields of `health`, each with its metric's name and help."""


def _gauge(name: str, help: str, value: float) -> Metric:
    return GaugeMetricFamily(f"edged_{name}", help, float(value))


def _gauges(name: str, help: str, labels: list[str], rows: Iterable[Sequence[Any]]) -> Metric:
    family = GaugeMetricFamily(f"edged_{name}", help, labels=labels)
    for *values, value in rows:
        family.add_metric(values, value)
    return family


def _of_health(health: dict[str, Any]) -> Iterator[Metric]:
    about = {"camera": health["camera"], "version": health["version"], **health["plugins"]}
    yield InfoMetricFamily("edged", "The camera's name, the release and the plugins.", about)
    yield _gauge("problems", "How many things `health` says are wrong.", len(health["problems"]))
    for field, (name, help) in GAUGES.items():
        yield _gauge(name, help, health[field] or 0)
    for field, (name, help) in COUNTERS.items():
        yield CounterMetricFamily(f"edged_{name}", help, health[field])


def _of_counts(counts: dict[str, Any]) -> Iterator[Metric]:
    yield _gauges("objects", "Open tracks.", ["category"], counts["categories"].items())
    yield _gauges("labelled_objects", "Open tracks.", ["label"], counts["labels"].items())
    zones = ((zone, sum(labels.values())) for zone, labels in counts["zones"].items())
    yield _gauges("zone_objects", "Open tracks in a zone.", ["zone"], zones)
    crossings = (
        (line, direction, label, count)
        for line, directions in counts["lines"].items()
        for direction, labels in directions.items()
        for label, count in labels.items()
    )
    help = "Crossings so far. No counter, since a track takes its crossings to its new label."
    yield _gauges("crossings", help, ["line", "direction", "label"], crossings)


class Metrics(Collector):
    def __init__(self, daemon: "Daemon", news: News) -> None:
        self._daemon, self._news = daemon, news

    def collect(self) -> Iterator[Metric]:
        loop, store, latest = self._daemon.loop, self._daemon.store, self._news.latest
        yield _gauge("camera_up", "1 while frames arrive.", loop.feed.state == "ok")
        yield _gauge("paused", "1 while capture is paused.", loop.feed.state == "paused")
        yield _gauge("store_bytes", "The size of the store.", store.db.used_bytes())
        yield CounterMetricFamily("edged_frames", "Frames worked on.", loop.frames)
        events = CounterMetricFamily("edged_events", "Durable events.", labels=["topic"])
        for topic, count in list(self._news.totals.items()):
            events.add_metric([topic], count)
        yield events
        if "health" in latest:
            yield from _of_health(latest["health"])
        if "counts" in latest:
            yield from _of_counts(latest["counts"])
        yield from PROCESS_COLLECTOR.collect()
