"""What is the `fern` classifier's own. All classifiers share one contract test besides."""

import numpy as np
import pytest

from benchmarks import classes
from edged.store.store import Store
from tests.learning.stores import build, fill, learn, name_of, passers


@pytest.fixture(scope="module")
def street():
    return passers()


def test_with_only_people_labelled_nothing_else_is_called_a_person(street, tmp_path):
    tracks, patches = street
    with Store(tmp_path) as store:
        fill(store, tracks, patches, person=4)
        recogniser, _ = learn(store, build("fern"))
    names = [(each.label == "person", name_of(recogniser, each)) for each in tracks]
    assert {name for person, name in names if not person} == {"unknown"}
    assert np.mean([name == "person" for person, name in names if person]) > 0.5


def test_a_model_is_small_and_damaged_ones_are_refused(street, tmp_path):
    with Store(tmp_path) as store:
        fill(store, street[0], person=2, car=2)
        arrays = learn(store, build("fern"))[0].model.arrays
    assert sum(array.nbytes for array in arrays.values()) < 2 * 400_000
    for name, array in arrays.items():
        for damaged in array[:1], array * np.nan:
            with pytest.raises(ValueError, match=r"shape|float32"):
                build("fern").load(arrays | {name: damaged})


@pytest.mark.parametrize("size", [(1, 1), (1, 128), (128, 2), (128, 128)])
def test_a_crop_of_any_shape_has_the_same_row_in_any_company(size):
    crop, other = (np.random.default_rng(0).integers(0, 256, (*s, 3), "u1") for s in (size, (9, 9)))
    classifier = build("fern")
    assert np.array_equal(classifier.describe([crop])[0], classifier.describe([other, crop])[1])


@pytest.mark.parametrize(
    ("folder", "labels", "floor"), [("street", ("person", "car"), 0.9), ("outfits", None, 0.8)]
)
def test_real_tracks_with_three_labels_a_class(data, folder, labels, floor):
    classifier = build("fern")
    tracks = classes.describe_set(data / "classes" / folder, classifier, labels)
    trials = [classes.trial(classifier, *classes.split(tracks, 3, seed)) for seed in range(3)]
    assert np.mean(trials) > floor
