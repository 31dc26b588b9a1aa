"""What a thing looks like, on a grid that is stretched over its box.

A template is float32 (ROWS, COLUMNS, 4): each cell's Y, Cb and Cr, and its presence, which is how
often the thing has filled that cell. Boxes are plain tuples in the mask's pixels.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel
from edged_plugins.trackers.online.view import Planes

Template: TypeAlias = NDArray[np.float32]
Rectangle: TypeAlias = tuple[float, ...]

ROWS, COLUMNS, PRESENCE = 20, 14, 3
PRESENT = 0.25
"""Cells with less presence are not matched."""
UNLIKE = 56
"""The colour distance, in levels, at which two pixels have nothing in common."""
FIRM_CLAIM = 0.4
"""A pixel whose owner has a claim this good hides what is behind it."""
HIDDEN_GAIN = 0.3
"""What a hidden cell adds to a match, where one of the right colour adds 1."""
BARE_LOSS = 0.3
"""What a cell loses for lying on no foreground."""
PRIOR = 0.055
"""What a match loses for lying one standard deviation from where it was expected."""
STEPS = 4
"""Places tried on each side of the expected one, before the best is refined."""


def blank() -> Template:
    return np.zeros((ROWS, COLUMNS, 4), np.float32)


@kernel
def _likeness(y: float, cb: float, cr: float) -> float:
    """From 0 to 1, for the differences of two colours."""
    return max(0.0, 1 - (abs(y) + 2 * (abs(cb) + abs(cr))) * (1 / UNLIKE))


@kernel
def _match(
    cells: NDArray[Any],
    stride: int,
    dx: int,
    dy: int,
    planes: Planes,
    mask: Image,
    claims: NDArray[Any],
) -> tuple[float, float, float]:
    """The shares that are in sight, alike and foreground, of every so many of `locate`'s cells."""
    luma, cb, cr = planes
    height, width = np.uint64(luma.shape[0]), np.uint64(luma.shape[1])
    total, sight, alike, moving = 1, 0, 0, 0
    for index in range(0, len(cells), stride):
        cell = np.uint64(index)
        x, y = np.uint64(cells[cell, 4] + dx), np.uint64(cells[cell, 5] + dy)
        weight = cells[cell, PRESENCE]
        total += weight
        if x < width and y < height and claims[y, x] <= FIRM_CLAIM:
            u, v = x >> np.uint64(1), y >> np.uint64(1)
            tint = abs(cb[v, u] - cells[cell, 1]) + abs(cr[v, u] - cells[cell, 2])
            sight += weight
            moving += weight * mask[y, x]
            alike += weight * max(0, UNLIKE - abs(luma[y, x] - cells[cell, 0]) - 2 * tint)
    return sight / total, alike / (total * UNLIKE), moving / (total * 255)


@kernel
def _cells(template: Template, box: Rectangle) -> NDArray[Any]:
    """(cells, 6) whole numbers for those that are present: colour, weight, and pixel x and y."""
    cells, count = np.empty((ROWS * COLUMNS, 6), np.int64), 0
    for row in range(ROWS):
        for column in range(COLUMNS):
            if template[row, column, PRESENCE] > PRESENT:
                for value in range(3):
                    cells[count, value] = template[row, column, value] + 0.5
                cells[count, PRESENCE] = 255 * template[row, column, PRESENCE]
                cells[count, 4] = np.floor(box[0] + (column + 0.5) * box[2] / COLUMNS)
                cells[count, 5] = np.floor(box[1] + (row + 0.5) * box[3] / ROWS)
                count += 1
    return cells[:count]


@kernel
def locate(
    template: Template,
    box: Rectangle,
    doubt: Rectangle,
    planes: Planes,
    mask: Image,
    claims: NDArray[Any],
) -> tuple[float, float, float, float, float]:
    """The shift of the box that fits best, given the standard deviations of its place.

    Then three shares of the thing: in sight; in sight and alike; in sight and foreground.
    """
    cells, dx, dy = _cells(template, box), 0, 0
    step_x = max(2, int(box[2] / 6), int(2.5 * doubt[0] / STEPS))
    step_y = max(2, int(box[3] / 10), int(2.5 * doubt[1] / STEPS))
    wide, high = int(2.5 * doubt[0] / step_x) + 1, int(2.5 * doubt[1] / step_y) + 1
    while True:
        # Only the last round, in single pixels, takes every cell.
        stride = 1 if step_x == step_y == 1 else 3
        best, from_x, from_y, shares = -np.inf, dx, dy, (0.0, 0.0, 0.0)
        for y in range(from_y - high * step_y, from_y + high * step_y + 1, step_y):
            for x in range(from_x - wide * step_x, from_x + wide * step_x + 1, step_x):
                sight, alike, moving = _match(cells, stride, x, y, planes, mask, claims)
                fit = alike - BARE_LOSS * (sight - moving) + HIDDEN_GAIN * (1 - sight)
                fit -= PRIOR * ((x / doubt[0]) ** 2 + (y / doubt[1]) ** 2)
                if fit > best:
                    best, dx, dy, shares = fit, x, y, (sight, alike, moving)
        if stride == 1:
            return float(dx), float(dy), shares[0], shares[1], shares[2]
        wide, high, step_x, step_y = 1, 1, (step_x + 1) // 2, (step_y + 1) // 2


@kernel
def claim(
    template: Template,
    box: Rectangle,
    margin: Rectangle,
    rank: float,
    slot: int,
    planes: Planes,
    labels: NDArray[Any],
    areas: NDArray[Any],
    owners: NDArray[Any],
    claims: NDArray[Any],
) -> None:
    """Take the foreground in and around the box, wherever no other claim is better.

    Only blobs that reach well into the box are touched. A claim is at most `rank`: a fifth of it
    for being near the middle, and the rest for matching a cell that is present.
    """
    luma, cb, cr = planes
    height, width = luma.shape
    left, top, wide, high = box
    within = np.zeros(len(areas) + 1, np.int32)
    for y in range(max(0, round(top)), min(height, round(top + high))):
        for x in range(max(0, round(left)), min(width, round(left + wide))):
            within[labels[y, x]] += 1
    for blob in range(len(areas)):
        within[blob + 1] *= within[blob + 1] >= min(0.3 * areas[blob], 0.1 * wide * high)
    within[0] = 0
    for y in range(max(0, round(top - margin[1])), min(height, round(top + high + margin[1]))):
        down = (y + 0.5 - top) / high
        row = min(max(int(down * ROWS), 0), ROWS - 1)
        for x in range(max(0, round(left - margin[0])), min(width, round(left + wide + margin[0]))):
            if within[labels[y, x]]:
                across = (x + 0.5 - left) / wide
                column = min(max(int(across * COLUMNS), 0), COLUMNS - 1)
                off = max(abs(across - 0.5), abs(down - 0.5))
                good = 0.1 / (0.5 + off)
                if off < 0.5:
                    alike = _likeness(
                        luma[y, x] - template[row, column, 0],
                        cb[y >> 1, x >> 1] - template[row, column, 1],
                        cr[y >> 1, x >> 1] - template[row, column, 2],
                    )
                    good += 0.8 * template[row, column, PRESENCE] * (0.15 + 0.85 * alike)
                if good * rank > claims[y, x]:
                    owners[y, x], claims[y, x] = slot, good * rank


@kernel
def learn(
    template: Template, box: Rectangle, rate: float, slot: int, planes: Planes, owners: NDArray[Any]
) -> None:
    """Move the template by `rate` towards the picture, except where others' pixels hide it.

    A cell on no foreground stays present while its colour fits, as camouflaged parts do.
    """
    luma, cb, cr = planes
    for row in range(ROWS):
        y = int(np.floor(box[1] + (row + 0.5) * box[3] / ROWS))
        for column in range(COLUMNS):
            x = int(np.floor(box[0] + (column + 0.5) * box[2] / COLUMNS))
            if not (0 <= x < luma.shape[1] and 0 <= y < luma.shape[0]):
                continue
            cell = template[row, column]
            change = (
                luma[y, x] - cell[0],
                cb[y >> 1, x >> 1] - cell[1],
                cr[y >> 1, x >> 1] - cell[2],
            )
            if owners[y, x] == slot:
                cell[PRESENCE] += rate * (1 - cell[PRESENCE])
                for value in range(3):
                    cell[value] += rate / cell[PRESENCE] * change[value]
            elif owners[y, x] == 0:
                cell[PRESENCE] *= 1 - rate * (1 - 0.8 * _likeness(*change) * (rate < 1))


@kernel
def cut(template: Template, box: Rectangle, planes: Planes, mask: Image, rate: float) -> None:
    """Move the template towards a detector's box, whose middle is trusted more than the mask."""
    luma, cb, cr = planes
    for row in range(ROWS):
        y = min(max(int(box[1] + (row + 0.5) * box[3] / ROWS), 0), luma.shape[0] - 1)
        for column in range(COLUMNS):
            x = min(max(int(box[0] + (column + 0.5) * box[2] / COLUMNS), 0), luma.shape[1] - 1)
            off = (2 * (column + 0.5) / COLUMNS - 1) ** 2 + (2 * (row + 0.5) / ROWS - 1) ** 4
            present = max(0.0, 1 - 0.6 * off if mask[y, x] else 0.6 - 0.9 * off)
            colour = luma[y, x], cb[y >> 1, x >> 1], cr[y >> 1, x >> 1]
            cell = template[row, column]
            cell[PRESENCE] += rate * (present - cell[PRESENCE])
            for value in range(3):
                cell[value] += (
                    rate
                    * (present + 1e-3)
                    / (cell[PRESENCE] + 1e-3)
                    * (colour[value] - cell[value])
                )


def likeness(first: Template, second: Template) -> float:
    """From 0 to 1: how alike the colours of two things are, band by band from top to bottom."""
    bands = []
    for template in first, second:
        cells = template.reshape(5, -1, 4)
        weights = cells[..., PRESENCE:] + 1e-6
        bands.append((cells[..., :PRESENCE] * weights).sum(axis=1) / weights.sum(axis=1))
    return float(np.maximum(0, 1 - np.abs(bands[0] - bands[1]) @ [1, 2, 2] / UNLIKE).mean())
