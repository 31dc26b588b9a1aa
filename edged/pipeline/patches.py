"""Cuts patches of the empty scene where tracks have been, to learn what is no object."""

from collections import deque
from collections.abc import Iterable, Iterator

from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.observations import Foreground
from edged.nouns.records import CROP_SIDE, Crop
from edged.pipeline.track import OpenTrack

WAITING = 4
"""Places that wait to be clear. Older ones give way."""


class Patches:
    def __init__(self) -> None:
        self._places: deque[Box] = deque(maxlen=WAITING)

    def remember(self, track: OpenTrack) -> None:
        """Note a place on an ended track's way. Where it was last seen, it may still stand."""
        last = track.last.box.scaled(1 / track.size[0], 1 / track.size[1])
        places = [crop.place for crop in track.album.crops if crop.place]
        if left := [place for place in places if not place.overlap(last)]:
            self._places.append(left[len(left) // 2])

    def cut(self, frame: Frame, found: Foreground, tracks: Iterable[OpenTrack]) -> Iterator[Crop]:
        for place in list(self._places):
            box, (height, width) = place.scaled(*frame.size), found.mask.shape
            busy = found.mask[place.scaled(width, height).slices((width, height))].any()
            if not (busy or found.relearning or any(box.overlap(t.last.box) for t in tracks)):
                self._places.remove(place)
                yield Crop(frame.rgb(box, CROP_SIDE), place=place)
