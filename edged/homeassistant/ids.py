"""Users' text as ids and as Jinja literals. Different texts never give the same id."""

import hashlib
import json
import re

DIGEST_LETTERS = 12
"""48 bits, so that a camera's few thousand names do not collide."""


def _digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:DIGEST_LETTERS]


def device_id(camera: str) -> str:
    """Readable where Home Assistant allows that, since people write it into their broker's ACL."""
    return f"edged_{camera}" if re.fullmatch(r"[\w-]+", camera, re.ASCII) else key("edged", camera)


def config_topic(camera: str) -> str:
    return f"homeassistant/device/{device_id(camera)}/config"


def key(kind: str, *names: str) -> str:
    return f"{kind}-{_digest(*names)}"


def literal(text: str) -> str:
    """Jinja reads JSON's escapes, but for the pairs that stand for one character."""
    return json.dumps(text, ensure_ascii=False)
