"""Built as a user would get it, edged works outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from edged.street import busy_street
from tests.clips import write_clip

pytestmark = pytest.mark.skipif(not shutil.which("uv"), reason="uv builds the package")


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_package_analyzes_a_clip(tmp_path, way):
    def run(*command, **more):
        return subprocess.run(command, check=True, capture_output=True, text=True, **more).stdout

    if way == "wheel":
        run("uv", "build", "--out-dir", tmp_path)
        [package] = tmp_path.glob("*.whl")
    elif Path(".git").exists():
        package = f"git+{Path.cwd().as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    site = tmp_path / "site"
    run(
        "uv",
        "pip",
        "install",
        "--no-deps",
        "--python",
        sys.executable,
        "--target",
        site,
        package,
        cwd=tmp_path,
    )
    assert list(site.glob("edged/web/**/index.html"))
    # With -S the libraries are borrowed, but the editable link to the checkout is not followed.
    paths = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    clip = write_clip(tmp_path / "clip.mp4", busy_street(size=(320, 180)).frames(6), 10)
    command = sys.executable, "-S", "-m", "edged", "analyze", clip, "--out", "out"
    run(*command, "--set", "motion.use=mog2", cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths})
    assert (tmp_path / "out/tracks.txt").read_text()
