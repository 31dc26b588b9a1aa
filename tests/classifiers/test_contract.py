"""What every installed classifier must do."""

import numpy as np
import pytest

from edged.plugins.registry import installed
from edged.store.packing import pack_arrays, unpack_arrays
from tests.learning.stores import build, examples_of, passers, tiny_models

CLASSES = ("fox", "person", "post van")
ODD_SHAPES = [(1, 1), (1, 128), (128, 1), (3, 5), (700, 900)]


class Taught:
    """A classifier that was fitted to two tracks of each class, and beside them one unlabelled."""

    def __init__(self, name, models):
        self.fresh = lambda: build(name, models)
        self.classifier = self.fresh()
        by_class = [[it for it in passers()[0] if it.label == label] for label in CLASSES]
        self.crops = [c.pixels for own in by_class for it in own[:3] for c in it.crops[:3]]
        self.examples = examples_of(np.repeat(range(9), 3), self.classifier.describe(self.crops))
        self.labels = np.repeat(2 * np.eye(3, dtype=np.int8) - 1, 9, axis=0)
        self.labels[self.examples.tracks % 3 == 2] = 0
        self.classifier.fit(self.examples, self.labels)
        self.later = self.classifier.describe([c.pixels for o in by_class for c in o[3].crops[:3]])
        self.scores = self.classifier.score(self.later)
        self.saved = pack_arrays(self.classifier.save())


@pytest.fixture(scope="module", params=installed().names("classifier"))
def taught(request, tmp_path_factory):
    return Taught(request.param, tiny_models(tmp_path_factory.mktemp("models")))


def test_later_tracks_get_their_class(taught):
    assert (taught.scores.dtype, taught.scores.shape) == (np.float32, (9, 3))
    odds = taught.classifier.score_tracks(taught.later, np.repeat([5, 0, 9], 3))
    assert odds.reshape(3, 3, 3).mean(1).argmax(1).tolist() == [0, 1, 2]


def test_a_crop_is_described_alike_in_any_batch_and_whatever_was_learned(taught):
    for classifier in taught.fresh(), taught.classifier:
        assert np.array_equal(classifier.describe(taught.crops[4:5]), taught.examples.features[4:5])


def test_a_row_scores_alike_in_any_batch(taught):
    assert taught.classifier.score(taught.later[2:3]) == pytest.approx(taught.scores[2:3], abs=0.01)


@pytest.mark.parametrize("level", [0, 255])
def test_flat_crops_of_any_shape_have_finite_scores(taught, level):
    crops = [np.full((*shape, 3), level, np.uint8) for shape in ODD_SHAPES]
    assert np.isfinite(taught.classifier.score(taught.classifier.describe(crops))).all()


def test_saved_model_scores_the_same_in_another_process(taught):
    other = taught.fresh()
    other.warm()
    other.load(unpack_arrays(taught.saved))
    assert other.score(taught.later) == pytest.approx(taught.scores, abs=0.01)


def test_arrays_that_do_not_fit_are_refused(taught):
    arrays = unpack_arrays(taught.saved)
    largest = max(arrays, key=lambda name: arrays[name].size)
    for bad in np.zeros((2, 3, 4, 5, 6), np.float32), np.full(arrays[largest].shape, np.nan, "f4"):
        with pytest.raises((ValueError, KeyError)):
            taught.fresh().load(arrays | {largest: bad})
    with pytest.raises((ValueError, KeyError)):
        taught.fresh().load({})


def test_wrong_labels_leave_nothing_behind(taught):
    other = taught.fresh()
    other.fit(taught.examples, taught.labels[:, ::-1])
    assert other.score(taught.later[:3]).mean(0).argmax() == 2
    other.fit(taught.examples, taught.labels)
    assert other.score(taught.later) == pytest.approx(taught.scores, abs=0.01)


def test_one_crop_of_one_class_is_enough_and_people_are_not_of_it(taught):
    other = taught.fresh()
    other.fit(examples_of([0], taught.examples.features[:1]), np.ones((1, 1), np.int8))
    fox, person, _ = other.score(taught.later).reshape(3, 3).mean(1)
    assert person < min(fox, 0)
