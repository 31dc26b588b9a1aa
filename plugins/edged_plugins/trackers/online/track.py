"""All that is known of one thing."""

import math

import numpy as np

from edged import Box, Category
from edged_plugins.trackers.online import kalman, template
from edged_plugins.trackers.online.kalman import CENTRE, SIZE, SPEED
from edged_plugins.trackers.online.path import Path
from edged_plugins.trackers.online.rest import Rest
from edged_plugins.trackers.online.travel import Travel
from edged_plugins.trackers.online.view import View, shifted

NEVER = -math.inf


class Track:
    """Times are those of frames, and boxes are in the pixels of the motion mask."""

    def __init__(self, box: Box, time: float) -> None:
        self.key = 0
        """0 while it is only a candidate."""
        self.dropped = False
        self.box = box = Box(*map(float, box))  # Kernels are compiled for floats alone.
        self.state = kalman.begin(box)
        self.template = template.blank()
        self.path = Path(time, box)
        self.travel = Travel()
        self.rest: Rest | None = None
        self.nap: Rest | None = None
        """The rest that it has just left, and may go back to."""
        self.born = self.seen = self.shown = self.time = time
        """When it began, was last found, last found in the mask, and last sought."""
        self.anchor = time, box
        """Since when it has been near this box."""
        self.origin = box.centre
        self.arrived = False
        """Whether it has come some way, or was detected. If not, it may be a ghost."""
        self.woken = self.sampled = self.gathered = NEVER
        """When it last left its rest, taught how large people are, and was put together."""

        self.person = False
        """Whether it is known to be one person, by the detector or by its size."""
        self.category: Category | None = None
        self.belief = 0.0
        """Summed over its detections."""
        self.looked = self.vouched = NEVER
        """When it was last looked at, and last known to be there without the mask's help."""
        self.looks = self.misses = 0
        """How often it was looked at, and how often in a row that found nothing."""

        self.crowded = self.torn = self.shadowed = self.fused = 0.0
        """Seconds in a shared blob since the last look, in two pieces, and within another track,
        and in one plump blob with others."""
        self.seam: tuple[tuple[float, float], tuple[float, float]] | None = None
        """Where the gap between its pieces was when it opened, and where its own centre was."""
        self.apart = 0.0
        """Seconds that it stood clear of all others."""

        self.slot = 0
        """Its number among the owners of this frame's pixels."""
        self.counts = np.zeros(0, np.int32)
        """Its pixels in each blob of this frame."""
        self.pixels = 0
        self.alone = True
        """Whether its blobs are wholly its own."""
        self.free = True
        """Whether no confirmed or firm track has a share in them."""
        self.sight = self.alike = self.moving = 1.0
        """Shares of its template: in sight; in sight and alike; in sight and foreground."""
        self.stray = 0.0
        """The share of a side that touches foreground without an owner."""

    @property
    def firm(self) -> bool:
        """Whether its size is known, so that more foreground around it is something else."""
        return self.person or math.isfinite(self.vouched)

    @property
    def scale(self) -> float:
        return math.sqrt(self.box.w * self.box.h)

    @property
    def speed(self) -> tuple[float, float]:
        across, down = self.state[:, 0, SPEED].tolist()
        return across, down

    def keeps_step(self, other: "Track") -> bool:
        return math.dist(self.speed, other.speed) < 0.3 * math.hypot(*self.speed) + 0.2 * self.scale

    def place(self, box: Box) -> None:
        """Put it in this box, at the speed that it has."""
        self.state[:, 0, CENTRE], self.state[:, 0, SIZE] = box.centre, box[2:]
        self.state[:, 0, kalman.GROWTH] = 0
        self.box = kalman.box_of(self.state)

    def recut(self, box: Box, view: View) -> None:
        """Take it to be what is in this box."""
        self.place(box)
        self.path.add(view.time, self.box)
        template.cut(self.template, tuple(self.box), view.planes, view.mask, 1.0)

    def vouch(self, time: float, category: Category, belief: float) -> None:
        """The detector found it in the frame of that time."""
        self.category, self.person = category, category == "person"
        self.vouched, self.shadowed = time, 0.0
        self.belief += belief
        self.arrived |= self.belief > 1

    def coast(self, time: float) -> None:
        """Pass a frame that is not looked into."""
        (across, down), seconds = self.speed, 0 if self.rest else time - self.time
        self.path.add(time, shifted(self.box, across * seconds, down * seconds))

    def wake(self) -> None:
        """Follow it again. It may have become background, so its look must do for a while."""
        self.nap, self.rest, self.state, self.misses = self.rest, None, kalman.begin(self.box), 0
        self.vouched = self.woken = self.time
