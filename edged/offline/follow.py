"""`edged follow`: one object through a file, from a box in its first frame."""

import itertools
import time
from contextlib import ExitStack
from pathlib import Path

from edged.errors import ConfigError, EdgedError
from edged.nouns.box import Box
from edged.offline.clip import Clip
from edged.offline.drawing import Canvas, Film
from edged.pipeline.meter import Meter
from edged.plugins.protocols import Follower


def follow(clip: Clip, follower: Follower, box: Box, out: Path, annotate: bool = False) -> str:
    """Write `target.txt` into `out`, and return a summary."""
    frames, meter, seen = iter(clip), Meter(time.process_time), 0
    first = next(frames)
    try:
        follower.start(first, box)
    except EdgedError as error:
        raise ConfigError(f"--box: {error}") from None
    out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        stack.callback(follower.close)
        file = stack.enter_context((out / "target.txt").open("w"))
        film = stack.enter_context(Film(out / "annotated.mp4")) if annotate else None
        for frame in itertools.chain([first], frames):
            place: Box | None = box
            if frame is not first:
                with meter("follower"):
                    found = follower.update(frame)
                place = found.box if found else None
            seen += place is not None
            print(",".join(f"{side:.2f}" for side in place or [float("nan")] * 4), file=file)
            if film:
                canvas = Canvas(frame)
                if place:
                    canvas.box(place, "target")
                film.add(canvas)
    count = len(clip.times)
    cost = 1000 * meter.seconds["follower"] / count
    return (
        f"in view in {seen} of {count} frames, {cost:.1f} ms of CPU a frame; results are in {out}"
    )
