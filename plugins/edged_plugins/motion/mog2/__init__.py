"""`mog2`: OpenCV's mixture of Gaussians, the baseline."""

from pydantic import Field

from edged import Context, Factory, Motion, hookimpl
from edged_plugins.motion.settings import MotionSettings


class Mog2Settings(MotionSettings):
    history: float = Field(20.0, ge=1, le=3600)
    """Seconds that the background remembers. More keeps things that stop for longer, and follows
    changing light more slowly."""
    threshold: float = Field(16.0, ge=1, le=1000)
    """Squared distance from the background, in variances, at which a pixel is foreground. More
    gives less noise and misses fainter things."""


def _build(settings: Mog2Settings, context: Context) -> Motion:
    from edged_plugins.motion.mog2.model import Mog2

    return Mog2(settings)


@hookimpl
def edged_factories() -> list[Factory[Mog2Settings]]:
    summary = "OpenCV's mixture of Gaussians: the baseline"
    return [Factory("motion", "mog2", summary, Mog2Settings, _build)]
