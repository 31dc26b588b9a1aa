"""The solver against SciPy's integer programming."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array

from edged_plugins.trackers.ksp.paths import Graph, shortest_paths


def optimum(graph):
    """The least cost, with one variable for each visit, start, end and link."""
    count, links = len(graph.visits), len(graph.steps)
    nodes, link = np.arange(count), 3 * count + np.arange(links)
    # What enters a node equals its visit, and so does what leaves it.
    rows = np.r_[nodes, count + nodes, nodes, count + nodes, graph.targets, count + graph.origins]
    columns = np.r_[nodes, nodes, count + nodes, 2 * count + nodes, link, link]
    signs = np.r_[-np.ones(2 * count), np.ones(2 * count + 2 * links)]
    costs = np.r_[graph.visits, graph.starts, graph.ends, graph.steps]
    balance = LinearConstraint(coo_array((signs, (rows, columns))), 0, 0)
    return milp(costs, constraints=balance, bounds=(0, 1), integrality=1).fun


def cost(graph, paths):
    """It fails on paths that share a node or take a link that is not there."""
    nodes = [node for path in paths for node in path]
    assert len(nodes) == len(set(nodes))
    steps = dict(zip(zip(graph.origins, graph.targets, strict=True), graph.steps, strict=True))
    return graph.visits[nodes].sum() + sum(
        graph.starts[path[0]] + graph.ends[path[-1]] + sum(map(steps.__getitem__, pairwise(path)))
        for path in paths
    )


@given(st.integers(0, 2**32 - 1), st.integers(1, 30), st.floats(0, 1), st.booleans())
def test_paths_through_any_graph_are_the_cheapest(seed, count, density, ties):
    random = np.random.default_rng(seed)
    origins, targets = np.argwhere(np.triu(random.random((count, count)) < density, 1)).T.copy()
    visits, starts, ends, steps = (
        random.uniform(low, high, size).round(0 if ties else 6)
        for low, high, size in ((-3, 1, count), (-1, 4, count), (0, 4, count), (0, 2, len(origins)))
    )
    graph = Graph(visits, starts, ends, origins, targets, steps)
    assert cost(graph, shortest_paths(graph)) == pytest.approx(optimum(graph), abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_paths_through_the_full_grid_of_the_paper_are_the_cheapest(seed):
    time, y, x = np.indices((10, 6, 7)).reshape(3, -1)
    near = (abs(y[:, None] - y) <= 1) & (abs(x[:, None] - x) <= 1)
    origins, targets = np.argwhere(near & (time[:, None] + 1 == time)).T.copy()
    occupancy = np.random.default_rng(seed).beta(0.4, 1.5, len(time)).clip(0.01, 0.99)
    border = (y % 5 == 0) | (x % 6 == 0)
    starts, ends = (np.where(border | (time == free), 0.0, 5.0) for free in (0, 9))
    visits = -np.log(occupancy / (1 - occupancy))
    graph = Graph(visits, starts, ends, origins, targets, np.zeros(len(origins)))
    paths = shortest_paths(graph)
    assert len(paths) > 3
    assert cost(graph, paths) == pytest.approx(optimum(graph))


def test_a_second_path_reroutes_the_first():
    # The best single path, 0 to 3, would leave no way on from 1.
    graph = Graph(
        visits=np.full(4, -5.0),
        starts=np.array([0, 0, 9, 9.0]),
        ends=np.array([9, 9, 0, 0.0]),
        origins=np.array([0, 0, 1]),
        targets=np.array([3, 2, 3]),
        steps=np.array([0, 1, 1.0]),
    )
    assert shortest_paths(graph) == [[0, 2], [1, 3]]
