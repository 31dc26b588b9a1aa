"""`fern`: scans with the ferns that the `fern` classifier learned on this camera."""

from edged import Context, Detector, Factory, Settings, Unavailable, hookimpl


def _build(settings: Settings, context: Context) -> Detector:
    model = context.learned("fern")
    if model is None:
        raise Unavailable("the fern detector has no model yet: label some tracks and retrain")
    from edged_plugins.detectors.fern.detector import FernDetector

    return FernDetector(model)


@hookimpl
def edged_factories() -> list[Factory[Settings]]:
    summary = "Random ferns that were learned on this camera: needs no pretrained model"
    return [Factory("detector", "fern", summary, Settings, _build, rank=10)]
