"""What callers of a motion plugin rely on."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.masks import score
from benchmarks.vectors import kernels_of
from edged import Box, Frame
from edged.camera.video import read_video
from edged.street import busy_street
from tests.motion.scenes import build, false_share, passer_by, recall, stage, watch
from tests.street import effects


@pytest.mark.parametrize(("name", "fps"), [("bayes", 1), ("bayes", 5), ("bayes", 30), ("mog2", 10)])
def test_walker_is_found_at_any_frame_rate(name, fps):
    seen = watch(stage([passer_by(4)], fps=fps, wind=0.5), 10, build(name))
    assert recall(seen) > 0.7
    assert false_share(seen, after=3) <= 0.1


def test_square_is_found_in_a_tiny_grey_picture():
    motion = build()
    for step in range(12):
        rgb = np.full((20, 36, 3), 90, np.uint8)
        if step > 3:
            rgb[8:14, 2 * step : 2 * step + 4] = 200
        mask = motion.apply(Frame.from_rgb(step / 5, rgb)).mask
    truth = rgb[..., 0] == 200
    assert (mask[truth] == 255).mean() > 0.8
    assert np.count_nonzero(mask[~truth]) < 10


@given(st.integers(1, 200), st.integers(1, 200), st.integers(0, 2**32))
def test_any_frames_and_boxes_give_a_mask_of_the_working_size(width, height, seed):
    random, motion, time = np.random.default_rng(seed), build(), 0.0
    for _ in range(5):
        time += random.choice([1e-6, 0.1, 1, 1e5])
        rgb = random.integers(0, random.choice([1, 30, 256]), (height, width, 3), np.uint8)
        frame = Frame.from_rgb(time, rgb)
        found = motion.apply(frame, [Box(*random.uniform(-50, 250, 4))])
        assert found.mask.shape == frame.working_size()[::-1]
        assert np.array_equal(found.mask, (found.probability > 127) * 255)


def test_most_frames_of_an_empty_street_are_not_even_shrunk():
    motion, shrunk = build(), []
    for frame in stage(fps=10).frames(15):
        motion.apply(frame)
        shrunk.append((0, frame.working_size()) in frame._resized)
    assert np.mean(shrunk[50:]) < 0.25


def test_warming_compiles_every_kernel_and_leaves_no_trace():
    warmed, cold = build(), build()
    warmed.warm()
    kernels = kernels_of("edged_plugins.motion").values()
    compiled = [len(kernel.signatures) for kernel in kernels]
    street = busy_street(size=(320, 180), fps=5, effects=[effects.LightsOn(4), effects.Knock(7)])
    for frame in street.frames(10):
        assert np.array_equal(warmed.apply(frame).mask, cold.apply(frame).mask)
    assert [len(kernel.signatures) for kernel in kernels] == compiled


@pytest.mark.parametrize(
    ("clip", "floor"),
    [
        ("sbi-hallandmonitor", 0.9),
        ("cdnet-fall-excerpt", 0.88),
        ("pets2001-illumination", 0.6),
        ("wallflower-wavingtrees", 0.95),
        ("ucsd-birds", 0.6),
    ],
)
def test_real_clips_keep_their_accuracy(data, clip, floor):
    assert score([build()], data / "masks" / clip)[0][0] > floor


@pytest.mark.parametrize("clip", ["cdnet-canoe", "wallflower-wavingtrees"])
def test_wind_that_rises_after_a_calm_leaves_little_foreground(data, clip):
    frames = list(itertools.islice(read_video(data / "masks" / clip / "video.mp4"), 200))
    motion = build()
    for second in range(-15, 0):
        motion.apply(Frame(second + 15, frames[0].planes))
    shares = [motion.apply(Frame(f.time + 15, f.planes)).mask.mean() / 255 for f in frames]
    assert np.mean(shares) < 0.04
