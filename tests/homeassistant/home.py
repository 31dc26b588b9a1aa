"""Reads discovery and renders its templates by Home Assistant's rules, on real traffic."""

import json
import re
from functools import cache

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tests.brokers import until

JINJA = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
DISCOVERY = re.compile(r"homeassistant/device/[a-zA-Z0-9_-]+/config")

compiled = cache(JINJA.from_string)


def render(template, payload):
    return compiled(template).render(value_json=payload)


class Home:
    def __init__(self, broker):
        self.subscriber = broker.subscribe()

    def payloads(self, topic):
        return [it.payload for it in list(self.subscriber.heard) if it.topic == topic]

    @property
    def configs(self):
        return [it.payload for it in list(self.subscriber.heard) if DISCOVERY.fullmatch(it.topic)]

    @property
    def entities(self):
        """By name. Only an entry with nothing but a platform deletes one."""
        known = {}
        for config in self.configs:
            known = known | config["components"] if config else {}
        return {it["name"]: it for it in known.values() if "name" in it}

    def _latest(self, topic, template):
        for payload in self.payloads(topic)[-1:]:
            return render(template, payload) if template else payload.decode()
        return None

    def state(self, name):
        if not (entity := self.entities.get(name)):
            return None
        for source in entity["availability"]:
            if self._latest(source["topic"], source.get("value_template")) != "online":
                return "unavailable"
        return self._latest(entity["state_topic"], entity["value_template"])

    def attributes(self, name):
        entity = self.entities[name]
        topic, template = entity["json_attributes_topic"], entity["json_attributes_template"]
        return json.loads(self._latest(topic, template))

    def shows(self, name, state):
        until(lambda: self.state(name) == state, lambda: f"{name}: {state} ({self.state(name)})")

    def fired(self, name):
        entity = self.entities[name]
        texts = (
            render(entity["value_template"], it) for it in self.payloads(entity["state_topic"])
        )
        events = [json.loads(text) for text in texts if text]
        assert {event["event_type"] for event in events} <= set(entity["event_types"])
        return events

    def operate(self, name, payload=None, option=None):
        entity = self.entities[name]
        text = entity.get(payload) or compiled(entity["command_template"]).render(value=option)
        self.subscriber.client.publish(entity["command_topic"], text, entity["qos"])

    def restart(self):
        self.subscriber.client.publish("homeassistant/status", "online", 1)
