import pytest

from tests.pipeline.scripted import Stage, standing

HERE = 50, 50


@pytest.fixture
def stage():
    stage = Stage()
    stage.walk(HERE)
    return stage


def shown(stage):
    stage.walk(HERE)
    return stage.told("tracks", "category", "label")[-1]


def test_user_beats_learned_beats_pretrained_and_the_category_stays(stage):
    stage.teach("post van")
    stage.detect("truck", 0.7, "vehicle")
    assert shown(stage) == ("vehicle", "truck")
    stage.recognise("post van")
    assert shown(stage) == ("vehicle", "post van")
    stage.pipeline.roster.label(1, "our van")
    stage.recognise("post van")
    assert shown(stage) == ("vehicle", "our van")
    sources = stage.told("classifications", "source", "model")
    assert sources == [("pretrained", None), ("learned", 1), ("user", None)]


@pytest.mark.parametrize(("score", "label"), [(0.65, "animal"), (0.9, "cat")])
def test_an_animal_gets_its_species_only_when_very_sure(stage, score, label):
    stage.detect("cat", score, "animal")
    assert shown(stage) == ("animal", label)


def test_a_doubtful_boat_is_just_a_vehicle(stage):
    stage.detect("boat", 0.65, "vehicle")
    assert shown(stage) == ("vehicle", "vehicle")


@pytest.mark.parametrize("taught", [("fox", "animal"), ("junk", "unknown")])
def test_a_confident_person_is_neither_a_fox_nor_junk(stage, taught):
    stage.teach("fox", "junk")
    stage.detect("person", 0.75, "person")
    stage.recognise(*taught)
    assert shown(stage) == ("person", "person")


def test_junk_is_not_published_but_stored_and_counted():
    stage = Stage()
    stage.teach("junk")
    stage.walk(HERE)
    stage.recognise("junk")
    stage.walk(*[HERE] * 20)
    stage.end()
    assert stage.on("tracks") == []
    assert all(step.snapshot is None for step in stage.steps)
    assert stage.steps[-1].records[1][1].crops
    assert stage.pipeline.roster.silenced == 1


def test_a_track_waits_only_briefly_for_a_classifier_that_might_call_it_junk():
    stage = Stage()
    stage.teach("junk")
    stage.walk(*[HERE] * 7)
    assert stage.told("tracks", "type") == [("new",)]


def test_a_published_track_that_turns_out_junk_still_ends(stage):
    stage.pipeline.roster.label(1, "junk")
    stage.walk(*[HERE] * 10)
    assert stage.on("counts")[-1].objects == 0
    stage.end()
    assert stage.told("tracks", "type", "label")[-1] == ("end", "junk")


def test_the_publish_filter_holds_back_other_categories():
    stage = Stage(publish={"categories": ["person"]})
    both = {1: standing(*HERE), 2: standing(150, 50)}
    stage.step(both)
    stage.detect("person", 0.8, "person", key=2)
    stage.step(both)
    stage.step({}, ended=[1, 2])
    assert stage.told("tracks", "type", "id") == [("new", 2), ("end", 2)]


def test_a_long_track_keeps_a_handful_of_crops_spread_over_its_life():
    stage = Stage()
    stage.walk(*[(20 + step / 4, 50) for step in range(600)])
    stage.end()
    times = [crop.time for crop in stage.steps[-1].records[1][1].crops]
    assert len(times) == 8
    assert min(times) < 10
    assert max(times) > 50


def test_a_parked_thing_says_and_stores_nothing(stage):
    for _ in range(600):
        stage.step({1: standing(*HERE)}, stationary=True)
    assert stage.told("tracks", "state") == [("moving",), ("stationary",)]
    assert not any(step.events or step.stores for step in stage.steps[10:])
