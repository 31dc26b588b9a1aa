"""The online tracker among things that meet, hide and part, with and without a detector."""

import pickle
from collections import defaultdict, deque
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged import Box, Detection, Foreground, Frame, Look
from edged.street import (
    FAR_LANE,
    FAR_PAVEMENT,
    NEAR_LANE,
    NEAR_PAVEMENT,
    Street,
    across,
    busy_street,
    car,
    post_van,
    walker,
)
from edged_plugins.motion.bayes import BayesSettings
from edged_plugins.motion.bayes.model import Bayes
from edged_plugins.trackers import blobs
from edged_plugins.trackers.online import OnlineSettings, flow, follow, kalman, outline, template
from edged_plugins.trackers.online.roster import MAX_TRACKS
from edged_plugins.trackers.online.tracker import OnlineTracker
from tests.play import play
from tests.trackers.watching import follows, paced


def watch(street, frames, delay=0.0, score=0.9):
    """Paths and the times of the looks, with a detector that tells the truth after `delay`."""
    motion, tracker = Bayes(BayesSettings()), OnlineTracker(OnlineSettings())
    paths, asked, pending, hold = defaultdict(list), [], deque(), ()
    for frame in frames:
        looks = [pending.popleft()] if pending and pending[0].time + delay < frame.time else []
        tracking = tracker.update(frame, motion.apply(frame, hold), looks, allowed=1)
        hold = tracking.hold
        for seen in tracking.sightings:
            paths[seen.key].append(seen)
        for region in tracking.wanted:
            cuts = ((each, each.box.intersection(region)) for each in street.truth(frame.time))
            found = [Detection(box, it.label, score, it.category) for it, box in cuts if box.area]
            pending.append(Look(frame.time, region, found))
            asked.append(frame.time)
    return list(paths.values()), asked, tracker


def each_is_followed(paths, street, start, end, share=0.9):
    actors = range(1, len(street.actors) + 1)
    best = [max(follows(path, street, start, end, actor) for path in paths) for actor in actors]
    return len(paths) == len(actors) and min(best) > share


@pytest.mark.parametrize("fps", [10, 30])
@pytest.mark.parametrize(
    "actor",
    [walker(across(1, 22, FAR_PAVEMENT)), walker(across(2, 12, 0.9)), car(across(3, 5, FAR_LANE))],
    ids=["far walker", "near walker", "car"],
)
def test_a_new_object_is_published_within_a_second(actor, fps):
    street = Street(fps=fps, actors=[actor])
    came = next(t for t in np.arange(0, 9, 0.05) if any(it.box.x for it in street.truth(t)))
    assert len(play(street.frames(came + 0.9)).on("tracks", "new")) == 1


def test_two_who_meet_and_pass_a_post_keep_their_ids():
    east, west = [(3, 0.4, 0.82), (9, 0.85, 0.82)], [(3, 0.8, 0.8), (9, 0.35, 0.8)]
    street = Street(actors=[walker(east), walker(west, "white")])
    assert each_is_followed(play(street.frames(9)).paths.values(), street, 3.5, 9)


def test_someone_hidden_by_a_van_keeps_the_id_and_has_a_whole_path():
    van = post_van([(4, 1.2, NEAR_LANE), (10, -0.2, NEAR_LANE)])
    street = Street(actors=[walker([(3, 0.35, FAR_LANE), (11, 0.6, FAR_LANE)], "blue"), van])
    first, _ = play(street.frames(11)).paths.values()
    assert follows(first, street, 3.5, 11) > 0.85
    assert max(after.time - before.time for before, after in pairwise(first)) < 0.11


def test_a_pair_that_parts_becomes_two_tracks():
    left = walker([(3, 0.1, 0.8), (6, 0.3, 0.8), (10, 0.55, 0.65)])
    right = walker([(3, 0.12, 0.8), (6, 0.32, 0.8), (10, 0.6, 0.97)], "green")
    street = Street(actors=[left, right])
    assert each_is_followed(play(street.frames(10)).paths.values(), street, 9.3, 10)


@pytest.mark.parametrize(("delay", "score"), [(0, 0.9), (0.6, 0.9), (0.2, 0.62)])
def test_looks_split_a_pair_that_never_parts_even_if_late_or_unsure(delay, score):
    people = (0.1, 0.8, "red"), (0.125, 0.82, "white")
    pair = [walker([(3, x, y), (9, x + 0.45, y)], outfit) for x, y, outfit in people]
    street = Street(actors=pair)
    paths, _, _ = watch(street, street.frames(9), delay, score)
    assert each_is_followed(paths, street, 6, 9)


def test_someone_who_passes_a_parked_car_does_not_make_it_a_track():
    parked = car([(0, 0.4, NEAR_LANE), (9, 0.4, NEAR_LANE)])
    street = Street(actors=[walker([(3, 0.2, 0.86), (9, 0.6, 0.86)]), parked])
    [path], _, _ = watch(street, street.frames(9))
    assert follows(path, street, 3.5, 9) > 0.9


def test_a_parked_car_costs_no_looks_and_no_more_memory_for_hours():
    stops = (2, -0.2), (5, 0.4), (6, 0.45), (3 * 3600, 0.45)
    street = Street(actors=[car([(time, x, NEAR_LANE) for time, x in stops])])
    sizes = []
    for end in 600, 3 * 3600:
        [path], asked, tracker = watch(street, paced(street, [(0, 16), (end - 1, end)], 45))
        assert path[-1].time > end - 1
        assert path[-1].stationary
        assert 0 < len(asked) < 5
        assert max(asked) < 16
        sizes.append(len(pickle.dumps(tracker._roster.tracks)))
    assert sizes[1] < 1.1 * sizes[0]


def test_an_empty_scene_is_neither_converted_nor_looked_at():
    tracker, blank = OnlineTracker(OnlineSettings()), np.zeros((208, 370), np.uint8)
    for frame in Street().frames(1):
        assert not tracker.update(frame, Foreground(blank, blank), (), allowed=4).wanted
        assert not frame._resized


def test_a_lone_walker_takes_few_looks():
    street = Street(actors=[walker(across(1, 14, NEAR_PAVEMENT))])
    _, asked, _ = watch(street, street.frames(14))
    assert 1 <= len(asked) <= 4


@given(st.integers(0, 2**32), st.sampled_from([(64, 48), (33, 21), (2, 2), (90, 5)]))
def test_any_masks_and_looks_give_orderly_sightings(seed, size):
    rng, tracker = np.random.default_rng(seed), OnlineTracker(OnlineSettings())
    texture, latest, ended = rng.integers(0, 256, (*size[::-1], 3), np.uint8), {}, set()
    boxes, time, looks = rng.random((4, 4)) * [*size, *size] * [1, 1, 0.5, 0.5], 0.0, []
    for step in range(20):
        time += rng.choice([0.03, 0.1, 0.1, 0.2, 9.0], p=[0.2, 0.3, 0.3, 0.15, 0.05])
        mask = np.zeros(size[::-1], np.uint8)
        for box in boxes[rng.random(4) < 0.9] + [step, 0, 0, 0]:
            mask[Box(*box).slices(size)] = 255
        frame = Frame.from_rgb(time, np.roll(texture, step, axis=1))
        tracking = tracker.update(frame, Foreground(mask, mask), looks, allowed=step % 2)
        assert len(tracking.wanted) <= step % 2
        for seen in tracking.sightings:
            assert seen.key not in ended
            assert latest.get(seen.key, -1) < seen.time <= time
            assert seen.box.area > 0
            assert seen.box == pytest.approx(seen.box.clipped(size))
            latest[seen.key] = seen.time
        ended |= set(tracking.ended)
        kinds = rng.choice(["person", "vehicle", "unknown"], 4).tolist()
        places = (Box(*box.tolist()) for box in boxes + rng.normal([step, 0, 0, 0], [2, 2, 0, 0]))
        found = [
            Detection(b, k, rng.uniform(0.4, 1), k) for b, k in zip(places, kinds, strict=True)
        ]
        looks = [Look(time, region, found) for region in tracking.wanted]


def test_a_swarm_makes_no_more_than_the_limit_of_tracks():
    tracker, rng = OnlineTracker(OnlineSettings()), np.random.default_rng(0)
    mask = np.tile(np.pad(np.full((6, 6), 255, np.uint8), 5), (15, 20))
    rgb = rng.integers(0, 256, (*mask.shape, 3), np.uint8)
    for step in range(25):
        tracker.update(Frame.from_rgb(step / 10, rgb), Foreground(mask, mask), (), 0)
    assert len(tracker._roster.tracks) == MAX_TRACKS


def test_walkers_cars_and_foxes_in_a_busy_street_have_one_id_each():
    street = busy_street()
    actors = {each.id for time in range(30) for each in street.truth(time - 0.5)}
    assert len(play(street.frames(30)).paths) == len(actors)


def test_warming_compiles_every_kernel_for_all_that_it_will_be_given():
    OnlineTracker(OnlineSettings()).warm()
    modules = blobs, flow, follow, kalman, outline, template
    kernels = [each for m in modules for each in vars(m).values() if hasattr(each, "signatures")]
    before = [len(kernel.signatures) for kernel in kernels]
    street = busy_street(crowd=8)
    watch(street, street.frames(6))
    assert [len(kernel.signatures) for kernel in kernels] == before
