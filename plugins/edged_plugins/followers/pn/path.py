"""A stretch of trajectory, and the rules by which it is validated, doubted and given up."""

import math
from dataclasses import dataclass

from edged import Box
from edged_plugins.followers.pn.finder import Finder
from edged_plugins.followers.pn.tracker import Match, Tracker
from edged_plugins.followers.pn.view import View

VALID = 0.25
"""The finder's log-odds at which a path is validated."""
LIKELY, PROOF = -0.1, 0.5
"""Lower log-odds do as well, on average, once the tracker has been steady for so many seconds."""
LATELY = 0.3
"""Seconds over which that average is taken."""
PLAUSIBLE = -0.45
"""Log-odds down to which it stays so, while the tracker is steady. That is how new looks of the
object are learned."""
FOREIGN = -0.9
"""Log-odds at which it is on something else."""
STRONG = 0.9
"""The tracker's strength above which the finder is asked only now and then."""
STEADY = 0.5
"""Strength below which a path loses its validation: the object may be covered."""
WEAK = 0.3
"""Strength at which the tracker has nothing to hold."""
PATIENCE = 3.0
"""Seconds for which an implausible path is kept since it was last trusted, at strength 1."""
MOMENTUM = 0.3
"""The share of a surprise that goes into the velocity. Little, since a camera may shake."""
INSTANT = 1e-3
"""Seconds. No two frames are taken to be closer."""


@dataclass(frozen=True)
class Path:
    view: View
    """Of the latest frame."""
    match: Match
    odds: float
    trusted: float
    """When it began or was last validated."""
    validated: bool = False
    velocity: tuple[float, float] = (0.0, 0.0)
    """Pixels a second."""
    lately: float = 0.0
    """The running mean of the odds."""
    steady: float = 0.0
    """Seconds for which the tracker has been steady."""

    @property
    def in_doubt(self) -> bool:
        return not self.validated and (self.match.strength <= STRONG or self.lately < LIKELY)

    def extended(self, view: View, tracker: Tracker, finder: Finder, check: bool) -> "Path | None":
        """The path one frame on, or None if it ends. `check` asks the finder in any case."""
        box, (across, down) = self.match.box, self.velocity
        seconds = max(view.time - self.view.time, INSTANT)
        expected = Box(box.x + across * seconds, box.y + down * seconds, box.w, box.h)
        match = tracker.follow(self.view, view, box, expected)
        if match.box.clipped(view.size).area < match.box.area / 2:
            return None
        calm = self.validated and match.strength > STRONG and not check
        odds = self.odds if calm else finder.odds(view, match.box)
        lately = odds + (self.lately - odds) * math.exp(-seconds / LATELY)
        steady = self.steady + seconds if match.strength > STEADY else 0.0
        proven = steady > PROOF and lately > LIKELY
        validated = odds > VALID or proven or (self.validated and steady > 0 and odds > PLAUSIBLE)
        stale = lately < PLAUSIBLE and view.time - self.trusted > PATIENCE * match.strength**2
        if not validated and (match.strength < WEAK or odds < FOREIGN or stale):
            return None
        across += MOMENTUM * (match.box.x - expected.x) / seconds
        down += MOMENTUM * (match.box.y - expected.y) / seconds
        trusted = view.time if validated else self.trusted
        return Path(view, match, odds, trusted, validated, (across, down), lately, steady)
