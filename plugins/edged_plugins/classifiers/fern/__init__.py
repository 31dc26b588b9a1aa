"""`fern`: random ferns of 2-bit binary patterns. It needs no pretrained model."""

from edged import Classifier, Context, Factory, Settings, hookimpl


def _build(settings: Settings, context: Context) -> Classifier:
    from edged_plugins.classifiers.fern.model import FernClassifier

    return FernClassifier()


@hookimpl
def edged_factories() -> list[Factory[Settings]]:
    summary = "Random ferns of colour, edges and shape: needs no pretrained model"
    return [Factory("classifier", "fern", summary, Settings, _build, rank=10)]
