"""Commands about the learned model."""

from typing import TYPE_CHECKING

import numpy as np

from edged.commands.command import Command, Result
from edged.config.schema import CameraName
from edged.errors import EdgedError
from edged.learning.recogniser import Recogniser
from edged.learning.run import ADOPTED, NO_LABELS
from edged.mqtt.fleet import share_model, shared_model
from edged.nouns.model import Model
from edged.nouns.records import CROP_SIDE
from edged.store.packing import pack_model, unpack_model

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

NO_BROKER = "models travel through the broker, and none is set"


class Retrain(Command):
    """Start a learning run. Its progress and report go out on `learning`."""

    word = "retrain"

    def run(self, daemon: "Daemon") -> Result:
        if not daemon.store.labels.classes():
            raise EdgedError(NO_LABELS)
        merged = daemon.trainer.busy
        daemon.trainer.request("command")
        return {"state": "queued" if merged else "started"}


class Rollback(Command):
    """Go back to the model before the live one, until new labels or `retrain`."""

    word = "rollback"

    def run(self, daemon: "Daemon") -> Result:
        kit, models = daemon.loop.pipeline.kit, daemon.store.models
        if kit.model:
            daemon.trainer.cancel()
        with daemon.store.db.transaction():
            version = models.roll_back(kit.classifier.name)
            daemon.trainer.hold()
        daemon.reloader.refresh()
        return {"model": version}


class ShareModel(Command):
    """Leave the live model on this camera's `model` topic: weights and class names, no pictures."""

    word = "share-model"

    def run(self, daemon: "Daemon") -> Result:
        model = daemon.loop.pipeline.kit.model
        if not (model and daemon.link):
            raise EdgedError("no model has been learned yet" if daemon.link else NO_BROKER)
        packed = pack_model(model)
        share_model(daemon.link.settings, daemon.name, packed)
        return {"model": model.version, "classes": model.classes, "bytes": len(packed)}


class AdoptModel(Command):
    """Make another camera's shared model live here, until new labels, `retrain` or `rollback`."""

    word = "adopt-model"

    camera: CameraName
    """The camera that shared it."""

    def run(self, daemon: "Daemon") -> Result:
        if not daemon.link:
            raise EdgedError(NO_BROKER)
        model = unpack_model(shared_model(daemon.link.settings, self.camera))
        _try_out(daemon, model)
        daemon.trainer.cancel()
        with daemon.store.db.transaction():
            version = daemon.store.models.add(model, {ADOPTED: self.camera, "accuracy": None})
            daemon.trainer.hold()
        daemon.reloader.refresh()
        return {"model": version, "classes": model.classes}


def _try_out(daemon: "Daemon", model: Model) -> None:
    chosen = daemon.loop.pipeline.kit.trained[0]
    if model.classifier != chosen:
        raise EdgedError(
            f"the model is for the classifier {model.classifier!r}, and this camera uses "
            f"{chosen!r}: change that with `use` first"
        )
    classifier = daemon.workshop.classifier(chosen, daemon.config)
    try:
        recogniser = Recogniser(classifier, model)
        crop = np.random.default_rng(0).integers(0, 256, (CROP_SIDE, CROP_SIDE, 3), np.uint8)
        verdict = recogniser.judge(recogniser.describe([crop]))
        if not np.isfinite(list(verdict.scores.values())).all():
            raise ValueError("its scores are not numbers")
    except Exception as error:
        raise EdgedError(f"the model does not fit this camera's classifier: {error}") from None
    finally:
        classifier.close()
