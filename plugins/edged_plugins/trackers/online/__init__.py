"""`online`: follows things frame by frame, and asks the detector only where that settles most."""

from pydantic import Field

from edged import Context, Factory, Settings, Tracker, hookimpl


class OnlineSettings(Settings):
    min_area: float = Field(0.0003, gt=0, le=1)
    """The least share of the picture that a new object covers. More ignores larger things."""
    lost_seconds: float = Field(4.0, ge=0, le=60)
    """How long a hidden object keeps its id. More bridges longer gaps, and delays `end`."""
    stationary_seconds: float = Field(5.0, ge=0.5, le=3600)
    """How long an object stays in one place before it is `stationary`. More lets it pause for
    longer and still be `moving`."""


def _build(settings: OnlineSettings, context: Context) -> Tracker:
    from edged_plugins.trackers.online.tracker import OnlineTracker

    return OnlineTracker(settings)


@hookimpl
def edged_factories() -> list[Factory[OnlineSettings]]:
    summary = "Follows things frame by frame on motion, appearance and a few detector looks"
    return [Factory("tracker", "online", summary, OnlineSettings, _build)]
