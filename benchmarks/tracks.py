"""The online tracker: accuracy and cost beside its peers, crossings, and cost by scene."""

import json
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks import mot
from edged import Frame
from edged.camera.video import read_video
from edged.street import Street, busy_street
from tests.play import Played, play

SHOWN = "HOTA", "MOTA", "IDF1"
THINNED_FPS = 10
STREET_SECONDS = 60


def run(data: Path, models: Path) -> Iterator[tuple[str, list[dict]]]:
    clips = sorted((data / "tracks").iterdir())
    settings = {
        "with models": {"models_dir": str(models)},
        "no models": {"detector": {"use": "none"}},
    }
    yield "Tracks", [row for clip in clips for row in _beside_peers(clip, settings, models)]
    yield "HOTA on other pictures", [_varied(clip, settings["with models"]) for clip in clips]
    counts = json.loads((data / "counts.json").read_text())
    yield "Crossings, down / up", [_counted(data, entry, settings) for entry in counts]
    yield "Milliseconds a frame at 640x360 and 10 fps", list(_costs(settings["with models"]))


def track(
    frames: Iterable[tuple[int, Frame]], settings: dict
) -> tuple[list[tuple], list[int], Played]:
    """The rows that edged finds in these numbered frames, their numbers, and all that happened."""
    numbers: dict[float, int] = {}

    def noted() -> Iterator[Frame]:
        for number, frame in frames:
            numbers[frame.time] = number
            yield frame

    played = play(noted(), settings)
    rows = [(numbers[s.time], id, *s.box) for id, path in played.paths.items() for s in path]
    return rows, list(numbers.values()), played


def crossings(data: Path, entry: dict, settings: dict) -> tuple[int, int]:
    """Down and up the picture, for an entry of `counts.json`."""
    lines = {"lines": {"line": {"points": entry["line"]}}}
    events = play(read_video(data / entry["video"]), settings | lines).on("crossings")
    ways = [event.direction for event in events if event.at >= entry["after_seconds"]]
    return ways.count("forward"), ways.count("backward")


def _beside_peers(clip: Path, settings: dict[str, dict], models: Path) -> Iterator[dict]:
    from benchmarks.track_peers import mog2_norfair, ssd_norfair

    def row(name: str, rows: list[tuple], seconds: float, looks: int | str = "") -> dict:
        scores = mot.score(clip / "gt.txt", rows)
        cost = {"ms a frame": 1000 * seconds / len(numbers), "looks": looks}
        return {"clip": clip.name, "tracker": name, **{key: scores[key] for key in SHOWN}, **cost}

    video = clip / "video.mp4"
    for name, chosen in settings.items():
        rows, numbers, played = track(enumerate(read_video(video), 1), chosen)
        yield row(f"edged, {name}", rows, played.cpu["all"], played.looks)
    for name, peer, more in ("SSD", ssd_norfair, [models]), ("MOG2", mog2_norfair, []):
        start = time.process_time()
        rows = peer(read_video(video), *more)
        yield row(f"{name} + Norfair", rows, time.process_time() - start)


def _varied(clip: Path, settings: dict) -> dict:
    def halved(frame: Frame) -> Frame:
        y, cb, cr = (cv2.resize(plane, None, fx=0.5, fy=0.5) for plane in frame.planes)
        return Frame(frame.time, (y, cb, cr), frame.full_range)

    def thinned() -> Iterator[tuple[int, Frame]]:
        tick = -1
        for number, frame in enumerate(read_video(clip / "video.mp4"), 1):
            if int(frame.time * THINNED_FPS + 1e-6) > tick:
                tick = int(frame.time * THINNED_FPS + 1e-6)
                yield number, frame

    small = track(enumerate(map(halved, read_video(clip / "video.mp4")), 1), settings)[0]
    rows, numbers, _ = track(thinned(), settings)
    return {
        "clip": clip.name,
        "half size": mot.score(clip / "gt.txt", np.multiply(small, [1, 1, 2, 2, 2, 2]))["HOTA"],
        "at most 10 fps": mot.score(clip / "gt.txt", rows, numbers)["HOTA"],
    }


def _counted(data: Path, entry: dict, settings: dict[str, dict]) -> dict:
    counts = {"truth": (entry["down"], entry["up"])}
    counts |= {name: crossings(data, entry, chosen) for name, chosen in settings.items()}
    return {"clip": Path(entry["video"]).parent.name} | {
        k: f"{d} / {u}" for k, (d, u) in counts.items()
    }


def _costs(settings: dict) -> Iterator[dict]:
    streets = {"empty": Street(), "busy": busy_street(), "fifty walkers": busy_street(crowd=50)}
    for name, street in streets.items():
        played = play(street.frames(STREET_SECONDS), settings)
        frames = STREET_SECONDS * street.fps
        parts = {
            kind: 1000 * played.cpu.get(kind, 0) / frames
            for kind in ("motion", "tracker", "detector")
        }
        yield {"scene": name, **parts, "looks a second": played.looks / STREET_SECONDS}
