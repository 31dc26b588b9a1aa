"""What reading a source costs, and how late it is, beside plain PyAV. Needs mediamtx and ffmpeg."""

import itertools
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np

from edged.camera.source import open_source
from edged.mqtt.embedded import free_port
from edged.street import busy_street
from tests.clips import write_clip
from tests.rtsp import RtspCamera

FPS, SECONDS = 10, 6
SIZES = (640, 360), (1920, 1080)
CAMERA_LIKE = {"preset": "veryfast", "tune": "zerolatency", "crf": "23"}
SETTLING = 30
"""Frames at the start of a connection that are not scored."""


def with_edged(source):
    with open_source(source) as frames:
        for frame in frames:
            yield frame.planes[0]


def with_pyav(source):
    options = {"rtsp_transport": "tcp"} if source.startswith("rtsp") else {}
    with av.open(source, container_options=options) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for picture in container.decode(video=0):
            plane = picture.planes[0]
            yield np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]


def mark(luma):
    """Tells a frame from all others, by its sensor noise and its swaying leaves."""
    return luma[::8, ::8].tobytes()


@contextmanager
def publishing(clip, url):
    """Plays the clip to the server. Gives the time at which each frame was last sent."""
    sent, done, marks = {}, threading.Event(), [mark(luma) for luma in with_pyav(str(clip))]

    def publish():
        # FFmpeg's RTSP sender cannot turn off Nagle's algorithm, which adds 40 ms of its own.
        options = {"tcp_nodelay": "1", "flush_packets": "1"}
        with av.open(clip) as source, av.open(url, "w", "flv", container_options=options) as server:
            stream = server.add_stream_from_template(source.streams.video[0])
            packets = [bytes(packet) for packet in source.demux() if packet.size]
            for number, (key, data) in enumerate(itertools.cycle(zip(marks, packets, strict=True))):
                packet = av.Packet(data)
                packet.stream, packet.time_base = stream, 1 / source.streams.video[0].average_rate
                packet.pts = packet.dts = number
                sent[key] = time.monotonic()
                server.mux(packet)
                if done.wait(1 / FPS):
                    return

    thread = threading.Thread(target=publish)
    thread.start()
    time.sleep(2.5)
    try:
        yield sent
    finally:
        done.set()
        thread.join()


def live(reader, url, sent):
    began, frames = time.monotonic(), reader(url)
    next(frames)
    first = time.monotonic() - began
    list(itertools.islice(frames, SETTLING))
    cpu, count = time.thread_time(), FPS * SECONDS
    delays = [-sent[mark(luma)] + time.monotonic() for luma in itertools.islice(frames, count)]
    return {
        "RTSP, CPU ms": 1000 * (time.thread_time() - cpu) / count,
        "first frame, s": first,
        "delay, median ms": 1000 * np.median(delays),
        "delay, worst ms": 1000 * max(delays),
    }


def from_file(reader, clip):
    cpu = time.thread_time()
    count = sum(1 for _ in reader(str(clip)))
    return 1000 * (time.thread_time() - cpu) / count


def run(data, models):
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        camera = RtspCamera(Path(folder))
        inlet = f"127.0.0.1:{free_port()}"
        camera.settings = {"rtmp": True, "rtmpAddress": inlet}
        camera.serve()
        try:
            for size in SIZES:
                frames = busy_street(size=size, fps=FPS).frames(SECONDS)
                clip = write_clip(Path(folder, "clip.mp4"), frames, FPS, options=CAMERA_LIKE)
                with publishing(clip, f"rtmp://{inlet}/street") as sent:
                    for name, reader in ("edged", with_edged), ("PyAV", with_pyav):
                        cost = min(from_file(reader, clip) for _ in range(3))
                        row = {"size": f"{size[1]}p", "reader": name, "file, CPU ms": cost}
                        rows.append(row | live(reader, camera.url, sent))
        finally:
            camera.stop()
    yield "H.264 at 10 fps, for each frame", rows
