import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from edged import Box
from edged.camera.video import read_video
from edged.config.resolver import Resolver
from edged.offline.bench import recommend
from edged.store.store import Store
from edged.street import NEAR_PAVEMENT, Street, across, walker
from tests.clips import write_clip
from tests.running import edged, json_lines, outside_plugin
from tests.store.filling import write_track

STREET = Street((480, 270), actors=[walker(((1, -0.05, NEAR_PAVEMENT), (7, 0.55, NEAR_PAVEMENT)))])
LINE = "lines.gate={points: [[0.3, 0], [0.3, 1]]}"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clip") / "a walk é.mp4", STREET.frames(6), 10)


def test_analyze_writes_its_files(clip, tmp_path):
    done = edged("analyze", clip, "--out", tmp_path, "--masks", "--annotate", "--set", LINE)
    assert "60 frames, 1 tracks" in done.stdout
    assert "edged models fetch" in done.stderr
    rows = np.loadtxt(tmp_path / "tracks.txt", delimiter=",")
    [(*_, truth)] = STREET.truth((rows[-1, 0] - 1) / 10)
    assert rows[-1, 0] == 60
    assert truth.overlap(Box(*rows[-1, 2:6])) > 0.5
    events = json_lines((tmp_path / "events.jsonl").read_text())
    topics = {event["topic"] for event in events}
    assert topics == {f"edged/camera/{leaf}" for leaf in ("tracks", "counts", "crossings")}
    timing = json.loads((tmp_path / "timing.json").read_text())
    assert timing["frames"] == len(list((tmp_path / "masks").iterdir())) == 60
    assert timing["cpu_ms_per_frame"].keys() >= {"decode", "motion", "track", "detect", "classify"}
    assert set(np.unique(cv2.imread(str(tmp_path / "masks/000059.png")))) == {0, 255}
    assert len(list(read_video(tmp_path / "annotated.mp4"))) == 60
    assert not list(tmp_path.rglob("*.sqlite"))


def test_analyze_with_a_state_stores_tracks_under_new_ids(clip, tmp_path):
    for _ in range(2):
        edged("analyze", clip, "--out", tmp_path, "--state", tmp_path / "state")
    assert Store(tmp_path / "state").crops.of([1, 2]).keys() == {1, 2}


@pytest.mark.parametrize("content", [None, b"", b"just some words"])
@pytest.mark.parametrize("command", [["run"], ["analyze", "--out", "unused"]])
def test_a_file_that_is_no_video_gets_one_line(tmp_path, command, content):
    if content is not None:
        (tmp_path / "clip.mp4").write_bytes(content)
    done = edged(*command, tmp_path / "clip.mp4", status=1)
    [line] = done.stderr.splitlines()
    assert "clip.mp4" in line


def test_follow_writes_a_box_for_every_frame(tmp_path):
    street = Street((480, 270), actors=[walker(across(-4, 14, NEAR_PAVEMENT))])
    clip = write_clip(tmp_path / "clip.mp4", street.frames(3), 10)
    box = ",".join(map(str, street.truth(0)[0].box))
    edged("follow", clip, "--box", box, "--out", tmp_path, "--annotate")
    rows = np.loadtxt(tmp_path / "target.txt", delimiter=",")
    assert len(rows) == len(list(read_video(tmp_path / "annotated.mp4"))) == 30
    assert street.truth(2.9)[0].box.overlap(Box(*rows[-1])) > 0.5


@pytest.mark.parametrize("box", ["1,2,3", "10,10,0,0", "10,10,2,2", "900,10,50,50", "nan,1,50,50"])
def test_follow_refuses_a_useless_box(clip, tmp_path, box):
    assert "--box" in edged("follow", clip, "--box", box, "--out", tmp_path, status=2).stderr


def test_import_retrain_classify_with_an_outside_constraint(tmp_path):
    for seed in range(9):
        label = ["fox", "van", None][seed % 3]
        write_track(tmp_path / "in" / (label or "unlabelled") / str(seed), label, seed)
    state = "--state", tmp_path / "state"
    assert "no store" in edged("retrain", *state, status=1).stderr
    edged("import", tmp_path / "in", *state)
    tracks = [write_track(tmp_path / label, label, 99) for label in ("van", "fox")]
    assert "edged retrain" in edged("classify", *tracks, *state, status=1).stderr
    report = json.loads(edged("retrain", *state, "--set", "constraints=[track, sky]").stdout)
    assert (report["classifier"], report["model"]) == ("fern", 1)
    lines = json_lines(edged("classify", *tracks, tmp_path / "gone", *state, status=1).stdout)
    assert [max(line["scores"], key=line["scores"].get) for line in lines[:2]] == ["van", "fox"]
    assert "does not exist" in lines[2]["error"]


def test_a_broken_plugin_is_reported_and_harms_nothing_else(clip, tmp_path):
    env = outside_plugin(tmp_path / "site", "import not_installed")
    listing = edged("plugins", env=env).stdout
    assert "broken outsider: ModuleNotFoundError" in listing
    assert "motion difference" in listing
    assert "threshold: 25" in listing
    done = edged("analyze", clip, "--out", tmp_path, "--set", "motion.use=difference", env=env)
    assert "motion difference" in done.stderr


def test_a_listening_plugin_hears_every_event(clip, tmp_path):
    source = """
        import edged

        @edged.hookimpl
        def edged_on_event(topic, payload):
            print("heard", topic)
            raise ValueError("and its failure is its own")
    """
    done = edged("analyze", clip, "--out", tmp_path, env=outside_plugin(tmp_path / "site", source))
    assert done.stdout.count("heard") == len((tmp_path / "events.jsonl").read_text().splitlines())


@pytest.mark.parametrize(
    ("command", "heavy"), [("--help", "numpy|pydantic"), ("plugins", "numba|litert")]
)
def test_light_commands_import_nothing_heavy(command, heavy):
    run = [sys.executable, "-X", "importtime", "-m", "edged", command]
    imports = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    assert not any(name in imports for name in heavy.split("|"))


def test_check_reports_each_part(clip, tmp_path, broker):
    config = tmp_path / "edged.yaml"
    config.write_text(f"camera:\n  source: {clip}\nmqtt:\n  url: {broker.url}\n")
    report = edged("check", "--config", config).stdout
    assert f"({config}, line 2)" in report
    assert "480x270" in report
    broker.stop()
    assert "FAILED broker" in edged("check", "--config", config, status=1).stdout
    config.write_text("camera:\n  sorce: x\n")
    assert "line 2" in edged("check", "--config", config, status=2).stderr


def test_the_demo_needs_nothing_and_shows_learning_happen():
    done = edged("demo", "--seconds", 25, "--set", "web.port=0")
    assert "The owner labels" in done.stderr
    for heard in "status online", '"type": "new"', '"type": "started"', "status offline":
        assert heard in done.stdout


def test_bench_recommends_settings_that_are_a_valid_config(tmp_path):
    (tmp_path / "edged.yaml").write_text(edged("bench").stdout)
    assert "max_fps" in Resolver(tmp_path / "edged.yaml").resolve().config.camera.model_fields_set
    assert recommend(frame_ms=50, look_ms=220) == (5, 1.4)
