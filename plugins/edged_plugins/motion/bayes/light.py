"""Measures how the light differs from that of the background, place by place.

Light changes smoothly over wide areas, and an object ends in a step. So only wide areas in which
the ratio of the two pictures has no step are measured, and the rest takes after its surroundings.
"""

import math
from typing import Any

import cv2
import numpy as np
from numpy import float32
from numpy.typing import NDArray

from edged import Image
from edged_plugins.kernel import kernel
from edged_plugins.motion.bayes.features import PEDESTAL, SQUARE, ZERO, halve

STOP = 48
"""Levels of the logarithm to a doubling of the light."""
ROUGH = 0.22
"""Stops between neighbours, eight pixels apart, from which the ratio has a step."""
WIDE = 0.03
"""The share of the picture that a smooth area must have, not to be the flat side of an object."""
SLACK = 0.03
"""Stops that are left uncorrected, so that the background drifts towards the true light."""
NEAR, FAR = 3, 11
"""Blocks of eight pixels across which the light is averaged, and across which gaps are filled."""
FAR_WEIGHT, WHOLE_WEIGHT = 0.05, 0.002
"""How much the far and the whole picture's average count beside the near one."""
FLICKER = 6
"""Grey levels of change that are not worth correcting."""
FAR_OFF = 0.6
"""Mean stops from which the background is relit: scaling a frame that far hides things or noise."""
_LOGS = np.round(STOP * np.log2(1 + np.arange(256) / PEDESTAL)).astype(np.int32)


def steady(grey: Image, empty: Image, covered: Image) -> bool:
    """Whether `grey` has the light of `empty` nearly everywhere that is not `covered`."""
    change = cv2.subtract(cv2.absdiff(halve(grey), halve(empty)), halve(covered))
    return bool(np.count_nonzero(change > FLICKER) < WIDE * change.size)


def gain(grey: Image, empty: Image, covered: Image, slack: float = SLACK) -> NDArray[Any]:
    """The factors (h, w) that take `grey` to the light of `empty`, judged where not `covered`."""
    ratio = _ratio(halve(grey), halve(empty), _LOGS)
    steps = cv2.morphologyEx(ratio, cv2.MORPH_GRADIENT, SQUARE)
    steps = cv2.max(steps, halve(covered))
    smooth = cv2.threshold(steps, ROUGH * STOP, 255, cv2.THRESH_BINARY_INV)[1]
    count, areas = cv2.connectedComponents(smooth, connectivity=4)
    sums = _wide_sums(ratio, areas, count, WIDE * ratio.size)
    gains = _gains(cv2.blur(sums, (NEAR, NEAR)), cv2.blur(sums, (FAR, FAR)), slack)
    return cv2.resize(gains, grey.shape[::-1])


def far_off(gain: NDArray[Any]) -> bool:
    """Whether the light as a whole is far from the background's."""
    return abs(math.log2(cv2.mean(gain[::8])[0])) > FAR_OFF


@kernel
def _ratio(grey: Image, empty: Image, logs: NDArray[Any]) -> Image:
    """The logarithm of `empty` over `grey`, both (h, w), about `ZERO`."""
    ratio = np.empty_like(grey)
    for y in range(grey.shape[0]):
        for x in range(grey.shape[1]):
            ratio[y, x] = min(max(ZERO + logs[empty[y, x]] - logs[grey[y, x]], 0), 255)
    return ratio


@kernel
def _wide_sums(ratio: Image, areas: NDArray[Any], count: int, least: float) -> NDArray[Any]:
    """(h/2, w/2, 2): each 2x2 block's summed stops and pixels within areas of `least` pixels."""
    height, width = ratio.shape[0] // 2, ratio.shape[1] // 2
    sizes = np.zeros(count, np.int32)
    for area in areas.ravel():
        sizes[area] += 1
    sizes[0] = 0
    sums = np.zeros((height, width, 2), float32)
    for y in range(2 * height):
        for x in range(2 * width):
            if sizes[areas[y, x]] >= least:
                sums[y >> 1, x >> 1, 0] += (float32(ratio[y, x]) - float32(ZERO)) * float32(
                    1 / STOP
                )
                sums[y >> 1, x >> 1, 1] += float32(1)
    return sums


@kernel
def _gains(near: NDArray[Any], far: NDArray[Any], slack: float) -> NDArray[Any]:
    """The factor for each block, from two blurs of `_wide_sums`."""
    whole = WHOLE_WEIGHT / near[..., 0].size
    all_stops, all_pixels = whole * near[..., 0].sum(), whole * near[..., 1].sum() + 1e-6
    gains = np.empty(near.shape[:2], float32)
    for y in range(near.shape[0]):
        for x in range(near.shape[1]):
            stops = near[y, x, 0] + FAR_WEIGHT * far[y, x, 0] + all_stops
            stops /= near[y, x, 1] + FAR_WEIGHT * far[y, x, 1] + all_pixels
            gains[y, x] = np.exp2(float32(stops - min(max(stops, -slack), slack)))
    return gains
