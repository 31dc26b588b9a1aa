"""Floors on real clips, a safe way below the figures in docs/benchmarks/tracks.md."""

import json

import pytest

from edged.camera.video import read_video

mot = pytest.importorskip("benchmarks.mot", reason="needs the `benchmarks` dependency group")
tracks = pytest.importorskip("benchmarks.tracks")


@pytest.mark.parametrize(
    ("detector", "hota", "mota"), [("tflite", 0.56, 0.75), ("none", 0.54, 0.7)]
)
def test_people_in_pets_are_tracked(data, models, detector, hota, mota):
    clip = data / "tracks/pets09-s2l1"
    settings = {"models_dir": str(models), "detector": {"use": detector}}
    rows, _, played = tracks.track(enumerate(read_video(clip / "video.mp4"), 1), settings)
    scores = mot.score(clip / "gt.txt", rows)
    assert scores["HOTA"] > hota
    assert scores["MOTA"] > mota
    assert played.looks < 200


def test_cars_on_a_highway_are_counted(data):
    entries = json.loads((data / "counts.json").read_text())
    entry = next(entry for entry in entries if "cdnet-highway" in entry["video"])
    counted = tracks.crossings(data, entry, {})
    assert counted == pytest.approx((entry["down"], entry["up"]), abs=2)
