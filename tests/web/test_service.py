"""The port, the link and the cost of an unwatched page."""

import os
import pty
import re
import socket
import subprocess

import click
import cv2
import numpy as np
import psutil

from edged.store.store import Store
from edged.web.link import links, qr_code
from tests.brokers import HOST, PATIENCE, until
from tests.running import EDGED, EMPTY_STREET, edged, json_lines
from tests.web.site import Site

LINK = re.compile(r"http://127\.0\.0\.1:\d+/#token=[\w-]{32}")


def has_server(site):
    process = psutil.Process(site.process.pid)
    return any("aiohttp" in it.path for it in process.memory_maps())


def test_a_busy_port_stops_no_tracking_and_is_taken_once_it_is_free(tmp_path):
    def latest_health():
        lines = json_lines(site.stdout.rpartition("\n")[0])
        return [{}, *(it["payload"] for it in lines if it["topic"].endswith("health"))][-1]

    other = socket.create_server((HOST, 0))
    port = other.getsockname()[1]
    with other, Site(tmp_path, web={"port": port}) as site:
        until(lambda: latest_health().get("fps"), "frames")
        assert any(f"port {port} (Address already" in it for it in latest_health()["problems"])
        assert "does not serve it now" in edged("link", *site.options).stderr
        other.close()
        assert site.port == port
        assert not has_server(site), "the server was loaded before anyone came"
        until(lambda: not any("web" in it for it in site.health()["problems"]), "good health")
        assert has_server(site)
        with socket.create_connection((HOST, port)):
            assert site.stop() == 0


def test_run_shows_the_link_on_a_terminal(tmp_path):
    ours, theirs = pty.openpty()
    source = f"{EMPTY_STREET}&seconds=1"
    command = [*EDGED, "run", source, "--state", tmp_path, "--set", "web.port=0"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, timeout=PATIENCE, check=True)
    assert LINK.search(os.read(ours, 1 << 16).decode())
    os.close(ours)
    os.close(theirs)


def test_demo_shows_the_link_even_in_a_pipe():
    assert LINK.search(edged("demo", "--seconds", 1, "--set", "web.port=0").stderr)


def test_a_link_names_an_address_that_a_browser_can_open(tmp_path):
    with Store(tmp_path) as store:
        assert links(store, "::1", 80)[0].startswith("http://[::1]:80/#token=")
        everywhere = links(store, "0.0.0.0", 80)
    assert LINK.fullmatch(everywhere[-1])
    assert not any("0.0.0.0" in link for link in everywhere)


def test_a_phone_can_read_the_qr_code():
    link = "http://192.168.1.20:8650/#token=" + "aB3-" * 8
    lines = click.unstyle(qr_code(link)).splitlines()
    dark = [[letter in half for letter in line] for line in lines for half in ("▀█", "▄█")]
    picture = np.kron(np.where(dark, 0, 255), np.ones((6, 6))).astype(np.uint8)
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == link
