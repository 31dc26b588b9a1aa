"""Whatever users call things stays text in ids, topics and templates."""

import re

from hypothesis import example, given
from hypothesis import strategies as st

from edged.config.schema import Config
from edged.homeassistant.entities import MAX_PAIRS, Entities
from edged.homeassistant.ids import config_topic
from edged.nouns.names import tidy_name
from tests.homeassistant.home import DISCOVERY, render
from tests.puppets import ACROSS, LEFT

AWKWARD = ["{{ 1 }}", "a/#", '"', "'", "\\", "\\é", "{% raw %}", "{# #}", "get", "values", "🦊"]
ALIKE = ["été", "ete", "Été", "a b", "a_b", "a-b"]
letters = st.characters(exclude_categories=["Cc", "Cs", "Zs", "Zl", "Zp"])
names = st.text(letters, min_size=1, max_size=12).map(tidy_name)


def entities(texts):
    config = Config(zones=dict.fromkeys(texts, LEFT), lines=dict.fromkeys(texts, ACROSS))
    return Entities("camera").all(config, texts, {})


@given(st.lists(names, min_size=1, max_size=2, unique=True))
@example(AWKWARD)
@example(ALIKE)
def test_each_name_reads_its_own_count(texts):
    numbers = {text: number for number, text in enumerate(texts, 1)}
    counts = {
        "labels": numbers,
        "zones": {text: {text: number} for text, number in numbers.items()},
        "lines": {text: {"forward": {text: number}} for text, number in numbers.items()},
    }
    made = entities(texts)
    named = {it["name"]: it.get("value_template") for it in made.values()}
    for text, number in numbers.items():
        for name in f"{text} count", f"Zone {text} count", f"Line {text} forward":
            assert render(named[name], counts) == str(number)
        assert render(named[f"Zone {text} {text} occupancy"], counts) == "ON"
    assert all(re.fullmatch(r"[a-z0-9_-]+", key) for key in made)
    assert len({it["unique_id"] for it in made.values()}) == len(made)


def test_cameras_with_like_names_are_different_devices():
    topics = {config_topic(name) for name in [*ALIKE, "Cour été", "ETE", "a.b"]}
    assert len(topics) == len(ALIKE) + 3
    assert all(map(DISCOVERY.fullmatch, topics))
    assert config_topic("drive") == "homeassistant/device/edged_drive/config"


def test_the_largest_scene_has_a_bounded_number_of_entities():
    made = entities([f"name {number}" for number in range(100)])
    assert sum(key.startswith("pair") for key in made) == MAX_PAIRS
    assert len(made) < 1000
