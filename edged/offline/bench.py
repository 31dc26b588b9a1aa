"""`edged bench`: what a busy street costs on this device, and what settings follow from that."""

import itertools
import math
import tempfile
import time
from pathlib import Path

from tqdm import tqdm

from edged.config.schema import Config
from edged.offline.clip import open_clip
from edged.offline.drawing import Canvas, Film
from edged.offline.playback import play_back
from edged.pipeline.meter import Meter
from edged.pipeline.pipeline import Pipeline
from edged.pipeline.step import LookRequest
from edged.plugins.kit import Workshop
from edged.plugins.registry import Registry
from edged.street import busy_street

FRAMES = 300
PHASE_SECONDS = 20.0
"""Filming and measuring each stop after this long, however slow the device."""
SHARE = 0.3
"""Of one core, for frames and again for looks. The rest is for crowds, learning and hot days."""
RATES = 15, 10, 8, 5, 3, 2, 1
"""Frames a second. More than 15 finds nothing new."""
MOST_LOOKS = 5


def _film(path: Path) -> None:
    deadline = time.monotonic() + PHASE_SECONDS
    frames = itertools.islice(busy_street(crowd=3).frames(), FRAMES)
    with Film(path) as film:
        for frame in tqdm(frames, "filming", FRAMES, leave=False, disable=None):
            film.add(Canvas(frame))
            if time.monotonic() > deadline:
                break


def recommend(frame_ms: float, look_ms: float | None) -> tuple[int, float | None]:
    """Frames and looks a second that fit this device."""
    fps = next((rate for rate in RATES if rate * frame_ms <= 1000 * SHARE), RATES[-1])
    return fps, look_ms and min(MOST_LOOKS, math.ceil(10 * 1000 * SHARE / look_ms) / 10)


def bench(config: Config, registry: Registry) -> str:
    meter, kit = Meter(time.process_time), Workshop(registry).kit(config)
    with tempfile.TemporaryDirectory() as folder:
        _film(path := Path(folder, "street.mp4"))
        with open_clip(str(path)) as clip:
            start, deadline = time.process_time(), time.monotonic() + PHASE_SECONDS
            frames = itertools.takewhile(lambda _: time.monotonic() < deadline, clip)
            steps = play_back(Pipeline(kit, meter), frames, meter)
            looks = sum(isinstance(it, LookRequest) for step in steps for it in step.requests)
            total = time.process_time() - start
    each = 1000 / len(clip.times)
    frame_ms = (total - meter.seconds["detector"]) * each
    spent = {kind: seconds * each for kind, seconds in meter.seconds.items()}
    look_ms = 1000 * meter.seconds["detector"] / looks if looks else None
    fps, budget = recommend(frame_ms, look_ms)
    load = (fps * frame_ms + (budget or 0) * (look_ms or 0)) / 10
    lines = [
        f"# {kit.summary}",
        f"# {len(clip.times)} frames of a busy street, 640x360 H.264",
        f"# a frame costs {frame_ms:.1f} ms: decoding {clip.decode_seconds * each:.1f}, "
        f"motion {spent['motion']:.1f}, tracking {spent['tracker']:.1f}",
        f"# a look costs {look_ms:.0f} ms" if look_ms else "# no looks were taken",
        f"# These settings would take about {load:.0f}% of one core in such a scene:",
        f"camera: {{max_fps: {fps}}}",
        *([f"detector: {{looks_per_second: {budget:g}}}"] if budget else []),
    ]
    return "\n".join(lines)
