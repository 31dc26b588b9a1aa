"""The kernels against plain NumPy."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged_plugins.motion.bayes import density, edges, features, light, shake
from edged_plugins.motion.bayes.blobs import SCENERY, THREAD, Blobs
from edged_plugins.motion.bayes.cover import CHURN, REST, Cover

seeds = st.integers(0, 2**32)


def texture(seed, shape=(96, 128)):
    coarse = np.random.default_rng(seed).integers(60, 160, (12, 16), np.uint8)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def described(luma):
    grey = features.halve(luma)
    flat = np.full_like(grey, 128)
    return features.describe(luma, grey, flat, flat, np.ones(grey.shape, np.float32))


@given(seeds)
def test_features_are_weighted_colours_and_gradients(seed):
    random = np.random.default_rng(seed)
    luma = random.integers(0, 256, (12, 20), np.uint8)
    cb, cr = random.integers(0, 256, (2, 6, 10), np.uint8)
    gain, grey = random.uniform(0.5, 1.5, (6, 10)).astype(np.float32), features.halve(luma)
    patches = np.lib.stride_tricks.sliding_window_view(np.pad(luma, 1, "edge"), (4, 4))[::2, ::2]
    step = np.outer([1, 1, 1, 1], [-1, -1, 1, 1]) / 4
    signed = [(c - 128.0) * features.CHROMA for c in (cb, cr)]
    signed += [(patches * s).sum(axis=(2, 3)) * features.GRADIENT for s in (step, step.T)]
    bright = (grey + float(features.PEDESTAL)) * features.LUMA * gain
    expected = np.clip([bright, *(np.array(signed) * gain + 128)], 0, 255)
    found = features.describe(luma, grey, cb, cr, gain)
    assert np.abs(found - expected)[..., :-1].max() < 1.2


@given(seeds, st.sampled_from([1, 70, density.BLOCK + 33]), st.sampled_from([20, 256]))
def test_distance_is_the_mean_of_the_nearest_two(seed, cells, levels):
    random = np.random.default_rng(seed)
    now = random.integers(0, levels, (5, cells), np.uint8)
    ring, starts = (
        random.integers(0, levels, (6, 5, cells + 9), np.uint8),
        random.integers(0, 10, 6),
    )
    distance = np.empty(cells, np.uint8)
    density.nearest(now, ring, starts, distance)
    samples = np.array([s[:, at : at + cells] for s, at in zip(ring, starts, strict=True)], int)
    apart = np.sort(np.minimum(np.abs(samples - now).sum(axis=1), 255), axis=0)
    assert np.array_equal(distance, (apart[0] + apart[1] + 1) // 2)


@given(seeds)
def test_kinship_sums_a_triangle_over_past_foreground(seed):
    random = np.random.default_rng(seed)
    now, past = random.integers(0, 20, (2, 5, 9, 11), np.uint8)
    was = random.choice(np.uint8([0, 255]), (9, 11))
    kin = density.kinship(now.reshape(5, -1), past.reshape(5, -1), was.ravel(), 11).reshape(9, 11)
    apart = np.abs(past[:3, 2:7:2, 3:8:2] - now[:3, 4:5, 5:6].astype(int)).sum(axis=0)
    assert kin[4, 5] == (np.maximum(density.REACH - apart, 0) * (was[2:7:2, 3:8:2] > 0)).sum()


@given(seeds)
def test_odds_prices_and_noise_follow_their_formulas(seed):
    random = np.random.default_rng(seed)
    distance, kin, bright = random.integers(0, 40, (3, 99), np.uint8)
    usual, empty = random.uniform(0, [[9], [100]], (2, 99)).astype(np.float32)
    noise = density.noise_in(distance)
    assert noise == min(density.LOUDEST, density.NOISE * np.sort(distance[::7])[15 // 4])
    floor = np.minimum(density.DARK_FLOOR + density.FLOOR_RISE * empty, density.FLOOR)
    bandwidth = floor + density.SWELL * np.maximum(usual - noise, 0) + density.GRAIN * noise
    odds = density.EVEN * (distance / (2 * bandwidth) - 1) + density.KIN * kin
    assert np.abs(density.log_odds(distance, usual, empty, kin, noise, 2.0) - odds).max() < 1.01
    change = (bright - empty).reshape(9, 11)
    prices = density.PRICE / (1 + np.abs(np.diff(change, axis=0)) / density.STEP)
    assert np.abs(density.edge_prices(bright, empty, 11)[1, :88] - prices.ravel()).max() < 1.01


@given(seeds, st.integers(-4, 4), st.integers(-4, 4))
def test_shift_is_found_to_the_pixel(seed, across, down):
    empty = texture(seed)
    assert shake.find_shift(np.roll(empty, (down, across), (0, 1)), empty) == (across, down)


def test_gain_undoes_a_slope_of_light_but_not_an_object():
    empty, slope = texture(1), np.linspace(0.7, 1.3, 128)
    grey = ((empty + 16.0) * slope - 16).astype(np.uint8)
    grey[40:56, 60:72] = 10
    gain = light.gain(grey, empty, np.zeros_like(grey))
    assert np.abs(gain * slope - 1).max() < 0.08


def test_outline_is_refined_to_the_pixel():
    empty = np.full((40, 40), 50, np.uint8)
    luma, cut = empty.copy(), np.zeros((20, 20), np.uint8)
    luma[11:29, 10:30], cut[5:15, 5:15] = 200, 255
    assert np.count_nonzero((edges.refine(cut, luma, empty) > 127) != (luma == 200)) <= 4


@pytest.mark.parametrize("ghost", [False, True])
def test_blob_is_a_ghost_if_its_outline_is_in_the_background(ghost):
    empty = texture(2)
    full, cut = empty.copy(), np.zeros((48, 64), np.uint8)
    full[30:60, 50:80], cut[15:30, 25:40] = 250, 255
    now, then = (empty, full) if ghost else (full, empty)
    mean, rested = described(then).astype(np.float32), np.zeros(cut.shape, np.float32)
    scenery = Blobs(cut, described(now), mean, rested).mask(SCENERY)
    assert np.array_equal(scenery, cut) if ghost else scenery is None


def test_thread_is_told_from_a_thin_walker():
    cut = np.zeros((48, 64), np.uint8)
    cut[1:47, 10:12], cut[20:34, 30:33] = 255, 255
    empty = texture(3)
    now = described(np.where(cut.repeat(2, 0).repeat(2, 1), np.uint8(255), empty))
    mean, rested = described(empty).astype(np.float32), np.zeros(cut.shape, np.float32)
    threads = Blobs(cut, now, mean, rested).mask(THREAD)
    assert threads[:, 10].any() and not threads[:, 30:].any()


def test_cover_times_rest_and_unrest():
    """The cells are background, at rest, held at rest, and flickering."""
    cover = Cover(np.zeros((1, 4), np.uint8), absorb=100.0)
    cut, held = np.uint8([[0, 255, 255, 255]]), np.uint8([[0, 0, 255, 0]])
    for second in range(int(CHURN)):
        cover.advance(np.uint8([[0, 0, 0, 50 + 50 * (second % 2)]]), cut, held, 1.0)
    assert cover.rested[0].tolist() == pytest.approx([0, CHURN, REST, 0])
    assert cover.resting[0].tolist() == [0, 255, 255, 0]
    assert cover.stale[0].tolist() == [0, 0, 0, 255]
