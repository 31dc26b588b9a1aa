"""One track's label, from the three sources that may have an opinion."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import cast, get_args

from edged.events.payloads import LabelSource
from edged.nouns.observations import JUNK, UNKNOWN, Category, Detection
from edged.nouns.records import Opinion
from edged.pipeline.step import Named

ENOUGH = 0.5
"""The detections' scores must add up to this before they name a track."""
CONFIDENT = 0.6
"""A pretrained opinion this sure is not overruled by `junk` or a class of another category."""
SURE_OF_SPECIES = 0.8
"""Below this mean score an animal is just `animal`: the models call a fox a cat or a dog."""
RARE = {"airplane", "boat", "train"}
"""Labels that need the same sureness: seen from above, a car is often taken for one."""
STUBBORNNESS = 1.3
"""How much more weight a new pretrained label needs than the one that is shown."""


@dataclass(frozen=True)
class Label:
    text: str = UNKNOWN
    category: Category = "unknown"
    score: float = 0.0
    source: LabelSource | None = None
    scores: dict[str, float] = field(default_factory=dict)
    model: int | None = None


@dataclass
class _Votes:
    weight: float = 0.0
    count: int = 0
    best: float = 0.0


class Naming:
    def __init__(self) -> None:
        self.user: Opinion | None = None
        self.named: Named | None = None
        self.pretrained: Opinion | None = None
        self._votes: defaultdict[tuple[Category, str], _Votes] = defaultdict(_Votes)
        self._leader: tuple[Category, str] | None = None

    def vote(self, found: Detection) -> None:
        votes = self._votes[found.category, found.label]
        votes.weight += found.score
        votes.count += 1
        votes.best = max(votes.best, found.score)
        by_category: defaultdict[Category, float] = defaultdict(float)
        weights = {}
        for key, each in self._votes.items():
            weights[key] = each.weight * (STUBBORNNESS if key == self._leader else 1)
            by_category[key[0]] += weights[key]
        category, label = max(weights, key=lambda key: (by_category[key[0]], weights[key]))
        if by_category[category] >= ENOUGH:
            self._leader, votes = (category, label), self._votes[category, label]
            doubtful = category == "animal" or label in RARE
            if doubtful and votes.weight / votes.count < SURE_OF_SPECIES:
                label = category
            self.pretrained = Opinion(label, float(votes.best), category)

    def rename(self, label: str, to: str) -> None:
        if self.user and self.user.label == label:
            self.user = replace(self.user, label=to)
        if self.named and self.named.verdict.label == label:
            self.named = replace(self.named, verdict=replace(self.named.verdict, label=to))

    @property
    def learned(self) -> Opinion | None:
        """The learned model's opinion, unless the pretrained one is sure of something else."""
        if self.named is None or (verdict := self.named.verdict).label == UNKNOWN:
            return None
        if (sure := self.pretrained) and sure.score >= CONFIDENT:
            if verdict.label == JUNK and sure.category in ("person", "vehicle"):
                return None
            if verdict.label != JUNK and verdict.category not in ("unknown", sure.category):
                return None
        return Opinion(verdict.label, verdict.score, verdict.category)

    def label(self) -> Label:
        if self.user:
            text = self.user.label
            return Label(text, self._category(self.user), 1.0, "user", {text: 1.0})
        if self.named and (learned := self.learned):
            scores, model = self.named.verdict.scores, self.named.model
            category = self._category(learned)
            return Label(learned.label, category, learned.score, "learned", scores, model)
        if seen := self.pretrained:
            scores = {label: float(votes.best) for (_, label), votes in self._votes.items()}
            scores[seen.label] = seen.score
            return Label(seen.label, seen.category, seen.score, "pretrained", scores)
        return Label()

    def _category(self, opinion: Opinion) -> Category:
        if opinion.label in get_args(Category):
            return cast(Category, opinion.label)
        if opinion.category == "unknown" and self.pretrained:
            return self.pretrained.category
        return opinion.category
