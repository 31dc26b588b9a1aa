"""All that is known about one view, and one frame's way through it."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edged import Image
from edged_plugins.motion.bayes import BayesSettings, density, edges, light, shake
from edged_plugins.motion.bayes.background import Background
from edged_plugins.motion.bayes.blobs import LEAST, SCENERY, THREAD, Blobs
from edged_plugins.motion.bayes.cover import Cover
from edged_plugins.motion.bayes.cut import minimum_cut
from edged_plugins.motion.bayes.features import CHANNELS, describe, grown, halve
from edged_plugins.motion.bayes.view import Change, View

UNSEEN = -10
"""The odds of a cell that shake has pushed out of the picture: it follows its neighbours."""


class Picture(NamedTuple):
    time: float
    luma: Image
    """(2h, 2w)"""
    cb: Image
    cr: Image
    """(h, w)"""


class Scene:
    def __init__(self, first: Picture, settings: BayesSettings) -> None:
        time, luma, cb, cr = first
        self._unchanged = np.ones(cb.shape, np.float32)
        features = describe(luma, halve(luma), cb, cr, self._unchanged)
        self._settings, self._time, self._features = settings, time, features
        self._background = Background(time, luma, features, settings.history)
        self._cover, self._view = Cover(features[0], settings.absorb), View(time)
        self._haunted = False
        self._cut: Image = np.zeros_like(cb)
        self.covered: Image = self._cut
        """The cells (h, w) in and about the last foreground."""

    def examine(self, picture: Picture, held: Image) -> tuple[Change, Image | None]:
        """What has happened to the view, and the probability of foreground if there is any.

        It learns the picture, but for the cells (h, w) that are `held`.
        """
        time, background = picture.time, self._background
        across, down = self._shake(picture)
        luma = shake.moved(picture.luma, -across, -down)
        cb, cr = (shake.moved(p, -across / 2, -down / 2) for p in (picture.cb, picture.cr))
        unseen = shake.unseen(held.shape, across / 2, down / 2)
        features = self._in_known_light(luma, cb, cr)
        distance = background.distance(features)
        cut = self._segment(features, distance, unseen)
        change = self._view.judge(time, features, background.mean, cut)
        if change is Change.LIGHT:
            features = describe(luma, halve(luma), cb, cr, self._unchanged)
            background.start_over(time, luma, features, ~held)
            cut &= held
        spared = held | unseen
        self._cover.advance(features[0], cut, held, time - self._time)
        self._time, self._features, self._cut = time, features, cut
        shown = self._objects(luma, features, cut, spared) if cv2.countNonZero(cut) else cut
        self.covered = grown(cut)
        if background.due(time):
            free = ~self.covered | grown(self._cover.stale)
            background.learn(time, luma, features, distance, free & ~spared)
            background.keep_in_light(time, held)
        if change is Change.JOLT or not cv2.countNonZero(shown):
            return change, None
        return change, shake.moved(edges.refine(shown, luma, background.luma), across, down)

    def _shake(self, picture: Picture) -> tuple[int, int]:
        """The picture's shift from the background, which follows a camera that sags or drifts."""
        time, luma, cb, cr = picture
        across, down = shift = shake.find_shift(luma, self._background.luma)
        if not self._view.drifted(time, shift):
            return shift
        right, lower = round(across / 2), round(down / 2)
        features = describe(luma, halve(luma), cb, cr, self._unchanged)
        self._background.move(right, lower)
        self._background.replace(luma, features, shake.unseen(cb.shape, -right, -lower))
        return across - 2 * right, down - 2 * lower

    def _in_known_light(self, luma: Image, cb: Image, cr: Image) -> Image:
        """The picture's features, in the same light as the background's."""
        grey = halve(luma)
        gain, pictures = self._unchanged, (grey, self._background.grey, self.covered)
        if not light.steady(*pictures):
            gain = light.gain(*pictures)
            if light.far_off(gain):
                self._background.relight(1 / gain)
                gain = self._unchanged
        return describe(luma, grey, cb, cr, gain)

    def _segment(self, features: Image, distance: Image, unseen: Image) -> Image:
        """Let the two densities compete, and settle it by the minimum cut."""
        height, width = distance.shape
        now, past = features.reshape(CHANNELS, -1), self._features.reshape(CHANNELS, -1)
        kin = density.kinship(now, past, self._cut.ravel(), width)
        usual, noise = self._background.usual.ravel(), density.noise_in(distance.ravel())
        empty, threshold = self._background.mean[0].ravel(), self._settings.threshold
        odds: NDArray[Any] = density.log_odds(distance.ravel(), usual, empty, kin, noise, threshold)
        if cv2.countNonZero(unseen):
            odds[unseen.ravel() > 0] = UNSEEN
        prices = density.edge_prices(now[0], empty, width)
        return minimum_cut(odds.reshape(height, width), prices.reshape(2, height, width))

    def _objects(self, luma: Image, features: Image, cut: Image, spared: Image) -> Image:
        """The `cut` without scenery and threads.

        Scenery also leaves the `cut` itself and is learned, unless that would hide a new view.
        """
        against = features, self._background.mean, self._cover.rested
        blobs, resting = Blobs(cut, *against), self._cover.resting
        # Ghosts are sought at the pace of learning, but a held one must be taken out every time.
        sought, parts = self._haunted or self._background.due(self._time), None
        if sought and cv2.countNonZero(resting) > LEAST:
            parts = Blobs(cut, *against, resting).mask(SCENERY)
        self._haunted = parts is not None
        shown = cut.copy() if self._view.in_doubt else cut
        for scenery in blobs.mask(SCENERY), parts:
            if scenery is not None:
                shown &= ~scenery
                if not self._view.in_doubt:
                    self._background.replace(luma, features, grown(scenery) & ~(spared | cut))
        threads = blobs.mask(THREAD)
        return shown if threads is None else shown & ~threads
