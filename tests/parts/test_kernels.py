"""Each kernel of the part model against plain NumPy or SciPy."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from scipy.optimize import minimize

from edged_plugins.parts.component import PART
from edged_plugins.parts.hog import CELL, CHANNELS, CLIP, MIRRORED, NOISE, Level, hog, pyramid
from edged_plugins.parts.matching import responses, transform
from edged_plugins.parts.svm import calibrate, solve
from edged_plugins.parts.training import blank, with_parts

randoms = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def plain_hog(image):
    padded = np.pad(image.astype(float), 1, "edge")
    down, across = padded[2:, 1:-1] - padded[:-2, 1:-1], padded[1:-1, 2:] - padded[1:-1, :-2]
    direction = np.rint(np.arctan2(down, across) / (2 * np.pi) * 18) % 18
    # An upright gradient lies between two directions, and the columns take turns.
    odd = np.arange(image.shape[1]) % 2
    direction = np.where(across == 0, np.where(down > 0, 4 + odd, 14 - odd), direction)
    votes = np.hypot(down, across)[..., None] * (direction[..., None] == np.arange(18))
    rows, columns = (
        np.maximum(1 - abs((np.arange(n) + 0.5) / CELL - 0.5 - np.arange(n // CELL)[:, None]), 0)
        for n in image.shape
    )
    signed = np.einsum("ry,cx,yxd->rcd", rows, columns, votes, optimize=True)
    unsigned = signed[..., :9] + signed[..., 9:]
    blocks = sliding_window_view(np.pad((unsigned**2).sum(-1), 1, "edge"), (2, 2)).sum((2, 3))
    gains = sliding_window_view((blocks + NOISE**2) ** -0.5, (2, 2)).reshape(
        *signed.shape[:2], 4, 1
    )
    signed, unsigned = (np.minimum(each[:, :, None] * gains, CLIP) for each in (signed, unsigned))
    return np.dstack([signed.sum(2) / 2, unsigned.sum(2) / 2, signed.sum(3) / 18**0.5])


@given(randoms, st.integers(1, 6), st.integers(1, 6), st.sampled_from([4, 256]))
def test_hog_is_that_of_the_paper(random, rows, columns, contrast):
    images = random.integers(contrast, size=(2, rows * CELL, columns * CELL), dtype=np.uint8)
    np.testing.assert_allclose(hog(images), [plain_hog(image) for image in images], atol=1e-4)


@given(randoms)
def test_hog_of_a_mirror_image_is_a_permutation(random):
    images = random.integers(256, size=(1, 24, 32), dtype=np.uint8)
    np.testing.assert_allclose(hog(images[..., ::-1]), hog(images)[:, :, ::-1, MIRRORED], atol=1e-4)


def test_a_pyramid_has_even_steps_and_parts_an_octave_below_roots():
    levels = sorted(pyramid(np.zeros((200, 256), np.uint8), 3, 4), key=lambda level: level[0])
    np.testing.assert_allclose([cell for cell, _ in levels], 8 * 2 ** (np.arange(8) / 3))
    for cell, (coarse, fine) in levels:
        assert coarse.shape[1:3] == (fine.shape[1] // 2, fine.shape[2] // 2)
        assert coarse.shape[2] == pytest.approx(256 / cell, abs=1)


@given(randoms, st.integers(1, 5), st.integers(1, 5))
def test_responses_are_correlations(random, high, wide):
    cells = random.random((2, 5, 7, CHANNELS), np.float32)
    filters = random.standard_normal((3, high, wide, CHANNELS), np.float32)
    windows = sliding_window_view(cells, (high, wide), (1, 2))
    expected = np.einsum("nrckyx,fyxk->fnrc", windows, filters)
    np.testing.assert_allclose(responses(cells, filters), expected, atol=1e-3)


@given(randoms, st.integers(1, 30), st.floats(-1, 1), st.floats(0.01, 2), st.integers(0, 5))
def test_the_distance_transform_finds_the_best_place(random, length, slope, curve, first):
    lines = random.standard_normal((2, 3, length), np.float32).round(1)
    moves = np.arange(length) - (first + 2 * np.arange(9))[:, None, None]
    every = lines[:, None] - slope * moves - curve * moves**2
    best, places = transform(lines, slope, curve, first, 9)
    np.testing.assert_allclose(best, every.max(-1), atol=1e-3)
    np.testing.assert_allclose(
        best, np.take_along_axis(every, places[..., None], -1)[..., 0], atol=1e-3
    )


def any_component(random):
    component = with_parts(blank(-0.5), 3)
    weights = random.standard_normal(len(component.weights), np.float32) / 4
    anchors = random.integers(2 * np.array(component.shape) - PART + 1, size=(3, 2), dtype=np.int32)
    return replace(component.with_weights(weights, 0.3), anchors=anchors)


@given(randoms)
def test_a_window_scores_its_root_and_its_best_placed_parts(random):
    component = any_component(random)
    level = Level.of(random.integers(256, size=(1, 96, 64), dtype=np.uint8))
    expected = responses(level.coarse, component.root[None])[0, 0] + component.bias
    for part, response in enumerate(responses(level.fine, component.parts)[:, 0]):
        slopes, curves = component.costs[part].T
        for root in np.ndindex(expected.shape):
            moves = (
                np.dstack(np.indices(response.shape)) - component.anchors[part] - 2 * np.array(root)
            )
            expected[root] += (response - moves @ slopes - moves**2 @ curves).max()
    np.testing.assert_allclose(component.match(level)[0][0], expected, atol=1e-3)


@given(randoms)
def test_training_sees_the_score_that_matching_gives(random):
    component = any_component(random)
    images = random.integers(256, size=(4, *2 * CELL * np.array(component.shape)), dtype=np.uint8)
    windows = Level.of(images)
    scores, places = component.match(windows)
    linear = component.vectors(windows, places) @ component.weights + component.bias
    np.testing.assert_allclose(scores.ravel(), linear, atol=1e-3)
    flipped = Level.of(np.array([cv2.flip(image, 1) for image in images]))
    np.testing.assert_allclose(component.mirrored.match(flipped)[0], scores, atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_svm_comes_close_to_the_optimum(seed):
    random, limit = np.random.default_rng(seed), 0.05
    positives, negatives = random.standard_normal((2, 40, 70), np.float32) / 4
    positives += 0.1
    weights, bias, _ = solve(positives, negatives, np.zeros(70, np.float32), (limit, limit))
    rows, signs = np.vstack([positives, negatives]), np.repeat([1, -1], 40)
    signed = np.column_stack([rows - rows.mean(0), np.ones(80)]) * signs[:, None]
    gram = signed @ signed.T
    dual = minimize(
        lambda a: (a @ gram @ a / 2 - a.sum(), gram @ a - 1),
        np.zeros(80),
        jac=True,
        bounds=[(0, limit)] * 80,
    )
    np.testing.assert_allclose(signs * (rows @ weights + bias), gram @ dual.x, atol=0.05)


def test_calibration_recovers_known_odds():
    # Unit normals at 1 and at -1.5 have log-odds of 2.5 x + 0.625.
    noise = np.random.default_rng(0).standard_normal((2, 5000), np.float32)
    assert calibrate(noise[0] + 1, noise[1, :2000] - 1.5) == pytest.approx((2.5, 0.625), abs=0.2)
