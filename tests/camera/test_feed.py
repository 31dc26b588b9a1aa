import itertools
import logging
import time
from contextlib import ExitStack

import numpy as np
import pytest

from edged.camera import feed as feeds
from edged.camera.feed import Feed
from edged.street import busy_street
from tests.brokers import until
from tests.camera.mjpeg import jpeg
from tests.clips import write_clip
from tests.rtsp import street_clip

LONG = 20


@pytest.fixture
def started():
    with ExitStack() as stack:

        def start(source, paused=False):
            feed = Feed(str(source), None)
            stack.callback(feed.stop)
            if paused:
                feed.pause()
            feed.start()
            return feed

        yield start


def test_a_file_plays_in_real_time_and_ends_after_its_last_frame(started, tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", busy_street(size=(160, 90)).frames(1), 10)
    began, feed, times = time.monotonic(), started(clip), []
    while frame := feed.take(LONG):
        times.append(frame.time)
    assert feed.arrived - began >= times[-1] == pytest.approx(0.9)
    assert (feed.state, feed.problem, len(times) + feed.dropped) == ("ended", None, 10)


def test_a_slow_reader_gets_the_newest_frame(started):
    feed = started("demo:?size=64x36&fps=50&seconds=0.2")
    until(lambda: feed.dropped == 9)
    time.sleep(0.1)
    assert feed.state == "ok"
    assert feed.take(LONG).time == pytest.approx(0.18)
    until(lambda: feed.state == "ended")


@pytest.mark.parametrize("source", ["missing.mp4", "rpicam:?size=1x1"])
def test_what_can_never_open_ends_with_its_problem(started, source):
    feed = started(source)
    assert feed.take(LONG) is None
    assert feed.state == "ended"
    assert source.split(":")[0] in feed.problem


def test_a_wake_is_never_lost(started):
    feed = started("demo:", paused=True)
    feed.wake()
    assert feed.take(None) is None
    assert feed.state == "paused"


def test_a_paused_demo_holds_its_place(started):
    feed = started("demo:?size=64x36&fps=50")
    before = feed.take(LONG)
    feed.pause()
    assert feed.take(0.3) is None
    feed.resume()
    assert feed.take(LONG).time >= before.time + 0.3
    assert feed.connection == 2


def test_pause_and_stop_close_the_camera(started, rpicam, tmp_path):
    running = rpicam(frames=3, then="time.sleep(60)")
    feed = started("rpicam:", paused=True)
    assert feed.take(0.2) is None
    assert not (tmp_path / "pid").exists()
    for connection, close in enumerate([feed.pause, feed.stop], 1):
        feed.resume()
        assert feed.take(LONG)
        assert (feed.state, feed.connection, running()) == ("ok", connection, True)
        close()
        until(lambda: not running())
        assert feed.take(0) is None


def test_a_camera_that_keeps_refusing_is_logged_once(started, closed_port, caplog, monkeypatch):
    attempts, real = [], feeds.open_source
    monkeypatch.setattr(feeds, "FIRST_RETRY", 0.01)
    monkeypatch.setattr(
        feeds, "open_source", lambda *a: attempts.append(time.monotonic()) or real(*a)
    )
    feed = started(f"rtsp://me:hunter2@127.0.0.1:{closed_port}/sub")
    until(lambda: len(attempts) > 6)
    assert attempts[6] - attempts[5] >= 0.32
    assert (feed.state, len(caplog.records)) == ("down", 1)
    assert "refused the connection" in feed.problem
    assert "hunter2" not in caplog.text + feed.problem


def test_a_flapping_camera_does_not_flood_the_log(started, mjpeg, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(feeds, "FIRST_RETRY", 0.001)
    feed, times = started(mjpeg.url), []
    for connection in range(1, 7):
        mjpeg.frames.put(jpeg(50, (640, 480)))
        times.append(feed.take(LONG).time)
        assert feed.connection == connection
        mjpeg.frames.put(None)
    assert np.diff(times).min() > 0
    assert [record.levelname for record in caplog.records] == ["WARNING", "INFO"]


def test_a_camera_that_stalls_goes_away_and_changes_size(started, rtsp_camera, tmp_path):
    feed = started(rtsp_camera.start().url)
    before = feed.take(LONG)
    assert (before.size, before.time, feed.state) == ((320, 180), 0, "ok")

    rtsp_camera.freeze()
    until(lambda: feed.state == "down")
    assert "stopped sending" in feed.problem
    before, arrived = feed.take(0) or before, feed.arrived
    rtsp_camera.thaw()
    after = feed.take(LONG)
    assert (feed.state, feed.problem, feed.connection) == ("ok", None, 2)
    assert after.time - before.time == pytest.approx(feed.arrived - arrived, abs=1)

    rtsp_camera.stop()
    until(lambda: feed.state == "down")
    feed.take(0)
    rtsp_camera.clip = street_clip(tmp_path / "smaller.mp4", (160, 120))
    rtsp_camera.start()
    last = feed.take(LONG)
    assert (last.size, feed.connection) == ((160, 120), 3)
    assert last.time > after.time


def test_a_camera_that_sends_only_rubbish_is_down(started, mjpeg, monkeypatch):
    monkeypatch.setattr(feeds, "SILENT_SECONDS", 0.3)
    mjpeg.frames.put(jpeg(50, (640, 480)))
    feed = started(mjpeg.url)
    assert feed.take(LONG)
    until(lambda: mjpeg.frames.put(b"rubbish") or feed.state == "down")
    assert feed.problem == "the camera gives no pictures"
    mjpeg.frames.put(jpeg(50))
    assert feed.take(LONG)
    assert feed.connection == 1


def test_a_calm_scene_spares_every_other_frame(rtsp_camera):
    feed = Feed(rtsp_camera.start().url, 10)
    feed.calm = True
    feed.start()
    times = [until(lambda: feed.take(1)).time for _ in range(5)]
    feed.stop()
    assert min(after - before for before, after in itertools.pairwise(times)) > 0.15
    assert feed.spared >= 4
