"""Joins the tracker and the finder: the first teaches the second, which restarts the first."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from edged import Arrays, Box, Constraint, Detection, EdgedError, Follower, Frame, overlaps
from edged_plugins.ferns.weights import checked
from edged_plugins.followers.pn.finder import Finder, Finds
from edged_plugins.followers.pn.path import PLAUSIBLE, VALID, WEAK, Path
from edged_plugins.followers.pn.tracker import Match, Tracker
from edged_plugins.followers.pn.view import Boxes, View, view_of

SEARCH_EVERY = 0.19
"""Seconds between searches, each of which is a lesson, unless the object is in doubt."""
DOUBT_EVERY = 0.07
"""Seconds between searches while it is in doubt or out of view."""
FRESH = 0.5
"""Seconds after the last validation in which every frame is searched."""
SCALES = (1, -1, 0, 2, -2, 1, -1, 0, 3, -3, 4, -4, 0, 5, -5)
"""The sizes that searches take in turn, in steps from the last validated one."""
FOUND = 0.15
"""The finder's log-odds at which a window starts a path."""
BETTER = 0.3
"""Log-odds by which it must beat the path that it would replace."""
SURE = 0.55
"""Log-odds at which a path is never replaced, and a window needs no support from the tracker."""
REPORTED = -0.65
"""Log-odds below which a path is followed in silence. Since it has led here, they are even."""
NEARBY = 0.5
"""Log-odds added to a window at the place, size and time of the last validation."""
NEARBY_SECONDS, NEARBY_SIDES, NEARBY_SIZE = 1.5, 1.5, 0.3
"""How fast that fades: in seconds, in mean sides of the box, and in the logarithm of its height."""
LEARNABLE = 0.35
"""The tracker's strength below which it learns nothing from a path that is not validated."""
ALIKE = 0.5
"""Overlap at which a window is the path itself."""
TOUCHING = 0.3
"""The share of the smaller of the two by which a path must lie on some candidate."""


class PnFollower(Follower):
    _path: Path | None

    def __init__(self, constraints: Mapping[str, Constraint]) -> None:
        self._constraints = constraints
        self._reset(Finder(constraints), Tracker(), Box(0, 0, 1, 1))

    def warm(self) -> None:
        frame = Frame.from_rgb(0.0, np.random.default_rng(0).integers(0, 256, (48, 48, 3), "u1"))
        scratch = PnFollower({})
        scratch.start(frame, Box(12, 12, 24, 24))
        scratch.update(Frame(1.0, frame.planes))

    def start(self, frame: Frame, box: Box) -> None:
        view = view_of(frame)
        box = _learnable(box, view)
        self._reset(Finder(self._constraints), Tracker.on(view, box), _fraction(box, view))
        self.finder.begin(view, box)
        self._path = Path(view, Match(box, 1.0), VALID, view.time, validated=True)
        self._validated = self._searched = view.time

    def update(self, frame: Frame, candidates: Sequence[Box] | None = None) -> Detection | None:
        due = frame.time - self._searched >= SEARCH_EVERY
        if candidates is not None and not (candidates and (due or self._path)):
            self._path = None
            return None
        view = view_of(frame)
        self._path = self._extended(view, candidates, due)
        if due or self._is_urgent(view.time):
            self._searched = view.time
            finds = self._search(view, candidates)
            self._path = self._restarted(view, finds) or self._path
            if self._path and self._path.validated:
                self.finder.teach(view, self._path.match.box, finds)
        path = self._path
        if path is None:
            return None
        if path.validated or path.match.strength > LEARNABLE:
            path = self._path = replace(path, match=self._tracker.adapt(view, path.match))
        if path.validated:
            self._place = _fraction(path.match.box, view)
            self._validated = view.time
        if path.odds < REPORTED:
            return None
        return Detection(path.match.box, "target", 1 / (1 + math.exp(REPORTED - path.odds)))

    def save(self) -> Arrays:
        place = np.array(self._place, np.float32)
        return {**self.finder.save(), **self._tracker.save(), "place": place}

    def load(self, arrays: Arrays) -> None:
        finder, tracker = Finder(self._constraints), Tracker()
        finder.load(arrays)
        tracker.load(arrays)
        place = Box(*checked(arrays, "place", (4,)).tolist())
        if min(place.w, place.h) <= 0:
            raise ValueError("the saved place has no area")
        self._reset(finder, tracker, place)

    def _reset(self, finder: Finder, tracker: Tracker, place: Box) -> None:
        self.finder, self._tracker = finder, tracker
        self._place = place
        """The last validated box, as fractions of the picture."""
        self._path = None
        self._validated = self._searched = -math.inf
        self._scales = itertools.cycle(SCALES)

    def _extended(self, view: View, candidates: Sequence[Box] | None, due: bool) -> Path | None:
        if self._path is None or self._path.view.size != view.size:
            return None
        path = self._path.extended(view, self._tracker, self.finder, due)
        if path is None or candidates is None:
            return path
        box = path.match.box
        on_one = any(
            box.intersection(c).area > TOUCHING * min(box.area, c.area) for c in candidates
        )
        return path if on_one else None

    def _search(self, view: View, candidates: Sequence[Box] | None) -> Finds:
        last = self._place.scaled(*view.size)
        if candidates is not None:
            return self.finder.inspect(view, last, candidates)
        scales = {next(self._scales)}
        if 0 < view.time - self._validated < NEARBY_SECONDS and not self._is_validated():
            scales.add(0)
        return self.finder.sweep(view, last, sorted(scales))

    def _is_urgent(self, time: float) -> bool:
        """Whether to search ahead of time: in every frame just after a loss, then less often."""
        doubt = self._path is None or self._path.in_doubt
        return doubt and (time - self._validated < FRESH or time - self._searched >= DOUBT_EVERY)

    def _is_validated(self) -> bool:
        return self._path is not None and self._path.validated

    def _nearness(self, view: View, boxes: Boxes) -> NDArray[np.float64]:
        """Log-odds that each window gains by being where the object was lost a moment ago."""
        last = self._place.scaled(*view.size)
        apart = ((boxes[:, :2] + boxes[:, 2:] / 2 - last.centre) ** 2).sum(axis=1) / last.area
        unlike = apart / NEARBY_SIDES**2 + (np.log(boxes[:, 3] / last.h) / NEARBY_SIZE) ** 2
        fading = (view.time - self._validated) / NEARBY_SECONDS + unlike / 2
        return np.asarray(NEARBY * np.exp(-fading) * (not self._is_validated()))

    def _restarted(self, view: View, finds: Finds) -> Path | None:
        """A new path from the best window, if that is good enough and beats the present path."""
        path, boxes = self._path, finds.windows.boxes
        if not len(boxes) or (path and path.odds > SURE):
            return None
        nearness = self._nearness(view, boxes)
        odds = finds.odds + nearness
        if path:
            odds[(odds < path.odds) | (overlaps(boxes, path.match.box)[:, 0] >= ALIKE)] = -np.inf
        best = int(odds.argmax())
        if odds[best] < PLAUSIBLE:
            return None
        match, gain = self._refined(view, Box(*boxes[best].tolist()))
        chance, near = float(odds[best]) + gain, float(nearness[best])
        if chance < FOUND or (path and not _beats(match, chance - near / 2, path)):
            return None
        if match.strength < WEAK:
            if path or chance - near < SURE:
                return None
            self._tracker, match = Tracker.on(view, match.box), Match(match.box, 1.0)
        return Path(view, match, chance, view.time)

    def _refined(self, view: View, window: Box) -> tuple[Match, float]:
        """The tracker's match for a window, and the log-odds gained by going to its box."""
        match = self._tracker.locate(view, window)
        gain = self.finder.odds(view, match.box) - self.finder.odds(view, window)
        return (match, gain) if gain > 0 else (Match(window, match.strength), 0.0)


def _beats(match: Match, odds: float, path: Path) -> bool:
    """The tracker is the better judge of size: the finder's box may be on a part of the object."""
    new, old = match.box, path.match.box
    resizes = new.overlap(old) > 0 and abs(math.log(new.h / old.h)) > NEARBY_SIZE
    return odds >= path.odds + BETTER and not (resizes and match.strength < path.match.strength)


def _fraction(box: Box, view: View) -> Box:
    return box.scaled(1 / view.size[0], 1 / view.size[1])


def _learnable(box: Box, view: View) -> Box:
    """The part of the box that is in the picture."""
    named, (width, height) = "the box {:g},{:g},{:g},{:g}".format(*box), view.size
    if not (np.isfinite(box).all() and box.w > 0 and box.h > 0):
        raise EdgedError(f"{named} is empty: give x,y,w,h with a width and a height above 0")
    inside = box.clipped(view.size)
    if not inside.area:
        raise EdgedError(f"{named} lies outside the picture of {width}x{height}")
    if min(inside.w, inside.h) < view.smallest:
        raise EdgedError(
            f"{named} is too small to follow: it needs {view.smallest} pixels each way "
            f"inside the picture of {width}x{height}"
        )
    return inside
