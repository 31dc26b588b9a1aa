"""The follower's kernels against NumPy, and its tracker and memory by themselves."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged import Box, Examples, Frame
from edged_plugins.followers.pn import looks as look
from edged_plugins.followers.pn.correlation import taper
from edged_plugins.followers.pn.flow import flow
from edged_plugins.followers.pn.memory import CAPACITY, FOUNDERS, Memory
from edged_plugins.followers.pn.tracker import Tracker
from edged_plugins.followers.pn.view import View

BOX = Box(140, 100, 40, 40)
_NOISE = np.random.default_rng(0).integers(0, 256, (40, 53, 3), np.uint8)
TEXTURE = cv2.resize(_NOISE, (320, 240), interpolation=cv2.INTER_CUBIC)


def moved(time, across=0.0, down=0.0, zoom=1.0):
    warp = cv2.getRotationMatrix2D(BOX.centre, 0, zoom) + np.array([[0, 0, across], [0, 0, down]])
    return View(Frame.from_rgb(time, cv2.warpAffine(TEXTURE, warp, (320, 240))))


@given(st.integers(-60, 330), st.integers(-60, 250), st.integers(1, 20), st.integers(1, 20))
def test_a_cut_averages_its_pixels_and_repeats_the_border(x, y, across, down):
    frame = Frame.from_rgb(0, TEXTURE)
    fine = np.pad(frame.planes[0], 100, "edge").repeat(2, 0).repeat(2, 1)
    under = fine[2 * y + 201 :, 2 * x + 201 :][: 4 * down, : 6 * across]
    expected = under.reshape(4, down, 6, across).mean((1, 3))
    patch = View(frame).cut([x + 0.5, y + 0.5, 3 * across, 2 * down], (6, 4))[0, 0]
    assert np.abs(patch - expected).max() <= 0.501


def test_tapering_centres_weighs_and_scales():
    planes, window = np.random.default_rng(0).random((2, 3, 8, 8), np.float32)
    weights = np.array([1, 2, 3], np.float32)
    expected = (planes - planes.mean((1, 2), keepdims=True)) * weights[:, None, None] * window[0]
    taper(planes, weights, window[0])
    assert planes == pytest.approx(expected / np.linalg.norm(expected), abs=1e-3)


def test_outlines_are_pooled_edges_less_their_mean():
    planes = np.random.default_rng(0).random((6, 2, 16, 16), np.float32)
    centre = planes[5, 0, :8, :8].copy()
    pooled = planes[:4, 1].reshape(4, 8, 2, 8, 2).sum((2, 4))
    expected = ((pooled - pooled.mean()) * centre).ravel()
    expected *= look.EDGES**0.5 / np.linalg.norm(expected)
    assert look.outlines(planes, centre)[1] == pytest.approx(expected, abs=1e-3)


def test_histograms_share_each_pixel_among_the_nearest_bins():
    patches = np.random.default_rng(0).integers(0, 256, (3, 1, 16, 16), np.uint8)
    bins, middle = np.linspace(0, 3.99, 256, dtype="f4"), np.linspace(1, 2, 16, dtype="f4")
    luma, red, blue = patches[:, 0]

    def soft(places, count):
        return np.maximum(1 - np.abs(places[..., None] - np.arange(count)), 0).reshape(4, 4, 16, -1)

    beside = (luma - luma.mean()) / (1.5 * (luma.std() + look.NOISE))
    lights = (beside / np.hypot(1, beside) + 1) / 2, np.sqrt(luma / 256)
    chromas = soft(bins[red], 5), soft(bins[blue], 5)
    expected = [
        share * np.einsum("x,byxl,byxr,byxc->blrc", middle, soft(3 * light, 4), *chromas)
        for share, light in zip((look.SHADES, look.BRIGHTNESS), lights, strict=True)
    ]
    found = look.histograms(patches, bins, middle)[0]
    assert found**2 == pytest.approx(np.ravel(expected), abs=1e-3)


@pytest.mark.parametrize(("across", "down"), [(0, 0), (3.5, -2.25), (-14, 9)])
def test_the_filter_and_the_flow_each_find_a_shift_to_within_a_pixel(across, down):
    before, after = moved(0), moved(0.1, across, down)
    expected = pytest.approx((BOX.x + across, BOX.y + down, BOX.w, BOX.h), abs=1)
    assert Tracker.on(before, BOX).locate(after, BOX).box == expected
    assert flow(before, after, BOX) == expected


@pytest.mark.parametrize("zoom", [0.98, 1.02])
def test_the_box_grows_and_shrinks_with_the_object(zoom):
    tracker, box = Tracker.on(moved(0), BOX), BOX
    for step in range(1, 21):
        view = moved(step / 8, zoom=zoom**step)
        box = tracker.adapt(view, tracker.locate(view, box)).box
    assert box.h == pytest.approx(BOX.h * zoom**20, rel=0.08)


def test_the_memory_is_bounded_and_keeps_its_first_looks():
    count = 6 * CAPACITY
    seen = np.random.default_rng(0).normal(size=(count, look.LENGTH)).astype(np.float32)
    seen /= np.linalg.norm(seen, axis=1, keepdims=True)
    memory, labels = Memory(), np.tile(np.int8([[1], [-1]]), (8, 1))
    for some in seen.reshape(-1, 16, look.LENGTH):
        memory.fit(Examples(some, np.zeros(16, int), np.zeros((16, 4)), np.zeros(16)), labels)
    assert len(memory.own) == len(memory.others) == CAPACITY
    assert np.array_equal(memory.own[:FOUNDERS], seen[: 2 * FOUNDERS : 2])
    assert np.isclose(memory.own @ seen[-2], 1).any()
