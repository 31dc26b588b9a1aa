import contextlib
import io
import sqlite3
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged import Box, EdgedError, Model
from edged.config.scene import Mask
from edged.errors import ConfigError
from edged.store.opening import is_damage, owning, set_aside, verify
from edged.store.packing import pack_model, unpack_model
from edged.store.privacy import blank_stored_crops
from edged.store.pruning import DAY, prune
from edged.store.store import FILE, Store
from tests.store.filling import add_track

MODEL = Model("fern", ("fox",), ("animal",), {"weights": np.arange(50, dtype=np.float32)})


def age(store, days):
    store.db.run("UPDATE tracks SET stored = stored - ?", [days * DAY])


def test_old_unlabelled_tracks_expire_but_labels_and_counts_stay(store):
    labelled, old = add_track(store, "fox"), add_track(store)
    store.counts.add(old, 1_800_000_000, "gate", "forward", "car")
    age(store, 15)
    young = add_track(store)
    assert prune(store, keep_days=14, budget_mb=500) == 1
    assert store.tracks.ids() == [labelled, young]
    assert store.counts.totals() == {("gate", "forward", "car"): 1}
    assert store.tracks.next_id() == young + 1


def test_the_budget_drops_the_oldest_and_shrinks_the_file(store):
    labelled = add_track(store, "fox")
    with store.db.transaction():
        newest = [add_track(store) for _ in range(600)][-1]
    prune(store, keep_days=14, budget_mb=1)
    assert {labelled, newest} <= set(store.tracks.ids())
    assert sum(file.stat().st_size for file in store.folder.iterdir()) < 1.1e6
    prune(store, keep_days=14, budget_mb=0)
    assert store.tracks.ids() == [labelled]


@pytest.mark.parametrize("walls", [(10, 1.8e9), (1.8e9, 10), (10, 1.8e9, 10, 1.8e9)])
def test_a_jump_of_the_wall_clock_expires_nothing(tmp_path, monkeypatch, walls):
    for wall in walls:
        monkeypatch.setattr(time, "time", lambda wall=wall: wall)
        with Store(tmp_path) as store:
            add_track(store)
            assert prune(store, keep_days=1, budget_mb=500) == 0
    assert Store(tmp_path).tracks.ids() == list(range(1, len(walls) + 1))


def test_days_spent_switched_off_count_towards_expiry(tmp_path, monkeypatch):
    with Store(tmp_path) as store:
        add_track(store)
    later = time.time() + 15 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert prune(Store(tmp_path), keep_days=14, budget_mb=500) == 1


def test_forget_leaves_no_trace_in_the_files(store):
    track = add_track(store, "fox")
    crop = store.crops.of([track])[track][0].id
    store.crops.cache_features("key", {crop: np.frombuffer(b"a telling row of features", np.uint8)})
    traces = store.crops.jpegs([crop])[crop][-200:], b"a telling row"
    store.labels.forget([track])
    left = b"".join(file.read_bytes() for file in store.folder.iterdir())
    assert not any(trace in left for trace in traces)


def test_a_new_privacy_mask_blanks_stored_crops(store):
    touched, apart = add_track(store), add_track(store, place=Box(0.7, 0.7, 0.2, 0.2))
    mask = Mask(points=[(0, 0), (0.2, 0), (0.2, 1), (0, 1)], privacy=True)
    assert blank_stored_crops(store, {"window": mask})
    assert not blank_stored_crops(store, {"window": mask})
    first = {track: crops[0].id for track, crops in store.crops.of([touched, apart]).items()}
    pictures = store.crops.pictures(list(first.values()))
    assert pictures[first[touched]][:, :14].mean() < 5
    assert pictures[first[touched]][:, 17:].mean() > 80
    assert pictures[first[apart]][:, :14].mean() > 80


def test_a_label_moves_its_tracks_crossings(store):
    track = add_track(store)
    store.counts.add(track, 1_800_000_000, "gate", "forward", "unknown")
    store.labels.give([track], "fox")
    store.labels.rename("fox", "vixen")
    assert +store.counts.totals() == {("gate", "forward", "vixen"): 1}


def test_rolling_back_walks_through_the_versions(store):
    assert [store.models.add(MODEL, {}) for _ in range(2)] == [1, 2]
    assert [store.models.roll_back("fern") for _ in range(2)] == [1, None]
    with pytest.raises(EdgedError, match="nothing to roll back"):
        store.models.roll_back("fern")


def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    with Store(tmp_path) as store:
        store.db.run("PRAGMA user_version = 99")
    before = (tmp_path / FILE).read_bytes()
    with pytest.raises(ConfigError, match="newer release"):
        Store(tmp_path)
    assert (tmp_path / FILE).read_bytes() == before


def test_a_damaged_store_is_kept_and_its_ids_go_on(tmp_path):
    with Store(tmp_path) as store, store.db.transaction():
        last = [add_track(store) for _ in range(50)][-1]
    whole = (tmp_path / FILE).read_bytes()
    damaged = whole[:-40_960] + b"\xff" * 40_960
    (tmp_path / FILE).write_bytes(damaged)
    with pytest.raises(sqlite3.DatabaseError) as caught, Store(tmp_path) as store:
        verify(store)
    assert is_damage(caught.value)
    assert set_aside(tmp_path).read_bytes() == damaged
    assert Store(tmp_path).tracks.next_id() == last + 1


def test_only_one_process_owns_a_state_folder(tmp_path):
    with owning(tmp_path), pytest.raises(ConfigError, match="another edged"), owning(tmp_path):
        pass


def test_a_pickle_in_a_model_is_never_loaded():
    file = io.BytesIO()
    np.savez(file, weights=np.array([print], object))
    with pytest.raises(EdgedError, match="damaged"):
        unpack_model(file.getvalue())


@given(st.integers(0, 600), st.binary(max_size=8), st.booleans())
def test_a_changed_model_file_is_refused_or_reads_the_same(at, junk, cut):
    packed = pack_model(MODEL)
    with contextlib.suppress(EdgedError):
        model = unpack_model(packed[:at] + junk + (b"" if cut else packed[at + len(junk) :]))
        assert model.classes == MODEL.classes
        assert all(np.array_equal(it, MODEL.arrays["weights"]) for it in model.arrays.values())
