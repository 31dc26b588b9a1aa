"""Plays frames through the real pipeline, for tests and benchmarks."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from edged.config.resolver import Resolver
from edged.offline.playback import play_back
from edged.pipeline.meter import Meter
from edged.pipeline.pipeline import Pipeline
from edged.pipeline.step import LookRequest
from edged.plugins.kit import Workshop
from edged.store.keeping import keep


@dataclass
class Played:
    events: list = field(default_factory=list)
    paths: dict = field(default_factory=lambda: defaultdict(list))
    """Each track's sightings, by id."""
    cpu: dict = field(default_factory=dict)
    """Seconds in each kind of plugin, and in `all`, which includes making the frames."""
    looks: int = 0
    pipeline: Pipeline | None = None

    def on(self, topic, type=None):
        """The events on a topic, or only those of one type."""
        return [
            e for e in self.events if e.topic == topic and type in (None, getattr(e, "type", 0))
        ]


def kit_for(settings=None, store=None):
    resolver = Resolver(assignments=[((key,), value) for key, value in (settings or {}).items()])
    return Workshop(resolver.registry, store).kit(resolver.resolve().config)


def play(frames, settings=None, store=None):
    """`settings` are a config's sections. With a store, its models serve and tracks go into it."""
    meter = Meter(time.process_time)
    kit = kit_for(settings, store)
    played = Played(pipeline=Pipeline(kit, meter, store.tracks.next_id() if store else 1))
    start = time.process_time()
    for step in play_back(played.pipeline, frames, meter):
        played.events += step.events
        played.looks += sum(isinstance(request, LookRequest) for request in step.requests)
        for id, seen in step.sightings:
            played.paths[id].append(seen)
        if store and step.stores:
            keep(store, step, time.time())
    played.cpu = {**meter.seconds, "all": time.process_time() - start}
    return played
