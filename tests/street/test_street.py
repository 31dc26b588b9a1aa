from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged import Box
from edged.street import (
    NEAR_LANE,
    NEAR_PAVEMENT,
    Effect,
    Street,
    across,
    busy_street,
    car,
    fox,
    post_van,
    walker,
)
from edged.street.scenery import FOLIAGE

SIZE = 320, 180


@pytest.fixture(scope="module")
def busy():
    return busy_street(size=SIZE)


def changed(one, other, levels=20):
    return np.abs(one.rgb().astype(int) - other.rgb()).max(axis=2) > levels


def test_a_frame_follows_from_the_seed_and_its_time(busy):
    played = list(busy.frames(1))
    assert [frame.time for frame in played] == pytest.approx(np.arange(10) / 10)
    assert np.array_equal(played[7].rgb(), busy_street(size=SIZE).frame(0.7).rgb())
    assert not np.array_equal(played[7].rgb(), busy_street(1, SIZE).frame(0.7).rgb())


@pytest.mark.parametrize("actor", [walker, car, post_van, fox])
def test_the_truth_is_where_the_actor_is_drawn(actor):
    street = Street(actors=[actor(across(0, 10, NEAR_LANE))])
    [truth] = street.truth(4)
    rows, columns = np.nonzero(changed(street.frame(4), Street().frame(4), levels=40))
    x, y, width, height = truth.box
    drawn = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert drawn == pytest.approx((x, y, x + width, y + height), abs=3)


def test_an_actor_comes_stands_still_and_leaves():
    path = [(1, -0.2, NEAR_PAVEMENT), (3, 0.4, NEAR_PAVEMENT), (8, 0.4, NEAR_PAVEMENT)]
    street = Street(SIZE, actors=[walker([*path, (12, 1.2, NEAR_PAVEMENT)])])
    assert street.truth(0) == street.truth(1) == street.truth(12) == street.truth(99) == []
    assert street.truth(4) == street.truth(7) != street.truth(9)
    assert street.truth(4)[0][:3] == (1, "person", "person")


def test_only_the_leaves_move_in_an_empty_street():
    street = Street(SIZE, wind=2)
    moved = changed(street.frame(0), street.frame(0.6))
    assert moved.sum() == moved[FOLIAGE.scaled(*SIZE).slices(SIZE)].sum() > 50


def test_the_light_changes_slowly():
    street = Street(SIZE)
    now, soon, later = (street.frame(time).planes[0].mean() for time in (0, 0.1, 30))
    assert abs(soon - now) < 0.2 < 5 < later - now


def test_effects_lie_under_or_over_the_actors():
    class Black(Effect):
        def under(self, picture, time):
            picture[:] = 0, 128, 128
            return picture

    class Blind(Effect):
        over = Black.under

    actors = [post_van(across(0, 10, NEAR_LANE))]
    lit, blind = (Street(SIZE, actors=actors, effects=[effect()]) for effect in (Black, Blind))
    box = lit.truth(4)[0].box
    assert lit.frame(4).rgb(Box(0, 0, 50, 50)).max() < 15 < 80 < lit.frame(4).rgb(box).mean()
    assert blind.frame(4).rgb().max() < 15


def test_the_first_minute_has_enough_to_learn_from(busy):
    seen = defaultdict(list)
    for step in range(300):
        for truth in busy.truth(step / 5):
            seen[truth.id, truth.label].append(step)
    assert busy.truth(0) == []
    assert len({number for number, _ in seen}) == len(seen)
    assert all(steps == list(range(steps[0], steps[-1] + 1)) for steps in seen.values())
    labels = Counter(label for _, label in seen)
    assert min(labels[label] for label in ("person", "car", "post van", "fox")) >= 4


@given(st.floats(0, 365 * 86400))
def test_a_year_on_the_cast_is_small_and_within_the_picture(busy, time):
    assert len(list(busy.cast(time))) < 12
    for x, y, width, height in (truth.box for truth in busy.truth(time)):
        assert 0 <= x < x + width <= SIZE[0] + 1e-6
        assert 0 <= y < y + height <= SIZE[1] + 1e-6


def test_a_crowd_is_always_in_view():
    street = busy_street(size=SIZE, crowd=50)
    assert all(50 <= len(street.truth(time)) < 62 for time in (0, 17.3, 5000))


@pytest.mark.parametrize("size", [(32, 32), (101, 57), (90, 400)])
def test_any_size_can_be_filmed(size):
    frame = busy_street(size=size, crowd=3).frame(5)
    assert frame.rgb().shape == (size[1], size[0], 3)
