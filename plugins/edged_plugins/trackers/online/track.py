"""One thing, and how it is followed from a frame into the next."""

import math
from collections import deque

import numpy as np

from edged import Box, Category
from edged_plugins.trackers.online import kalman, template
from edged_plugins.trackers.online.kalman import CENTRE, SIZE, SPEED
from edged_plugins.trackers.online.outline import outline
from edged_plugins.trackers.online.rest import Rest
from edged_plugins.trackers.online.sizes import Sizes
from edged_plugins.trackers.online.travel import Travel
from edged_plugins.trackers.online.view import View, carried, grown, shifted

HISTORY = 8.0
"""Seconds of its path that a track remembers, for late looks and late confirmation."""
MARGIN = 0.25
"""How far around its box a track claims foreground, as a share of its size."""
FADE = 0.6
"""Seconds in which a template takes on a new look."""
MATCH_ERROR = 0.04
"""Of the place where a whole template matched, as a share of the size."""
SIDE_ERROR = 0.12, 0.04
"""Of a side of the owned pixels, across and down, likewise. Legs swing, and heads do not."""
SLACK = 1.5
SLIM = 0.2
THIN = 0.1
SEEN = 0.15
BRAKE = 1.5
TRUST = 3.0


class Track:
    def __init__(self, box: Box, view: View) -> None:
        self.key = 0
        """0 until it is confirmed."""
        self.state = kalman.begin(box)
        self.box = box
        self.template = template.blank()
        self.travel = Travel(view, box)
        self.born = self.seen = self.time = view.time
        self.path: deque[tuple[float, Box]] = deque([(view.time, box)])
        """Where it was, or was expected to be, in the last frames."""
        self.told = -math.inf
        """The time of its last reported sighting."""
        self.anchor = view.time, box
        """Since when it has been near this box."""
        self.category: Category | None = None
        self.person = False
        """Whether it is known to be one person, by a detector or by its size."""
        self.looked = self.vouched = self.sampled = self.woken = -math.inf
        self.looks = self.misses = 0
        self.belief = 0.0
        """The summed scores of its detections."""
        self.crowded = 0.0
        """Seconds that it has shared a blob since the last look."""
        self.torn = self.shadowed = 0.0
        """Seconds that it has looked like two things."""
        self.slot = 0
        self.dropped = False
        self.rest: Rest | None = None
        self.counts = np.zeros(0, np.int32)
        """Its pixels in each blob of this frame."""
        self.pixels = 0
        self.alone = True
        """Whether its blobs are wholly its own."""
        self.apart = False
        self.sight = self.alike = self.moving = 1.0
        self.stray = 0.0
        self._margin = self._shift = 0.0, 0.0
        self._matched = box

    @property
    def firm(self) -> bool:
        """Whether its size is known, so that more foreground around it is something else."""
        return self.person or self.vouched > -math.inf

    @property
    def scale(self) -> float:
        return math.sqrt(self.box.w * self.box.h)

    @property
    def speed(self) -> tuple[float, float]:
        across, down = self.state[:, 0, SPEED].tolist()
        return across, down

    def box_at(self, time: float) -> Box | None:
        return next((box for then, box in reversed(self.path) if then <= time), None)

    def place(self, box: Box) -> None:
        """Put it in this box, at the speed that it has."""
        self.state[:, 0, CENTRE], self.state[:, 0, SIZE] = box.centre, box[2:]
        self.box = box

    def recut(self, box: Box, view: View) -> None:
        """Take it to be what is in this box."""
        self.place(box)
        self.path[-1] = view.time, box
        template.cut(self.template, tuple(box), view.planes, view.mask, 1.0)

    def stay(self, time: float) -> None:
        """It rests where it was."""
        self.seen = self.time = time
        self.path = deque([(time, self.box)])

    def wake(self, time: float) -> None:
        """Follow it again. It may have become background, so its look must do for a while."""
        self.rest, self.state = None, kalman.begin(self.box)
        self.vouched = self.woken = time
        self.misses = 0

    def untold(self) -> list[tuple[float, Box]]:
        """The path since the last report: across a gap, the straight way from end to end."""
        now, (then, last), steps = self.time, self.path[0], []
        for then, last in reversed(self.path):
            if then <= self.told:
                break
            steps.append((then, last))
        if then <= self.told and len(steps) > 1:
            ends = np.array([last, self.box])
            shares = [(time, (time - then) / (now - then)) for time, _ in steps]
            steps = [(time, Box(*([1 - done, done] @ ends).tolist())) for time, done in shares]
        elif self.firm and len(steps) > 1:
            steps = [(time, carried(self.box, self.box, box)) for time, box in steps]
        self.told = now
        return steps[::-1]

    def find(self, view: View, slot: int) -> None:
        """Seek it where it is expected, and claim its pixels. Nearer things go first."""
        seconds, last = view.time - self.time, self.box
        if self.seen < self.time:
            self.state[:, 0, SPEED] *= math.exp(-seconds / BRAKE * (self.sight > 0.5))
        loose = not self.firm and self.alone and (not self.key or view.at_border(last))
        kalman.predict(self.state, seconds, 1.0 if loose else 0.0 if self.firm else 0.1)
        box = kalman.box_of(self.state)
        scale, reach = self.scale, 0.5 if self.key else 1.0
        across, down = self.state[:, 1, CENTRE].tolist()
        doubt = (
            min(math.sqrt(across) + 0.05 * scale, reach * scale) + 0.5,
            min(math.sqrt(down) + 0.05 * scale, reach * scale) + 0.5,
        )
        dx, dy, self.sight, self.alike, self.moving = template.locate(
            self.template, tuple(box), doubt, view.planes, view.mask, view.claims
        )
        self.slot, self.time, self.box = slot, view.time, box
        self._matched = shifted(box, dx, dy)
        self._shift = (
            self._matched.centre[0] - last.centre[0],
            self._matched.centre[1] - last.centre[1],
        )
        self._margin = (
            (2 * scale,) * 2
            if loose
            else (MARGIN * box.w + 1, MARGIN * min(box.h, 1.2 * box.w) + 1)
        )
        lost = self.seen < view.before
        if view.time - self.vouched < TRUST:
            good = self.alike > SEEN * (1 + lost) and self.alike + self.moving > 0.5 * self.sight
        else:
            good = self.moving > SEEN * (1 + lost) and self.alike > 0.3 * self.moving * lost
        if not good:
            self.slot = 0
            return
        rank = 0.3 if not self.key and not self.firm else 1.0
        template.claim(
            self.template,
            tuple(self._matched),
            self._margin,
            rank,
            slot,
            view.planes,
            view.blobs.labels,
            view.blobs.areas,
            view.owners,
            view.claims,
        )

    def settle(self, view: View, sizes: Sizes) -> None:
        """Fit the box to the match and to the pixels that it was left with."""
        self.pixels = 0
        if self.slot:
            self._measure(view, sizes.height(self.box), sizes.slimness)
        if not self.alone or not self.slot:
            self.crowded += view.seconds
        self.path.append((view.time, self.box))
        while self.path[0][0] < view.time - HISTORY:
            self.path.popleft()

    def _measure(self, view: View, height: float | None, slimness: float) -> None:
        blobs, matched, seconds = view.blobs, self._matched, view.seconds
        window = tuple(grown(matched, *self._margin))
        sides, contacts, self.counts = outline(
            window,
            SLIM if self.box.h > 1.9 * self.box.w else THIN,
            self.slot,
            view.owners,
            blobs.labels,
            len(blobs.areas),
        )
        self.pixels = int(self.counts.sum())
        if not self.pixels and view.time - self.vouched >= TRUST:
            self.slot = 0
            return
        self.alone = self.pixels > 0.85 * blobs.areas[self.counts > 0].sum()
        self.seen, self.stray = view.time, contacts[..., 0].max()
        sizes = matched[2:]
        for axis in range(2):
            error = (MATCH_ERROR * sizes[axis] + 0.3) / max(self.alike, 0.05)
            kalman.observe(self.state, axis, 1.0, 0.0, matched.centre[axis], error)
        if self.pixels:
            errors = np.empty((2, 2))
            for axis, (lows, touches) in enumerate(
                zip(sides.tolist(), contacts.tolist(), strict=True)
            ):
                for end, (side, (free, owned)) in enumerate(zip(lows, touches, strict=True)):
                    outward = (side - matched.centre[axis]) * (2 * end - 1) - sizes[axis] / 2
                    error = (SIDE_ERROR[axis] * sizes[axis] + 0.3) * (
                        1 + 10 * owned + 10 * free * self.firm
                    )
                    if self.firm:
                        error *= max(1, (0.1 / seconds) ** 0.5) / max(self.moving, 0.1) ** 2
                    if outward < 0 and (
                        side in (0, view.size[axis]) or self.sight < 0.7 < 1 - self.alone
                    ):
                        error = math.inf
                    errors[axis, end] = error
            kalman.observe_sides(
                self.state, sides, errors, SLACK if self.firm else 4.0 if self.key else 100.0
            )
        if self.person and height:
            kalman.observe(self.state, 1, 0.0, 1.0, height, 0.12 * height / seconds**0.5)
        if self.person:
            tall = self.state[1, 0, SIZE]
            kalman.observe(self.state, 0, 0.0, 1.0, slimness * tall, 0.03 * tall / seconds**0.5)
        self.box = kalman.box_of(self.state)
        rate = (1 - math.exp(-seconds / FADE)) * (1 if self.alone else 0.5)
        if not self.firm:
            rate = max(rate, 1 - self.box.overlap(matched))
        template.learn(self.template, tuple(self.box), rate, self.slot, view.planes, view.owners)
        if not self.key:
            self.travel.measure(view, self.box, self._shift)
        if self.box.overlap(self.anchor[1]) < 0.6:
            self.anchor = view.time, self.box
