"""`trajectory` and `surround`, and the measure of a constraint's quality."""

import math

import numpy as np
import pytest

from edged import Examples, Quality, constraint_quality
from edged.plugins.registry import installed

HERE, NEAR, FAR = [0.1, 0.1, 0.2, 0.2], [0.13, 0.1, 0.2, 0.2], [0.6, 0.6, 0.2, 0.2]


def corrected(name, *windows):
    """Each window is its track, its box, its time and the learner's log-odds."""
    tracks, boxes, times, odds = map(np.array, zip(*windows, strict=True))
    examples = Examples(np.zeros((len(tracks), 1)), tracks, boxes, times)
    constraint = installed().context(None).constraint(name)
    return constraint.correct(examples, odds[:, None], np.zeros((len(tracks), 1), np.int8))[:, 0]


def test_trajectory_raises_the_missed_windows_of_the_path_and_no_others():
    windows = (0, HERE, 0, -2), (0, NEAR, 0, 3), (-1, FAR, 0, -2)
    assert corrected("trajectory", *windows).tolist() == [1, 0, 0]


def test_surround_lowers_the_alarms_away_from_the_path_and_no_others():
    windows = (0, HERE, 0, 2), (-1, NEAR, 0, 2), (-1, FAR, 0, 2), (-1, FAR, 0, -3)
    assert corrected("surround", *windows).tolist() == [0, 0, -1, 0]


def test_surround_passes_where_the_object_may_be():
    assert not corrected("surround", (0, HERE, 0, 2), (-1, FAR, 1, 2)).any()
    assert not corrected("surround", (0, [np.nan] * 4, 0, 2), (-1, [np.nan] * 4, 0, 2)).any()


def test_quality_counts_the_corrections_that_contradict_the_learner():
    scores, corrections, truth = np.array(
        [(-1, 1, 1), (-1, 0, 1), (-1, 1, -1), (1, 1, 1), (1, -1, -1), (-1, -1, -1), (1, -1, 0)]
    ).T[..., None]
    quality = constraint_quality(scores, corrections, truth)
    assert quality == Quality(misses=2, right_p=1, wrong_p=1, alarms=1, right_n=1, wrong_n=0)
    twice = quality + quality
    assert (twice.p_precision, twice.p_recall, twice.n_precision, twice.n_recall) == (
        0.5,
        0.5,
        1,
        1,
    )


@pytest.mark.parametrize("wrong", [0, 2, 5, 9])
def test_constraints_that_err_by_e_have_the_eigenvalues_2e_and_0(wrong):
    quality = Quality(10, 10 - wrong, wrong, 10, 10 - wrong, wrong)
    assert quality.eigenvalues == pytest.approx((wrong / 5, 0), abs=1e-9)


def test_quality_of_nothing_is_unknown_and_arrays_must_match():
    assert math.isnan(Quality().p_precision)
    assert Quality().eigenvalues == (1, 1)
    with pytest.raises(ValueError, match="shapes"):
        constraint_quality(np.zeros((3, 1)), np.zeros((3, 1)), np.zeros(3))
