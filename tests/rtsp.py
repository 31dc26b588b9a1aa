"""A real RTSP camera on loopback: mediamtx, fed by ffmpeg."""

import base64
import hashlib
import json
import os
import shutil
import signal
import subprocess

import pytest

from edged.mqtt.embedded import free_port
from edged.street import busy_street
from tests.brokers import freeze, until
from tests.clips import write_clip


def street_clip(path, size=(320, 180), seconds=6, fps=10):
    return write_clip(path, busy_street(size=size, fps=fps).frames(seconds), fps)


class RtspCamera:
    """Plays a clip in a loop at `url`. Set `password` before `start` to demand a login."""

    user = "viewer"

    def __init__(self, folder, clip=None, password=None):
        self.folder, self.clip, self.password = folder, clip, password
        self.port = free_port()
        self.settings = {}
        """Further settings for mediamtx."""
        self._log = folder / "mediamtx.log"
        self._server = self._publisher = None

    @property
    def url(self):
        """With the password as a person would type it, unescaped."""
        login = f"{self.user}:{self.password}@" if self.password else ""
        return f"rtsp://{login}127.0.0.1:{self.port}/street"

    def start(self):
        """Returns once the stream can be read. After `stop` it comes back at the same address."""
        self.serve()
        self.play(self.clip or street_clip(self.folder / "street.mp4"))
        return self

    def serve(self):
        """Start the server alone, with no stream."""
        reader = {"user": "any", "permissions": [{"action": "read"}]}
        if self.password:
            digest = base64.b64encode(hashlib.sha256(self.password.encode()).digest()).decode()
            reader |= {"user": self.user, "pass": f"sha256:{digest}"}
        settings = {
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspTransports": ["tcp"],
            **dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False),
            "authInternalUsers": [{"user": "any", "permissions": [{"action": "publish"}]}, reader],
            "paths": {"street": {}},
            **self.settings,
        }
        config = self.folder / "mediamtx.yml"
        config.write_text(json.dumps(settings))
        with self._log.open("w") as log:
            self._server = subprocess.Popen(
                ["mediamtx", config], stdout=log, stderr=log, cwd=self.folder
            )
        until(lambda: self.logged(f"127.0.0.1:{self.port}"))

    def play(self, clip):
        """Change the clip. Readers are cut off, as when a camera's settings change."""
        _end(self._publisher)
        self.clip, before = clip, self.logged("is publishing")
        command = [
            *("ffmpeg", "-nostdin", "-v", "quiet", "-re", "-stream_loop", "-1", "-i", clip),
            *("-c", "copy", "-f", "rtsp", "-rtsp_transport", "tcp"),
            f"rtsp://127.0.0.1:{self.port}/street",
        ]
        self._publisher = subprocess.Popen(command)
        until(lambda: self.logged("is publishing") > before)

    def freeze(self):
        """Connections stay open and nothing comes."""
        freeze(self._server)

    def thaw(self):
        self._server.send_signal(signal.SIGCONT)

    def stop(self):
        _end(self._server)
        _end(self._publisher)

    def logged(self, words):
        """How often the server's log has these words, such as `is reading from`."""
        return self._log.read_text().count(words)


def _end(process):
    if process:
        process.kill()
        process.wait()


@pytest.fixture
def rtsp_camera(tmp_path_factory):
    """An RtspCamera that is not started yet."""
    if not (shutil.which("mediamtx") and shutil.which("ffmpeg")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs mediamtx and ffmpeg")
    camera = RtspCamera(tmp_path_factory.mktemp("rtsp"))
    yield camera
    camera.stop()
