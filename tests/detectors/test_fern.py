"""The `fern` detector, with what the `fern` classifier learned on the simulated street."""

from dataclasses import replace

import numpy as np
import pytest

from edged import Box, Unavailable
from edged.plugins.registry import installed
from edged.store.store import Store
from edged.street import FAR_LANE, NEAR_PAVEMENT, Street, across, car, walker
from tests.learning.stores import build, fill, learn, passers


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("store")) as store:
        fill(store, *passers(), person=8, car=6)
        return learn(store, build("fern"))[0].model


def detector(model):
    context = installed().context(None, {"fern": model}.get)
    return installed().build("detector", "fern", {}, context)[1]


def look(model, actors, time):
    """The likely detections in a square around the first actor, and all true boxes in it."""
    street, finder = Street(actors=actors), detector(model)
    truths = street.truth(time)
    (x, y), side = truths[0].box.centre, min(2.8 * max(truths[0].box[2:]), 360)
    region = Box(round(x - side / 2), round(np.clip(y - side / 2, 0, 360 - side)), side, side)
    image = street.frame(time).rgb(region, finder.side)
    zoom = len(image) / side
    boxes = [Box(t.box.x - region.x, t.box.y - region.y, *t.box[2:]) for t in truths]
    found = [each for each in finder.detect(image) if each.score > 0.5]
    return found, [box.scaled(zoom, zoom) for box in boxes]


@pytest.mark.parametrize(
    "actor", [walker(across(0, 10, NEAR_PAVEMENT)), car(across(0, 10, FAR_LANE))], ids=["p", "c"]
)
def test_a_taught_thing_is_found_once_and_named(model, actor):
    found, (box,) = look(model, [actor], 4.0)
    assert [each.label for each in found] == [actor.label]
    assert found[0].box.overlap(box) > 0.6


def test_two_who_walk_side_by_side_are_two(model):
    pair = [walker(across(at, 10, NEAR_PAVEMENT), it) for at, it in ((0, "red"), (0.3, "blue"))]
    found, boxes = look(model, pair, 4.0)
    assert len(found) == 2
    assert all(max(each.box.overlap(box) for each in found) > 0.5 for box in boxes)


def test_the_empty_street_shows_nothing(model):
    frame, finder = Street().frame(0), detector(model)
    for x in range(0, 440, 60):
        found = finder.detect(frame.rgb(Box(x, 150, 200, 200), finder.side))
        assert all(each.score < 0.5 for each in found)


def test_junk_is_not_looked_for(model):
    junk = replace(model, classes=("car", "junk"))
    assert look(junk, [walker(across(0, 10, NEAR_PAVEMENT))], 4.0)[0] == []


@pytest.mark.parametrize("size", [(1, 1), (3, 192), (192, 3), (20, 20)])
def test_a_sliver_of_a_region_shows_nothing(model, size):
    assert all(each.score < 0.5 for each in detector(model).detect(np.zeros((*size, 3), np.uint8)))


def test_without_a_model_it_says_what_to_do():
    with pytest.raises(Unavailable, match="label some tracks"):
        detector(None)
