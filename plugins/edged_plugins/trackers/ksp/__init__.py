"""`ksp`: K-shortest paths (Berclaz, Fleuret, Türetken and Fua, PAMI 2011) over linked windows."""

from typing import Annotated

from pydantic import Field

from edged import Context, Factory, Tracker, hookimpl
from edged_plugins.trackers.settings import TrackerSettings

Place = Annotated[float, Field(ge=0, le=1)]
Side = Annotated[float, Field(gt=0, le=1)]


class KspSettings(TrackerSettings):
    delay: float = Field(2.0, ge=0.5, le=10)
    """Seconds until a frame's tracks are settled and reported. More lets later frames mend more
    mistakes, and makes every event that much later."""
    doors: tuple[tuple[Place, Place, Side, Side], ...] = Field((), max_length=64)
    """Where things come and go besides the picture's border, each as [x, y, w, h] in fractions of
    the picture. More doors let briefer tracks count there."""
    min_area: float = Field(0.0003, gt=0, le=1)
    """The least share of the picture that an object covers. More ignores larger things."""
    max_speed: float = Field(1.0, gt=0, le=10)
    """Lengths of the picture that a thing may cross in a second. More follows faster things, and
    takes longer."""
    lost_seconds: float = Field(3.0, ge=0, le=10)
    """How long a hidden object keeps its id. More bridges longer gaps, and delays `end`."""


def _build(settings: KspSettings, context: Context) -> Tracker:
    from edged_plugins.trackers.ksp.tracker import KspTracker

    return KspTracker(settings)


@hookimpl
def edged_factories() -> list[Factory[KspSettings]]:
    summary = "Finds the best set of paths through a few seconds of motion, and answers that late"
    return [Factory("tracker", "ksp", summary, KspSettings, _build)]
