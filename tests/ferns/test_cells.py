"""Edges and cells against NumPy and OpenCV."""

import cv2
import numpy as np
import pytest

from edged_plugins.ferns.cells import BATCH, EDGES, GAIN, NOISE, cells, window_leaves
from edged_plugins.ferns.edges import edges
from edged_plugins.ferns.scouts import SIDE, TESTS


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


@pytest.mark.parametrize("size", [(2, 2), (16, 12), (30, 44)])
def test_edges_are_shares_of_the_slope_around(size):
    pictures, half = noise(2, *size), (size[1] // 2, size[0] // 2)
    luma, dx, dy = pictures[1].astype(np.float32), *np.zeros((2, *size), np.float32)
    dx[1:-1, 1:-1], dy[1:-1] = luma[1:-1, 2:] - luma[1:-1, :-2], luma[2:] - luma[:-2]
    slopes = np.abs([dx, dy, (dx + dy) / 2**0.5, (dx - dy) / 2**0.5])
    mean = slopes.mean(0)
    around = cv2.blur(cv2.resize(mean, half), (5, 5), borderType=cv2.BORDER_REPLICATE)
    fine = [*np.maximum(slopes - mean, 0), dx, dy]
    expected = np.array([cv2.resize(plane, half) / (around + 3) for plane in fine])
    assert edges(pictures, 3.0)[:, 1] == pytest.approx(expected, abs=1e-3)


def test_cells_hold_mean_colours_and_edges():
    pictures = noise(3, 16, 12, 3)
    found = cells(pictures)[:, 2].astype(float)
    assert np.abs(found[:EDGES] - pictures[2].reshape(8, 2, 6, 2, 3).mean((1, 3)).T.mT).max() <= 1
    strengths = edges(pictures[..., 0].copy(), NOISE)[:4, 2]
    assert np.abs(found[EDGES:] - np.minimum(GAIN * strengths, 255)).max() <= 1


def test_a_window_has_the_same_leaves_in_any_company():
    pictures = noise(BATCH + 2, SIDE, SIDE, 3)
    alone = [window_leaves(picture[None], TESTS)[0] for picture in pictures]
    assert np.array_equal(window_leaves(pictures, TESTS), alone)
