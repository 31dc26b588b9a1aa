import json
from dataclasses import replace

import numpy as np
import pytest

from edged import Constraint, EdgedError
from edged.learning import stored
from edged.learning.held_out import HeldOut
from edged.learning.recogniser import Recogniser
from edged.nouns.records import Opinion
from edged.store.store import Store
from edged.store.tracks import opinion_columns
from tests.learning.stores import (
    Passer,
    build,
    constraints,
    fill,
    ids_of,
    learn,
    name_of,
    passers,
    tiny_models,
)

EARLY, LATER = 60, 90
"""Seconds of the street before which tracks are stored, and after which they are named."""
KEYS = {"classifier", "classes", "tracks", "crops", "rounds", "added", "kept", "accuracy"}


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "state") as opened:
        opened.db.run("PRAGMA synchronous = OFF")
        yield opened


@pytest.fixture
def early():
    return [passer for passer in passers()[0] if passer.start < EARLY]


@pytest.fixture
def tiny(tmp_path):
    return build("tflite", tiny_models(tmp_path))


@pytest.fixture(params=["fern", "tflite"])
def classifier(request):
    """Each default: without models and with them."""
    return build(request.param, request.param == "tflite" and request.getfixturevalue("models"))


def later_names(recogniser):
    """The names that later passers of each kind get."""
    names = {}
    for passer in passers()[0]:
        if passer.start > LATER:
            names.setdefault(passer.label, set()).add(name_of(recogniser, passer))
    return names


def test_two_labels_each_name_later_foxes_and_vans_and_nothing_else(store, early, classifier):
    fill(store, early, passers()[1][:20], fox=2, post_van=2)
    assert later_names(learn(store, classifier)[0]) == {
        "fox": {"fox"},
        "post van": {"post van"},
        "person": {"unknown"},
        "car": {"unknown"},
    }


@pytest.mark.parametrize("stored_tracks", [5, 100])
@pytest.mark.parametrize("label", ["fox", "post van"])
def test_with_one_label_nothing_else_gets_its_name(store, early, classifier, label, stored_tracks):
    fill(store, early[:stored_tracks], **{label: 1})
    recogniser, report = learn(store, classifier)
    names = later_names(recogniser)
    assert label in names.pop(label)
    assert set().union(*names.values()) == {"unknown"}
    assert report["accuracy"] is None
    assert "too few labels" in report["note"]


def test_report_and_guesses_tell_what_was_learned(store, early, tiny):
    fill(store, early, passers()[1][:10], fox=2, post_van=2)
    news = []
    report = learn(store, tiny, progress=news.append)[1]
    assert json.loads(json.dumps([report, news])) == [report, news]
    assert report.keys() == KEYS | {"per_class", "note"}
    assert (report["classes"], report["tracks"]) == ({"fox": 2, "post van": 2}, len(early))
    assert report["rounds"][0]["background"] == 10
    assert report["rounds"][1]["track"] == report["rounds"][1]["exclusive"] > 0
    assert (report["kept"], report["accuracy"], report["note"]) == (True, 1, None)
    assert report["per_class"]["fox"] == {"accuracy": 1, "average_precision": 1}
    assert {each["stage"] for each in news} == {"describing", "learning", "checking"}

    rows = [store.tracks.get(number) for number in store.tracks.ids()]
    added = [row for row in rows if row["added"]]
    assert len(added) == sum(report["added"].values())
    assert all(row["guess_label"] == early[row["id"] - 1].label for row in added)
    assert not any(row["user_label"] for row in added)
    assert store.tracks.get(ids_of(early, "car")[0])["teach"] > min(row["teach"] for row in added)


def test_without_a_label_there_is_no_model_and_no_guess_is_left(store, early, tiny):
    fill(store, early, fox=2)
    learn(store, tiny)
    store.labels.give(ids_of(early, "fox"), None)
    recogniser, report = learn(store, tiny)
    assert recogniser is None
    assert report.keys() == KEYS | {"per_class", "note"}
    assert not any(store.tracks.get(number)["guess_label"] for number in store.tracks.ids())


def test_without_constraints_unlabelled_tracks_change_nothing(store, early, tiny):
    fill(store, early, fox=2, post_van=2)
    recogniser, report = learn(store, tiny, using={})
    assert (report["rounds"], report["added"], report["accuracy"]) == ([], {}, 1)
    store.db.run("DELETE FROM tracks WHERE user_label IS NULL")
    again = learn(store, tiny, using={})[0].model.arrays
    assert all(np.array_equal(it, again[name]) for name, it in recogniser.model.arrays.items())


def test_corrected_label_undoes_what_the_wrong_one_taught(store, early, tiny):
    fill(store, early, fox=2)
    van = ids_of(early, "post van")[:1]
    store.labels.give(van, "fox")
    assert "fox" in later_names(learn(store, tiny)[0])["post van"]
    store.labels.give(van, None)
    assert later_names(learn(store, tiny)[0])["post van"] == {"unknown"}


class Outside(Constraint):
    def __init__(self, answer):
        self.answer = answer

    def correct(self, examples, scores, labels):
        return self.answer(scores)


def test_harmful_constraint_is_dropped_and_users_labels_stay(store):
    tracks = [it for it in passers()[0] if it.label in ("fox", "post van")]
    fill(store, tracks, fox=2, post_van=2)
    recogniser, report = learn(store, build("fern"), {"contrary": Outside(np.negative)})
    assert report["rounds"][0]["contrary"] > 0
    assert (report["kept"], report["accuracy"]) == (False, 1)
    assert "dropped" in report["note"]
    assert later_names(recogniser)["fox"] == {"fox"}
    assert not any(store.tracks.get(number)["added"] for number in store.tracks.ids())


def test_constraint_that_answers_nonsense_is_named(store, early, tiny):
    fill(store, early, fox=1)
    with pytest.raises(EdgedError, match="constraint mine"):
        learn(store, tiny, {"mine": Outside(lambda scores: [1, 2, 3])})


def test_junk_is_learned_although_it_looks_like_the_empty_scene(store, early, classifier):
    patches = passers()[1][:30]
    ghosts = [Passer("junk", 0, [replace(patch, time=0.0)]) for patch in patches[:6]]
    fill(store, early + ghosts, patches, junk=6, fox=2)
    recogniser = learn(store, classifier)[0]
    assert {name_of(recogniser, ghost) for ghost in ghosts} == {"junk"}
    assert "junk" not in set().union(*later_names(recogniser).values())


def test_class_takes_the_category_that_most_of_its_tracks_were_seen_as(store, early, tiny):
    fill(store, early, fox=4, post_van=2)
    for number in ids_of(early, "post van"):
        store.tracks.put(number, opinion_columns(Opinion("truck", 0.7, "vehicle"), None))
    mistaken = opinion_columns(Opinion("person", 0.6, "person"), None)
    store.tracks.put(ids_of(early, "fox")[0], mistaken)
    assert learn(store, tiny)[0].model.categories == ("unknown", "vehicle")


def test_features_are_made_once(store, early, tiny):
    fill(store, early, fox=2)
    first = learn(store, tiny)[1]
    store.db.run("UPDATE crops SET jpeg = x''")
    assert learn(store, tiny)[1] == first


def test_large_store_is_thinned_but_a_rare_class_is_not(store, early, tiny, monkeypatch):
    monkeypatch.setattr(stored, "MOST_UNLABELLED", 3)
    monkeypatch.setattr(stored, "MOST_LABELLED", 5)
    fill(store, passers()[0], fox=12, post_van=2)
    report = learn(store, tiny)[1]
    assert (report["classes"], report["tracks"]) == ({"fox": 3, "post van": 2}, 8)


def test_tracks_may_be_forgotten_during_a_run(store, early, tiny, monkeypatch):
    monkeypatch.setattr(stored, "BATCH", 8)
    fill(store, early, fox=1, post_van=1)
    forget = "DELETE FROM tracks WHERE id > 1 AND user_label IS NOT 'fox'"
    report = learn(store, tiny, constraints(), lambda news: store.db.run(forget))[1]
    assert (report["classes"], report["tracks"]) == ({"fox": 1}, 2)


def test_model_whose_arrays_are_for_other_classes_is_refused(store, early, tiny):
    fill(store, early, fox=1)
    model = learn(store, tiny)[0].model
    with pytest.raises(ValueError, match="2 classes"):
        Recogniser(tiny, replace(model, classes=("fox", "cat"), categories=("animal", "animal")))


def test_held_out_figures_count_every_class_the_same():
    odds = np.array([[3, 0], [1, 2], [-1, -2], [2, 1]], np.float32)
    result = HeldOut(np.array([0, 0, 0, 1]), odds)
    assert result.accuracy() == pytest.approx((2 / 3 + 0) / 2)
    assert result.average_precision(0) == pytest.approx((1 + 2 / 3 + 3 / 4) / 3)
    assert result.average_precision(1) == pytest.approx(1 / 2)


def test_foxes_on_two_grounds_do_not_make_vans_foxes(store, early, classifier):
    fill(store, early[:10], passers()[1][:15], fox=2)
    names = later_names(learn(store, classifier)[0])
    assert (names["fox"], names["post van"]) == ({"fox"}, {"unknown"})


@pytest.mark.parametrize("wary", [True, False])
def test_guesses_that_cannot_be_checked_are_only_for_a_wary_classifier(store, early, tiny, wary):
    fill(store, early, fox=1, post_van=1)
    tiny.wary = wary
    report = learn(store, tiny)[1]
    assert report["added"]
    assert report["kept"] is wary
