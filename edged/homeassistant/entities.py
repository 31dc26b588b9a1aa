"""One camera's entities. They read the topics that every subscriber gets, through templates."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias, get_args

from edged.config.schema import Config
from edged.events.payloads import Classification, Crossing, Event, Health, TrackEvent, ZoneEvent
from edged.events.stamping import topic_of
from edged.homeassistant.ids import device_id, key, literal
from edged.nouns.observations import JUNK, UNKNOWN, Category
from edged.nouns.records import Direction

Component: TypeAlias = dict[str, Any]
Keyed: TypeAlias = tuple[str, Component]

CATEGORIES = [category for category in get_args(Category) if category != UNKNOWN]
MAX_PAIRS = 300
"""Entities for one category or label in one zone. Each is a template to render on every count."""
NONE = "(none)"
"""How the plugin `none` is shown, since a select takes that word to mean that it has no state."""

EVENTS: list[tuple[str, type[Event], str]] = [
    ("Track", TrackEvent, "type"),
    ("Classification", Classification, "source"),
    ("Zone", ZoneEvent, "type"),
    ("Crossing", Crossing, "direction"),
]
"""Each with the field that gives its event type."""

FIGURES: list[tuple[str, str, Component]] = [
    ("fps", "Frame rate", {"unit_of_measurement": "fps"}),
    ("cpu_percent", "CPU", {"unit_of_measurement": "%"}),
    ("memory_mb", "Memory", {"unit_of_measurement": "MB", "device_class": "data_size"}),
]


def _template(expression: str) -> str:
    return f"{{{{ {expression} }}}}"


def _on_if(condition: str) -> str:
    return f"'ON' if {condition} else 'OFF'"


def _choices(payload: type[Event], field: str) -> list[str]:
    return list(get_args(payload.model_fields[field].annotation))


class Entities:
    def __init__(self, camera: str) -> None:
        self._camera = camera
        self._online = [{"topic": self._topic("status")}]

    def all(
        self, config: Config, labels: Iterable[str], plugins: Mapping[str, Sequence[str]]
    ) -> dict[str, Component]:
        """`plugins` holds the choices for each kind."""
        classes = sorted(set(labels) - {JUNK, UNKNOWN, *CATEGORIES})
        components = chain(
            self._in_view(classes),
            self._in_zones(list(config.zones), classes),
            self._lines(config.lines),
            self._events(),
            self._health(),
            self._controls(plugins),
        )
        return {name: it | {"unique_id": self._unique(name)} for name, it in components}

    def stand_in(self, name: str, platform: str) -> Component:
        """Just enough of an entity that has gone for Home Assistant to take it up and delete it."""
        silent = self._topic("gone")
        return {"platform": platform, "unique_id": self._unique(name), "state_topic": silent}

    def _unique(self, name: str) -> str:
        return f"{device_id(self._camera)}:{name}"

    def _topic(self, leaf: str) -> str:
        return topic_of(self._camera, leaf)

    def _entity(self, platform: str, name: str, **more: Any) -> Component:
        return {"platform": platform, "name": name, "availability": self._online, **more}

    def _reader(self, platform: str, name: str, leaf: str, value: str, **more: Any) -> Component:
        state = {"state_topic": self._topic(leaf), "value_template": _template(value)}
        return self._entity(platform, name, **state, **more)

    def _attribute(self, leaf: str, name: str, value: str) -> Component:
        return {
            "json_attributes_topic": self._topic(leaf),
            "json_attributes_template": _template(f"{{'{name}': {value}}} | tojson"),
        }

    def _watching(self) -> Component:
        """A camera that is down or paused does not say that nobody is there."""
        sees = _template("'online' if value_json.camera_state == 'ok' else 'offline'")
        camera = {"topic": self._topic("health"), "value_template": sees}
        return {"availability": [*self._online, camera], "availability_mode": "all"}

    def _occupancy(self, name: str, count: str) -> Component:
        more = self._watching() | {"device_class": "occupancy"}
        return self._reader("binary_sensor", name, "counts", _on_if(count), **more)

    def _presence(self, id: str, name: str, count: str, labels: str = "") -> Iterator[Keyed]:
        yield f"{id}-occupancy", self._occupancy(f"{name} occupancy", count)
        more = self._watching() | (self._attribute("counts", "labels", labels) if labels else {})
        more |= {"state_class": "measurement", "icon": "mdi:counter"}
        yield f"{id}-count", self._reader("sensor", f"{name} count", "counts", count, **more)

    def _in_view(self, classes: Sequence[str]) -> Iterator[Keyed]:
        yield from self._presence("objects", "Object", "value_json.objects", "value_json.labels")
        for each in CATEGORIES:
            yield from self._presence(each, each.capitalize(), f"value_json.categories.{each}")
        for label in classes:
            count = f"value_json.labels.get({literal(label)}, 0)"
            yield from self._presence(key("label", label), label, count)

    def _in_zones(self, zones: Sequence[str], classes: Sequence[str]) -> Iterator[Keyed]:
        for zone in zones:
            labels = f"value_json.zones.get({literal(zone)}, {{}})"
            count = f"{labels}.values() | sum"
            yield from self._presence(key("zone", zone), f"Zone {zone}", count, labels)
        pairs = ((zone, what) for what in (*CATEGORIES, *classes) for zone in zones)
        for zone, what in islice(pairs, MAX_PAIRS):
            table = "zone_categories" if what in CATEGORIES else "zones"
            count = f"value_json.{table}.get({literal(zone)}, {{}}).get({literal(what)})"
            yield key("pair", zone, what), self._occupancy(f"Zone {zone} {what} occupancy", count)

    def _lines(self, lines: Iterable[str]) -> Iterator[Keyed]:
        for line in lines:
            for way in get_args(Direction):
                labels = f"value_json.lines.get({literal(line)}, {{}}).get('{way}', {{}})"
                # Calling a track junk lowers a total, which `total_increasing` takes for a reset.
                more = self._attribute("counts", "labels", labels) | {"state_class": "total"}
                name, total = f"Line {line} {way}", f"{labels}.values() | sum"
                yield key("line", line, way), self._reader("sensor", name, "counts", total, **more)

    def _events(self) -> Iterator[Keyed]:
        """They have no availability: coming back is a change of state, which fires automations."""
        for name, payload, field in EVENTS:
            event = f"dict(value_json, event_type=value_json.{field}) | tojson"
            news = "'seq' in value_json and not value_json.get('delayed')"
            component = {
                "platform": "event",
                "name": name,
                "state_topic": self._topic(payload.topic),
                "value_template": _template(f"{event} if {news} else ''"),
                "event_types": _choices(payload, field),
                "qos": 1,
            }
            yield payload.topic, component

    def _health(self) -> Iterator[Keyed]:
        def gauge(platform: str, name: str, value: str, **more: Any) -> Component:
            return self._reader(
                platform, name, "health", value, entity_category="diagnostic", **more
            )

        states = {"device_class": "enum", "options": _choices(Health, "camera_state")}
        yield "camera_state", gauge("sensor", "Camera", "value_json.camera_state", **states)
        more = self._attribute("health", "problems", "value_json.problems")
        problem = gauge("binary_sensor", "Problem", _on_if("value_json.problems"), **more)
        yield "problem", problem | {"device_class": "problem"}
        training = gauge("binary_sensor", "Training", _on_if("value_json.training"))
        yield "training", training | {"device_class": "running"}
        yield "model", gauge("sensor", "Model", "value_json.model")
        for field, name, unit in FIGURES:
            value = f"value_json.{field}"
            yield field, gauge("sensor", name, value, state_class="measurement", **unit)

    def _controls(self, plugins: Mapping[str, Sequence[str]]) -> Iterator[Keyed]:
        def command(word: str) -> Component:
            return {"command_topic": self._topic(f"commands/{word}"), "qos": 1}

        yield "snapshot", self._entity("image", "Snapshot", image_topic=self._topic("snapshot"))
        yield "retrain", self._entity("button", "Retrain", payload_press="{}", **command("retrain"))
        switch = command("pause") | {"state_on": "ON", "state_off": "OFF", "icon": "mdi:pause"}
        switch |= {"payload_on": "{}", "payload_off": json.dumps({"paused": False})}
        paused = _on_if("value_json.camera_state == 'paused'")
        yield "pause", self._reader("switch", "Pause", "health", paused, **switch)
        for kind, names in plugins.items():
            options = [NONE if name == "none" else name for name in names]
            select = command("use") | {"options": options, "entity_category": "config"}
            wanted = f"dict(kind='{kind}', name='none' if value == '{NONE}' else value) | tojson"
            select["command_template"] = _template(wanted)
            name, used = f"{kind.capitalize()} plugin", f"value_json.plugins.{kind}"
            chosen = f"'{NONE}' if {used} == 'none' else {used}"
            yield kind, self._reader("select", name, "health", chosen, **select)
