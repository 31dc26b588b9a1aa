"""The server, as a script or Prometheus meets it."""

import base64
import csv
import json
import socket
import time
from contextlib import ExitStack
from datetime import UTC, datetime
from urllib.parse import urlencode

import psutil
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from edged.pictures import from_jpeg
from edged.store.counts import QUARTER
from edged.web.server import MAX_BODY, MAX_CONNECTIONS, STATIC
from tests.brokers import HOST, until
from tests.running import edged
from tests.web.site import ODD_NAMES, Site, add_tracks

PASSWORD = "correct-horse"
VIEWS = "status live tracks alike labels models scene counts counts.csv".split()  # noqa: SIM905
CLOCKS_GO_BACK = datetime(2025, 10, 26, tzinfo=UTC).timestamp()
"""In Berlin, 02:00 comes now and again an hour later."""
GATE = {"points": [[0.5, 0.1], [0.5, 0.9]]}


def seed(store):
    add_tracks(store, 30, columns=lambda track: {"teach": track % 7 / 10})
    for track, name in enumerate(ODD_NAMES, 1):
        store.labels.give([track], name)
        store.counts.add(track, CLOCKS_GO_BACK + 60, "=gate", "forward", name)
    store.counts.add(20, CLOCKS_GO_BACK + 3660, "=gate", "backward", "unknown")
    store.counts.add(21, CLOCKS_GO_BACK + 3660, "=gate", "backward", "junk")
    first = int(CLOCKS_GO_BACK // QUARTER)
    store.counts.observe(dict.fromkeys(range(first, first + 10), QUARTER))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with socket.socket() as no_broker:
        no_broker.bind((HOST, 0))
        settings = {
            "mqtt": {"url": f"mqtt://me:{PASSWORD}@{HOST}:{no_broker.getsockname()[1]}"},
            "lines": {"=gate": GATE},
            "learning": {"after_seconds": 1e6},
        }
        with Site(tmp_path_factory.mktemp("site"), seed=seed, **settings) as running:
            yield running


def pixels(address):
    return from_jpeg(base64.b64decode(address.partition(",")[2]))


def ids(site, **query):
    return [track["id"] for track in site.get("tracks", **query)["tracks"]]


def metrics(site):
    families = text_string_to_metric_families(site.request("/metrics").text)
    return [sample for family in families for sample in family.samples]


def frames(site):
    return next(it.value for it in metrics(site) if it.name == "edged_frames_total")


def test_it_listens_on_loopback_alone(site):
    port, connections = site.port, psutil.Process(site.process.pid).net_connections()
    assert [it.laddr for it in connections if it.status == "LISTEN"] == [(HOST, port)]


def test_everything_but_the_pages_files_wants_the_token_in_its_header(site):
    token = site.token
    wrong = [{}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {token[:-1]}é"}]
    for headers in [*wrong, {"Cookie": f"token={token}"}]:
        for path in "/metrics", "/elsewhere", *(f"/api/{view}" for view in VIEWS):
            assert site.request(f"{path}?token={token}", headers=headers).status == 401
        assert site.request("/api/commands/pause", "{}", headers).status == 401
    assert not site.store.notes.get("paused")
    page = site.request("/", headers={})
    assert page.text == (STATIC / "index.html").read_text()
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    for path in "/static/../link.py", "/static/%2e%2e/link.py", "/static/", "/static/%00":
        assert site.request(path, headers={}).status in (401, 403, 404)


def test_no_answer_holds_a_password_or_a_cookie_or_may_be_cached(site):
    until(lambda: site.health()["problems"], "the missing broker")
    for path in "/metrics", *(f"/api/{view}" for view in VIEWS):
        answer = site.request(path)
        assert PASSWORD not in answer.text
        assert answer.headers["Cache-Control"] == "no-store"
        assert not {"Set-Cookie", "Access-Control-Allow-Origin"} & set(answer.headers)


def test_link_prints_the_real_port_and_can_renew_the_token(site):
    old = site.token
    assert site.request("/api/status").status == 200
    assert edged("link", *site.options).stdout == f"http://{HOST}:{site.port}/#token={old}\n"
    assert edged("link", "--renew", *site.options).stdout == f"{site.link}\n"
    assert site.request("/api/status", headers={"Authorization": f"Bearer {old}"}).status == 401
    assert site.request("/api/status").status == 200


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/commands/lable", "{}", 400, "did you mean label?"),
        ("/api/commands/label", '{"track": 999, "label": "x"}', 400, "no track 999"),
        ("/api/commands/recall", '{"track": 999, "name": "x"}', 400, "no picture"),
        ("/api/commands/label", "[1]", 400, "key: value"),
        ("/api/commands/label", "[" * 20_000, 400, "JSON"),
        ("/api/commands/label", " " * (MAX_BODY + 1), 413, str(MAX_BODY)),
        ("/api/commands/pause", None, 405, "Not Allowed"),
        ("/api/tracks?limit=100000", None, 400, "limit"),
        ("/api/counts?days=100000", None, 400, "days"),
        ("/api/counts?zone=Mars/Olympus", None, 400, "zone"),
        ("/api/counts?zone=Europe", None, 400, "zone"),
        ("/api/counts?zone=" + "x" * 300, None, 400, "zone"),
    ],
    ids=lambda it: str(it)[:30],
)
def test_a_bad_request_is_told_its_cause(site, path, body, status, cause):
    answer = site.request(path, body)
    assert answer.status == status
    assert cause in json.loads(answer.text)["error"]


KEYS = "kind track label since until order offset limit zone last days line mask".split()  # noqa: SIM905
VALUES = st.text(max_size=8) | st.integers() | st.floats() | st.dates()


@given(view=st.sampled_from(VIEWS), key=st.sampled_from(KEYS), value=VALUES)
def test_no_query_breaks_a_view(site, view, key, value):
    assert site.request(f"/api/{view}?{urlencode({key: value})}").status in (200, 400)


def test_a_malformed_request_does_not_put_the_token_in_the_log(site):
    with socket.create_connection((HOST, site.port)) as client:
        client.sendall(f"GET / HTTP/1.1\r\nAuthorization : Bearer {site.token}\0\r\n\r\n".encode())
        assert b" 400 " in client.recv(100)
    assert site.token not in site.log


def test_tracks_that_teach_most_come_first_and_pages_hold_each_once(site):
    found = [id for offset in (0, 10, 20) for id in ids(site, offset=offset, limit=10)]
    unlabelled = range(len(ODD_NAMES) + 1, 31)
    assert sorted(found) == list(range(1, 31))
    assert found[: len(unlabelled)] == sorted(unlabelled, key=lambda id: (-(id % 7), -id))
    assert site.get("tracks", kind="unlabelled", limit=1)["total"] == len(unlabelled)


def test_tracks_are_filtered_by_label_and_time(site):
    assert [ids(site, label=name) for name in ODD_NAMES] == [[1], [2], [3], [4], [5], [6]]
    assert ids(site, label="%") == ids(site, label="' OR 1=1 --") == []
    began = site.store.tracks.get(20)["started"]
    assert ids(site, since=began - 1, until=began + 1201, order="newest") == [22, 21, 20]


def test_look_alikes_are_of_the_same_thing_and_not_yet_labelled(site):
    assert sorted(it["id"] for it in site.get("alike", track=7)["tracks"]) == [*range(10, 31, 3)]
    assert site.get("alike", track=999) == {"tracks": []}


def test_counts_tell_an_outage_from_no_traffic_on_the_day_that_clocks_go_back(site):
    answer = site.request("/api/counts.csv?zone=Europe/Berlin&last=2025-10-26")
    header, *rows = csv.reader(answer.text.splitlines())
    assert header[:3] == ["hour", "time_zone", "seconds_observed"]
    assert {row[1] for row in rows} == {"Europe/Berlin"}
    hours = {}
    for hour, _, *rest in rows:
        hours.setdefault(hour[11:], []).append(rest)
    assert len(hours) == 25
    assert hours["02:00:00+01:00"] == [["3600", "'=gate", "backward", "unknown", "1"]]
    assert hours["03:00:00+01:00"] == [["1800", "", "", "", "0"]]
    assert hours["04:00:00+01:00"] == [["0", "", "", "", ""]]
    assert {row[3] for row in hours["02:00:00+02:00"]} == {*ODD_NAMES, "'=1+1"} - {"=1+1"}


def test_hours_follow_a_zone_with_an_odd_offset(site):
    hours = site.get("counts", zone="Asia/Kathmandu", last="2025-10-26")["hours"]
    seen = [(it["start"][11:], it["observed"]) for it in hours if it["observed"]]
    assert seen[0] == ("05:00:00+05:45", 900)
    assert [seconds for _, seconds in seen] == [900, 3600, 3600, 900]


def test_the_seconds_just_observed_count_before_they_are_stored(site):
    until(lambda: sum(it["observed"] for it in site.get("counts", days=2)["hours"]), "a second")


def test_metrics_keep_odd_labels_as_text(site):
    site.picture()
    crossings = until(lambda: [it for it in metrics(site) if it.name == "edged_crossings"])
    assert {it.labels["label"] for it in crossings} == {*ODD_NAMES, "unknown"}
    assert {it.name: it.value for it in metrics(site)}["edged_camera_up"] == 1


def test_a_private_region_and_a_paused_camera_show_nothing(site):
    assert pixels(site.picture(mask=True)["mask"]).ndim == 3
    left = {"points": [[0, 0], [0.1, 0], [0.1, 1], [0, 1]], "privacy": True}
    site.command("draw", section="masks", name="<b>", shape=left)
    until(lambda: pixels(site.picture()["picture"])[:, :16].max() < 20, "the black region")
    assert pixels(site.picture()["picture"])[:, 64:].mean() > 60
    copied = yaml.safe_load(site.get("scene")["yaml"])
    assert copied == {"lines": {"=gate": GATE}, "masks": {"<b>": left}}
    site.command("pause")
    until(lambda: site.get("live")["picture"] is None, "no picture")
    site.command("resume")
    site.picture()


def test_viewers_that_stall_hold_up_neither_tracking_nor_others(site):
    site.picture()
    ask = f"GET /api/live HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {site.token}\r\n\r\n"
    process = psutil.Process(site.process.pid)
    before = process.num_fds()
    with ExitStack() as stack:
        for number in range(3 * MAX_CONNECTIONS):
            client = stack.enter_context(socket.create_connection((HOST, site.port)))
            time.sleep(0.001)
            if number >= 3 * MAX_CONNECTIONS - 4:
                client.sendall(400 * ask.encode())
        start, first = frames(site), site.picture()["number"]
        until(lambda: frames(site) >= start + 5, "more frames")
        assert site.picture()["number"] > first
        assert process.num_fds() < before + MAX_CONNECTIONS + 16
