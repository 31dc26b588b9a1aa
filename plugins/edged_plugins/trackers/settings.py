"""The setting that means the same to every tracker, and so outlasts a swap."""

from pydantic import Field

from edged import Settings


class TrackerSettings(Settings):
    stationary_seconds: float = Field(5.0, ge=0.5, le=3600)
    """How long an object stays in one place before it is `stationary`. More lets it pause for
    longer and still be `moving`."""
