"""The settings that `use` and the web page have changed."""

from collections.abc import Sequence

from edged.config.resolver import Override
from edged.store.store import Store


def stored_overrides(store: Store) -> list[Override]:
    rows = store.notes.get("overrides", [])
    return [Override(tuple(key), value, base) for key, value, base in rows]


def store_overrides(store: Store, overrides: Sequence[Override]) -> None:
    if list(overrides) != stored_overrides(store):
        store.notes.set("overrides", overrides)
