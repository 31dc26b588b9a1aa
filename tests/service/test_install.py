"""`edged install --root`, and the unit that it writes."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from edged.service import texts
from edged.service.layout import Instance, assignment
from edged.service.reach import obstacle
from tests.running import edged

SHIPPED = Path(__file__).parents[2] / "systemd/edged@.service"
UNIT = "etc/systemd/system/edged@.service"
PASSWORD = "pa$s\"w\\o#rd '1"


@pytest.fixture
def image(tmp_path):
    return tmp_path / "image"


def install(image, *arguments, **options):
    return edged("install", *arguments, "--root", image, **options)


def contents(image):
    files = (path for path in image.rglob("*") if path.is_file() and os.access(path, os.R_OK))
    return {path: path.read_bytes() for path in files if not path.is_symlink()}


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit_and_finds_it_well_confined(image):
    install(image, "drive", "demo:")
    for unit in SHIPPED, image / UNIT:
        verdict = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True)
        assert (verdict.returncode, verdict.stderr) == (0, b"")
        report = subprocess.check_output(["systemd-analyze", "security", "--offline=true", unit])
        assert float(re.search(rb"exposure level .*: (\d+\.\d)", report)[1]) <= 2.5


def test_passwords_are_for_root_and_the_service_alone(image):
    source, broker = "rtsp://me:hunter2@127.0.0.1/sub", "mqtt://me:${SECRET}@127.0.0.1"
    done = install(image, "drive", source, "--mqtt", broker, env={"SECRET": PASSWORD})
    holders = [path for path, text in contents(image).items() if re.search(b"hunter2|o#rd", text)]
    assert sorted(path.name for path in holders) == ["drive.env", "drive.yaml"]
    assert not any(path.stat().st_mode & 0o007 for path in [*holders, holders[0].parent])
    assert not re.search("hunter2|o#rd", done.stdout + done.stderr)
    assert Instance("drive", image).secrets() == {"SECRET": PASSWORD}


def test_a_missing_secret_is_named(image):
    done = install(image, "drive", "rtsp://me:${NOT_SET}@127.0.0.1/sub")
    assert f"add NOT_SET=... to {image}/etc/edged/drive.env" in done.stdout


def test_installing_again_keeps_edits_and_updates_the_rest(image):
    install(image, "drive", "demo:")
    fresh = contents(image)
    (image / UNIT).write_text(texts._sealed("[Unit]\nDescription=an older release's\n"))
    install(image, "drive", "demo:")
    assert contents(image) == fresh
    for name in UNIT, "etc/edged/drive.yaml":
        with (image / name).open("a") as file:
            file.write("# mine\n")
    edited = contents(image)
    assert install(image, "drive", "rpicam:").stdout.count("kept ") == 2
    assert contents(image) == edited


def test_each_camera_is_enabled_and_gets_its_own_port(image):
    for name in "01", "no":
        install(image, name, "rpicam:")
        assert (
            image / f"etc/systemd/system/multi-user.target.wants/edged@{name}.service"
        ).readlink()
    configs = [yaml.safe_load(path.read_text()) for path in sorted(image.glob("etc/edged/*"))]
    ports = {it["camera"]["name"]: it["web"]["port"] for it in configs}
    assert ports == {"01": 8650, "no": 8651}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["../up", "demo:"], "NAME names a unit"),
        (["all", "demo:"], "every camera"),
        (["drive", "ftp://127.0.0.1/x"], "cannot read ftp://"),
        (["drive", "demo:", "--mqtt", "http://127.0.0.1"], "expected mqtt://"),
    ],
)
def test_bad_arguments_write_nothing(image, arguments, cause):
    assert cause in install(image, *arguments, status=2).stderr
    assert not image.exists()


def test_what_root_imports_belongs_to_the_service(image, tmp_path):
    install(image, "drive", "rtsp://me:${SECRET}@127.0.0.1/sub", env={"SECRET": PASSWORD})
    state = image / "var/lib/edged/drive"
    state.mkdir()
    if os.geteuid() == 0:
        os.chown(state, 4321, 4321)
    (tmp_path / "tracks/fox/1").mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "tracks/fox/1/0.jpg"), np.zeros((40, 40, 3), np.uint8))
    done = edged("import", tmp_path / "tracks", "--config", image / "etc/edged/drive.yaml")
    assert json.loads(done.stdout)
    assert {path.stat().st_uid for path in state.iterdir()} == {state.stat().st_uid}


def test_places_that_the_service_cannot_read_are_named(tmp_path):
    assert obstacle(Path("/etc/passwd")) is None
    assert "/etc/shadow is closed to other users" in obstacle(Path("/etc/shadow"))
    assert "/home is hidden" in obstacle(Path("/home/pi/edged"))


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1))
def test_any_text_survives_the_config_and_the_secrets_file(tmp_path_factory, text):
    assert yaml.safe_load(texts.config("a", text, text, 1))["camera"]["source"] == text
    instance = Instance("a", tmp_path_factory.getbasetemp() / "secrets")
    instance.config.parent.mkdir(parents=True, exist_ok=True)
    instance.secrets_file.write_text(f"# note\nA = b c \n{assignment('B', text)}C='\\d'\n")
    assert instance.secrets() == {"A": "b c", "B": text, "C": "\\d"}
