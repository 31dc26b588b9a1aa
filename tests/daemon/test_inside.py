"""A daemon on a thread of the test's own process, where faults are quick to stage."""

import json
import subprocess
import threading
from unittest.mock import Mock

import numpy as np
import pytest

from edged import EdgedError, Model
from edged.commands import inbox
from edged.commands.dispatch import execute
from edged.config.broker import Mqtt
from edged.config.resolver import Resolver
from edged.daemon.daemon import Daemon
from edged.learning.run import learn
from edged.mqtt import fleet, link
from edged.plugins.registry import Registry, installed
from edged.store.store import Store
from tests import puppets
from tests.brokers import until
from tests.store.filling import add_track

SETTINGS = puppets.SECTIONS | {"camera": {"source": puppets.SOURCE}, "web": {"enabled": False}}


class Inside(Daemon):
    def __init__(self, folder, **sections):
        self.file, self.heard = folder / "edged.yaml", []
        self.save(**sections)
        registry = Registry()
        registry.factories |= installed().factories
        registry.add("puppets", lambda: puppets)
        super().__init__(Resolver(self.file, registry=registry), Store(folder / "state"))
        self.listen("test", lambda message: self.heard.append(message.payload))
        self.thread = threading.Thread(target=self.run)

    def save(self, **sections):
        self.file.write_text(json.dumps(SETTINGS | sections))

    def __enter__(self):
        self.thread.start()
        until(lambda: self.loop.frames)
        return self

    def __exit__(self, *_):
        self.loop.stopping = True
        self.thread.join()


@pytest.mark.parametrize("source", ["no-such.mp4", "rtps://camera", "rtsp://", "rpicam:?size=big"])
def test_a_mistyped_source_changes_nothing(tmp_path, source):
    with Inside(tmp_path) as daemon:
        daemon.save(camera={"source": source})
        with pytest.raises(EdgedError):
            execute(daemon, "reload", {})
        assert daemon.config.source == puppets.SOURCE
        assert daemon.loop.feed.state == "ok"


def test_a_new_model_does_not_hide_that_the_config_is_bad(tmp_path):
    with Inside(tmp_path) as daemon:
        daemon.save(zone={})
        with pytest.raises(EdgedError):
            execute(daemon, "reload", {})
        daemon.reloader.refresh()
        assert "did you mean zones" in daemon.reloader.problem
        daemon.save()
        assert execute(daemon, "reload", {})["note"] is None


def test_a_run_that_cannot_start_is_reported_and_does_not_block_the_next(tmp_path, monkeypatch):
    def no_memory(*_, **__):
        raise OSError(12, "Cannot allocate memory")

    monkeypatch.setattr(subprocess, "Popen", no_memory)
    with Inside(tmp_path) as daemon:
        daemon.trainer.request("command")
        until(lambda: any("allocate" in (it.get("error") or "") for it in daemon.heard))
        until(lambda: not daemon.trainer.busy)


def test_a_forgotten_open_track_is_still_owed_its_end(tmp_path):
    with Inside(tmp_path) as daemon:
        execute(daemon, "forget", {"track": 1})
        daemon.recorder.worker.flush()
        assert 1 in [ending["id"] for ending, _ in daemon.store.tracks.owed()]
        assert daemon.store.crops.of([1]) == {}


def test_forgetting_every_label_also_retires_the_models_of_earlier_classifiers(tmp_path):
    with Store(tmp_path) as store:
        store.models.add(Model("parts", ("fox",), ("animal",), {"w": np.ones(1)}), {})
        store.labels.forget([add_track(store, "fox")])
        learn(store, Resolver().resolve().config, ["fern"], print)
        assert store.models.live_versions() == {}


def test_a_command_with_a_fixed_id_runs_again_once_its_time_is_up(broker, tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "REPEAT_SECONDS", 0.5)
    heard = broker.subscribe()

    def answered_twice():
        heard.client.publish("edged/camera/commands/snapshot", '{"id": "button"}', qos=1)
        return len(heard.on("replies")) > 1

    with Inside(tmp_path, mqtt={"url": broker.url}):
        heard.online()
        until(answered_twice, seconds=20)


def test_the_link_outlives_an_error_in_its_library(broker, tmp_path, monkeypatch):
    def once(*_):
        monkeypatch.setattr(link, "connect", real)
        raise ValueError("unforeseen")

    heard, real = broker.subscribe(), link.connect
    monkeypatch.setattr(link, "connect", once)
    with Inside(tmp_path, mqtt={"url": broker.url}):
        heard.online()


def test_a_model_that_is_too_large_for_the_broker_is_refused(mosquitto):
    mosquitto.start("allow_anonymous true", "max_packet_size 10000")
    settings = Mqtt(url=mosquitto.url)
    fleet.share_model(settings, "camera", b"small")
    with pytest.raises(EdgedError, match="allow 20000 bytes"):
        fleet.share_model(settings, "camera", bytes(20_000))
    assert fleet.shared_model(settings, "camera") == b"small"


def test_a_privacy_mask_stays_even_if_the_stored_crops_cannot_be_blanked(tmp_path, monkeypatch):
    with Inside(tmp_path) as daemon:
        monkeypatch.setattr(daemon.store.crops, "repaint", Mock(side_effect=OSError("disk full")))
        daemon.save(masks={"window": puppets.LEFT | {"privacy": True}})
        with pytest.raises(EdgedError, match="disk full"):
            execute(daemon, "reload", {})
        daemon.reloader.refresh()
        assert daemon.loop.pipeline.masks.private


def test_tracks_are_published_while_a_follower_keeps_raising(tmp_path):
    daemon = Inside(tmp_path)
    daemon.services.clear()  # So that nothing sets it aside, as when the default one fails.
    daemon.loop.pipeline.targets.add("van", Mock(update=Mock(side_effect=KeyError), save=dict))
    daemon.thread.start()
    try:
        until(lambda: any(it.get("type") == "new" for it in daemon.heard), seconds=20)
    finally:
        daemon.__exit__()


def test_ids_and_seq_go_on_in_a_new_store_whatever_the_old_one_held(tmp_path):
    with Inside(tmp_path) as daemon:
        pass
    ends = [it for it in daemon.heard if it.get("type") == "end"]
    with Store(tmp_path / "new") as store:
        daemon.pass_on(store)
        assert store.tracks.next_id() == max(it["id"] for it in ends) + 1
        assert store.notes.get("seqs")["tracks"] == ends[-1]["seq"]
