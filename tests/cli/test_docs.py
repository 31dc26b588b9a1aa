"""The manual's examples work, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from edged.cli import main
from edged.street import busy_street
from tests.clips import write_clip
from tests.running import edged, outside_plugin

PAGES = sorted([*Path().glob("*.md"), *Path("docs").rglob("*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", Path(page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_links_lead_to_files_and_commands_have_the_options_shown(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    for line in re.findall(
        r"^(?:uv run |sudo )?edged (.*)", "".join(blocks(page, "sh")), re.MULTILINE
    ):
        words, command = shlex.split(line.rstrip("\\"), comments=True), main
        while hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        known = {option for parameter in command.params for option in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


def test_the_plugin_pages_examples_run(tmp_path):
    env = outside_plugin(tmp_path / "site", "\n".join(blocks("docs/plugins.md", "python")))
    (tmp_path / "edged.yaml").write_text(blocks("docs/plugins.md", "yaml")[0])
    clip = write_clip(tmp_path / "clip.mp4", busy_street(size=(320, 180)).frames(6), 10)
    done = edged("analyze", clip, "--out", tmp_path, "--config", tmp_path / "edged.yaml", env=env)
    assert "detector lamps" in done.stderr
    assert "something came" in done.stdout
