"""What users draw on the picture."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from edged.nouns.names import Name
from edged.nouns.observations import Category
from edged.plugins.hooks import Settings

MAX_POINTS = 200
MAX_SHAPES = 100
"""Of each of zones, lines and masks."""

Fraction = Annotated[float, Field(ge=0, le=1)]
Point = tuple[Fraction, Fraction]


def _enclosing(points: list[Point]) -> list[Point]:
    (x0, y0), *rest = points
    if all(abs((a - x0) * (d - y0) - (b - y0) * (c - x0)) < 1e-9 for a, b in rest for c, d in rest):
        raise ValueError("the points lie on one line and enclose nothing")
    return points


Polygon = Annotated[
    list[Point], Field(min_length=3, max_length=MAX_POINTS), AfterValidator(_enclosing)
]


class Filter(Settings):
    categories: list[Category] = Field(default_factory=list)
    """Only tracks of these categories. With `labels` too, a track needs to match just one."""
    labels: list[Name] = Field(default_factory=list)
    """Only tracks with these labels. If both lists are empty, every track passes."""

    def passes(self, category: Category, label: str) -> bool:
        if not self.categories and not self.labels:
            return True
        return category in self.categories or label.casefold() in map(str.casefold, self.labels)


class Zone(Filter):
    points: Polygon
    """Corners as `[x, y]`, in fractions of the picture. A track is where its feet are."""
    loiter: float = Field(30, gt=0)
    """Seconds inside after which a track loiters."""


class Line(Filter):
    points: tuple[Point, Point]
    """Its two ends. Drawn left to right, `forward` is down the picture."""

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.points[0] == self.points[1]:
            raise ValueError("the two ends of a line must differ")
        return self


class Mask(Settings):
    points: Polygon
    """Corners of a region in which motion is ignored."""
    privacy: bool = False
    """Also blank the region in every crop, snapshot and view, and in the crops already stored."""
