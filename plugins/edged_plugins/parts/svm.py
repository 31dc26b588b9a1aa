"""The convex step of the latent SVM, and turning its margins into log-odds."""

import numpy as np
from numpy.typing import NDArray

from edged_plugins.kernel import kernel
from edged_plugins.parts.hog import Floats

PASSES = 10
"""Over the examples. The margins then lie within a few hundredths of the optimum's."""
LANES = 64
"""Partial sums in a dot product. The compiler may not reorder one sum, but it vectorises many."""
USUAL = (3.0, 0.0)
"""Log-odds for each unit of margin, and at no margin, when there is nothing to measure them on."""
PULL = 1.0
"""How firmly calibration is drawn to those: about as much as a few held-out examples."""


@kernel
def _descend(
    rows: Floats, signs: Floats, limits: Floats, order: NDArray[np.intp], weights: Floats
) -> Floats:
    """Dual coordinate descent (Hsieh et al., ICML 2008) on `rows` (n, a multiple of LANES), taken
    in `order`. It moves `weights`, and returns each row's multiplier, from 0 to its limit."""
    multipliers = np.zeros(len(rows), np.float32)
    lengths = np.zeros(len(rows), np.float32)
    sums = np.empty(LANES, np.float32)
    for i in order:
        row = rows[i]
        if lengths[i] == 0:
            for value in row:
                lengths[i] += value * value
        sums[:] = 0
        for start in range(0, len(row), LANES):
            for lane in range(LANES):
                at = np.uint64(start + lane)
                sums[lane] += row[at] * weights[at]
        wanted = multipliers[i] + (1 - signs[i] * sums.sum()) / lengths[i]
        wanted = min(max(wanted, 0.0), limits[i])
        step = np.float32((wanted - multipliers[i]) * signs[i])
        multipliers[i] = wanted
        if step != 0:
            for j in range(len(row)):
                weights[j] += step * row[j]
    return multipliers


def solve(
    positives: Floats, negatives: Floats, prior: Floats, limits: tuple[float, float]
) -> tuple[Floats, float, NDArray[np.bool_]]:
    """Weights near `prior` and a bias that part the two kinds of row by a margin of one, and which
    negatives hold that margin. `limits` is the price of a unit of shortfall for each kind."""
    counts, length = (len(positives), len(negatives)), len(prior)
    # Rows about their centre converge in far fewer passes, and leave little for the bias to do.
    centre = (positives.mean(axis=0) + negatives.mean(axis=0)) / 2
    rows = np.zeros((sum(counts), (length // LANES + 1) * LANES), np.float32)
    np.subtract(positives, centre, out=rows[: counts[0], :length])
    np.subtract(negatives, centre, out=rows[counts[0] :, :length])
    rows[:, length] = 1
    weights = np.pad(prior, (0, rows.shape[1] - length))
    order = np.random.default_rng(0).permuted(np.tile(np.arange(len(rows)), (PASSES, 1)), axis=1)
    signs, prices = (np.repeat(np.array(pair, np.float32), counts) for pair in ((1, -1), limits))
    multipliers = _descend(rows, signs, prices, order.ravel(), weights)
    bias = float(weights[length] - weights[:length] @ centre)
    return weights[:length], bias, multipliers[counts[0] :] > 0


def calibrate(positives: Floats, negatives: Floats) -> tuple[float, float]:
    """The slope and offset that turn margins into log-odds at even prior odds (Platt, 1999),
    from the margins of held-out examples."""
    line = np.array(USUAL)
    counts = len(positives), len(negatives)
    if min(counts) == 0:
        return USUAL
    inputs = np.column_stack([np.r_[positives, negatives], np.ones(sum(counts))])
    truth = np.repeat([1.0, 0.0], counts)
    shares = np.repeat(min(counts) / np.array(counts), counts)
    # The logistic loss curves by a quarter at most, so steps of this size never overshoot.
    step = np.linalg.inv(inputs.T * shares @ inputs / 4 + PULL * np.eye(2))
    for _ in range(100):
        chances = (1 + np.tanh(inputs @ line / 2)) / 2
        line -= step @ (inputs.T @ (shares * (chances - truth)) + PULL * (line - USUAL))
    return max(float(line[0]), 1.0), float(line[1])
