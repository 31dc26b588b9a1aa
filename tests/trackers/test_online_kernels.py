"""The online tracker's kernels and small models, against OpenCV and plain NumPy."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged import Box
from edged_plugins.trackers.blobs import find_blobs
from edged_plugins.trackers.online import kalman, shapes, template
from edged_plugins.trackers.online.flow import flow
from edged_plugins.trackers.online.outline import outline
from edged_plugins.trackers.online.path import Path
from edged_plugins.trackers.online.sizes import Sizes

SEEDS = st.integers(0, 2**32)
BOX = Box(30.0, 20.0, 14.0, 20.0)
SHAPE = 64, 80


def texture(rng):
    return cv2.resize(rng.integers(0, 256, (16, 20), np.uint8), SHAPE[::-1])


def scene(thing, ground, dx=0, dy=0):
    """Planes, and owners with a 1 on the thing, which fills BOX moved by so much."""
    owners = np.zeros(SHAPE, np.int32)
    owners[BOX.slices(SHAPE[::-1])] = 1
    thing, owners = (np.roll(image, (dy, dx), (0, 1)) for image in (thing, owners))
    grey = np.full((SHAPE[0] // 2, SHAPE[1] // 2), 128, np.uint8)
    return (np.where(owners, thing, ground), grey, grey), owners


def learned(planes, owners):
    look = template.blank()
    template.learn(look, tuple(BOX), 1.0, 1, planes, owners)
    return look


@given(SEEDS)
def test_blobs_are_those_of_opencv(seed):
    mask = (np.random.default_rng(seed).random((20, 30)) < 0.3).astype(np.uint8)
    blobs, stats = find_blobs(mask), cv2.connectedComponentsWithStats(mask)[2][1:]
    assert np.array_equal(np.column_stack([blobs.boxes, blobs.areas]), stats)


@given(SEEDS, st.sampled_from([(1.0, 0.0), (0.0, 1.0), (1.0, -0.5)]))
def test_an_observation_is_the_textbook_kalman_update(seed, weights):
    state = kalman.begin(BOX)
    kalman.predict(state, 0.2, 0.1)
    mean, spread, row = (
        state[1, 0].copy(),
        state[1, 1:].copy(),
        np.array([weights[0], 0, weights[1], 0]),
    )
    value = row @ mean + np.random.default_rng(seed).normal()
    gain = spread @ row / (row @ spread @ row + 4)
    kalman.observe(state, 1, *weights, value, 2.0)
    assert state[1, 0] == pytest.approx(mean + gain * (value - row @ mean))
    assert state[1, 1:] == pytest.approx(spread - np.outer(gain, row @ spread))


def test_the_filter_learns_a_steady_speed_and_shrugs_off_one_wild_side():
    state, errors = kalman.begin(BOX), np.ones((2, 2))
    for step in range(1, 21):
        kalman.predict(state, 0.1, 0.05)
        sides = np.array([[30.0 + step, 44 + step + 30 * (step == 20)], [20, 40]])
        kalman.observe_sides(state, sides, errors, (1.5, 1.5))
    assert state[:, 0, kalman.SPEED] == pytest.approx([10, 0], abs=0.5)
    assert kalman.box_of(state) == pytest.approx(BOX._replace(x=50), abs=0.5)


@given(SEEDS, st.integers(-6, 6), st.integers(-6, 6))
def test_a_template_and_the_flow_find_how_far_a_thing_moved(seed, dx, dy):
    rng = np.random.default_rng(seed)
    thing, ground = texture(rng), texture(rng)
    (before, owners), (after, moved) = scene(thing, ground), scene(thing, ground, dx, dy)
    look, mask, claims = (
        learned(before, owners),
        255 * moved.astype(np.uint8),
        np.zeros(SHAPE, "f4"),
    )
    assert np.array_equal(look[..., 0], thing[BOX.slices(SHAPE[::-1])])
    found = template.locate(look, tuple(BOX), (8.0, 8.0), after, mask, claims)
    assert found == pytest.approx((dx, dy, 1, 1, 1), abs=0.01)
    *shift, fit, _, _ = flow(before[0], owners, 1, tuple(BOX), after[0], (dx + 1.0, dy - 2.0))
    assert shift == [dx, dy]
    assert fit > 0.6


def test_the_ground_under_a_moving_shadow_has_no_flow():
    ground = texture(np.random.default_rng(0))
    before, owners = scene(ground // 2, ground)
    after = np.where(np.roll(owners, 4, 1), ground // 2, ground)
    _, _, fit, still, _ = flow(before[0], owners, 1, tuple(BOX), after, (4.0, 0.0))
    assert fit == still > 0.6


def test_two_tracks_in_one_blob_each_claim_their_own_colour():
    dark, light = np.full(SHAPE, 40, np.uint8), np.full(SHAPE, 200, np.uint8)
    planes, front = scene(dark, light)
    blobs = find_blobs((front | np.roll(front, 8, 1)).astype(np.uint8))
    owners, claims = np.zeros(SHAPE, np.int32), np.zeros(SHAPE, np.float32)
    for slot, (colour, x) in enumerate([(light, 38.0), (dark, 30.0)], 1):
        look, box = learned(*scene(colour, colour)), tuple(BOX._replace(x=x))
        template.claim(
            look, box, (2.0, 2.0), 1.0, slot, planes, blobs.labels, blobs.areas, owners, claims
        )
    assert np.array_equal(owners, blobs.labels + front)
    sides, contacts, counts = outline((0.0, 0.0, 80.0, 64.0), 0.1, 2, owners, blobs.labels, 1)
    assert sides.tolist() == [[30, 44], [20, 40]]
    assert contacts[..., 1] == pytest.approx(np.array([[0, 1], [0, 0]]))
    assert counts.tolist() == [BOX.area]


def test_two_shapes_that_touch_are_cut_at_their_waist_and_one_is_not():
    shape = np.zeros(SHAPE, bool)
    shape[10:30, 10:40] = True
    assert not shapes.cut_at_waist(shapes.contour(shape))
    shape[28:44, 32:56] = True
    large, small = shapes.cut_at_waist(shapes.contour(shape))
    assert large.overlap(Box(10, 10, 30, 20)) > 0.85
    assert small.overlap(Box(32, 28, 24, 16)) > 0.85


def test_heights_are_learned_from_walkers_despite_some_wrong_ones():
    rng, sizes = np.random.default_rng(0), Sizes((320, 240))
    assert sizes.height(BOX) is None
    for index, (x, foot) in enumerate(rng.uniform([0, 80], [300, 240], (200, 2))):
        tall = 0.3 * (foot - 30) * (0.5 if index % 10 == 9 else 1)
        sizes.learn(Box(x, foot - tall, 0.35 * tall, tall))
    assert sizes.height(Box(100, 150, 10, 50)) == pytest.approx(51, rel=0.05)
    assert sizes.is_person(Box(100, 150, 18, 50))
    assert not sizes.is_person(Box(100, 175, 9, 25))


def test_a_gap_in_a_path_is_reported_as_the_straight_way_across_it():
    path = Path(0.0, BOX)
    assert path.tell() == [(0.0, BOX)]
    for time, x in (1.0, 99), (2.0, 99), (3.0, 60):
        path.add(time, BOX._replace(x=x))
    assert [box.x for _, box in path.tell()] == pytest.approx([40, 50, 60])
    assert path.tell() == []
