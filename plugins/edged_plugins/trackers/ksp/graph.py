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
OUTSIDE = 1.2
"""The same after a door: what vanishes there has most likely left."""
ELSEWHERE = 1.2
"""The cost of starting or ending away from a door: what half a second in plain view earns."""
DOOR = 0.3
"""The share of that which a door costs. At nothing, a path along the border would fall apart."""
MOVE = 0.03
"""The cost of a second at a speed of one's own size a second. It grows with the square."""
SWERVE = 0.4
"""The same for departing from a velocity that is known."""
RESIZE = 0.2
"""The cost of a width or height that changes by a factor of e."""
EMERGE = 0.05
"""The same at a door, where a thing comes into view bit by bit."""
RECOLOUR = 0.003
"""The cost of each level by which the colours change."""
GAPS = (1e-6, 0.2, 0.5, 1.0, 1.5, 2.2, 4.0, math.inf)
"""Links are sorted by the seconds that they hide for, up to each of these."""
CHOICES = 3
"""A peak keeps its cheapest links of each sort. That bounds the work in a crowd or in snow."""
LINKED = -1e3
"""The cost of starting where the last window ended: so low that a path always does."""

TIME, SECONDS, COLUMN, ROW, X, Y, W, H, ACROSS, DOWN, STIFFNESS, AT_DOOR, COLOURS = range(13)
"""The columns of a table of peaks. X and Y are the centre, and ACROSS and DOWN its velocity."""


def _row(peak: Peak) -> tuple[float, ...]:
    place = *peak.cell, *peak.box.centre, peak.box.w, peak.box.h
    motion = (*peak.velocity, SWERVE) if peak.velocity else (0, 0, MOVE)
    return peak.time, peak.seconds, *place, *motion, peak.door, *peak.colours


@kernel
def _step(a: Costs, b: Costs, speed: float, dearest: float) -> float:
    """The cost of the link between two rows, or at least `dearest` if there is none."""
    elapsed = b[TIME] - a[TIME]
    if elapsed <= 0 or max(abs(b[COLUMN] - a[COLUMN]), abs(b[ROW] - a[ROW])) >= speed * elapsed + 1:
        return dearest
    off = (b[X] - a[X] - a[ACROSS] * elapsed) ** 2 + (b[Y] - a[Y] - a[DOWN] * elapsed) ** 2
    cost: float = a[STIFFNESS] * off / (max(a[W] * a[H], b[W] * b[H]) * elapsed)
    cost += max(elapsed - b[SECONDS], 0.0) * (OUTSIDE if a[AT_DOOR] else EMPTY)
    if cost < dearest:
        change = math.log(b[W] / a[W]) ** 2 + math.log(b[H] / a[H]) ** 2
        cost += change * (EMERGE if a[AT_DOOR] and b[AT_DOOR] else RESIZE)
        for k in range(COLOURS, len(a)):
            cost += RECOLOUR * abs(b[k] - a[k])
    return cost


@kernel
def _link(
    table: Costs, first: int, speed: float, patience: float, dearest: float
) -> tuple[Indices, Costs]:
    """Targets and costs (peaks, gaps, CHOICES) of the cheapest links from each row of `table` to
    the rows from `first` on, which are in order of time. Unused places cost `dearest`. A link
    covers up to `speed` cells a second, and hides for up to `patience` seconds."""
    targets = np.zeros((len(table), len(GAPS), CHOICES), np.int64)
    steps = np.full(targets.shape, dearest)
    for i in range(len(table)):
        gap = 0
        for j in range(max(i + 1, first), len(table)):
            hidden = table[j, TIME] - table[j, SECONDS] - table[i, TIME]
            if hidden > patience + GAPS[0]:
                break
            while hidden > GAPS[gap]:
                gap += 1
            cost, target = _step(table[i], table[j], speed, steps[i, gap, -1]), j
            for rank in range(CHOICES):
                if cost < steps[i, gap, rank]:
                    cost, steps[i, gap, rank] = steps[i, gap, rank], cost
                    target, targets[i, gap, rank] = targets[i, gap, rank], target
    return targets, steps


def build(peaks: Sequence[Peak], linked: int, now: float, settings: KspSettings) -> Graph:
    """The graph of these peaks. The first `linked` end the paths of earlier windows, and the rest
    are in order of time."""
    table = np.array([_row(peak) for peak in peaks])
    occupancy = np.array([peak.occupancy for peak in peaks])
    # A start must be paid for within one window, however short that is.
    price = ELSEWHERE * min(1.0, settings.delay / 2)
    starts = np.array([price * DOOR if peak.door else price for peak in peaks])
    # The last layer is free to all, and a path may wait for it in empty cells.
    ends = np.minimum(starts, EMPTY * (now - table[:, TIME]))
    starts[:linked] = LINKED
    # A link that costs more than an end and a start is never taken.
    speed, dearest = settings.max_speed * CELLS, 2 * price
    targets, steps = _link(table, linked, speed, settings.lost_seconds, dearest)
    used = steps < dearest
    links = np.nonzero(used)[0], targets[used], steps[used]
    return Graph(np.log(1 / occupancy - 1) * table[:, SECONDS], starts, ends, *links)
