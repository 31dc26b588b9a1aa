"""The exact minimum cut of a 4-connected grid in which most nodes side with the sink.

A node's odds are its excess, or its deficit if negative. Vectorised sweeps level these between
neighbours, which sends most of the flow. Then each round finds the shortest paths to the deficits
and pushes what excess is left along them. A node with no such path lies on the source's side and is
never visited again, so the work follows the outlines of the foreground and not the whole picture.
"""

from typing import Any

import numpy as np
from numpy import int16, uint32
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel

SWEEPS = 10
"""Sweeps of levelling. They change only the speed: more leave less for the rounds to do."""


def minimum_cut(odds: NDArray[np.int16], prices: Image) -> Image:
    """The largest mask that maximises the sum of its `odds` less the edges that it severs.

    `odds` is (h, w), within 8,000 of zero. `prices` (2, h, w) is what it costs to part a pixel
    from its right and from its lower neighbour.
    """
    width = odds.shape[1]
    mask = np.zeros(odds.shape, np.uint8)
    if odds.max() < 0:
        return mask
    excess, room = odds.flatten(), np.empty((4, odds.size), int16)
    _level(excess, prices.reshape(2, -1), width, room)
    _drain(excess, room, width, mask.ravel())
    return mask


@kernel
def _level(excess: NDArray[Any], prices: Image, width: int, room: NDArray[Any]) -> None:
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
def _drain(excess: NDArray[Any], room: NDArray[Any], width: int, mask: Image) -> None:
    """Send all the flow that still fits, and set the `mask` (n,) of what reaches no deficit."""
    steps = (1, -1, width, -width)
    live, queue = np.empty(excess.size, uint32), np.empty(excess.size, uint32)
    ways, count = np.empty(excess.size, np.uint8), 0
    for index in range(excess.size):
        live[count] = index
        count += excess[index] >= 0
    sent = True
    while sent:
        reached = queue[: _find_ways(live[:count], excess, room, steps, mask, ways, queue)]
        sent, count = False, 0
        for node in reached[::-1]:
            live[count] = node
            count += 1
            if excess[node] > 0:
                way = ways[node]
                beside, amount = uint32(node + steps[way]), min(excess[node], room[way, node])
                if -amount <= excess[beside] < 0:
                    live[count] = beside
                    count += 1
                excess[node] -= amount
                excess[beside] += amount
                room[way, node] -= amount
                room[way ^ 1, beside] += amount
                sent = True


@kernel
def _find_ways(
    live: NDArray[Any],
    excess: NDArray[Any],
    room: NDArray[Any],
    steps: tuple[int, int, int, int],
    mask: Image,
    ways: NDArray[Any],
    queue: NDArray[Any],
) -> int:
    """Search back from the deficits through the `live` nodes, and return how many are reached.

    These come into `queue`, nearest first, with their first step in `ways`. The others are masked.
    """
    head = tail = 0
    for node in live:
        mask[node] = 255
        for way in range(4):
            if room[way, node] and excess[uint32(node + steps[way])] < 0:
                mask[node], ways[node], queue[tail] = 0, way, node
                tail += 1
                break
    while head < tail:
        node = queue[head]
        head += 1
        for way in range(4):
            other = node - steps[way]
            if 0 <= other < mask.size and mask[other] and room[way, other]:
                mask[other], ways[other], queue[tail] = 0, way, other
                tail += 1
    return tail
