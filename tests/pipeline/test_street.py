import itertools
from dataclasses import replace

from edged.street import busy_street
from tests.play import play


def test_the_same_frames_give_the_same_events():
    first, second = (play(busy_street(size=(320, 180)).frames(8)) for _ in range(2))
    assert first.on("tracks", "new")
    assert first.events == second.events


def test_a_change_of_size_ends_the_open_tracks_and_work_goes_on():
    small = busy_street(size=(320, 180)).frames(5)
    large = (replace(f, time=f.time + 5) for f in busy_street(size=(480, 270)).frames(5))
    played = play(itertools.chain(small, large))
    sizes = [{e.frame_size for e in played.on("tracks") if e.id == id} for id in played.paths]
    assert {(320, 180)} in sizes
    assert {(480, 270)} in sizes
    assert all(len(each) == 1 for each in sizes)
    assert len(played.on("tracks", "new")) == len(played.on("tracks", "end"))


def test_nothing_is_tracked_inside_a_mask():
    masks = {"left": {"points": [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]}}
    played = play(busy_street(size=(320, 180)).frames(8), {"masks": masks})
    assert played.paths
    assert all(seen.box.x + seen.box.w > 150 for path in played.paths.values() for seen in path)
