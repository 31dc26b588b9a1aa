"""The `parts` classifier and detector, taught on the simulated street."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged import Box, Examples, Model, Unavailable
from edged.plugins.registry import installed
from edged.street import NEAR_LANE, NEAR_PAVEMENT, Street, across, busy_street, car, walker

CLASSES = "car", "fox", "person"


def build(kind, model=None, **settings):
    return installed().build(kind, "parts", settings, installed().context(None, lambda _: model))[1]


def film(seed):
    """Crops, their tracks and their labels. Patches of the empty scene have neither."""
    street, random, found = busy_street(seed), np.random.default_rng(seed), []
    for time in np.arange(0, 45, 0.5):
        frame, truths = street.frame(time), street.truth(time)
        boxes = [each.box for each in truths]
        for each in truths:
            alone = sum(each.box.overlap(box) > 0 for box in boxes) == 1
            if alone and each.label in CLASSES and 0 < each.box.x < 639 - each.box.w:
                found.append((frame.rgb(each.box, 128), each.id, each.label))
        patch = Box(*random.uniform((0, 0, 30, 30), (520, 260, 120, 100)))
        if not any(patch.overlap(box) for box in boxes):
            found.append((frame.rgb(patch), -1, ""))
    crops, tracks, names = zip(*found, strict=True)
    return crops, np.array(tracks), np.array(names)


def taught(crops, tracks, names, classes=CLASSES, **settings):
    classifier = build("classifier", **settings)
    unknown = np.full((len(crops), 4), np.nan, np.float32)
    examples = Examples(classifier.describe(crops), tracks, unknown, tracks * np.nan)
    classifier.fit(examples, np.where(names[:, None] == classes, 1, -1).astype(np.int8))
    return classifier


@pytest.fixture(scope="module")
def classifier():
    return taught(*film(0))


@pytest.fixture(scope="module")
def model(classifier):
    return Model("parts", CLASSES, ("vehicle", "animal", "person"), classifier.save())


@pytest.fixture(scope="module")
def unseen():
    return film(1)


def test_it_names_new_things_and_not_the_empty_scene(classifier, unseen):
    crops, _, names = unseen
    scores = classifier.score(classifier.describe(crops))
    said = np.where(scores.max(axis=1) > 0, np.array(CLASSES)[scores.argmax(axis=1)], "")
    assert all((said[names == name] == name).mean() > 0.85 for name in (*CLASSES, ""))


def test_the_model_has_a_mixture_of_roots_with_parts(model):
    assert model.arrays["components"].tolist() == [2, 2, 2]
    assert all(model.arrays[f"parts{n}"].any(axis=(1, 2, 3)).sum() == 6 for n in range(6))


def test_a_saved_model_scores_the_same(classifier, model, unseen):
    other, features = build("classifier"), classifier.describe(unseen[0][:20])
    other.load(model.arrays)
    np.testing.assert_array_equal(other.score(features), classifier.score(features))


@pytest.mark.parametrize("settings", [{}, {"parts": 0}, {"parts": 12, "components": 6}])
def test_one_crop_of_any_shape_is_enough_to_train_on(settings):
    random = np.random.default_rng(0)
    shapes = (1, 1), (1, 900), (900, 1), (700, 500)
    crops = [random.integers(256, size=(*shape, 3), dtype=np.uint8) for shape in shapes]
    classifier = taught(crops, np.arange(4), np.array([*"abcd"]), [*"abcde"], **settings)
    build("classifier").load(classifier.save())
    scores = classifier.score(classifier.describe(crops))
    assert np.isfinite(scores).all() and (scores[:, 4] < 0).all()


DAMAGE = {
    "shorter": lambda array: array[:-1],
    "flat": lambda array: array.ravel(),
    "turned": lambda array: array.T,
    "negative": lambda array: -array,
    "large": lambda array: array * 900,
    "zero": np.zeros_like,
    "nan": lambda array: np.full(array.shape, np.nan, np.float32),
    "text": lambda array: array.astype(str),
    "single": lambda array: np.array(array.flat[0]),
}


@given(st.data())
def test_a_damaged_model_is_refused_or_harmless(classifier, model, unseen, data):
    name = data.draw(st.sampled_from(sorted(model.arrays)))
    damage = DAMAGE[data.draw(st.sampled_from(sorted(DAMAGE)))]
    other, features = build("classifier"), classifier.describe(unseen[0][:2])
    other.load(model.arrays)
    try:
        other.load(model.arrays | {name: damage(model.arrays[name])})
    except (KeyError, ValueError):
        np.testing.assert_array_equal(other.score(features), classifier.score(features))
    assert np.isfinite(other.score(features)).all()


@pytest.mark.parametrize(
    ("name", "damage"), [("anchors0", "large"), ("costs0", "zero"), ("root0", "nan")]
)
def test_what_would_derail_a_kernel_is_refused(model, name, damage):
    with pytest.raises(ValueError):
        build("classifier").load(model.arrays | {name: DAMAGE[damage](model.arrays[name])})


@pytest.mark.parametrize("leftward", [False, True])
@pytest.mark.parametrize(("actor", "row"), [(walker, NEAR_PAVEMENT), (car, NEAR_LANE)])
def test_the_detector_finds_and_names_what_was_taught(model, actor, row, leftward):
    street = Street(seed=5, actors=[actor(across(0, 10, row, leftward))])
    (truth,) = street.truth(5.2)
    side = 2 * max(truth.box[2:])
    x, y = truth.box.centre
    region = Box(x - 0.4 * side, y - 0.55 * side, side, side).clipped(street.size)
    best = build("detector", model).detect(street.frame(5.2).rgb(region))[0]
    assert (best.label, best.category) == (truth.label, truth.category) and best.score > 0.5
    assert (
        best.box.overlap(Box(truth.box.x - region.x, truth.box.y - region.y, *truth.box[2:])) > 0.5
    )


@pytest.mark.parametrize(
    "box", [(100, 200, 150, 150), (0, 0, 1, 1), (0, 0, 640, 1), (0, 300, 9, 40)]
)
def test_the_detector_finds_nothing_on_the_empty_road(model, box):
    found = build("detector", model).detect(Street(seed=5).frame(0).rgb(Box(*box)))
    assert not [each for each in found if each.score > 0.5]


def test_without_a_usable_model_the_detector_says_what_to_do(model):
    for broken in None, replace(model, arrays={}), replace(model, classes=("car",)):
        with pytest.raises(Unavailable, match="retrain"):
            build("detector", broken)


def test_three_real_tracks_a_class_tell_people_from_cars(data):
    def read(track):
        return [cv2.imread(str(f), cv2.IMREAD_COLOR_RGB) for f in sorted(track.glob("*.jpg"))[::2]]

    classes, random = ("car", "person"), np.random.default_rng(0)
    folders = [random.permutation(sorted((data / "classes/street" / c).iterdir())) for c in classes]
    few = [track for own in folders for track in own[:3]]
    rows = [(crop, n, track.parent.name) for n, track in enumerate(few) for crop in read(track)]
    crops, tracks, names = zip(*rows, strict=True)
    classifier = taught(crops, np.array(tracks), np.array(names), classes)
    for column, own in enumerate(folders):
        said = [classifier.score(classifier.describe(read(t))).mean(0).argmax() for t in own[3:43]]
        assert said.count(column) >= 36
