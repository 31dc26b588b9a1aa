"""The parts that a config asks for, built and warmed. Only what changed is built again."""

import logging
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from edged.config.schema import Choice, Config
from edged.errors import ConfigError, EdgedError, Unavailable
from edged.learning.recogniser import Recogniser
from edged.nouns.model import Model
from edged.plugins.hooks import Kind
from edged.plugins.protocols import (
    Classifier,
    Constraint,
    Detector,
    Follower,
    Motion,
    Part,
    Tracker,
)
from edged.plugins.registry import AUTO, Registry
from edged.store.store import Store

P = TypeVar("P", bound=Part)

NO_DETECTOR = "none"

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Built(Generic[P]):
    name: str
    part: P
    make: Callable[[], P]
    recipe: object
    """All that it was built from."""
    wants: Mapping[str, int | None] = field(default_factory=dict)
    """The classifiers whose learned models were asked for, and the versions that were live."""

    @property
    def learned(self) -> bool:
        return self.name in self.wants

    def renew(self) -> None:
        """Start again with a part that has seen nothing."""
        self.part.close()
        self.part = self.make()


@dataclass(frozen=True, eq=False)
class Kit:
    config: Config
    motion: Built[Motion]
    tracker: Built[Tracker]
    detector: Built[Detector]
    classifier: Built[Classifier]
    """The one that serves. While a newly chosen one has no model yet, that is the old one."""
    recogniser: Recogniser | None
    trained: tuple[str, ...]
    """The classifiers that learning runs must train, the chosen one first."""

    @property
    def model(self) -> Model | None:
        return self.recogniser.model if self.recogniser else None

    @property
    def parts(self) -> dict[Kind, Built[Any]]:
        return {
            "motion": self.motion,
            "tracker": self.tracker,
            "detector": self.detector,
            "classifier": self.classifier,
        }

    @property
    def names(self) -> dict[str, str]:
        chosen = {"classifier": self.trained[0], "follower": self.config.follower.use}
        return {str(kind): built.name for kind, built in self.parts.items()} | chosen

    @property
    def summary(self) -> str:
        model = f" with model {self.model.version}" if self.model else ""
        line = ", ".join(f"{kind} {built.name}" for kind, built in self.parts.items()) + model
        if self.config.detector.use == AUTO and (
            self.detector.learned or not self.detector.part.side
        ):
            line += (
                f"; `edged models fetch` puts models in {self.config.models_dir} that name things"
            )
        return line

    def close(self, but: "Kit | None" = None) -> None:
        for kind, built in self.parts.items():
            if not but or but.parts[kind] is not built:
                built.part.close()


def _trained(classifier: Built[Classifier], detector: Built[Detector]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([classifier.name, *detector.wants]))


class Workshop:
    def __init__(self, registry: Registry, store: Store | None = None) -> None:
        self._registry, self._store = registry, store

    def _versions(self) -> dict[str, int]:
        return self._store.models.live_versions() if self._store else {}

    def _live(self, classifier: str) -> Model | None:
        return self._store.models.live(classifier) if self._store else None

    def build(self, kind: Kind, choice: Choice, config: Config, warm: bool = True) -> Built[Any]:
        wants: dict[str, int | None] = {}

        def learned(classifier: str) -> Model | None:
            model = self._live(classifier)
            wants[classifier] = model.version if model else None
            return model

        context = self._registry.context(config.models_dir, learned)

        def make() -> tuple[str, Any]:
            try:
                return self._registry.build(kind, choice.use, choice.settings, context)
            except Unavailable as error:
                if kind != "detector" or not wants:
                    raise
                log.warning("no detector runs until %s is trained: %s", choice.use, error)
                return self._registry.build(kind, NO_DETECTOR, {}, context)

        try:
            name, part = make()
            if warm:
                part.warm()
        except Unavailable as error:
            raise ConfigError(f"the {kind} {choice.use} cannot run: {error}") from None
        except EdgedError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise EdgedError(f"the {kind} {choice.use} failed to start: {cause}") from error
        return Built(name, part, lambda: make()[1], self._recipe(kind, choice, config), wants)

    def _recipe(self, kind: Kind, choice: Choice, config: Config) -> object:
        # A model that has been fetched since changes what `auto` takes.
        files = sorted(config.models_dir.glob("*")) if kind in ("detector", "classifier") else []
        return choice.use, choice.settings, files

    def constraints(self, config: Config) -> dict[str, Constraint]:
        return {it.use: self.build("constraint", it, config).part for it in config.constraints}

    def classifier(self, name: str, config: Config) -> Classifier:
        """A classifier that has not learned anything, with the config's settings if they apply."""
        known = self._registry.factory("classifier", name).settings.model_fields
        given = config.classifier.settings if config.classifier.use in (name, AUTO) else {}
        choice = Choice(use=name, **{key: value for key, value in given.items() if key in known})
        part: Classifier = self.build("classifier", choice, config, warm=False).part
        return part

    def trained(self, config: Config) -> tuple[str, ...]:
        """The classifiers that a learning run must train, the chosen one first."""
        chosen = self.build("classifier", config.classifier, config, warm=False)
        return _trained(chosen, self.build("detector", config.detector, config, warm=False))

    def recogniser(self, config: Config) -> Recogniser:
        chosen = self.build("classifier", config.classifier, config, warm=False)
        if recogniser := self._serving(chosen, config, None, self._versions())[1]:
            return recogniser
        raise EdgedError(f"the classifier {chosen.name} has no model yet: run `edged retrain`")

    def followers(self, config: Config) -> dict[str, Follower]:
        """A follower for each stored target."""
        followers = {}
        for name, arrays in (self._store.models.targets() if self._store else {}).items():
            follower = self.build("follower", config.follower, config).part
            try:
                follower.load(arrays)
                followers[name] = follower
            except (KeyError, ValueError):
                log.warning(
                    "%s cannot read the target %r: follow it anew", config.follower.use, name
                )
        return followers

    def kit(self, config: Config, old: Kit | None = None, afresh: Container[Kind] = ()) -> Kit:
        """Parts of `old` are kept where they would come out the same, unless wanted `afresh`."""
        versions = self._versions()

        def part(kind: Kind) -> Built[Any]:
            choice, built = config.choice(kind), old.parts[kind] if old else None
            if (
                built
                and kind not in afresh
                and built.recipe == self._recipe(kind, choice, config)
                and all(versions.get(name) == version for name, version in built.wants.items())
            ):
                return built
            return self.build(kind, choice, config, warm=kind != "classifier")

        motion, tracker, detector = part("motion"), part("tracker"), part("detector")
        chosen = part("classifier")
        serving, recogniser = self._serving(chosen, config, old, versions)
        return Kit(
            config, motion, tracker, detector, serving, recogniser, _trained(chosen, detector)
        )

    def _serving(
        self, chosen: Built[Classifier], config: Config, old: Kit | None, live: Mapping[str, int]
    ) -> tuple[Built[Classifier], Recogniser | None]:
        current = old and old.model and old.model.version == live.get(old.classifier.name)
        if old and current and (old.classifier is chosen or chosen.name not in live):
            return old.classifier, old.recogniser
        if chosen.name not in live:
            return chosen, None
        if old and old.classifier is chosen:
            # The one that serves must not be loaded with another model under its feet.
            chosen = self.build("classifier", config.classifier, config, warm=False)
        try:
            model = self._live(chosen.name)
            chosen.part.warm()
            return chosen, Recogniser(chosen.part, model) if model else None
        except (EdgedError, KeyError, ValueError) as error:
            log.warning("the stored %s model does not fit (%s): retrain", chosen.name, error)
            return chosen, None
