"""The whole daemon on a live RTSP stream, with models, store, MQTT and the web page on."""

import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import numpy as np
import psutil

from edged.street import Street, busy_street
from tests.brokers import Broker
from tests.clips import write_clip
from tests.rtsp import RtspCamera
from tests.running import Running

FPS, CLIP_SECONDS, SETTLE, MEASURE = 10, 30, 6, 24
SIZES = {"360p": (640, 360), "1080p": (1920, 1080), "4K": (3840, 2160)}
SCENES = {
    "empty": lambda size: Street(size, seed=7),
    "busy": lambda size: busy_street(7, size, crowd=3),
    "fifty objects": lambda size: busy_street(7, size, crowd=48),
}
CASES = [
    *(("360p", scene) for scene in SCENES),
    ("1080p", "empty"),
    ("1080p", "busy"),
    ("4K", "busy"),
]
CAMERA_LIKE = {"preset": "veryfast", "tune": "zerolatency", "crf": "23", "profile": "main"}
DECODE_ALONE = """
import av, sys
with av.open(sys.argv[1], options={"rtsp_transport": "tcp"}) as stream:
    stream.streams.video[0].codec_context.thread_count = 1
    for frame in stream.decode(video=0):
        pass
"""


def cpu_seconds(pid):
    """From the scheduler's nanoseconds: clock ticks are too coarse for an idle daemon."""
    tasks = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def clip_of(size, scene):
    """Filming 4K takes minutes, so clips are kept between runs."""
    path = Path(tempfile.gettempdir(), f"edged-live-{size}-{scene}.mp4")
    if not path.exists():
        frames = SCENES[scene](SIZES[size]).frames(CLIP_SECONDS)
        write_clip(path.with_suffix(".part.mp4"), frames, FPS, options=CAMERA_LIKE).rename(path)
    return path


@contextmanager
def rig(size, scene, models):
    """A daemon that is online, its subscriber, its camera, and how long it took to start."""
    with tempfile.TemporaryDirectory() as name, closing(Broker(Path(name))) as broker:
        broker.start()
        camera, heard = RtspCamera(Path(name), clip_of(size, scene)).start(), broker.subscribe()
        settings = {
            "camera": {"source": camera.url},
            "mqtt": {"url": broker.url},
            "web": {"port": 0},
            "models_dir": str(models),
            "zones": {"left": {"points": [[0, 0], [0.4, 0], [0.4, 1], [0, 1]]}},
            "lines": {"middle": {"points": [[0.5, 0], [0.5, 1]]}},
        }
        began = time.monotonic()
        running = Running(Path(name, "daemon"), settings, (), None)
        try:
            heard.online()
            yield running, heard, camera, time.monotonic() - began
        finally:
            running.kill()
            camera.stop()


def delays(heard):
    """Milliseconds from a frame's arrival, which is its events' `time`, to the subscriber."""
    fresh = [
        it for it in heard.heard if it.topic.endswith("/tracks") and it.payload["type"] != "end"
    ]
    return [1000 * (it.at - datetime.fromisoformat(it.payload["time"]).timestamp()) for it in fresh]


def measure(size, scene, models):
    with rig(size, scene, models) as (running, heard, camera, online):
        peer = subprocess.Popen([sys.executable, "-c", DECODE_ALONE, camera.url])
        pids = running.process.pid, peer.pid
        time.sleep(SETTLE)
        heard.clear()
        before = np.array([cpu_seconds(pid) for pid in pids])
        time.sleep(MEASURE)
        ours, decoding = ([cpu_seconds(pid) for pid in pids] - before) * 100 / MEASURE
        peer.kill()
        late = delays(heard)
        return {
            "stream": f"{size}, {scene}",
            "% of a core": ours,
            "decoding alone": decoding,
            "ratio": ours / decoding,
            "ms a frame beyond decoding": (ours - decoding) * 10 / FPS,
            "MB": round(psutil.Process(pids[0]).memory_info().rss / 1e6),
            "online, s": online,
            "event delay p99, ms": np.percentile(late, 99) if late else None,
        }


def starved(size, scene, models):
    """Stopped for nine tenths of every 200 ms, as a CPU quota would."""
    with rig(size, scene, models) as (running, heard, _, _):
        for _ in range(5 * (SETTLE + MEASURE)):
            running.process.send_signal(signal.SIGSTOP)
            time.sleep(0.18)
            running.process.send_signal(signal.SIGCONT)
            time.sleep(0.02)
        health = heard.on("health")[-1]
        shown = ("fps", "dropped_frames", "dropped_looks", "overloaded")
        worst = {"worst event delay, ms": max(delays(heard))}
        return {"stream": f"{size}, {scene}"} | {key: health[key] for key in shown} | worst


def run(data, models):
    with rig(*CASES[0], models):
        pass  # Compiles the kernels, so that the starts below are warm.
    yield "The daemon on RTSP at 10 fps", [measure(*case, models) for case in CASES]
    yield "Held to a tenth of the time", [starved(*case, models) for case in (CASES[2], CASES[4])]
