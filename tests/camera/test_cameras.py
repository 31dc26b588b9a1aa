import itertools
import subprocess
import time
import traceback

import av
import numpy as np
import pytest

from edged import EdgedError
from edged.camera import clock, device, network
from edged.camera import rpicam as pi
from edged.camera.source import open_source
from edged.camera.stream import Stream
from edged.camera.video import read_video
from edged.mqtt.embedded import free_port
from edged.street import busy_street
from tests.camera.mjpeg import jpeg
from tests.clips import write_clip
from tests.rtsp import street_clip


def first(source, count, max_fps=None):
    with open_source(source, max_fps) as opened:
        assert opened.live
        return list(itertools.islice(opened, count))


def refusal(source):
    with pytest.raises(EdgedError) as caught:
        first(source, 1000)
    assert "hunter" not in "".join(traceback.format_exception(caught.value, limit=0))
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("codec", "options"),
    [
        ("libx264", None),
        ("libx264", {"preset": "veryfast", "slices": "3"}),
        ("libx265", {"preset": "ultrafast", "x265-params": "log-level=none:pools=none:bframes=0"}),
        ("mpeg4", {}),
    ],
)
def test_rtsp_gives_the_very_frames_that_were_sent(rtsp_camera, tmp_path, codec, options):
    frames = busy_street(size=(320, 180), fps=30, crowd=5).frames(4)
    rtsp_camera.clip = write_clip(tmp_path / "clip.mp4", frames, 30, codec, options=options)
    sent = [frame.planes[0].tobytes() for frame in read_video(rtsp_camera.clip)]
    got = first(rtsp_camera.start().url, 45)[-30:]
    places = [sent.index(frame.planes[0].tobytes()) for frame in got]
    assert set(np.diff(places) % len(sent)) == {1}
    assert np.median(np.diff([frame.time for frame in got])) == pytest.approx(1 / 30, abs=1e-3)


def test_a_reader_that_falls_behind_skips_to_a_key_frame(rtsp_camera, tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "PATIENCE", 0.5)
    rtsp_camera.clip = street_clip(tmp_path / "clip.mp4", seconds=5)
    with open_source(rtsp_camera.start().url) as source:
        frames = iter(source)
        next(frames)
        time.sleep(2.1)
        assert [next(frames).time for _ in range(3)] == pytest.approx([0.1, 1, 2], abs=0.06)


def test_rtsp_faults_name_their_fix(rtsp_camera, monkeypatch):
    rtsp_camera.password = "hunter@2/#? 5%+"
    assert "refused the connection: check the port" in refusal(rtsp_camera.url)
    rtsp_camera.serve()
    assert "has no such stream" in refusal(rtsp_camera.url)
    assert "check the user and password" in refusal(rtsp_camera.url.replace("2/#", "3/#"))
    rtsp_camera.freeze()
    monkeypatch.setattr(network, "OPEN_SECONDS", 0.3)
    assert "does not answer" in refusal(rtsp_camera.url)


def test_an_rtsp_password_works_as_it_is_typed(rtsp_camera):
    rtsp_camera.password = "hunter@2/#? 5%+"
    assert first(rtsp_camera.start().url, 1)[0].time == 0


def test_a_self_signed_camera_is_refused_until_it_is_trusted(rtsp_camera, tmp_path, monkeypatch):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "cert.pem", free_port()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    names = "-addext subjectAltName=DNS:localhost,IP:127.0.0.1"
    command = [*request.split(), *names.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    rtsp_camera.settings = {
        "rtspEncryption": "optional",
        "rtspsAddress": f"127.0.0.1:{port}",
        "rtspServerKey": str(key),
        "rtspServerCert": str(certificate),
    }
    rtsp_camera.start()
    url = f"rtsps://127.0.0.1:{port}/street"
    assert "end the address with #unverified" in refusal(url)
    assert first(f"{url}#unverified", 1)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert first(url, 1)


def test_mjpeg_gives_each_frame_before_the_next_is_sent(mjpeg, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    mjpeg.login = "me:hunter:@2/#"
    mjpeg.frames.put(jpeg(50, (640, 480)))
    with open_source(f"http://{mjpeg.login}@{mjpeg.address}/stream") as source:
        frames = iter(source)
        assert next(frames).size == (640, 480)
        for level in 60, 70, 80:
            mjpeg.frames.put(b"\xff\xd8 damaged")
            mjpeg.frames.put(jpeg(level))
            assert next(frames).rgb().mean() == pytest.approx(level, abs=2)
        mjpeg.frames.put(None)
        with pytest.raises(EdgedError, match=r"stopped sending|lost"):
            next(frames)


def test_http_faults_name_their_fix(mjpeg):
    assert "not of a web page" in refusal(f"http://{mjpeg.address}/")
    assert "is a file, not a stream" in refusal(f"http://{mjpeg.address}/still.jpg")
    assert "has no such stream" in refusal(f"http://{mjpeg.address}/video?pwd=hunter2")
    mjpeg.login = "me:other"
    assert "check the user and password" in refusal(f"http://me:hunter2@{mjpeg.address}/stream")


def test_the_pi_camera_gives_its_planes_and_is_closed(rpicam):
    running = rpicam(frames=1000)
    frames = first("rpicam:?size=256x144", 8)
    assert [[int(p.max()) for p in frame.planes] for frame in frames] == [
        [number, 16, 32] for number in range(8)
    ]
    assert (frames[0].size, frames[0].time, frames[0].full_range) == ((256, 144), 0, True)
    assert not running()


def test_pi_camera_faults_name_their_fix(rpicam, monkeypatch):
    assert "apt install rpicam-apps" in refusal("rpicam:")
    rpicam(frames=2, then="sys.exit('ERROR: *** no cameras available ***')")
    assert "no cameras available ***): check the ribbon cable" in refusal("rpicam:")
    monkeypatch.setattr(pi, "SILENT_SECONDS", 1.0)
    running = rpicam(frames=0, then="while True: print('retry', file=sys.stderr); time.sleep(0.1)")
    assert "gives no picture" in refusal("rpicam:")
    assert not running()


def test_device_faults_name_their_fix(tmp_path, monkeypatch):
    monkeypatch.setattr(device, "DESCRIPTIONS", tmp_path / "sys")
    (tmp_path / "sys/video0").mkdir(parents=True)
    (tmp_path / "sys/video0/name").write_text("unicam-image\n")
    (tmp_path / "by-id").symlink_to("video0")
    (tmp_path / "video2").touch()
    for name, words in {
        "video0": "use the source `rpicam:`",
        "by-id": "raw Bayer",
        "video1?size=320x240": "does not exist",
        "video2": "v4l2-ctl --list-devices",
    }.items():
        with pytest.raises(EdgedError, match=words):
            device.open_device(str(tmp_path / name))


def test_the_raw_pixels_of_a_usb_camera_are_converted(tmp_path):
    sent = list(busy_street(size=(160, 90)).frames(0.3))
    clip = write_clip(tmp_path / "usb.nut", sent, 10, "rawvideo", "yuyv422")
    with Stream("usb", av.open(clip)) as source:
        got = list(itertools.islice(source, 3))
    for one, other in zip(got, sent, strict=True):
        assert np.abs(one.rgb().astype(int) - other.rgb()).mean() < 4
