import os
import socket
import sys

import pytest

from tests.camera.mjpeg import MjpegCamera

RPICAM = """
import os, sys, time
from pathlib import Path
Path(sys.argv[0]).with_name("pid").write_text(str(os.getpid()))
width, height = (int(sys.argv[sys.argv.index(key) + 1]) for key in ("--width", "--height"))
for number in range({frames}):
    print("chatter " * 2000, file=sys.stderr)
    luma, chroma = bytes([number % 256]) * width * height, width * height // 4
    sys.stdout.buffer.write(luma + b"\\x10" * chroma + b"\\x20" * chroma)
    sys.stdout.flush()
    time.sleep(0.02)
{then}
"""


@pytest.fixture
def mjpeg():
    with MjpegCamera() as camera:
        yield camera


@pytest.fixture
def rpicam(tmp_path, monkeypatch):
    """Puts a stand-in for rpicam-vid on the PATH. Gives a test of whether that is running."""

    def running():
        return os.path.exists(f"/proc/{(tmp_path / 'pid').read_text()}")  # noqa: PTH110

    def install(frames, then=""):
        program = tmp_path / "rpicam-vid"
        program.write_text(f"#!{sys.executable}{RPICAM.format(frames=frames, then=then)}")
        program.chmod(0o755)
        return running

    monkeypatch.setenv("PATH", str(tmp_path))
    return install


@pytest.fixture
def closed_port():
    """Bound but not listening: it refuses, and no other test's server can take it meanwhile."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]
