import wave
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

from edged import EdgedError, Frame
from edged.camera.planes import Converter
from edged.camera.source import open_source
from edged.camera.video import read_video
from edged.errors import ConfigError
from edged.street import busy_street
from tests.clips import write_clip


@pytest.fixture(scope="module")
def frames():
    return list(busy_street(size=(160, 90)).frames(4))


def read(source, max_fps=None):
    with open_source(str(source), max_fps) as opened:
        return list(opened), opened


def difference(one, other):
    return np.abs(one.astype(int) - other).mean()


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "avi", "mov", "flv"])
def test_a_clip_gives_every_frame_at_its_time(tmp_path, frames, suffix):
    clip = write_clip(tmp_path / f"clip.{suffix}", frames, 10, options={"preset": "veryfast"})
    got, source = read(clip)
    assert [frame.time for frame in got] == pytest.approx([frame.time for frame in frames])
    assert (source.live, source.warning) == (False, None)
    assert source.fps == pytest.approx(10)
    assert source.frame_count == pytest.approx(40, abs=2)


@pytest.mark.parametrize("name", ["a b.mp4", "12:30:00.mp4", "~clip.mp4", "é%d?#.mp4", "-"])
def test_odd_names_are_just_names(tmp_path, monkeypatch, frames, name):
    write_clip(tmp_path / "clip.mp4", frames[:3], 10).rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert len(read(name)[0]) == len(read(f"~/{name}")[0]) == 3


@pytest.mark.parametrize(
    ("codec", "pixels"),
    [
        *(("libx264", pixels) for pixels in ("yuv420p", "yuvj420p", "yuv420p10le")),
        *(("ffv1", pixels) for pixels in ("yuv444p", "yuv422p10le", "bgr0", "gray", "gray16le")),
        ("mjpeg", "yuvj422p"),
    ],
)
def test_colours_survive_every_pixel_format(tmp_path, codec, pixels):
    rgb = np.zeros((64, 96, 3), np.uint8)
    rgb[:, :32], rgb[:, 32:64], rgb[:, 64:] = 10, 245, 90 if "gray" in pixels else (200, 60, 30)
    clip = write_clip(tmp_path / "clip.mkv", [Frame.from_rgb(0, rgb)], 10, codec, pixels)
    [frame] = read_video(clip)
    assert np.abs(frame.rgb()[32, 16::32].astype(int) - rgb[32, 16::32]).max() <= 4


@pytest.mark.parametrize("size", [(2, 2), (35, 19)])
def test_tiny_and_odd_sizes(tmp_path, size):
    rgb = np.full((size[1], size[0], 3), (30, 160, 220), np.uint8)
    [frame] = read_video(write_clip(tmp_path / "clip.mkv", [Frame.from_rgb(0, rgb)], 10, "ffv1"))
    assert frame.size == size
    assert difference(frame.rgb(), rgb) < 3


def test_variable_frame_rate_keeps_its_gaps(tmp_path, frames):
    times = [0, 0.1, 0.13, 0.9, 31.0, 31.1]
    uneven = [replace(frame, time=7 + time) for frame, time in zip(frames, times, strict=False)]
    got, source = read(write_clip(tmp_path / "clip.mkv", uneven, 10))
    assert [frame.time for frame in got] == pytest.approx(times)
    assert source.warning is None


def test_raw_h264_has_the_rate_that_it_states(tmp_path, frames):
    got, _ = read(write_clip(tmp_path / "clip.h264", frames, 10))
    assert [frame.time for frame in got] == pytest.approx([frame.time for frame in frames])


def test_recordings_joined_end_to_end_play_on(tmp_path, frames):
    clip = write_clip(tmp_path / "clip.ts", frames, 10)
    clip.write_bytes(2 * clip.read_bytes())
    assert [frame.time for frame in read_video(clip)] == pytest.approx(np.arange(80) / 10)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_is_applied(tmp_path, frames, turns):
    plain = write_clip(tmp_path / "plain.mp4", frames[:1], 10)
    a, b = [(0, -1), (-1, 0), (0, 1)][turns - 1]
    matrix = (np.array([a, b, 0, -b, a, 0, 0, 0, 1 << 14]) << 16).astype(">i4").tobytes()
    content = plain.read_bytes()
    at = content.index(b"tkhd") + 44
    (tmp_path / "turned.mp4").write_bytes(content[:at] + matrix + content[at + 36 :])
    [upright], [turned] = read_video(plain), read_video(tmp_path / "turned.mp4")
    assert difference(turned.rgb(), np.rot90(upright.rgb(), turns)) < 1


def test_dropped_frames_are_never_converted(tmp_path, frames, monkeypatch):
    converted, convert = [], Converter.frame
    monkeypatch.setattr(Converter, "frame", lambda *a: converted.append(a) or convert(*a))
    got, source = read(write_clip(tmp_path / "clip.mp4", frames, 10), max_fps=2)
    assert [frame.time for frame in got] == pytest.approx(np.arange(8) / 2)
    assert len(converted) == source.frame_count == 8
    assert source.fps == 2


def test_planes_are_the_decoders_own_and_outlive_it(tmp_path, frames):
    got, _ = read(write_clip(tmp_path / "clip.mp4", frames, 10))
    assert not any(plane.flags.owndata for plane in got[0].planes)
    assert all(difference(a.rgb(), b.rgb()) < 5 for a, b in zip(got, frames, strict=True))


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_truncated_file_gives_what_it_has_and_says_so(tmp_path, frames, suffix):
    muxing = {"movflags": "faststart"} if suffix == "mp4" else None
    clip = write_clip(tmp_path / f"clip.{suffix}", frames, 10, muxing=muxing)
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size * 6 // 10])
    got, source = read(clip)
    assert 10 < len(got) < 35
    assert f"truncated or damaged: {len(got)} frames" in source.warning


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts"])
def test_damage_anywhere_gives_frames_or_one_line(tmp_path, frames, suffix):
    clip = write_clip(tmp_path / f"clip.{suffix}", frames[:12], 10)
    whole, rng = clip.read_bytes(), np.random.default_rng(0)
    for at in [*rng.integers(len(whole), size=20), *range(0, 800, 40), *range(-800, -40, 40)]:
        clip.write_bytes(whole[:at] + rng.bytes(30) + whole[at + 30 :])
        try:
            assert (np.diff([frame.time for frame in read_video(clip)]) > 0).all()
        except EdgedError as error:
            assert str(clip) in str(error)


def test_what_is_no_video_gets_one_clear_line(tmp_path, frames):
    (tmp_path / "empty.mp4").touch()
    for name in "notes.txt", "notes.mp4":
        (tmp_path / name).write_text("Some words.\n" * 500)
    for name in "photo.jpg", "photo.png":
        cv2.imwrite(str(tmp_path / name), frames[0].rgb())
    with wave.open(str(tmp_path / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    cut = write_clip(tmp_path / "cut.mp4", frames, 10)
    cut.write_bytes(cut.read_bytes()[:5000])
    for name, words in {
        "missing.mp4": "No such file",
        "empty.mp4": "is empty",
        "": "is a folder",
        "notes.mp4": "is not a video",
        "cut.mp4": "cut off",
        **dict.fromkeys(["notes.txt", "photo.jpg", "photo.png", "sound.wav"], "holds no video"),
    }.items():
        with pytest.raises(EdgedError, match=words) as caught:
            read(tmp_path / name)
        assert str(tmp_path / name) in str(caught.value)
        assert "\n" not in str(caught.value)


def test_a_title_in_an_old_encoding_does_no_harm(tmp_path, frames):
    clip = write_clip(tmp_path / "clip.avi", frames, 10)
    clip.write_bytes(clip.read_bytes().replace(b"Lavf", b"Caf\xe9"))
    assert len(read(clip)[0]) == 40


def test_the_demo_takes_options():
    got, source = read("demo:?seed=3&size=160x90&crowd=2&fps=20&seconds=1", max_fps=5)
    street = busy_street(3, (160, 90), 20, 2)
    assert [frame.time for frame in got] == pytest.approx([0, 0.2, 0.4, 0.6, 0.8])
    assert np.array_equal(got[2].rgb(), street.frame(0.4).rgb())
    assert (source.frame_count, source.live) == (5, False)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("demo:?size=big", "like 640x360"),
        ("demo:?size=99999x2", "`size`"),
        ("demo:?fps=nan", "`fps`"),
        ("demo:?sed=1", "the options are size, fps, seed"),
        ("rpicam:?size=600x400", "multiple of 128"),
        ("ftp://me:secret@127.0.0.1/clip", "cannot read ftp://"),
        ("rtsp://", "like rtsp://user:password@host"),
        ("rtsp://me:secret/sub", "^write the camera's address like [^ ]*$"),
        ("", "is empty"),
    ],
)
def test_a_badly_written_source_says_how_to_write_it(source, words):
    with pytest.raises(ConfigError, match=words):
        open_source(source)


def test_real_clips_of_every_kind(data):
    clips = [clip for clip in (data / "files").glob("*/video.*") if clip.stat().st_size < 2e6]
    assert clips
    for clip in clips:
        with av.open(clip) as container:
            first = next(container.decode(video=0))
        with open_source(str(clip)) as source:
            times, sizes = zip(*((frame.time, frame.size) for frame in source), strict=True)
        assert source.warning is None
        assert times[0] == 0
        assert np.diff(times).min() > 0.9 / source.fps
        assert len(times) == pytest.approx(source.frame_count or len(times), abs=2)
        assert set(sizes) == {(first.width, first.height)[:: -1 if first.rotation % 180 else 1]}
