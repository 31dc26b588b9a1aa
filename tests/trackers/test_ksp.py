"""The `ksp` tracker, on drawn masks and behind real motion."""

import pickle
from collections import defaultdict

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from benchmarks.ksp import follow, precision_and_recall, street_truth
from edged import Box, Foreground, Frame
from edged.camera.video import read_video
from edged.street import FAR_PAVEMENT, NEAR_LANE, Street, across, busy_street, car, fox
from edged_plugins.trackers.ksp import KspSettings
from edged_plugins.trackers.ksp.tracker import KspTracker

SIZE = 320, 240


def picture(time, boxes, size=SIZE):
    """A frame at twice the mask's size, and its foreground."""
    mask = np.zeros(size[::-1], np.uint8)
    for box in boxes:
        if box.clipped(size).area:
            mask[box.clipped(size).slices(size)] = 255
    grey = np.full_like(mask, 128)
    return Frame(time, (cv2.resize(mask, None, fx=2, fy=2), grey, grey)), Foreground(mask, mask)


class Run:
    """Tracks the boxes that `scene` gives for each time."""

    def __init__(self, scene, seconds, fps=10, allowed=0, **options):
        self.tracker = KspTracker(KspSettings(**options))
        self.answers = {
            n / fps: self.tracker.update(*picture(n / fps, scene(n / fps)), (), allowed)
            for n in range(round(seconds * fps))
        }
        self.tracks = defaultdict(list)
        for answer in [*self.answers.values(), self.tracker.finish()]:
            for seen in answer.sightings:
                self.tracks[seen.key].append(seen)


def walker(x, feet=140):
    return Box(x, feet - 40, 14, 40)


def stroll(time):
    return [walker(20 + 25 * time)]


@pytest.mark.parametrize("fps", [1, 5, 30])
def test_a_walker_has_one_id_and_a_box_in_every_frame(fps):
    (track,) = Run(stroll, 10, fps).tracks.values()
    assert [seen.time for seen in track] == [n / fps for n in range(len(track))]
    assert track[-1].time >= 9
    assert all(seen.box.overlap(stroll(seen.time)[0].scaled(2, 2)) > 0.8 for seen in track)


@pytest.mark.parametrize("delay", [0.5, 2, 6])
def test_answers_come_as_late_as_the_delay_says(delay):
    answers = Run(stroll, 10, delay=delay).answers
    late = [now - s.time for now, it in answers.items() for s in it.sightings if s.time > 1]
    assert 0.7 * delay <= min(late) <= max(late) <= delay + 0.11


def test_crops_show_the_frame_of_their_sighting():
    (track,) = Run(stroll, 10).tracks.values()
    crops = [seen.crop for seen in track if seen.crop is not None]
    assert 20 <= len(crops) <= 40
    assert all(crop.shape[::2] == (80, 3) and crop.mean() > 230 for crop in crops)


def test_a_walker_keeps_their_id_behind_a_van_and_ends_after_leaving():
    run = Run(lambda time: [] if 4 < time < 6.5 else stroll(time), 18)
    ((key, track),) = run.tracks.items()
    hidden = next(seen for seen in track if seen.time == 5)
    assert hidden.box.overlap(stroll(5)[0].scaled(2, 2)) > 0.8
    assert [each for answer in run.answers.values() for each in answer.ended] == [key]


def test_one_who_hides_for_too_long_is_somebody_new():
    assert len(Run(lambda t: [] if 4 < t < 6.5 else stroll(t), 10, lost_seconds=1).tracks) == 2


def test_two_who_cross_keep_their_ways():
    run = Run(lambda time: [*stroll(time), walker(290 - 25 * time)], 10)
    assert sorted(round((t[-1].box.x - t[0].box.x) / 500) for t in run.tracks.values()) == [-1, 1]


def test_a_pair_is_two_walkers_and_a_car_is_one_thing():
    def scene(time):
        x = 40 * (time % 8) - 20
        return [[walker(x)], [walker(x), walker(x - 14, 143)], [Box(x - 40, 105, 90, 35)]][
            int(time // 8)
        ]

    times = [seen.time for track in Run(scene, 24).tracks.values() for seen in track]
    assert [times.count(time) for time in (4, 12, 20)] == [1, 2, 1]


def test_a_glimpse_counts_only_at_a_door():
    def glimpse(time):
        return [walker(150 + 50 * (time - 3))] if 3 <= time < 3.65 else []

    assert not Run(glimpse, 10).tracks
    assert len(Run(glimpse, 10, doors=[(0.45, 0.4, 0.2, 0.2)]).tracks) == 1


def test_one_who_walks_straight_at_the_camera_is_tracked():
    (track,) = Run(lambda t: [Box(153 - 2 * t, 40, 14 + 4 * t, 40 + 12 * t)], 10).tracks.values()
    assert len(track) == 100


def test_a_thing_that_fills_most_of_the_picture_is_tracked():
    assert len(Run(lambda time: [Box(20 + 20 * time, 0, 180, 240)], 5).tracks) == 1


def test_what_flutters_in_one_place_gets_no_track_no_look_and_no_hold():
    run = Run(lambda time: [Box(100 + 4 * np.sin(9 * time), 50, 20, 20)], 20, allowed=4)
    assert not run.tracks
    assert not any(answer.wanted or answer.hold for answer in run.answers.values())


def test_a_car_that_parks_is_held_and_stationary_and_keeps_its_id():
    def scene(time):
        return [Box(40 * min(time, 4) + 40 * max(time - 20, 0), 100, 60, 25)]

    run = Run(scene, 23)
    (track,) = run.tracks.values()
    assert [s.stationary for s in track if s.time in (2, 15, 22)] == [False, True, False]
    assert run.answers[15].hold == [scene(15)[0].scaled(2, 2)]


@pytest.mark.parametrize(("allowed", "looks"), [(0, 0), (1, 2)])
def test_a_walker_is_looked_at_twice_if_the_budget_allows(allowed, looks):
    answers = Run(stroll, 10, allowed=allowed).answers
    wanted = [(time, region) for time, answer in answers.items() for region in answer.wanted]
    assert len(wanted) == looks
    for time, region in wanted:
        box = stroll(time)[0].scaled(2, 2)
        assert region.intersection(box).area == pytest.approx(box.area, rel=0.05)


def test_nothing_is_tracked_while_the_view_is_relearned():
    tracker = KspTracker(KspSettings())
    for n in range(30):
        frame, found = picture(n / 10, stroll(n / 10))
        assert not tracker.update(frame, Foreground(found.mask, found.mask, True), (), 4).wanted
    assert not tracker.finish().sightings


def test_memory_does_not_grow_with_time():
    tracker, sizes = KspTracker(KspSettings()), {}
    for n in range(1801):
        boxes = [*stroll(n / 5 % 12), Box(100, 20, 20, 20)]
        tracker.update(*picture(n / 5, boxes), (), 1)
        if n in (900, 1800):
            sizes[n] = len(pickle.dumps(tracker))
    assert sizes[1800] < 1.2 * sizes[900] < 1e6


@settings(max_examples=25)
@given(
    st.integers(0, 2**32 - 1),
    st.sampled_from([(2, 2), (36, 20), (2, 90), (160, 120)]),
    st.sampled_from([0.5, 2]),
    st.sampled_from([0, 3]),
)
def test_any_masks_at_any_pace_give_orderly_answers(seed, size, delay, lost):
    random, tracker = (
        np.random.default_rng(seed),
        KspTracker(KspSettings(delay=delay, lost_seconds=lost)),
    )
    times = random.choice([0.001, 0.04, 0.1, 0.5, 40], 80, p=[0.1, 0.2, 0.58, 0.1, 0.02]).cumsum()
    places, paces = random.random((2, 8, 2)) * size
    shapes = random.uniform(0.05, 0.3, (8, 2)) * size
    answers = []
    for time in times.tolist():
        boxes = np.hstack([(places + paces * time / 4) % size, shapes])[random.random(8) < 0.8]
        answers.append(tracker.update(*picture(time, map(Box._make, boxes), size), (), 1))
    latest, ended = {}, set()
    for answer in [*answers, tracker.finish()]:
        for seen in answer.sightings:
            assert seen.key not in ended and seen.time in times
            assert seen.time > latest.get(seen.key, -1)
            assert seen.box.clipped((2 * size[0], 2 * size[1])).area > 0 and 0 < seen.score <= 1
            latest[seen.key] = seen.time
        assert len(answer.wanted) <= 1 and set(answer.ended) <= latest.keys() - ended
        ended |= set(answer.ended)


@pytest.mark.parametrize("bad", [{"delay": 0}, {"delay": 600}, {"doors": [(10, 20, 30, 40)]}])
def test_settings_out_of_range_are_refused(bad):
    with pytest.raises(ValidationError):
        KspSettings(**bad)


def test_a_fast_car_at_5_fps_and_a_far_fox_get_one_track_each():
    street = Street(fps=5, actors=[car(across(3, 2, NEAR_LANE)), fox(across(6, 9, FAR_PAVEMENT))])
    rows, _ = follow(street.frames(16))
    assert len({row[1] for row in rows}) == 2
    assert min(precision_and_recall(street_truth(street, 16), rows)) > 0.7


def test_the_busy_street_is_followed():
    street = busy_street(seed=7)
    rows, _ = follow(street.frames(40))
    assert min(precision_and_recall(street_truth(street, 40), rows)) > 0.8


def test_pets_is_followed(data):
    clip = data / "tracks" / "pets09-s2l1"
    rows, _ = follow(read_video(clip / "video.mp4"))
    truth = np.loadtxt(clip / "gt.txt", delimiter=",")[:, :6]
    assert min(precision_and_recall(truth, rows)) > 0.85


def test_branches_that_stir_in_turn_are_no_traveller():
    def gusts(time):
        return [Box(100 + 14 * (time // 1.2 % 3), 50, 12, 12)] if time % 1.2 < 0.75 else []

    assert not Run(gusts, 15).tracks
