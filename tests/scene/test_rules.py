import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pipeline.scripted import Stage, standing

GATE = {"gate": {"points": [[0.25, 0.5], [0.75, 0.5]]}}
PORCH = {"porch": {"points": [[0.5, 0], [1, 0], [1, 1], [0.5, 1]], "loiter": 2}}


def down(x, first, last):
    return [(x, y) for y in np.linspace(first, last, 12)]


def test_down_the_picture_is_forward_and_up_is_backward():
    stage = Stage(lines=GATE)
    stage.walk(*down(100, 25, 80), *down(100, 80, 25))
    assert stage.told("crossings", "line", "direction") == [
        ("gate", "forward"),
        ("gate", "backward"),
    ]
    assert stage.on("counts")[-1].lines == {
        "gate": {"forward": {"unknown": 1}, "backward": {"unknown": 1}}
    }


def test_dithering_on_a_line_and_then_crossing_counts_once():
    stage = Stage(lines=GATE)
    stage.walk(*down(100, 25, 47), *down(100, 46, 54) * 2, *down(100, 54, 46), *down(100, 46, 90))
    stage.end()
    assert stage.told("crossings", "direction") == [("forward",)]


def test_passing_beyond_a_lines_end_is_not_counted():
    stage = Stage(lines=GATE)
    stage.walk(*down(170, 25, 80), (130, 80), (100, 80))
    stage.end()
    assert stage.on("crossings") == []


def test_one_bad_box_enters_no_zone_and_crosses_no_line():
    stage = Stage(lines=GATE, zones=PORCH)
    stage.walk(*[(60, 30)] * 5, (130, 90), *[(60, 30)] * 5)
    stage.end()
    assert stage.on("zones") == stage.on("crossings") == []


def test_a_fast_thing_that_is_seen_once_past_the_line_is_counted():
    stage = Stage(fps=5, lines=GATE)
    stage.walk((100, 22), (100, 40), (100, 95))
    stage.end()
    assert stage.told("crossings", "direction") == [("forward",)]


@pytest.mark.parametrize("fps", [2, 10, 30])
def test_enter_loiter_and_exit_follow_seconds(fps):
    stage = Stage(fps, zones=PORCH)
    stage.walk(*[(50, 50)] * fps, *[(150, 100)] * 3 * fps, *[(50, 50)] * 2 * fps)
    enter, loiter, leave = stage.on("zones")
    assert (enter.type, loiter.type, leave.type) == ("enter", "loiter", "exit")
    assert loiter.at == pytest.approx(3, abs=1.01 / fps + 0.05)
    assert [counts.zones["porch"] for counts in stage.on("counts")][-2:] == [{"unknown": 1}, {}]


def test_a_filtered_rule_waits_for_the_label():
    only = {"categories": ["vehicle"]}
    stage = Stage(lines={"gate": GATE["gate"] | only}, zones={"porch": PORCH["porch"] | only})
    stage.walk(*down(120, 25, 80))
    assert stage.on("crossings") == stage.on("zones") == []
    stage.detect("car", 0.7, "vehicle")
    stage.walk((120, 82))
    assert stage.told("crossings", "label") == stage.told("zones", "label") == [("car",)]


def test_totals_follow_the_final_label():
    stage = Stage(lines=GATE)
    stage.walk(*down(100, 25, 80))
    stage.pipeline.roster.label(1, "fox")
    stage.end()
    assert stage.on("counts")[-1].lines["gate"]["forward"] == {"fox": 1}


def test_deleting_a_zone_lets_its_tracks_exit():
    stage = Stage(zones=PORCH)
    stage.walk(*[(150, 50)] * 5)
    stage.change()
    assert stage.told("zones", "type") == [("enter",), ("exit",)]
    assert stage.on("tracks")[-1].type == "update"


def test_a_privacy_mask_blanks_frames_crops_and_snapshots():
    stage = Stage(masks={"window": {"points": PORCH["porch"]["points"], "privacy": True}})
    stage.step({1: standing(100, 80, 40, 40)})
    [(_, record)] = stage.steps[0].records.values()
    for picture in stage.pipeline.frame.rgb(), record.crops[0].pixels, stage.steps[0].snapshot:
        left, right = np.array_split(picture, 2, axis=1)
        assert right.max() <= 16
        assert left.mean() > 100


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 100)), min_size=1, max_size=40))
def test_on_any_path_events_pair_up(feet):
    stage = Stage(lines={"all": {"points": [[0, 0.5], [1, 0.5]]}}, zones=PORCH)
    stage.walk(*feet)
    stage.end()
    assert re.fullmatch("(enter(loiter)?exit)*", "".join(e.type for e in stage.on("zones")))
    assert re.fullmatch("new(update)*end", "".join(e.type for e in stage.on("tracks")))
    assert not re.search("ff|bb", "".join(e.direction[0] for e in stage.on("crossings")))
