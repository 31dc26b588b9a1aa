"""What must not be foreground, and what must still be seen through it."""

from dataclasses import dataclass

import numpy as np
import pytest

from edged.street import FAR_PAVEMENT, NEAR_LANE, Effect, across, car, fox, walker
from tests.motion.scenes import build, false_share, passer_by, recall, stage, watch
from tests.street import effects


@dataclass
class Exposure(Effect):
    gain: float

    def over(self, picture, time):
        return picture if time < 5 else effects.lit(picture, self.gain)


class Negative(Effect):
    """A night mode in which every edge turns its sign."""

    def over(self, picture, time):
        if time >= 5:
            picture[..., 0], picture[..., 1:] = 255 - picture[..., 0], 128
        return picture


class Elsewhere(Effect):
    """The camera comes to face something else altogether."""

    def over(self, picture, time):
        return picture if time < 5 else np.roll(picture[::-1, ::-1], 40, axis=0)


class Grey(Effect):
    def over(self, picture, time):
        picture[..., 1:] = 128
        return picture


NUISANCES = {
    "cloud": effects.CloudShadow(start=3, seconds=9),
    "lights on": effects.LightsOn(at=5),
    "infrared": effects.Infrared(at=5),
    "negative": Negative(),
    "darker": Exposure(0.6),
    "brighter": Exposure(1.3),
    "night noise": effects.NightNoise(levels=5),
    "shake": effects.Shake(start=4),
    "grey": Grey(),
}


@pytest.mark.parametrize("name", NUISANCES)
def test_walker_is_seen_and_the_nuisance_is_not(name):
    seen = watch(stage([passer_by(6)], [NUISANCES[name]]), 12)
    assert false_share(seen) <= 0.05
    assert recall(seen) > 0.8
    assert not any(each.foreground.relearning for each in seen)


def test_walker_is_seen_before_leaves_in_a_gale():
    seen = watch(stage([passer_by(12)], wind=3), 18)
    assert false_share(seen, after=8) <= 0.1
    assert recall(seen) > 0.8


def test_water_leaves_only_glints_and_a_walker_before_it_is_seen():
    seen = watch(stage([passer_by(10, y=0.8)], [effects.Water()]), 16)
    assert np.mean([each.stray for each in seen if each.time > 5]) < 100
    assert recall(seen) > 0.8


@pytest.mark.parametrize(
    "knock",
    [
        effects.Knock(at=5),
        effects.Knock(at=5, across=0.02, down=0.02, degrees=1),
        effects.Knock(at=5, across=0.023, down=0, degrees=0),
    ],
    ids=["hard", "slight", "straight"],
)
def test_knocked_camera_says_so_and_shows_nothing_false(knock):
    seen = watch(stage(effects=[knock]), 11)
    relearning = [each.time for each in seen if each.foreground.relearning]
    assert 5 <= min(relearning) < 7 and max(relearning) < 10
    assert false_share(seen) <= 0.02


def test_camera_that_sags_is_followed_without_relearning():
    class Sag(Effect):
        def over(self, picture, time):
            return effects.moved(picture, 0.002 * time, 0.003 * time)

    seen = watch(stage(effects=[Sag()]), 24)
    assert false_share(seen) <= 0.05
    assert not any(each.foreground.relearning for each in seen)


def test_wholly_new_view_is_learned_within_three_seconds():
    seen = watch(stage(effects=[Elsewhere()]), 11)
    assert any(each.foreground.relearning for each in seen)
    assert false_share(seen, after=8) == 0


@pytest.mark.parametrize("height", [4.5, 9])
def test_person_who_fills_the_picture_is_seen(height):
    feet = 0.65 * height + 0.3
    path = (3, -1.2, feet), (6, 0.5, feet), (8, 0.55, feet), (11, 0.55, feet)
    seen = watch(stage([walker(path, "blue", height)]), 11)
    assert min(each.foreground.mask.mean() / 255 for each in seen if each.time >= 6) > 0.5
    assert not any(each.foreground.relearning for each in seen)


def test_car_that_was_there_at_start_leaves_no_ghost():
    parked = car([(0, 0.4, NEAR_LANE), (4, 0.4, NEAR_LANE), (8, 1.3, NEAR_LANE)])
    assert false_share(watch(stage([parked]), 10), after=6) == 0


def test_ghost_is_not_shown_even_while_it_is_held():
    street = stage([car([(0, 0.4, NEAR_LANE), (3, 0.4, NEAR_LANE), (5, 1.3, NEAR_LANE)])])
    motion, place = build(), [street.truth(0)[0].box]
    masks = [motion.apply(frame, place).mask for frame in street.frames(8)]
    assert np.count_nonzero(masks[-10:]) == 0


def parks(until):
    path = (2, -0.2, NEAR_LANE), (5, 0.35, NEAR_LANE), (until, 0.35, NEAR_LANE)
    return car([*path, (until + 3, 1.3, NEAR_LANE)])


def test_thing_that_stops_is_absorbed_when_its_time_is_up():
    seen = watch(stage([parks(20)], fps=2), 20, build(absorb=6))
    assert all(each.found == [True] for each in seen if 5 <= each.time < 9)
    assert not seen[-1].foreground.mask.any()


def test_held_car_stays_through_headlights_and_leaves_no_ghost():
    street = stage([parks(90)], [effects.Headlights(start=10, every=25)], fps=2)
    seen = watch(street, 98, build(absorb=6), hold=True)
    assert recall(seen, after=5) > 0.9
    assert false_share(seen, after=93) == 0


def test_held_car_stays_when_the_lights_go_on():
    seen = watch(stage([parks(14)], [effects.LightsOn(at=9, dusk=0.45)]), 14, hold=True)
    assert recall(seen, after=6) > 0.9
    assert false_share(seen) <= 0.05


@pytest.mark.parametrize(
    "actor",
    [
        fox(across(3, 7, FAR_PAVEMENT)),
        car(across(3, 1.5, NEAR_LANE)),
        car(across(3, 7, NEAR_LANE), "#707478"),
    ],
    ids=["small and far", "fast", "grey as the road"],
)
def test_hard_things_are_not_missed(actor):
    assert recall(watch(stage([actor]), 10)) > 0.7


def test_held_car_stays_through_dusk():
    class Dusk(Effect):
        def over(self, picture, time):
            return effects.lit(picture, 1 - time / 500)

    seen = watch(stage([parks(300)], [Dusk()], fps=1), 310, hold=True)
    assert recall(seen, after=5) > 0.95
    assert false_share(seen, after=303) == 0
