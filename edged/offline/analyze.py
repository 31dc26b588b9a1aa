"""`edged analyze`: the pipeline on every frame of a file."""

import bisect
import json
import logging
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import cv2

from edged.config.schema import Config
from edged.events.listeners import tell_plugins
from edged.events.payloads import TrackEvent
from edged.events.stamping import Stamper
from edged.nouns.observations import Sighting
from edged.offline.clip import Clip
from edged.offline.drawing import Canvas, Film
from edged.offline.playback import play_back
from edged.pipeline.meter import Meter
from edged.pipeline.pipeline import Pipeline
from edged.plugins.kit import Workshop
from edged.plugins.registry import Registry
from edged.store.keeping import keep
from edged.store.store import Store

STAGES = {"motion": "motion", "track": "tracker", "detect": "detector", "classify": "classifier"}

log = logging.getLogger(__name__)


def _write_tracks(path: Path, sightings: list[tuple[int, Sighting]], times: list[float]) -> None:
    rows = {(bisect.bisect_left(times, seen.time - 1e-6) + 1, id): seen for id, seen in sightings}
    with path.open("w") as file:
        for (frame, id), seen in sorted(rows.items()):
            box = ",".join(f"{side:.2f}" for side in seen.box)
            print(f"{frame},{id},{box},{seen.score:.3f},-1,-1,-1", file=file)


def _write_timing(path: Path, clip: Clip, meter: Meter, total: float) -> None:
    stages = {stage: meter.seconds[kind] for stage, kind in STAGES.items()}
    stages["track"] += meter.seconds["follower"]
    seconds = {"decode": clip.decode_seconds, **stages, "total": total}
    each = {stage: round(1000 * spent / len(clip.times), 4) for stage, spent in seconds.items()}
    path.write_text(json.dumps({"frames": len(clip.times), "cpu_ms_per_frame": each}, indent=2))


def _fresh_masks_folder(out: Path) -> Path:
    folder = out / "masks"
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("[0-9]" * 6 + ".png"):
        stale.unlink()
    return folder


def analyze(
    clip: Clip,
    config: Config,
    registry: Registry,
    store: Store | None,
    out: Path,
    masks: bool = False,
    annotate: bool = False,
) -> str:
    """Write the files into `out`, and return a summary."""
    meter, workshop = Meter(time.process_time), Workshop(registry, store)
    pipeline = Pipeline(workshop.kit(config), meter, store.tracks.next_id() if store else 1)
    pipeline.targets.replace(workshop.followers(config))
    log.info("%s", pipeline.kit.summary)
    out.mkdir(parents=True, exist_ok=True)
    folder = _fresh_masks_folder(out) if masks else None
    stamper, epoch, start = Stamper(config.camera.name), time.time(), time.process_time()
    sightings: list[tuple[int, Sighting]] = []
    labels: dict[int, str] = {}
    with ExitStack() as stack:
        stack.callback(pipeline.kit.close)
        events = stack.enter_context((out / "events.jsonl").open("w", encoding="utf-8"))
        film = stack.enter_context(Film(out / "annotated.mp4")) if annotate else None
        for index, step in enumerate(play_back(pipeline, clip, meter)):
            sightings += step.sightings
            for event in step.events:
                at = clip.times[-1] if event.at is None else event.at
                message = stamper.stamp(event, epoch + at)
                print(message.line(), file=events)
                tell_plugins(registry, message)
                if isinstance(event, TrackEvent):
                    labels[event.id] = event.label
            if store and step.stores:
                with store.db.transaction():
                    keep(store, step, epoch)
                    # No broker heard of these, so after Ctrl-C no daemon owes their `end`.
                    for track in step.records:
                        store.tracks.settle(track)
            if folder and pipeline.foreground and index < len(clip.times):
                png = cv2.imencode(".png", pipeline.foreground.mask)[1]
                (folder / f"{index:06}.png").write_bytes(png.tobytes())
            if film and pipeline.frame and index < len(clip.times):
                canvas = Canvas(pipeline.frame)
                canvas.scene(config)
                canvas.tracks(pipeline.roster.tracks.values())
                film.add(canvas)
    total = time.process_time() - start
    _write_tracks(out / "tracks.txt", [it for it in sightings if it[0] in labels], clip.times)
    _write_timing(out / "timing.json", clip, meter, total)
    found = ", ".join(f"{count} {label}" for label, count in Counter(labels.values()).most_common())
    return (
        f"{len(clip.times)} frames, {len(labels)} tracks{f' ({found})' if found else ''}, "
        f"{1000 * total / len(clip.times):.1f} ms of CPU a frame; results are in {out}"
    )
