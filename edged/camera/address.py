"""Addresses as people type them, and the passwords in them."""

import re
from urllib.parse import quote

HIDDEN = "***"

_USER_PASSWORD = re.compile(
    r"""://[^\s:/\[]*:
    ( (?!\d{1,5}(?:[/\s:,)'"]|$)) [^\n@]{0,128} (?:@\S*)?  # What is no port may hold spaces.
    | \S* )@""",
    re.VERBOSE,
)
_KEYED_PASSWORD = re.compile(
    r"[?&;/_][a-z-]{0,20}(?:pass(?:word|wd)?|pas|pwd?|psw|token|secret|key|auth|sig(?:nature)?)="
    r"([^&\s]+)",
    re.IGNORECASE,
)
_SURE_HOST = re.compile(r"([\w-]+(\.[\w-]+)+|localhost|\[[^]]+])(:\d+)?|[\w-]+:\d+(?<=554)")


def redact(text: str) -> str:
    """The text without the passwords of the URLs in it. In doubt it hides more."""
    patterns = _USER_PASSWORD, _KEYED_PASSWORD
    secrets = sorted(found.span(1) for pattern in patterns for found in pattern.finditer(text))
    parts: list[str] = []
    shown = 0
    for start, end in secrets:
        if start > shown:
            parts += text[shown:start], HIDDEN
        shown = max(shown, end)
    return "".join(parts) + text[shown:]


def escaped(url: str) -> str:
    """The URL with the odd characters of its user and password written as `%XX`.

    Escapes that are there already stay. An `@` after what is surely the host belongs to the path.
    """
    scheme, _, rest = url.partition("://")
    authority = re.split("[/?#]", rest)[0]
    host_is_plain = ":" not in authority or _SURE_HOST.fullmatch(authority.rpartition("@")[2])
    login, at, _ = (authority if host_is_plain else rest).rpartition("@")
    safe = quote(re.sub("%(?![0-9a-fA-F]{2})", "%25", login), safe="%:", errors="surrogateescape")
    return f"{scheme.lower()}://{safe}{at}{rest[len(login + at) :]}"
