"""`parts`: a deformable part model for each class. It goes by shape, and ignores colour."""

from pydantic import Field

from edged import Classifier, Context, Factory, Settings, hookimpl
from edged_plugins.parts import MOST_COMPONENTS, MOST_PARTS


class PartsSettings(Settings):
    components: int = Field(2, ge=1, le=MOST_COMPONENTS)
    """Views of each class, each with its mirror image. More fit classes that are seen from many
    sides; they need more labels, and time grows in step."""
    parts: int = Field(6, ge=0, le=MOST_PARTS)
    """Movable parts of each view. More see finer detail, and take longer."""


def _build(settings: PartsSettings, context: Context) -> Classifier:
    from edged_plugins.classifiers.parts.classifier import PartsClassifier

    return PartsClassifier(settings)


@hookimpl
def edged_factories() -> list[Factory[PartsSettings]]:
    summary = "Deformable part models on gradient histograms: shape alone, no pretrained model"
    return [Factory("classifier", "parts", summary, PartsSettings, _build)]
