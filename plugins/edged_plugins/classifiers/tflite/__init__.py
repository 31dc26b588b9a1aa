"""`tflite`: a pretrained network's embedding, and colour, under a light head."""

from pathlib import Path

from edged import Classifier, Context, Factory, Settings, Unavailable, hookimpl

DEFAULT_MODEL = Path("mobilenet_v1_0.5_160_quant.tflite")


class TfliteSettings(Settings):
    model: Path = DEFAULT_MODEL
    """A `.tflite` embedding model, or a picture classifier, whose last pooling layer then serves.
    A relative path starts at the models folder."""
    float_range: tuple[float, float] = (-1.0, 1.0)
    """The values that a float model expects for black and for white."""


def _build(settings: TfliteSettings, context: Context) -> Classifier:
    path = context.models_dir / settings.model
    if settings.model == DEFAULT_MODEL and not path.exists():
        raise Unavailable(f"no embedding model in {context.models_dir}: run `edged models fetch`")
    from edged_plugins.classifiers.tflite.classifier import TfliteClassifier
    from edged_plugins.classifiers.tflite.embedding import Embedding

    return TfliteClassifier(Embedding(path, settings.float_range))


@hookimpl
def edged_factories() -> list[Factory[TfliteSettings]]:
    summary = "A pretrained network's embedding, and colour, under a light head"
    return [Factory("classifier", "tflite", summary, TfliteSettings, _build, rank=20)]
