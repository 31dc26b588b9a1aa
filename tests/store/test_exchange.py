import shutil

import cv2
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from edged import EdgedError
from edged.config.scene import Mask
from edged.exchange.exporting import export_tracks
from edged.exchange.importing import import_tracks
from edged.exchange.layout import folder_label, folder_name
from edged.nouns.names import tidy_name
from edged.nouns.records import Opinion
from edged.store.labels import MAX_CLASSES
from edged.store.privacy import unblanked
from edged.store.store import Store
from tests.store.filling import add_track, write_track

COLUMNS = (
    "user_label, label, category, name, started, duration, pretrained_label, pretrained_score, "
    "pretrained_category, learned_label, learned_score, time, x, y, w, h, jpeg"
)


def contents(store):
    sql = f"SELECT {COLUMNS} FROM tracks JOIN crops ON track = tracks.id ORDER BY started, time"
    return [tuple(row) for row in store.db.run(sql)]


@pytest.fixture
def exported(store, tmp_path):
    for label in "fox", "a/#", "..", "unlabelled", "100%41":
        add_track(store, label)
    add_track(store, category="vehicle", name="ours", pretrained=Opinion("car", 0.7, "vehicle"))
    add_track(store, learned=Opinion("fox", 0.9))
    export_tracks(store, tmp_path / "out")
    return tmp_path / "out"


def test_export_and_import_round_trip_whole(store, exported, tmp_path):
    with Store(tmp_path / "other") as other:
        import_tracks(other, exported)
        assert contents(other) == contents(store)
        assert other.labels.classes()["fox"] == 1


def test_importing_again_adds_nothing_and_takes_moved_labels(store, exported):
    shutil.move(exported / "unlabelled" / "7", exported / "fox")
    report = import_tracks(store, exported)
    assert (report["imported"], report["known"], report["relabelled"]) == (0, 6, 1)
    assert store.labels.classes()["fox"] == 2


def test_export_refuses_a_folder_with_things_in_it(store, exported):
    with pytest.raises(EdgedError, match="not empty"):
        export_tracks(store, exported)


def test_import_takes_folders_as_people_have_them(store, tmp_path, caplog):
    root = tmp_path / "in"
    write_track(root / "renard d'e\u0301te\u0301" / "walk 1", "fox", 1, ".PNG")
    broken = write_track(root / "Renard d'été " / "day" / "2", "fox", 2, ".JPEG")
    (broken / "cut.jpg").write_bytes(b"\xff\xd8 nothing")
    (broken / "track.json").write_text("{")
    (broken / "._0.jpg").write_bytes(b"resource fork")
    (broken / "Thumbs.db").write_bytes(b"")
    write_track(root / "__MACOSX" / "x", "fox", 3)
    write_track(root / "Unlabeled" / "3", None, 4)
    (root / "van").mkdir()
    cv2.imwrite(str(root / "van" / "photo.png"), np.full((1500, 2000, 4), 40_000, np.uint16))
    (root / "notes.txt").write_text("hello")
    (root / "van" / "loop").symlink_to(root / "van")
    report = import_tracks(store, root)
    assert report["classes"] == {"Renard d'été": 2, "van": 1}
    assert len(store.tracks.ids()) == 4
    assert "cut.jpg is left out" in caplog.text
    assert store.db.value("SELECT max(length(jpeg)) FROM crops") < 5000


def test_a_folder_without_tracks_says_what_is_expected(store, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(EdgedError, match="DIR/<label>/<track>/"):
        import_tracks(store, tmp_path / "empty")


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=20))
def test_any_label_is_one_folder_and_comes_back(text):
    assume(text.strip())
    label = tidy_name(text)
    name = folder_name(label)
    assert "/" not in name
    assert not name.startswith(".")
    assert folder_label(name) == label


def test_export_blanks_a_privacy_mask_that_no_daemon_has_seen(store, tmp_path):
    add_track(store, "fox")
    masks = {"window": Mask(points=[(0, 0), (0.2, 0), (0.2, 1), (0, 1)], privacy=True)}
    export_tracks(store, tmp_path / "out", unblanked(store, masks))
    pixels = cv2.imread(str(tmp_path / "out/fox/1/000.jpg"))
    assert pixels[:, :14].mean() < 5 < 80 < pixels[:, 17:].mean()


def test_too_many_classes_are_refused_before_anything_is_imported(store, tmp_path):
    for n in range(MAX_CLASSES + 1):
        write_track(tmp_path / "in" / f"class {n}" / "1", "fox", n)
    with pytest.raises(EdgedError, match="over 100 classes"):
        import_tracks(store, tmp_path / "in")
    assert store.tracks.ids() == []


def test_a_link_upwards_does_not_relabel_other_classes(store, tmp_path):
    for seed, label in enumerate(["fox", "van"]):
        write_track(tmp_path / "in" / label / "1", label, seed)
    (tmp_path / "in/van/up").symlink_to("..")
    assert import_tracks(store, tmp_path / "in")["classes"] == {"fox": 1, "van": 1}


def test_a_picture_that_claims_a_huge_size_is_left_out(store, tmp_path, caplog):
    picture = write_track(tmp_path / "in/fox/1", "fox", 1, ".bmp") / "0.bmp"
    data = picture.read_bytes()
    picture.write_bytes(data[:18] + (1 << 21).to_bytes(4, "little") + data[22:])
    assert import_tracks(store, tmp_path / "in")["imported"] == 1
    assert "too many pixels" in caplog.text
