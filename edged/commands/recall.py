"""Following an object that has left. By the time someone has typed its name, most have."""

from typing import TYPE_CHECKING

import cv2

from edged.commands.command import Command, Result, TrackId
from edged.commands.targets import Follow
from edged.errors import EdgedError
from edged.nouns.arrays import Image
from edged.nouns.box import Box
from edged.nouns.frame import Frame
from edged.nouns.names import Name
from edged.store.store import Store

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon


def _typical_crop(store: Store, track: int) -> tuple[Image, Box]:
    """The one of middling size, since the smallest is cut off and the largest holds two things."""
    crops = store.crops.of([track]).get(track, [])
    placed = sorted((crop.place.area, crop.id, crop.place) for crop in crops if crop.place)
    if placed:
        _, crop, place = placed[len(placed) // 2]
        for pixels in store.crops.pictures([crop]).values():
            return pixels, place
    raise EdgedError(f"no picture that this camera took of track {track} is stored")


class Recall(Command):
    """As `follow`, but it learns from a track's stored crop, so the object need not be in view."""

    word = "recall"

    name: Name
    """What to call it. Following a name again starts it afresh."""
    track: TrackId
    """A track that this camera has stored."""

    def run(self, daemon: "Daemon") -> Result:
        daemon.recorder.worker.flush()
        pixels, place = _typical_crop(daemon.store, self.track)
        # The crop is put back where it was cut, so that the follower sees its surroundings too.
        frame, _ = daemon.loop.call(Follow(name=self.name, box=place).sample)
        picture, box = frame.rgb(), place.scaled(*frame.size)
        spot = picture[box.slices(frame.size)]
        spot[:] = cv2.resize(pixels, (spot.shape[1], spot.shape[0]))
        follow = Follow(name=self.name, track=self.track)
        return follow.learn(daemon, Frame.from_rgb(frame.time, picture), box)
