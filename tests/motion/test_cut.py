"""The minimum cut against SciPy's maximum flow."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from edged_plugins.motion.bayes.cut import minimum_cut


def reference_cut(odds, prices):
    """What reaches the sink no more after a maximum flow: the largest of the minimum cuts."""
    nodes = np.arange(odds.size).reshape(odds.shape)
    source, sink = odds.size, odds.size + 1
    edges = [
        (np.full_like(nodes, source), nodes, np.maximum(odds, 0)),
        (nodes, np.full_like(nodes, sink), np.maximum(-odds, 0)),
    ]
    for a, b, price in (
        (nodes[:, :-1], nodes[:, 1:], prices[0, :, :-1]),
        (nodes[:-1], nodes[1:], prices[1, :-1]),
    ):
        edges += [(a, b, price), (b, a, price)]
    tails, heads, room = (np.concatenate([e[i].ravel() for e in edges]) for i in range(3))
    graph = csr_array((room.astype(np.int32), (tails, heads)), shape=(sink + 1, sink + 1))
    left = (graph - maximum_flow(graph, source, sink).flow) > 0
    return ~np.isin(nodes, breadth_first_order(left.T, sink, return_predecessors=False)) * 255


@given(st.integers(1, 14), st.integers(1, 14), st.integers(0, 255), st.integers(0, 2**32))
def test_cut_of_any_small_grid_is_the_minimum(height, width, dearest, seed):
    random = np.random.default_rng(seed)
    odds = random.integers(-200, 200, (height, width)).astype(np.int16)
    prices = random.integers(0, dearest + 1, (2, height, width)).astype(np.uint8)
    assert np.array_equal(minimum_cut(odds, prices), reference_cut(odds, prices))


@pytest.mark.parametrize("seed", range(4))
def test_cut_of_a_picture_of_noisy_blobs_is_the_minimum(seed):
    random = np.random.default_rng(seed)
    blobs = cv2.resize(random.normal(-15, 50, (9, 12)), (120, 90))
    odds = (blobs + random.normal(0, 40, blobs.shape)).astype(np.int16)
    prices = random.integers(10, 80, (2, 90, 120)).astype(np.uint8)
    mask = minimum_cut(odds, prices)
    assert 0 < mask.mean() < 255
    assert np.array_equal(mask, reference_cut(odds, prices))


@pytest.mark.parametrize("odds", [-5, 0, 5])
def test_grid_of_one_mind_is_not_cut(odds):
    mask = minimum_cut(np.full((6, 7), odds, np.int16), np.full((2, 6, 7), 40, np.uint8))
    assert (mask == (255 if odds >= 0 else 0)).all()
