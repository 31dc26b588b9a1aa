import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged.camera.pieces import START, TRIAL_FRAMES, Joiner

FULL = 1400
HEADERS = {"h264": (b"\x67", b"\x41"), "hevc": (b"\x42\x01", b"\x02\x01")}


def pieces(codec, slice_sizes, parameters=False, full=FULL):
    """A frame as FFmpeg passes on its RTP packets."""
    other, header = HEADERS[codec]
    cut = [START + other + b"parameters"] * parameters
    for index, size in enumerate(slice_sizes):
        body = (b"\x40" if index else b"\x80") + b"x" * size
        parts = [body[at : at + full] for at in range(0, len(body), full)]
        cut += [START + header + parts[0], *parts[1:]]
    return cut


def join(codec, frames):
    """Each joined frame: its stamp, its bytes, and the frame that was arriving then."""
    joiner = Joiner(codec)
    return [
        (coded.stamp, coded.data, number)
        for number, frame in enumerate(frames)
        for piece in frame
        for coded in joiner.add(piece, number)
    ]


@pytest.mark.parametrize("codec", HEADERS)
@pytest.mark.parametrize("slices", [1, 4])
def test_frames_are_whole_and_nearly_all_on_time(codec, slices):
    sizes = np.random.default_rng(0).integers(10, 6000, (500, slices))
    sizes[100], sizes[200] = FULL - 1, 2 * FULL - 1  # These end with a full piece.
    frames = [pieces(codec, row, number % 10 == 0) for number, row in enumerate(sizes)]
    joined = join(codec, frames)
    assert [(stamp, data) for stamp, data, _ in joined] == list(enumerate(map(b"".join, frames)))
    assert sum(stamp < arriving for stamp, _, arriving in joined) < TRIAL_FRAMES + 15


@given(st.integers(0, 1000))
def test_a_camera_that_cuts_unevenly_loses_nothing(seed):
    rng = np.random.default_rng(seed)
    frames = [
        pieces("h264", rng.integers(2000, 6000, rng.integers(1, 4)), full=rng.integers(900, FULL))
        for _ in range(60)
    ]
    joined = [data for _, data, _ in join("h264", frames)]
    damaged = [frame for frame in frames[:-1] if b"".join(frame) not in joined]
    assert len(damaged) <= 1


def test_one_wrong_guess_is_the_last():
    frames = [
        pieces("h264", [2000] * (1 if number < 30 else 2 + number % 3)) for number in range(60)
    ]
    joined = [data for _, data, _ in join("h264", frames)]
    assert joined[-28:] == [b"".join(frame) for frame in frames[31:-1]]
