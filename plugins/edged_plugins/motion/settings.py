"""The setting that every motion plugin has."""

from pydantic import Field

from edged import Settings


class MotionSettings(Settings):
    pixels: int = Field(320 * 240, ge=32 * 24, le=1920 * 1080)
    """Pixels in the picture that motion is sought in. More shows smaller things, and costs CPU
    and memory in proportion."""
