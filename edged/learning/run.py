"""One learning run on a store, and the rule for when another is due."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from edged.config.schema import Config
from edged.errors import EdgedError
from edged.learning.retrain import retrain
from edged.plugins.kit import Workshop
from edged.plugins.registry import installed
from edged.store.store import Store

NO_LABELS = (
    "no track has a label yet: label some on the web page, with `label`, or by `edged import`"
)
ADOPTED = "adopted_from"
"""The key in the report of a model that came from another camera."""


def recipe(store: Store, config: Config, classifiers: Sequence[str]) -> list[Any]:
    """All that a run's result depends on, but for unlabelled tracks."""
    settings = [config.classifier.settings, [each.model_dump() for each in config.constraints]]
    return [store.labels.revision(), list(classifiers), json.dumps(settings)]


def settle(store: Store, made_from: list[Any], held: bool = False) -> None:
    """Note that the live model answers to this recipe. A held one is not replaced on schedule."""
    store.notes.set("trained", {"recipe": made_from, "at": store.clock.save(), "held": held})


def outdated(store: Store, current: list[Any], every_hours: float) -> str | None:
    """Why the live model should be trained again, if it should."""
    last = store.notes.get("trained")
    if not last:
        return "labels" if current[0] else None
    if current[0] != last["recipe"][0]:
        return "labels"
    if current[1] != last["recipe"][1] or (current != last["recipe"] and not last["held"]):
        return "settings" if store.labels.classes() else None
    old = 0 < every_hours * 3600 < store.clock.now() - last["at"]
    return "schedule" if old and not last["held"] and store.labels.classes() else None


def _retire_own_models(store: Store) -> None:
    """With no label left, nothing would ever replace the models of classifiers not now in use."""
    for name in store.models.live_versions():
        if not any(it["live"] and ADOPTED in it["report"] for it in store.models.history(name)):
            store.models.retire(name)


def learn(
    store: Store,
    config: Config,
    classifiers: Sequence[str],
    progress: Callable[[dict[str, Any]], Any],
) -> dict[str, Any]:
    """Train these classifiers and make their models live at once. Returns the first's report."""
    workshop, made_from = Workshop(installed(), store), recipe(store, config, classifiers)
    results = {}
    # The first goes last, so that its guesses are the ones that stay.
    for name in reversed(classifiers):
        try:
            classifier, constraints = (
                workshop.classifier(name, config),
                workshop.constraints(config),
            )
            results[name] = retrain(store, name, classifier, constraints, progress)
        except (ArithmeticError, LookupError, RuntimeError, TypeError, ValueError) as error:
            raise EdgedError(f"training {name} failed: {type(error).__name__}: {error}") from error
    with store.db.transaction():
        for model, report in results.values():
            if model:
                report["model"] = store.models.add(model, report)
            else:
                _retire_own_models(store)
        settle(store, made_from)
    return results[classifiers[0]][1]
