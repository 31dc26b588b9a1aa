"""The fern kernels against plain NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged_plugins.ferns.draw import colour, draw, shading
from edged_plugins.ferns.kernels import (
    ACROSS,
    DOWN,
    LEVEL,
    MEAN,
    SIDES,
    descend,
    leaves,
    map_index,
    responses,
    scan,
    total,
)

WINDOW = 10
TESTS = draw([[shading] * 4, [shading, shading, colour, colour]], 6, WINDOW)
pictures = st.builds(
    lambda seed, h, w: np.random.default_rng(seed).integers(0, 256, (3, h, w), np.uint8),
    st.integers(0, 1000),
    st.integers(WINDOW, 40),
    st.integers(WINDOW, 40),
)


@given(pictures, st.sampled_from(SIDES))
def test_responses_are_the_mean_and_the_differences_of_halves(planes, side):
    squares = np.lib.stride_tricks.sliding_window_view(planes[1], (side, side)).astype(float)
    half, both = side // 2, (2, 3)
    expected = {
        MEAN: squares.mean(both),
        ACROSS: LEVEL + (squares[..., half:] - squares[..., :half]).mean(both) / 2,
        DOWN: LEVEL + (squares[..., half:, :] - squares[..., :half, :]).mean(both) / 2,
    }
    maps = responses(planes)[:, : squares.shape[0], : squares.shape[1]]
    for response, values in expected.items():
        assert np.abs(maps[map_index(1, side, response)] - values).max() <= 1.5


@given(pictures)
def test_a_leaf_is_numbered_by_the_answers_of_its_tests(planes):
    maps = responses(planes)
    row, column = planes.shape[1] - WINDOW, planes.shape[2] - WINDOW
    answers = maps[TESTS[..., 0], row + TESTS[..., 1], column + TESTS[..., 2]] > TESTS[..., 3]
    found = leaves(maps, TESTS, np.array([row * planes.shape[2] + column]))
    assert found.tolist() == np.packbits(answers, axis=1).T.tolist()


@given(pictures)
def test_a_scan_scores_every_window_as_if_it_were_asked_alone(planes):
    maps = responses(planes)
    weights = np.random.default_rng(0).normal(size=(len(TESTS), 256)).astype(np.float32)
    scores = scan(maps, TESTS, weights, WINDOW)
    rows, columns = np.indices((planes.shape[1] - WINDOW + 1, planes.shape[2] - WINDOW + 1))
    found = leaves(maps, TESTS, (rows * planes.shape[2] + columns).ravel())
    expected = weights[np.arange(len(TESTS)), found].sum(axis=1)
    assert scores.ravel() == pytest.approx(expected, abs=1e-4)
    assert total(found, weights) == pytest.approx(expected, abs=1e-4)


def test_descent_ends_where_the_squared_hinge_loss_is_flat():
    random = np.random.default_rng(0)
    found = random.integers(0, 4, (40, 8), np.uint8)
    goals = random.integers(0, 2, 40).astype(np.float32)
    weights, slack = np.zeros((8, 4), np.float32), 0.2
    descend(found, goals, np.full(40, slack, np.float32), np.tile(np.arange(40), 200), weights)
    signs = 2 * goals - 1
    short = np.maximum(signs * (goals - total(found, weights)), 0)
    expected = np.einsum("n,nfl->fl", signs * short / slack, np.eye(4)[found]) / 8
    assert weights == pytest.approx(expected, abs=1e-3)
