"""`online`: follows things frame by frame, and asks the detector only where that settles most."""

from pydantic import Field

from edged import Context, Factory, Tracker, hookimpl
from edged_plugins.trackers.settings import TrackerSettings


class OnlineSettings(TrackerSettings):
    min_area: float = Field(0.0003, gt=0, le=1)
    """The least share of the picture that a new object covers. More ignores larger things."""
    lost_seconds: float = Field(4.0, ge=0, le=60)
    """How long a hidden object keeps its id. More bridges longer gaps, and delays `end`."""


def _build(settings: OnlineSettings, context: Context) -> Tracker:
    from edged_plugins.trackers.online.tracker import OnlineTracker

    return OnlineTracker(settings)


@hookimpl
def edged_factories() -> list[Factory[OnlineSettings]]:
    summary = "Follows things frame by frame on motion, appearance and a few detector looks"
    return [Factory("tracker", "online", summary, OnlineSettings, _build)]
