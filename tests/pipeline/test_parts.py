"""What the pipeline makes of its parts' answers."""

import math
from unittest.mock import Mock

import pytest

from edged import Box, Detection
from edged.pipeline.examiner import Examiner
from edged.pipeline.meter import Meter, PluginFailed
from edged.pipeline.step import LookRequest
from tests.pipeline.scripted import PICTURE, Stage

BOX = Box(0, 0, 10, 10)
WINDOW = {"window": {"points": [[0.5, 0], [1, 0], [1, 1], [0.5, 1]], "privacy": True}}


def look(found):
    examiner = Examiner(Mock(detect=lambda image: [found]), None, Meter())
    return examiner.answer(LookRequest(0, Box(0, 0, 200, 100), PICTURE)).detections


@pytest.mark.parametrize(
    "found",
    [
        Detection(BOX, "lamp", 0.9, "furniture"),
        Detection(BOX, "lamp", math.nan),
        Detection(BOX, "", 0.9),
        Detection(BOX._replace(x=math.inf), "lamp", 0.9),
    ],
)
def test_a_senseless_detection_is_the_detectors_failure(found):
    with pytest.raises(PluginFailed, match="detector"):
        look(found)


def test_a_detection_is_made_fit_to_store_and_export():
    assert look(Detection(BOX, "x" * 100, 1.01)) == [Detection(BOX, "x" * 64, 1)]


def test_lifting_a_privacy_mask_uncovers_no_motion():
    stage = Stage(masks=WINDOW)
    for _ in range(3):
        stage.step({})
    stage.change()
    stage.step({})
    assert not stage.pipeline.foreground.mask.any()


def test_a_track_that_is_followed_under_a_second_name_keeps_that():
    stage = Stage()
    stage.walk((50, 50))
    targets, track = stage.pipeline.targets, stage.pipeline.roster.find(1)
    for name in "our vna", "our van":
        targets.add(name, Mock(), track)
    targets.remove("our vna")
    assert track.name == "our van"
