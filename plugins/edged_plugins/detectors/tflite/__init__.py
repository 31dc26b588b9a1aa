"""`tflite`: a pretrained network that finds people, vehicles and animals."""

from pathlib import Path

from pydantic import Field

from edged import Category, Context, Detector, Factory, Settings, Unavailable, hookimpl

DEFAULT_MODEL = Path("coco_ssd_mobilenet_v1_1.0_quant_2018_06_29.tflite")


class TfliteSettings(Settings):
    model: Path = DEFAULT_MODEL
    """A `.tflite` detector that answers with boxes, classes and scores, as SSD and EfficientDet
    do. A relative path starts at the models folder."""
    labels: Path | None = None
    """A text file with a line for each class: `name`, or `index name`. Without it, the labels
    that are packed into the model are used."""
    categories: dict[str, Category] = Field(default_factory=dict)
    """Further labels to report, each with its category. Common names of people, vehicles and
    animals are known, and all other labels are dropped."""
    min_score: float = Field(0.4, ge=0, le=1)
    """Detections below this score are dropped. More gives fewer wrong names and more `unknown`."""
    float_range: tuple[float, float] = (-1.0, 1.0)
    """The values that a float model expects for black and for white."""


def _build(settings: TfliteSettings, context: Context) -> Detector:
    if settings.model == DEFAULT_MODEL and not (context.models_dir / DEFAULT_MODEL).exists():
        raise Unavailable(f"no detector model in {context.models_dir}: run `edged models fetch`")
    from edged_plugins.detectors.tflite.detector import TfliteDetector

    return TfliteDetector(settings, context.models_dir)


@hookimpl
def edged_factories() -> list[Factory[TfliteSettings]]:
    summary = "A pretrained network that finds people, vehicles and animals"
    return [Factory("detector", "tflite", summary, TfliteSettings, _build, rank=20)]
