"""The cheapest set of node-disjoint paths through a directed acyclic graph.

Each node is split into a way in and a way out, joined by an arc that one path can take. Shortest
paths from the source to the sink are added while they cost less than nothing. A later path may run
backwards along an earlier one, which reroutes both, so the set is optimal and not merely greedy.
"""

import heapq
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edged_plugins.kernel import kernel

Costs: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]

WORTHWHILE = 1e-9
"""A path must save this much, so that rounding errors never count as a gain."""


class Graph(NamedTuple):
    """Every link leads to a node with a higher number."""

    visits: Costs
    """(nodes,): the cost of passing through each."""
    starts: Costs
    ends: Costs
    origins: Indices
    """(links,): the node that each leaves."""
    targets: Indices
    steps: Costs
    """(links,): the cost of each."""


@kernel
def _search(
    first: Indices,
    arcs: Indices,
    heads: Indices,
    costs: Costs,
    free: NDArray[np.bool_],
    potentials: Costs,
) -> Indices:
    """Dijkstra's search from the first vertex to the last along the `free` arcs. Vertex v has
    `arcs[first[v] : first[v + 1]]`. It returns the arc that reaches each vertex. No free arc costs
    less than nothing under `potentials`; they are kept so, and the last becomes the path's cost."""
    distances = np.full(len(potentials), np.inf)
    through = np.full(len(potentials), -1)
    distances[0] = 0.0
    queue = [(0.0, 0)]
    while queue:
        distance, vertex = heapq.heappop(queue)
        if vertex == len(potentials) - 1:
            break
        if distance > distances[vertex]:
            continue
        for at in range(first[vertex], first[vertex + 1]):
            arc = arcs[at]
            if free[arc]:
                head = heads[arc]
                further = distance + max(costs[arc] + potentials[vertex] - potentials[head], 0.0)
                if further < distances[head]:
                    distances[head], through[head] = further, arc
                    heapq.heappush(queue, (further, head))
    for vertex in range(len(potentials)):
        potentials[vertex] += min(distances[vertex], distances[-1])
    return through


@kernel
def _route(first: Indices, arcs: Indices, heads: Indices, costs: Costs) -> NDArray[np.bool_]:
    """Which arcs are left free by the cheapest flow from the first vertex to the last. Even arcs
    lead to a higher vertex, and arc a ^ 1 is the way back along arc a."""
    sink = len(first) - 2
    free = np.full(len(heads), False)
    # Costs may be negative, so the first distances come from one sweep in the graph's own order.
    potentials = np.full(sink + 1, np.inf)
    potentials[0] = 0.0
    for vertex in range(sink):
        for at in range(first[vertex], first[vertex + 1]):
            arc = arcs[at]
            if arc % 2 == 0:
                free[arc] = True
                head = heads[arc]
                potentials[head] = min(potentials[head], potentials[vertex] + costs[arc])
    while True:
        through = _search(first, arcs, heads, costs, free, potentials)
        if potentials[sink] > -WORTHWHILE:
            return free
        vertex = sink
        while vertex:
            arc = through[vertex]
            free[arc], free[arc ^ 1] = False, True
            vertex = heads[arc ^ 1]


def shortest_paths(graph: Graph) -> list[list[int]]:
    """The nodes of each path, in order. All costs are finite."""
    count = len(graph.visits)
    ins, outs, sink = 2 * np.arange(count) + 1, 2 * np.arange(count) + 2, 2 * count + 1
    tails = np.concatenate([np.full(count, 0), ins, outs, outs[graph.origins]])
    heads = np.concatenate([ins, outs, np.full(count, sink), ins[graph.targets]])
    costs = np.concatenate([graph.starts, graph.visits, graph.ends, graph.steps])
    tails, heads, costs = (
        np.column_stack(both).ravel() for both in ((tails, heads), (heads, tails), (costs, -costs))
    )
    first = np.r_[0, np.bincount(tails, minlength=sink + 1).cumsum()]
    taken = ~_route(first, np.argsort(tails, kind="stable"), heads, costs)[::2]
    links = taken[3 * count :]
    after = dict(zip(graph.origins[links].tolist(), graph.targets[links].tolist(), strict=True))
    paths = [[start] for start in np.flatnonzero(taken[:count]).tolist()]
    for path in paths:
        while path[-1] in after:
            path.append(after[path[-1]])
    return paths
