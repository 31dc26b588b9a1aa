"""Lists the values that were given, and where, without their secrets."""

import json
from collections.abc import Iterator
from typing import Any

from edged.camera.address import redact
from edged.config.reading import Key, dotted
from edged.config.resolver import STORED, Resolved

SECRET_WORDS = "password", "secret", "token"


def _leaves(value: Any, key: Key) -> Iterator[tuple[Key, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, (*key, name))
    else:
        yield key, value


def given_values(resolved: Resolved) -> Iterator[tuple[str, str, str]]:
    """Key, value and origin."""
    for key, value in _leaves(resolved.layer.values, ()):
        if key == ("mqtt", "url"):
            address = resolved.config.mqtt.address
            value = address and f"mqtt{'s' * address.tls}://{address!r}"
        elif len(key) == 2 and any(word in str(key[-1]) for word in SECRET_WORDS):
            value = "***"
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        yield dotted(key), redact(text), resolved.layer.origin(key)
    yield from (
        (dotted(it.key), "deleted", STORED) for it in resolved.overrides if it.value is None
    )
