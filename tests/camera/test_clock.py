import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged.camera.clock import PATIENCE, Backlog, Clock, Thinning


def kept(times, max_fps, fps):
    thinning = Thinning(max_fps, fps)
    return np.array([time for time in times if thinning.keeps(time)])


@given(st.lists(st.none() | st.floats(-1e9, 1e9), min_size=1))
def test_times_rise_from_zero_whatever_the_camera_says(stamps):
    clock = Clock(10)
    times = [clock.tick(stamp, longest=5) for stamp in stamps]
    assert times[0] == 0
    assert all(0 < step <= 5.001 for step in np.diff(times))


@pytest.mark.parametrize("jump", [-(2**32) / 90_000, -1, 3600])
def test_a_jump_or_a_wrap_is_one_ordinary_step(jump):
    clock = Clock(10)
    times = [clock.tick(500 + n / 10 + jump * (n > 4), longest=5) for n in range(10)]
    assert times == pytest.approx(np.arange(10) / 10)


@pytest.mark.parametrize("stated", [10, 25, None])
def test_a_jittery_camera_at_the_limit_loses_nothing(stated):
    times = np.arange(1000) / 10 + np.random.default_rng(0).uniform(-0.04, 0.04, 1000)
    times[:30] = np.arange(30) / 10
    assert len(kept(times, 10, stated)) == 1000


@pytest.mark.parametrize("fps", [20, 30, 50, 60])
def test_a_multiple_of_the_limit_is_thinned_exactly(fps):
    assert np.diff(kept(np.arange(10 * fps) / fps, 10, fps)) == pytest.approx(0.1)


@given(st.floats(1, 60), st.floats(0.5, 30), st.booleans())
def test_thinning_keeps_the_rate_and_leaves_no_holes(fps, max_fps, stated):
    times = kept(np.arange(round(20 * fps)) / fps, max_fps, fps if stated else None)
    assert len(times) == pytest.approx(20 * min(fps, max_fps), abs=2.5)
    settled = times[times > 10]
    assert np.diff(settled).max() <= 1 / max_fps + 1.001 / fps


def test_a_backlog_is_noticed_and_then_forgotten():
    backlog = Backlog()
    for time in np.arange(0, 3, 0.1):
        backlog.note(time, 100 + 2 * time)
    assert backlog.too_long
    backlog.note(6, 106)
    assert not backlog.too_long


@pytest.mark.parametrize(("speed", "most"), [(0.999, 0), (0.5, 40)])
def test_a_slow_camera_clock_is_no_lasting_backlog(speed, most):
    backlog, alarms = Backlog(), 0
    for arrival in range(5000 * int(PATIENCE)):
        backlog.note(speed * arrival, arrival)
        alarms += backlog.too_long
    assert alarms <= most
