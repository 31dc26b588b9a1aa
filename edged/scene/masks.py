"""Regions that edged ignores, or must not see at all."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from edged.config.scene import Mask, Point
from edged.nouns.arrays import Image, Size
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Foreground, Look
from edged.scene.zones import contains

BLANK = (16, 128, 128)
"""Black, as Y, Cb and Cr."""
WHOLE = Box(0, 0, 1, 1)


def _stencil(polygons: Sequence[list[Point]], size: Size, view: Box = WHOLE) -> Image:
    """255 on every pixel that a polygon touches, in a picture that shows this part of the view."""
    stencil = np.zeros(size[::-1], np.uint8)
    for polygon in polygons:
        corners = (np.array(polygon) - view[:2]) / np.maximum(view[2:], 1e-6) * size - 0.5
        cv2.fillPoly(stencil, [corners.round().astype(np.int32)], (255,))
    return stencil


class Masks:
    def __init__(self, masks: Mapping[str, Mask]) -> None:
        self._all = [mask.points for mask in masks.values()]
        self.private = [mask.points for mask in masks.values() if mask.privacy]
        self._watched = lru_cache(2)(lambda size: ~_stencil(self._all, size))
        self._hidden = lru_cache(4)(self._hidden_part)

    def _hidden_part(self, size: Size) -> tuple[tuple[slice, slice], Image]:
        stencil = _stencil(self.private, size)
        part = Box(*cv2.boundingRect(stencil)).slices(size)
        return part, stencil[part] > 0

    def blank(self, frame: Frame) -> Frame:
        """The frame without its private regions. Nothing after this sees them."""
        if not self.private:
            return frame
        y, cb, cr = planes = [plane.copy() for plane in frame.planes]
        for plane, black in zip(planes, BLANK, strict=True):
            part, hidden = self._hidden(plane.shape[::-1])
            np.copyto(plane[part], black, where=hidden)
        return Frame(frame.time, (y, cb, cr), frame.full_range)

    def blank_crop(self, pixels: Image, place: Box) -> Image:
        """The same for a crop that was cut at this place, given in fractions of the picture."""
        hidden = _stencil(self.private, (pixels.shape[1], pixels.shape[0]), place)
        return np.where(hidden[..., None] > 0, np.uint8(0), pixels)

    def clear(self, found: Foreground) -> Foreground:
        if not self._all:
            return found
        watched = self._watched(found.mask.shape[::-1])
        return replace(found, mask=found.mask & watched, probability=found.probability & watched)

    def sift(self, look: Look, size: Size) -> Look:
        """The look without the objects that lie in a mask."""

        def masked(box: Box) -> bool:
            centre = box.scaled(1 / size[0], 1 / size[1]).centre
            return any(contains(polygon, centre) for polygon in self._all)

        return replace(look, detections=[each for each in look.detections if not masked(each.box)])
