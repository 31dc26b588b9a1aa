import os

import pytest

from edged.config.origins import given_values
from edged.config.reading import read_assignment
from edged.config.resolver import Override, Resolver
from edged.errors import ConfigError

USE = "motion", "use"
GATE = {"points": [[0, 0.5], [1, 0.5]]}


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "edged.yaml"
    path.write_text(
        "camera: {max_fps: 5}\nmotion: {use: difference, threshold: 9}\n"
        f"lines: {{gate: {GATE}}}"
    )
    return path


def test_each_value_says_which_layer_gave_it(file):
    resolver = Resolver(file, [read_assignment("camera.max_fps=7")])
    resolved = resolver.resolve(change=[(USE, "mog2")])
    origins = {key: (value, origin) for key, value, origin in given_values(resolved)}
    assert origins["camera.max_fps"] == ("7", "command line")
    assert origins["motion.use"] == ("mog2", "stored override")
    assert origins["lines.gate.points"][1] == f"{file}, line 3"


def test_editing_an_entry_drops_only_its_own_override(file):
    resolver = Resolver(file)
    overrides = resolver.resolve(change=[(USE, "mog2"), (("lines", "gate"), None)]).overrides
    assert resolver.resolve(overrides).config.motion.use == "mog2"
    file.write_text(file.read_text().replace("use: difference, threshold: 9", "use: bayes"))
    resolved = resolver.resolve(overrides)
    assert resolved.config.motion.use == "bayes"
    assert resolved.config.lines == {}
    assert [each.key for each in resolved.overrides] == [("lines", "gate")]


def test_going_back_to_the_files_plugin_brings_back_its_settings(file):
    resolver = Resolver(file)
    away = resolver.resolve(change=[(USE, "mog2")])
    back = resolver.resolve(away.overrides, [(USE, "difference")])
    assert away.config.motion.settings == {}
    assert back.config.motion.settings == {"threshold": 9}
    assert back.overrides == []


def test_an_override_that_the_command_line_would_hide_is_refused(file):
    with pytest.raises(ConfigError, match="fixed by --set"):
        Resolver(file, [read_assignment("motion.use=bayes")]).resolve(change=[(USE, "mog2")])


def test_an_override_cannot_read_the_environment(file, monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2")
    change = ("lines", "gate"), GATE | {"labels": ["${SECRET}"]}
    assert Resolver(file).resolve(change=[change]).config.lines["gate"].labels == ["${SECRET}"]


def test_set_takes_yaml_values():
    sets = ["constraints=[]", "camera.source=demo:", "web.enabled=false", f"lines.gate={GATE}"]
    config = Resolver(None, [read_assignment(each) for each in sets]).resolve().config
    assert (config.constraints, config.source, config.web.enabled) == ([], "demo:", False)
    assert config.lines["gate"].points == ((0, 0.5), (1, 0.5))


def test_an_override_whose_plugin_is_gone_gives_way_to_the_file(file, caplog):
    resolved = Resolver(file).resolve([Override(USE, "uninstalled", "difference")])
    assert (resolved.config.motion.use, resolved.overrides) == ("difference", [])
    assert "no longer installed" in caplog.text


def test_a_pipe_is_refused_since_its_second_reading_would_be_empty(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ConfigError, match="cannot be a pipe"):
        Resolver(tmp_path / "pipe").resolve()


def test_the_command_line_does_not_cover_up_a_section_that_is_none(file):
    file.write_text("camera: drive")
    with pytest.raises(ConfigError, match="line 1: camera: expected"):
        Resolver(file, [read_assignment("camera.max_fps=7")]).resolve()


def test_escapes_as_json_writes_them_are_joined_and_half_a_one_is_refused():
    assert read_assignment(r'a="\ud83e\udd8a"')[1] == "\N{FOX FACE}"
    with pytest.raises(ConfigError, match="no character"):
        read_assignment(r'a="\ud83e"')
