"""Cells against OpenCV."""

import cv2
import numpy as np
import pytest

from edged_plugins.ferns.cells import EDGES, NOISE, REACH, USUAL, cells


@pytest.mark.parametrize("size", [(2, 2), (16, 12), (30, 44)])
def test_cells_hold_mean_colours_and_shares_of_the_edges_around(size):
    picture = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    half = size[1] // 2, size[0] // 2
    luma = np.pad(picture[..., 0].astype(np.float32), 1, "edge")
    dx, dy = luma[1:-1, 2:] - luma[1:-1, :-2], luma[2:, 1:-1] - luma[:-2, 1:-1]
    slopes = np.abs(np.dstack([dx, dy, (dx + dy) / 2**0.5, (dx - dy) / 2**0.5]))
    edges = cv2.resize(np.maximum(slopes - slopes.mean(2, keepdims=True), 0), half)
    inside, count = (
        cv2.blur(values, (REACH, REACH), borderType=cv2.BORDER_CONSTANT)
        for values in (edges.sum(2), np.ones(half[::-1], np.float32))
    )
    shares = np.minimum(USUAL * edges / (inside / count + NOISE)[..., None], 255)

    found = cells(picture[None])[:, 0].transpose(1, 2, 0).astype(float)
    assert np.abs(found[..., :EDGES] - cv2.resize(picture, half)).max() <= 1
    assert np.abs(found[..., EDGES:] - shares).max() <= 1.01
