"""`parts`: scans with the part model that the `parts` classifier learned on this camera."""

from pydantic import Field

from edged import Context, Detector, Factory, Settings, Unavailable, hookimpl


class PartsDetectorSettings(Settings):
    side: int = Field(256, ge=96, le=1024)
    """Pixels across a region as it is scanned. More finds things that are smaller beside their
    region, and time grows with its square."""
    scales: int = Field(4, ge=1, le=10)
    """Sizes that are tried in each octave. More fit boxes better, and time grows in step."""


def _build(settings: PartsDetectorSettings, context: Context) -> Detector:
    model = context.learned("parts")
    if model is None:
        raise Unavailable("the parts detector has no model yet: label some tracks and retrain")
    from edged_plugins.detectors.parts.detector import PartsDetector

    try:
        return PartsDetector(settings, model)
    except (KeyError, ValueError) as error:
        raise Unavailable(f"the parts detector cannot use its model ({error}): retrain") from error


@hookimpl
def edged_factories() -> list[Factory[PartsDetectorSettings]]:
    summary = "Deformable part models that were learned on this camera"
    return [Factory("detector", "parts", summary, PartsDetectorSettings, _build)]
