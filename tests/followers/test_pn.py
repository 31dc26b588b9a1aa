"""Following one object, as `edged follow` and the daemon do."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import target
from edged import Box, EdgedError, Frame
from edged.street import NEAR_PAVEMENT, Street, across, walker

SIZE = 480, 270
START, AWAY, END = 2.0, 10.0, 18.0


@pytest.fixture(scope="module")
def film():
    """Red crosses and leaves, blue crosses alone, and red returns while green comes to meet it."""
    walks = [("red", 0, False), ("blue", 5, False), ("red", 11, True), ("green", 11.5, False)]
    actors = [walker(across(at, 7, NEAR_PAVEMENT, back), outfit) for outfit, at, back in walks]
    street = Street(SIZE, actors=actors)
    shots = []
    for frame in map(street.frame, np.arange(START, END, 0.1).tolist()):
        boxes = {truth.id: truth.box for truth in street.truth(frame.time)}
        shots.append((frame, boxes.get(1) or boxes.get(3), list(boxes.values())))
    return shots


def started(film, **chosen):
    follower = target.follower(**chosen)
    follower.start(*film[0][:2])
    return follower


def assert_follows(follower, shots, fixed):
    hits = seen = 0
    for frame, red, everyone in shots:
        found = follower.update(frame, everyone if fixed else None)
        assert found is None or (red and found.box.overlap(red) > 0), frame.time
        if red and red.x > 0 and red.x + red.w < SIZE[0]:
            hits, seen = hits + bool(found and found.box.overlap(red) > 0.4), seen + 1
    assert hits > 0.75 * seen


@pytest.mark.parametrize("fixed", [False, True])
def test_the_object_is_found_again_and_nobody_is_taken_for_it(film, fixed):
    follower = started(film)
    assert_follows(follower, [shot for shot in film[1:] if shot[0].time < AWAY], fixed)
    assert_follows(follower, [shot for shot in film if shot[0].time >= AWAY], fixed)


@pytest.mark.parametrize("fixed", [False, True])
def test_it_is_found_again_after_a_restart_at_which_time_begins_anew(film, fixed):
    before, after = started(film), target.follower()
    assert_follows(before, [shot for shot in film[1:] if shot[0].time < AWAY], fixed)
    after.load(before.save())
    later = [(Frame(f.time - AWAY, f.planes, f.full_range), *rest) for f, *rest in film]
    assert_follows(after, [shot for shot in later if shot[0].time >= 0], fixed)


def test_it_is_found_again_in_frames_of_another_size(film):
    follower = started(film)
    for frame, _, _ in film[1:10]:
        planes = tuple(cv2.resize(plane, None, fx=3, fy=3) for plane in frame.planes)
        found = follower.update(Frame(frame.time, planes, frame.full_range))
    assert found.box.overlap(film[9][1].scaled(3, 3)) > 0.5


def test_it_holds_on_while_the_camera_shakes(film):
    follower, random = started(film), np.random.default_rng(0)
    for frame, _, _ in film[1:25]:
        x, y = random.integers(-12, 13, 2)
        found = follower.update(Frame.from_rgb(frame.time, np.roll(frame.rgb(), (y, x), (0, 1))))
    red = film[24][1]
    assert found.box.overlap(Box(red.x + x, red.y + y, red.w, red.h)) > 0.5


def test_with_no_candidates_it_is_not_in_view_and_the_pixels_are_not_read(film):
    assert started(film).update(Frame(START + 1, (None, None, None)), []) is None


def test_a_blank_picture_shows_nothing(film):
    follower, blank = started(film), np.full((*SIZE[::-1], 3), 90, np.uint8)
    assert not any(follower.update(Frame.from_rgb(START + step, blank)) for step in range(1, 6))


@pytest.mark.parametrize("constraints", [[], ["trajectory"], ["surround"]])
def test_only_the_named_constraints_teach(film, constraints):
    follower = started(film, constraints=constraints)
    first = follower.save()
    for frame, _, _ in film[1:30]:
        follower.update(frame)
    last = follower.save()
    assert (len(last["own"]) > len(first["own"])) == ("trajectory" in constraints)
    if "trajectory" not in constraints:
        assert (last["weights"] <= first["weights"]).all()
    if "surround" not in constraints:
        assert (last["weights"] >= first["weights"]).all()


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ((10, 10, 0, 40), "empty"),
        ((10, 10, -30, 40), "empty"),
        ((math.nan, 10, 30, 40), "empty"),
        ((10, 10, math.inf, 40), "empty"),
        ((10, 10, 4, 40), "too small .* 8 pixels"),
        ((476, 10, 40, 40), "too small"),
        ((600, 10, 40, 40), "outside the picture of 480x270"),
    ],
)
def test_a_box_that_cannot_be_learned_is_refused_and_nothing_is_lost(film, box, cause):
    follower = started(film)
    with pytest.raises(EdgedError, match=cause):
        follower.start(film[1][0], Box(*box))
    assert follower.update(film[1][0]).box.overlap(film[1][1]) > 0.5


@pytest.mark.parametrize("name", ["weights", "own", "others", "filter", "sizer", "place"])
def test_damaged_arrays_are_refused(film, name):
    arrays = started(film).save()
    for damaged in arrays[name][..., :-1], arrays[name] * np.nan, arrays[name].astype(int):
        with pytest.raises(ValueError, match=name):
            target.follower().load(arrays | {name: damaged})


sides = st.sampled_from([0, 0.5, 8, 30, 90, 500])
boxes = st.builds(Box, st.integers(-40, 100), st.integers(-40, 70), sides, sides)


@settings(max_examples=30)
@given(boxes, st.lists(st.none() | st.lists(boxes, max_size=3), max_size=4), st.integers(0, 255))
def test_any_box_and_any_candidates_give_finite_answers(box, candidates, contrast):
    picture = np.random.default_rng(0).integers(0, contrast + 1, (61, 83, 3), np.uint8)
    follower = target.follower()
    try:
        follower.start(Frame.from_rgb(0, picture), box)
    except EdgedError:
        return
    for step, some in enumerate(candidates):
        found = follower.update(Frame.from_rgb(step / 4, np.roll(picture, step, 1)), some)
        assert found is None or (np.isfinite(found.box).all() and 0 <= found.score <= 1)
    target.follower().load(follower.save())


@pytest.mark.parametrize(
    ("clip", "floor"), [("02-jumping", 0.9), ("03-pedestrian1", 0.65), ("05-pedestrian3", 0.9)]
)
def test_real_clips(data, clip, floor):
    folder = data / "target" / f"tld-{clip}"
    assert target.f_measure(target.follow(folder)[0], target.read_truth(folder)) > floor


@pytest.mark.parametrize("fixed", [False, True])
def test_the_red_jacket_is_known_when_it_returns(data, fixed):
    row = target.red_jacket(data, fixed)
    assert row["found on its return"] > 0.6
    assert row["frames on someone else"] == 0
