import zipfile

import numpy as np
import pytest

from edged import Box, EdgedError, Unavailable
from edged.camera.video import read_video
from edged.plugins.registry import installed
from tests.tiny_models import constant_model, embedding_model

PICTURE = np.zeros((100, 200, 3), np.uint8)
ANSWER = {
    "boxes": [[[0.1, 0.2, 0.5, 0.4], [0, 0, 1, 1], [0.5, 0.5, 1.2, 1], [0.1, 0.2, 0.52, 0.4]]],
    "classes": [[0, 1, 2, 0]],
    "scores": [[0.9, 0.8, 0.7, 0.6]],
    "count": [4],
}


def build(folder, use="tflite", **settings):
    return installed().build("detector", use, settings, installed().context(folder))[1]


def own(folder, labels="person\ncouch\ndog", answer=ANSWER, dtype="uint8", **settings):
    constant_model(folder / "own.tflite", answer, dtype)
    (folder / "own.txt").write_text(labels)
    return build(folder, **{"model": "own.tflite", "labels": "own.txt"} | settings)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "float32"])
@pytest.mark.parametrize("order", ["boxes classes scores count", "scores boxes count classes"])
def test_own_model_gives_objects_once_and_no_furniture(tmp_path, dtype, order):
    detector = own(tmp_path, answer={name: ANSWER[name] for name in order.split()}, dtype=dtype)
    person, dog = detector.detect(PICTURE)
    assert (person.category, dog.category, dog.label) == ("person", "animal", "dog")
    assert person.box == pytest.approx(Box(40, 10, 40, 40))
    assert dog.box == pytest.approx(Box(100, 50, 100, 50))


def test_numbered_labels_and_own_categories(tmp_path):
    detector = own(tmp_path, "2  Pine marten\n0: sofa\n", categories={"pine marten": "animal"})
    assert [(d.label, d.category) for d in detector.detect(PICTURE)] == [("Pine marten", "animal")]


def test_labels_packed_into_the_model_are_used(tmp_path):
    with zipfile.ZipFile(constant_model(tmp_path / "own.tflite", ANSWER), "a") as archive:
        archive.writestr("labelmap.txt", "car\n")
    assert [d.label for d in build(tmp_path, model="own.tflite").detect(PICTURE)] == ["car"]


def test_weak_and_broken_answers_are_dropped(tmp_path):
    answer = ANSWER | {"scores": [[np.nan, 0.8, 0.7, 0.6]]}
    assert [d.label for d in own(tmp_path, answer=answer, min_score=0.65).detect(PICTURE)] == [
        "dog"
    ]


def test_without_the_model_it_says_how_to_get_it(tmp_path):
    with pytest.raises(Unavailable, match="edged models fetch"):
        build(tmp_path)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "missing.tflite"}, "cannot read the model"),
        ({"model": "embedding.tflite"}, "must answer with boxes"),
        ({"labels": "missing.txt"}, "cannot read the labels"),
        ({"labels": "own.tflite"}, "not UTF-8"),
        ({"labels": "long.txt"}, "pass the limit"),
        ({"labels": "rooms.txt"}, "detector.categories"),
        ({"labels": None}, "holds no labels"),
    ],
)
def test_a_wrong_file_is_named_and_not_passed_over(tmp_path, settings, message):
    own(tmp_path)
    embedding_model(tmp_path / "embedding.tflite")
    (tmp_path / "long.txt").write_text("person\n" * 200_000)
    (tmp_path / "rooms.txt").write_text("kitchen\n")
    with pytest.raises(EdgedError, match=message):
        build(tmp_path, "auto", **{"model": "own.tflite", "labels": "own.txt"} | settings)


def test_the_real_model_finds_the_people_in_a_street(data, models):
    clip = data / "tracks/tud-stadtmitte"
    found = build(models, "auto").detect(next(read_video(clip / "video.mp4")).rgb())
    truth = [Box(*row[2:6]) for row in np.loadtxt(clip / "gt.txt", delimiter=",") if row[0] == 1]
    assert {each.category for each in found} == {"person"}
    assert sum(any(each.box.overlap(box) > 0.5 for each in found) for box in truth) >= 4
