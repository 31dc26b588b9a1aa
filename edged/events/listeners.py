"""Hands events to outside plugins."""

import copy
import logging

from edged.events.stamping import Message
from edged.plugins.registry import Registry

log = logging.getLogger(__name__)


def tell_plugins(registry: Registry, message: Message) -> None:
    """Each is called alone and on its own copy, so that one that misbehaves harms no other."""
    for listener in registry.manager.hook.edged_on_event.get_hookimpls():
        given = {"topic": message.topic, "payload": copy.deepcopy(message.payload)}
        try:
            listener.function(*(given[name] for name in listener.argnames))
        except Exception as error:
            log.warning("plugin %s failed on an event: %r", listener.plugin_name, error)
