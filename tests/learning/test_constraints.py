import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged import Learner, by_track, pn_rounds
from tests.learning.stores import CONSTRAINTS, constraints, examples_of


def correct(name, examples, scores, labels):
    scores, labels = np.array(scores, np.float32), np.array(labels, np.int8)
    return constraints([name])[name].correct(examples, scores, labels).tolist()


def test_confident_track_brings_in_the_crop_that_was_misjudged():
    scores, labels = [[5], [4], [4], [-2], [0.3], [9]], [[1], [0], [0], [0], [0], [0]]
    added = correct("track", examples_of([0, 1, 1, 1, 2, -1]), scores, labels)
    assert added == [[0], [1], [1], [1], [0], [0]]


def test_class_at_most_doubles_in_a_round_and_takes_the_surest():
    added = correct("track", examples_of(range(4)), [[5], [2], [4], [3]], [[1], [0], [0], [0]])
    assert added == [[0], [0], [1], [0]]


def test_track_that_two_classes_claim_or_that_is_barred_is_not_added():
    scores, labels = [[5, -5], [-5, 5], [4, 3.8], [4, -4]], [[1, -1], [-1, 1], [0, 0], [-1, 0]]
    assert not np.any(correct("track", examples_of(range(4)), scores, labels))


def test_crop_of_one_class_is_a_negative_for_the_others():
    added = correct("exclusive", examples_of([0, 1]), np.zeros((2, 3)), [[0, 1, 0], [0, 0, -1]])
    assert added == [[-1, 0, -1], [0, 0, 0]]


def test_empty_scene_is_no_object():
    added = correct("background", examples_of([0, -1]), np.ones((2, 2)), np.zeros((2, 2)))
    assert added == [[0, 0], [-1, -1]]


@pytest.mark.parametrize(
    ("size", "feet", "speed", "barred"),
    [
        (0.12, 0.8, 0.1, False),
        (0.04, 0.3, 0.04, False),  # the same thing, farther away
        (0.1, 0.8, 0.0, False),  # anything may stand still
        (0.4, 0.8, 0.1, True),
        (0.03, 0.8, 0.03, True),
        (0.1, 0.8, 0.7, True),
    ],
)
def test_track_of_quite_another_size_or_speed_is_not_of_the_class(size, feet, speed, barred):
    boxes = [[0, 0.7, 0.1, 0.1], [0.1, 0.7, 0.1, 0.1]]
    boxes += [[x, feet - size, size, size] for x in (0, speed)]
    examples = examples_of([0, 0, 1, 1], boxes=boxes, times=[0, 1, 0, 1])
    added = correct("geometry", examples, np.ones((4, 1)), [[1], [1], [0], [0]])
    assert added == [[0], [0], [-barred], [-barred]]


def test_geometry_passes_on_imported_tracks():
    assert correct("geometry", examples_of([0, 1]), [[1], [1]], [[1], [0]]) == [[0], [0]]


class Erratic(Learner):
    def __init__(self, random):
        self.random = random

    def fit(self, examples, labels):
        self.shape = labels.shape

    def score(self, features):
        return self.random.normal(0, 4, self.shape).astype(np.float32)


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_loop_ends_keeps_given_labels_and_gives_a_track_one_class(seed, classes):
    random = np.random.default_rng(seed)
    tracks = random.integers(-1, 12, 40)
    examples = examples_of(tracks, boxes=random.random((40, 4)), times=random.random(40))
    labels = np.where(tracks[:, None] == np.arange(classes), 1, -1).astype(np.int8)
    labels[(tracks < 0) | (tracks >= classes)] = 0
    learner = Erratic(random)
    learner.fit(examples, labels)
    last = labels
    for step in pn_rounds(learner, examples, labels, constraints(CONSTRAINTS)):
        assert np.array_equal(step.labels[last != 0], last[last != 0])
        last = step.labels
    assert (last[tracks < 0] == -1).all()
    assert (last > 0).sum(1).max() <= 1
    assert set(by_track(last > 0, tracks)[0].ravel()) <= {0, 1}


@given(st.lists(st.integers(-1, 5), max_size=30))
def test_by_track_gives_each_row_its_tracks_mean(tracks):
    tracks = np.array(tracks, np.int64)
    values = np.random.default_rng(0).random((len(tracks), 2))
    means, groups = by_track(values, tracks)
    for row, track in enumerate(tracks):
        wanted = values[row] if track < 0 else values[tracks == track].mean(0)
        assert means[groups[row]] == pytest.approx(wanted, abs=1e-6)
