"""One frame's way through the model."""

from collections.abc import Sequence

import cv2
import numpy as np

from edged import Box, Foreground, Frame, Motion
from edged_plugins.motion.bayes import BayesSettings, density
from edged_plugins.motion.bayes.background import Background
from edged_plugins.motion.bayes.blobs import outlines
from edged_plugins.motion.bayes.cut import minimum_cut

SMOOTH = 40
CAP = 100
KIN = 0.15
REACH = 24
GHOST = 1.5
_SQUARE = np.ones((3, 3), np.uint8)


class Bayes(Motion):
    def __init__(self, settings: BayesSettings) -> None:
        self._settings = settings
        self._background: Background | None = None

    def apply(self, frame: Frame, hold: Sequence[Box] = ()) -> Foreground:
        size = width, height = frame.working_size(self._settings.pixels)
        half = width // 2, height // 2
        luma = frame.plane(0, size)
        chroma = [frame.plane(index, half) for index in (1, 2)]
        cb, cr = (cv2.resize(plane, size) for plane in chroma)
        features = np.full((5, height, width), 128, np.uint8)
        density.describe(luma.ravel(), cb.ravel(), cr.ravel(), width, features.reshape(5, -1))
        small = cv2.resize(luma, half)
        colours = np.stack([small, *chroma]).reshape(3, -1)
        if self._background is None:
            self._background = Background(luma, features, self._settings.history)
            self._born = self._time = frame.time
            self._past, self._was = colours, np.zeros_like(small)
            self._covered = np.zeros(small.shape, np.float32)
        background = self._background
        strange = background.compare(features, self._settings.threshold)
        kin = np.zeros_like(small)
        steps = np.array([2 * (y * half[0] + x) for y in (-1, 0, 1) for x in (-1, 0, 1)])
        density.kinship(colours, self._past, self._was.ravel(), steps, REACH, kin.ravel())
        odds = np.minimum(cv2.resize(strange, half) + KIN * kin - density.EVEN, CAP)
        edges = np.full((2, *small.shape), SMOOTH, np.uint8)
        cut = minimum_cut(odds.astype(np.int16), edges)
        count, labels = cv2.connectedComponents(cut)
        sums = outlines(labels, count, small, cv2.resize(background.luma, half))
        ghosts = (sums[:, 1] * GHOST < sums[:, 2])[labels]
        self._covered = (self._covered + frame.time - self._time) * (cut > 0)
        ghosts |= self._covered > self._settings.absorb
        spared = np.zeros_like(cut)
        for box in hold:
            spared[box.scaled(half[0] / frame.size[0], half[1] / frame.size[1]).slices(half)] = 255
        ghosts &= spared == 0
        if ghosts.any():
            cut[ghosts] = 0
            where = cv2.resize(cv2.dilate(ghosts.view(np.uint8), _SQUARE), size)
            background.replace(luma, features, where)
        self._past, self._was, self._time = colours, cut, frame.time
        age = frame.time - self._born
        if age > 0 and background.due(age):
            free = cv2.resize(~(cv2.dilate(cut, _SQUARE) | spared), size)
            background.learn(age, luma, features, free)
        probability = cv2.blur(cv2.resize(cut, size), (3, 3))
        return Foreground(cv2.threshold(probability, 160, 255, cv2.THRESH_BINARY)[1], probability)
