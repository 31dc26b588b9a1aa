import numpy as np
import pytest

from benchmarks.classes import compare, describe_set, split, withheld
from edged import EdgedError, Unavailable
from edged.plugins.registry import installed
from edged_plugins.classifiers.tflite.embedding import Embedding
from edged_plugins.classifiers.tflite.space import AXES, Space
from tests.learning.stores import build, examples_of, passers, tiny_models
from tests.tiny_models import constant_model, embedding_model


def test_missing_model_says_how_to_get_it_and_auto_takes_ferns(tmp_path):
    with pytest.raises(Unavailable, match="edged models fetch"):
        build("tflite", tmp_path)
    context = installed().context(tmp_path)
    assert installed().build("classifier", "auto", {}, context)[0] == "fern"
    tiny_models(tmp_path)
    assert installed().build("classifier", "auto", {}, context)[0] == "tflite"


def test_a_users_missing_model_is_an_error_and_no_reason_to_fall_back(tmp_path):
    with pytest.raises(EdgedError, match=r"mine\.tflite") as raised:
        build("tflite", tmp_path, model="mine.tflite")
    assert not isinstance(raised.value, Unavailable)


@pytest.mark.parametrize("length", [0, 3, 40, 200, -50])
def test_cut_off_model_is_named(tmp_path, length):
    path = embedding_model(tmp_path / "mine.tflite")
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(EdgedError, match=r"mine\.tflite"):
        build("tflite", tmp_path, model=path)


def test_detector_is_no_embedding_model(tmp_path):
    path = constant_model(tmp_path / "ssd.tflite", {"boxes": [[0.0] * 4], "scores": [1.0]})
    with pytest.raises(EdgedError, match="no embedding model"):
        build("tflite", tmp_path, model=path)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "float32"])
def test_own_model_of_any_type_learns_and_its_result_fits_no_other(tmp_path, dtype):
    classifier = build("tflite", tmp_path, model=embedding_model(tmp_path / "m.tflite", dtype))
    foxes, vans = ([it for it in passers()[0] if it.label == c] for c in ("fox", "post van"))
    rows = classifier.describe(
        [it.crops[1].pixels for it in (foxes[0], vans[0], foxes[3], vans[3])]
    )
    classifier.fit(examples_of([0, 1], rows[:2]), np.array([[1, -1], [-1, 1]], np.int8))
    odds = classifier.score(rows)
    assert odds.argmax(1).tolist() == [0, 1, 0, 1]
    assert (odds[:3].max(1) > 0).all()
    other = build("tflite", tiny_models(tmp_path))
    assert other.cache_key != classifier.cache_key
    with pytest.raises(ValueError, match="another embedding model"):
        other.load(classifier.save())


def test_space_keeps_the_angles_of_a_few_tracks():
    crops = np.random.default_rng(0).normal(size=(40, 700)).astype(np.float32)
    points = Space.of(crops, np.arange(40), 300)[1]
    assert points.shape == (2, 40, AXES)
    for view, part in zip(points, np.split(crops, [300], axis=1), strict=True):
        part = part / np.linalg.norm(part, axis=1, keepdims=True)
        assert view @ view.T == pytest.approx(part @ part.T, abs=0.01)


def test_picture_classifiers_answer_with_their_pooling_layer(models):
    lengths = [
        Embedding(path, (-1, 1)).length for path in sorted(models.glob("*mobilenet_v?_*"))[1:]
    ]
    assert lengths == [256, 512, 1280]


def test_real_outfits_are_learned_from_few_labels_and_a_stranger_is_not_named(data, models):
    classifier = build("tflite", models)
    tracks = describe_set(data / "classes" / "outfits", classifier)
    found = compare(classifier, [split(tracks, 3, seed) for seed in range(3)])
    assert found["with constraints"] > max(0.95, found["labels alone"])
    assert found["named"] > 0.7
    assert found["precision"] > 0.97
    assert np.mean([withheld(classifier, tracks, seed, True) for seed in range(7)]) < 0.2


def test_unlabelled_tracks_do_no_harm_on_real_streets(data, models):
    classifier = build("tflite", models)
    tracks = describe_set(data / "classes" / "street", classifier)
    found = compare(classifier, [split(tracks, 3, seed) for seed in range(3)])
    assert found["with constraints"] > max(0.78, found["labels alone"] - 0.01)
