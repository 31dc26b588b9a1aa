"""Prices the ways through a window of layers.

An occupied cell costs -log(p / (1 - p)) for each second of its layer. Empty cells all cost the
same, so a run through them is a single link, and only peaks are nodes. Time and memory then follow
what moves, and not the size of the grid.
"""

import math
from collections.abc import Sequence

import numpy as np

from edged_plugins.kernel import kernel
from edged_plugins.trackers.ksp import KspSettings
from edged_plugins.trackers.ksp.grid import CELLS, Peak
from edged_plugins.trackers.ksp.paths import Costs, Graph, Indices

EMPTY = 0.4
"""The cost of a second in empty cells. It is low, since things do hide behind each other."""
ELSEWHERE = 1.2
"""The cost of starting or ending away from a door: what half a second in plain view earns."""
DOOR = 0.3
"""The share of that which a door costs. At nothing, a path along the border would fall apart."""
MOVE = 0.03
"""The cost of a second at a speed of one's own size a second. It grows with the square."""
RESIZE = 0.1
"""The cost of a width or height that changes by a factor of e."""
RECOLOUR = 0.002
"""The cost of each level by which the colours change."""
LINKED = -1e3
"""The cost of starting where the last window ended: so low that a path always does."""


@kernel
def _link(
    table: Costs, first: int, speed: float, patience: float, dearest: float
) -> tuple[Indices, Indices, Costs]:
    """Origins, targets and costs of the links that cost less than `dearest` and lead to a row of
    `table` from `first` on. A row is a peak's time, layer's seconds, cell, box and colours. A link
    covers up to `speed` cells a second, and hides for up to `patience` seconds."""
    origins, targets, steps = [0][:0], [0][:0], [0.0][:0]
    for i in range(len(table)):
        for j in range(max(i + 1, first), len(table)):
            a, b = table[i], table[j]
            elapsed = b[0] - a[0]
            hidden = max(elapsed - b[1], 0.0)
            cells = max(abs(b[2] - a[2]), abs(b[3] - a[3]))
            if elapsed <= 0 or hidden > patience + 1e-6 or cells > math.ceil(speed * elapsed):
                continue
            across, down = b[4] - a[4] + (b[6] - a[6]) / 2, b[5] - a[5] + (b[7] - a[7]) / 2
            moved = (across**2 + down**2) / max(a[6] * a[7], b[6] * b[7])
            cost = EMPTY * hidden + MOVE * moved / elapsed
            if cost < dearest:
                cost += RESIZE * (math.log(b[6] / a[6]) ** 2 + math.log(b[7] / a[7]) ** 2)
                for k in range(8, len(a)):
                    cost += RECOLOUR * abs(b[k] - a[k])
            if cost < dearest:
                origins.append(i)
                targets.append(j)
                steps.append(cost)
    return np.array(origins), np.array(targets), np.array(steps)


def build(peaks: Sequence[Peak], linked: int, now: float, settings: KspSettings) -> Graph:
    """The graph of these peaks. The first `linked` end the paths of earlier windows, and the rest
    are in order of time."""
    table = np.array([(p.time, p.seconds, *p.cell, *p.box, *p.colours) for p in peaks])
    occupancy = np.array([peak.occupancy for peak in peaks])
    # A start must be paid for within one window, however short that is.
    price = ELSEWHERE * min(1.0, settings.delay / 2)
    starts = np.array([price * DOOR if peak.door else price for peak in peaks])
    # The last layer is free to all, and a path may wait for it in empty cells.
    ends = np.minimum(starts, EMPTY * (now - table[:, 0]))
    starts[:linked] = LINKED
    links = _link(table, linked, settings.max_speed * CELLS, settings.lost_seconds, 2 * price)
    return Graph(np.log(1 / occupancy - 1) * table[:, 1], starts, ends, *links)
