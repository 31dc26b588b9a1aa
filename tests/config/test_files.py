import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged.config.origins import given_values
from edged.config.reading import read_assignment
from edged.config.resolver import Resolver
from edged.errors import ConfigError

CLEAN = "camera:\n  name: Cour été\n  source: clip.mp4\n  max_fps: 5\n"


@pytest.fixture
def load(tmp_path):
    def load(text, *sets):
        path = tmp_path / "edged.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Resolver(path, [read_assignment(each) for each in sets]).resolve()

    return load


@pytest.mark.parametrize("path", sorted(Path("configs").glob("*.yaml")), ids=str)
def test_shipped_configs_are_valid(path, monkeypatch):
    monkeypatch.setenv("CAMERA_PASSWORD", "one")
    monkeypatch.setenv("MQTT_PASSWORD", "two")
    assert Resolver(path).resolve().config.source


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("é", "e\u0301").encode(),
        ("---\n" + CLEAN + "mqtt:\n#  url: x\nzones:\n").encode(),
        CLEAN.replace("5", '"5"').rstrip().encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, saved):
    assert load(saved).config == load(CLEAN).config


@pytest.mark.parametrize("name", ["no", "01", "on", "1.10", "1e3", "0x10", "2024-01-01", "7"])
def test_names_that_look_like_other_things_are_kept(load, name):
    config = load(f"camera: {{name: {name}}}\nlines: {{{name}: {{points: [[0,0],[1,1]]}}}}").config
    assert config.camera.name == name
    assert list(config.lines) == [name]
    assert load("", f"camera.name={name}").config.camera.name == name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("camera:\n  sorce: x", "line 2: camera.sorce: unknown key; did you mean source"),
        ("camera: {}\n\nzone: {}", "line 3: zone: unknown key; did you mean zones"),
        ("zones:\n a:\n  points: [[0,0],[1,0],[1,1]]\n  loitre: 3", "line 4.*did you mean loiter"),
        ("motion:\n  use: mog2\n  pixles: 9", "line 3.*did you mean pixels"),
        ("motion:\n  pixels: 9", "line 2: motion.pixels: it should be greater"),
        ("\ntracker: {use: sort}", "line 2.*no tracker plugin is named 'sort'.*online"),
        ("constraints:\n - track\n - trak", "line 3.*no constraint plugin"),
        ("camera:\n  max_fps: fast", "line 2: camera.max_fps: it should be a valid number"),
        ("camera:\n  max_fps: .nan", "line 2"),
        ("web:\n  port: 70000", "line 2: web.port"),
        ("zones:\n a:\n  points:\n  - [0,0]\n  - [640,0]\n  - [1,1]", "line 5: zones.a.points.1.0"),
        ("zones:\n a: {points: [[0,0],[.5,.5],[1,1]]}", "enclose nothing"),
        ("lines:\n a: {points: [[0,0],[0,0]]}", "ends of a line must differ"),
        ("camera:\n  name: a\n  name: b", "line 3: camera.name is given twice.*line 2"),
        ("camera:\n  name: a/#", "line 2: camera.name"),
        ("camera:\n  name: all", "every camera"),
        ("camera:\n\tname: a", "line 2.*not tabs"),
        ("camera: rtsp://x", "line 1: camera: expected `key: value`"),
        ("camera:\xa0\n  name: a", "line 1 holds a no-break space"),
        ("- a", "expected sections"),
        ("mqtt: {url: 'http://x'}", "expected mqtt://"),
        ("camera: {source: '${UNSET_NAME}'}", "line 1.*UNSET_NAME is set neither"),
        ("camera: {name: é}".encode("latin-1"), "save it as UTF-8"),
        ("a: " + "[" * 5000, "levels"),
        ("a: &a [*a]", "levels"),
        ("#" * (2 << 20), "at most 1 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_with_its_line(load, text, expected):
    with pytest.raises(ConfigError, match=expected):
        load(text)


def test_aliases_cannot_blow_up(load):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 9)]
    with pytest.raises(ConfigError, match="values"):
        load("\n".join(["a0: &a0 x", *levels]))


@pytest.mark.parametrize(
    "line",
    [
        "password: *hunter2",
        "password: !hunter2",
        "password: [hunter2]",
        "password: 'hunter2",
        "pasword: hunter2",
        "url: ftp://me:hunter2@host",
        "url: mqtt://me:hunter2@host:port",
        "port: hunter2",
    ],
)
def test_an_error_never_quotes_a_password(load, line):
    with pytest.raises(ConfigError) as caught:
        load(f"mqtt:\n  {line}\n")
    assert "hunter2" not in str(caught.value)


def test_secrets_come_from_the_environment_or_credentials(load, monkeypatch, tmp_path):
    (tmp_path / "BROKER").write_text("from file\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    monkeypatch.setenv("CAM", "p@ss/#%41")
    resolved = load(
        "camera: {source: 'rtsp://me:${CAM}@cam/sub'}\n"
        "mqtt: {url: 'broker', username: me, password: '${BROKER}'}"
    )
    assert resolved.config.source == "rtsp://me:p%40ss%2F%23%2541@cam/sub"
    assert resolved.config.mqtt.address == ("broker", 1883, False, "me", "from file")
    shown = f"{list(given_values(resolved))} {resolved.config!r}"
    assert "from file" not in shown
    assert "p%40ss" not in shown


KEYS = st.sampled_from(
    "camera name source max_fps mqtt url zones lines points use motion constraints a".split()  # noqa: SIM905
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.dictionaries(KEYS, VALUES).map(repr).map(str.encode) | st.binary(max_size=40))
def test_any_file_gives_a_config_or_a_config_error(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_bytes(text)
    with contextlib.suppress(ConfigError):
        assert Resolver(path).resolve().config.camera.max_fps > 0
