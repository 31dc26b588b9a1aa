"""The exact minimum cut of a 4-connected grid in which most nodes side with the sink.

Each node with excess searches outwards for nodes with a deficit and sends them what the edges
allow. A search that finds none has enclosed a piece of the source's side, which is never visited
again. So the work follows the outlines of the foreground, and not the size of the picture.
"""

from typing import Any

import numpy as np
from numpy import int16, uint32
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

SETTLED = np.iinfo(np.int32).max
"""In place of the number of the last search that saw a node: it lies on the source's side."""
SWEEPS = 14
"""Rounds of spreading. They change only the speed: more leave less for the searches to do."""


def minimum_cut(odds: NDArray[np.int16], prices: Image) -> Image:
    """The smallest mask that maximises the sum of its `odds` less the edges that it severs.

    `odds` is (h, w), within 8,000 of zero. `prices` (2, h, w) is what it costs to part a pixel
    from its right and from its lower neighbour.
    """
    width = odds.shape[1]
    excess, room = odds.flatten(), np.empty((4, odds.size), int16)
    _spread(excess, prices.reshape(2, -1), width, room)
    mask = np.empty(odds.shape, np.uint8)
    _search(excess, room, width, mask.ravel())
    return mask


@kernel
def _spread(excess: NDArray[Any], prices: Image, width: int, room: NDArray[Any]) -> None:
    """Level `excess` (n,) between neighbours, within the `prices` (2, n) of their edges.

    It leaves in `room` (4, n) what each node can still send right, left, down and up.
    """
    limits = prices.astype(int16)
    limits[0, width - 1 :: width] = 0
    limits[1, excess.size - width :] = 0
    flows, sent = np.zeros_like(limits), np.zeros(excess.size + width, int16)
    for sweep in range(2 * SWEEPS):
        axis = sweep & 1
        step = width if axis else 1
        flow, limit, beside, out = flows[axis], limits[axis], excess[step:], sent[width:]
        for i in range(beside.size):
            wanted = int16(flow[i] + (int16(int16(excess[i] - beside[i]) * 7 + 8) >> 4))
            allowed = max(min(wanted, limit[i]), int16(-limit[i]))
            out[i], flow[i] = allowed - flow[i], allowed
        out[beside.size :] = 0
        received = sent[width - step :]
        for i in range(excess.size):
            excess[i] += received[i] - out[i]
    room[:] = 0
    for axis in range(2):
        flow, limit = flows[axis], limits[axis]
        forth, back = room[2 * axis], room[2 * axis + 1, width if axis else 1 :]
        for i in range(back.size):
            forth[i], back[i] = limit[i] - flow[i], limit[i] + flow[i]


@kernel
def _search(excess: NDArray[Any], room: NDArray[Any], width: int, mask: Image) -> None:
    """Send all the flow that still fits, and set the `mask` (n,) of the source's side."""
    steps = (1, -1, width, -width)
    # Unsigned indices spare numba its check for negative ones.
    queue, seen = np.empty(excess.size, uint32), np.zeros(excess.size, np.int32)
    came = np.empty(excess.size, np.uint8)
    search = 0
    for source in range(excess.size):
        while excess[source] > 0 and seen[source] != SETTLED:
            search += 1
            queue[0], seen[source] = source, search
            head, tail, enclosed = 0, 1, True
            while head < tail:
                node = queue[uint32(head)]
                head += 1
                if excess[node] < 0:
                    enclosed = False
                    _send(excess, room, steps, came, source, node)
                    if excess[node] < 0 or excess[source] == 0:
                        break
                for way in range(4):
                    beside = uint32(node + steps[way])
                    if room[way, node] and seen[beside] < search:
                        queue[uint32(tail)], seen[beside], came[beside] = beside, search, way
                        tail += 1
            if enclosed:
                for index in range(tail):
                    seen[queue[index]] = SETTLED
    for index in range(mask.size):
        mask[index] = 255 if seen[index] == SETTLED else 0


@kernel
def _send(
    excess: NDArray[Any],
    room: NDArray[Any],
    steps: tuple[int, int, int, int],
    came: NDArray[Any],
    source: int,
    sink: Any,
) -> None:
    """Send what fits along the path that `came` leads back on."""
    amount: int = min(excess[source], -excess[sink])
    node = np.int64(sink)
    while node != source:
        way = came[node]
        node -= steps[way]
        amount = min(amount, room[way, node])
    node = np.int64(sink)
    while node != source:
        way = came[node]
        room[way ^ 1, node] += amount
        node -= steps[way]
        room[way, node] -= amount
    excess[source] -= amount
    excess[sink] += amount
