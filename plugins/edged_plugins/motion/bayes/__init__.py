"""`bayes`: competing background and foreground densities, settled by a minimum cut."""

from pydantic import Field

from edged import Context, Factory, Motion, hookimpl
from edged_plugins.motion.settings import MotionSettings


class BayesSettings(MotionSettings):
    history: float = Field(12.0, ge=1, le=600)
    """Seconds that the background's samples span. More remembers rarer gusts and waves, and
    follows a changing scene more slowly."""
    threshold: float = Field(1.0, ge=0.25, le=4)
    """How far from the background a pixel must be, as a multiple of the usual distance. More gives
    less noise and misses fainter things."""
    absorb: float = Field(60.0, ge=1, le=3600)
    """Seconds until a thing that has stopped becomes background, unless the tracker holds it. More
    keeps such things for longer, and mistakes too."""


def _build(settings: BayesSettings, context: Context) -> Motion:
    from edged_plugins.motion.bayes.model import Bayes

    return Bayes(settings)


@hookimpl
def edged_factories() -> list[Factory[BayesSettings]]:
    summary = "Background and foreground densities with a minimum cut (Sheikh and Shah)"
    return [Factory("motion", "bayes", summary, BayesSettings, _build, rank=1)]
