"""What users of other systems report most, staged in the street and played with no detector."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from edged.camera.video import read_video
from edged.street import (
    FAR_LANE,
    FAR_PAVEMENT,
    LAWN,
    NEAR_LANE,
    NEAR_PAVEMENT,
    Street,
    across,
    car,
    fox,
    walker,
)
from tests.play import play
from tests.street import effects
from tests.trackers.watching import follows, paced, story

NUISANCES = {
    "a gale in the leaves": {"wind": 4},
    "water": {"effects": [effects.Water()]},
    "a cloud's shadow": {"effects": [effects.CloudShadow(start=3, seconds=9)]},
    "headlights": {"effects": [effects.Headlights(start=3, every=4)]},
    "a spider's thread": {"effects": [effects.SpiderThread()]},
    "insects": {"effects": [effects.Insects()]},
    "rain": {"effects": [effects.Rain(start=3)]},
    "night noise": {"effects": [effects.NightNoise()]},
    "a clock": {"effects": [effects.Clock(turn=6)]},
    "a shaking pole": {"effects": [effects.Shake(start=3)]},
}
CHANGES = [effects.LightsOn(at=4), effects.Infrared(at=4), effects.Knock(at=4)]


@pytest.mark.parametrize("name", NUISANCES)
def test_a_nuisance_gives_no_track_and_hides_no_walker(name):
    y = LAWN + 0.02 if "leaves" in name else 0.75
    passer = walker([(8, -0.03, y), (15, 0.5, y)])
    street = Street(actors=[passer], **NUISANCES[name])
    [path] = play(street.frames(14)).paths.values()
    assert path[0].time >= 8
    assert follows(path, street, 9.5, 14, overlap=0.25) > 0.8


@pytest.mark.parametrize(
    ("clip", "frames"),
    [
        ("masks/cdnet-canoe/video.mp4", 790),
        ("masks/wallflower-wavingtrees/video.mp4", 235),
        ("files/street-brightness-change/video.avi", None),
    ],
)
def test_real_water_trees_and_exposure_give_no_track(data, models, clip, frames):
    for settings in {}, {"models_dir": str(models)}:
        assert not play(islice(read_video(data / clip), frames), settings).paths


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: type(change).__name__)
def test_a_change_of_the_whole_view_gives_no_track_and_work_goes_on_within_3_seconds(change):
    passer = walker([(7, 0.3, 0.8), (11, 0.6, 0.8)], "black" if change is CHANGES[0] else "white")
    played = play(Street(actors=[passer], effects=[change]).frames(11))
    [path] = played.paths.values()
    assert 7 <= path[0].time < 7.5
    assert path[-1].time > 10.8


def test_a_knocked_camera_says_that_it_relearns():
    street = Street(effects=[effects.Knock(at=4)])
    assert play(street.frames(5.5)).pipeline.foreground.relearning
    assert not play(street.frames(8)).pipeline.foreground.relearning


def test_a_person_who_fills_the_picture_is_seen():
    street = Street(actors=[walker([(3, -0.4, 2.2), (7, 1.4, 2.2)], height=2.6)])
    [path] = play(street.frames(8)).paths.values()
    assert follows(path, street, 4.3, 5.7, overlap=0.3) > 0.8


def test_a_car_parked_for_half_an_hour_arrives_once_and_leaves_once():
    stay = [(2, -0.2, NEAR_LANE), (5, 0.4, NEAR_LANE), (6, 0.45, NEAR_LANE)]
    stay += [(1806, 0.45, NEAR_LANE), (1807, 0.5, NEAR_LANE), (1810, 1.2, NEAR_LANE)]
    passers = [
        walker([(20, 0.2, 0.88), (27, 0.7, 0.88)], "blue"),
        walker([(900, 0.7, 0.74), (907, 0.2, 0.74)], "white"),
    ]
    street = Street(actors=[car(stay), *passers], effects=[effects.Headlights(30, every=880)])
    played = play(paced(street, [(0, 35), (898, 915), (1788, 1816)], otherwise=5))
    parked, *others = played.paths
    assert len(others) == 2
    assert story(played, parked) == ["new", "moving", "stationary", "moving", "end"]
    assert follows(played.paths[parked], street, 3, 1809) > 0.95
    assert all(event.at < 1812 for event in played.on("tracks", "end"))


def test_a_car_that_was_there_at_the_start_leaves_as_one_track():
    leave = [(0, 0.4, NEAR_LANE), (5, 0.4, NEAR_LANE), (6, 0.44, NEAR_LANE), (10, 1.2, NEAR_LANE)]
    street = Street(actors=[car(leave)])
    played = play(street.frames(15))
    [path] = played.paths.values()
    assert follows(path, street, 7.5, 9) > 0.8
    assert played.on("tracks", "end")[0].at < 12


def test_a_small_animal_at_the_far_side_is_kept():
    street = Street(actors=[fox([(3, 0.3, FAR_PAVEMENT), (11, 0.6, FAR_PAVEMENT)], height=0.03)])
    [path] = play(street.frames(11)).paths.values()
    assert follows(path, street, 4, 11, overlap=0.3) > 0.9


@pytest.mark.parametrize("start", np.arange(3, 3.2, 0.05))
def test_a_fast_car_at_5_fps_is_kept(start):
    street = Street(fps=5, actors=[car(across(start, 1.4, FAR_LANE))])
    [path] = play(street.frames(6)).paths.values()
    assert follows(path, street, 3.55, 4.05) == 1


def test_someone_who_stands_still_for_two_minutes_is_kept():
    stops = (2, 0.1), (6, 0.4), (126, 0.4), (129, 0.6)
    street = Street(actors=[walker([(time, x, NEAR_PAVEMENT) for time, x in stops])])
    [path] = play(paced(street, [(0, 16), (124, 129)], otherwise=1)).paths.values()
    assert follows(path, street, 3, 129) > 0.95


@pytest.mark.parametrize("change", CHANGES[:2], ids=lambda change: type(change).__name__)
def test_a_parked_car_outlasts_a_change_of_light(change):
    stops = (2, -0.2), (5, 0.4), (6, 0.45), (200, 0.45)
    parked = car([(time, x, NEAR_LANE) for time, x in stops], "#e8e8e4")
    street = Street(actors=[parked], effects=[replace(change, at=100)])
    [path] = play(paced(street, [(0, 16), (99, 110), (129, 130)], otherwise=2)).paths.values()
    assert path[-1].time > 129


@pytest.mark.parametrize("make", [car, walker])
def test_a_thing_that_vanishes_at_rest_leaves_no_ghost(make):
    street = Street(actors=[make([(2, 0.2, 0.56), (6, 0.6, 0.56), (100, 0.6, 0.56)])])
    played = play(paced(street, [(0, 8), (99, 115)], otherwise=0.5))
    [end] = played.on("tracks", "end")
    assert 99 < played.paths[end.id][-1].time < 110
