"""The exact minimum cut of a 4-connected grid in which most nodes side with the sink.

Each node with excess searches outwards for nodes with a deficit and sends them what the edges
allow. A search that finds none has enclosed a piece of the source's side, which is never visited
again. So the work follows the outlines of the foreground, and not the size of the picture.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

SETTLED = np.iinfo(np.int32).max
"""In place of the number of the last search that saw a node: it lies on the source's side."""


def minimum_cut(odds: NDArray[np.int16], across: Image, down: Image) -> Image:
    """The smallest mask that maximises the sum of its `odds` less the edges that it severs.

    `odds` is (h, w). `across` (h, w - 1) and `down` (h - 1, w) are the uint8 prices of parting a
    pixel from its right and its lower neighbour.
    """
    height, width = odds.shape
    room = np.zeros((4, height, width), np.int16)
    room[0, :, :-1] = room[1, :, 1:] = across
    room[2, :-1] = room[3, 1:] = down
    seen = np.zeros(odds.size, np.int32)
    _flow(odds.flatten(), room.reshape(4, -1), width, np.flatnonzero(odds > 0), seen)
    return (seen == SETTLED).view(np.uint8).reshape(odds.shape) * np.uint8(255)


@kernel
def _flow(
    excess: NDArray[Any], room: NDArray[Any], width: int, sources: NDArray[Any], seen: NDArray[Any]
) -> None:
    """Send the most flow. `room` (4, n) is what each node can send right, left, down and up."""
    steps = (1, -1, width, -width)
    for node in sources:
        # A node that can fill all its edges is settled, and helps to settle the next.
        if excess[node] > room[0, node] + room[1, node] + room[2, node] + room[3, node]:
            seen[node] = SETTLED
            for way in range(4):
                if room[way, node]:
                    excess[node + steps[way]] += room[way, node]
                    room[way ^ 1, node + steps[way]] = 0
    queue = np.empty(excess.size, np.int32)
    came = np.empty(excess.size, np.uint8)
    search = 0
    for source in range(excess.size):
        while excess[source] > 0 and seen[source] != SETTLED:
            search += 1
            queue[0], seen[source] = source, search
            head, tail, enclosed, blocked = 0, 1, True, False
            while head < tail and excess[source] > 0 and not blocked:
                node = queue[head]
                head += 1
                if excess[node] < 0:
                    enclosed = False
                    blocked = _send(excess, room, steps, came, source, node) == 0
                for way in range(4):
                    beside = node + steps[way]
                    if room[way, node] and seen[beside] < search:
                        queue[tail], seen[beside], came[beside] = beside, search, way
                        tail += 1
            if enclosed:
                for index in range(tail):
                    seen[queue[index]] = SETTLED


@kernel
def _send(
    excess: NDArray[Any],
    room: NDArray[Any],
    steps: tuple[int, int, int, int],
    came: NDArray[Any],
    source: int,
    sink: int,
) -> int:
    """Send what fits along the path that `came` leads back on, and return how much."""
    amount: int = min(excess[source], -excess[sink])
    node = sink
    while node != source:
        way = came[node]
        node -= steps[way]
        amount = min(amount, room[way, node])
    node = sink
    while node != source:
        way = came[node]
        room[way ^ 1, node] += amount
        node -= steps[way]
        room[way, node] -= amount
    excess[source] -= amount
    excess[sink] += amount
    return amount
