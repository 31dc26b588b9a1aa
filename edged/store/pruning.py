"""Keeps the store within its age and its size. A track that a user labelled always stays."""

from edged.store.store import Store

BATCH = 50
"""Tracks deleted in one transaction, so that other writers never wait long."""
DAY = 86_400


def _drop_oldest(store: Store, before: float) -> int:
    return store.db.run(
        "DELETE FROM tracks WHERE id IN (SELECT id FROM tracks "
        "WHERE user_label IS NULL AND ending IS NULL AND stored < ? ORDER BY stored LIMIT ?)",
        [before, BATCH],
    ).rowcount


def prune(store: Store, keep_days: float, budget_mb: float) -> int:
    """Drop unlabelled tracks that are too old, then the oldest until the budget holds."""
    now = store.clock.now()
    dropped = 0
    while count := _drop_oldest(store, now - keep_days * DAY):
        dropped += count
    while store.db.used_bytes() > budget_mb * 1e6 and (count := _drop_oldest(store, now)):
        dropped += count
    if dropped:
        store.db.shed()
    return dropped
