"""A real daemon with its web page, a store with tracks in it, and a browser."""

import http.client
import json
import shutil
import time
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from edged.learning.alike import signature
from edged.nouns.records import CROP_SIDE
from edged.pictures import to_jpeg
from edged.store.store import Store
from edged.street import FAR_LANE, LAWN, NEAR_LANE, Street, across, car, fox, post_van
from edged.web.link import SERVING, links, token
from tests.brokers import HOST, PATIENCE, until
from tests.running import EMPTY_STREET, Running

CHROMIUM = shutil.which("chromium")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
ODD_NAMES = ["<b>", "=1+1", "a/#", '";=A1,\\', "__proto__", "<img src=x onerror=alert(1)>"]
KINDS = "van", "fox", "car"
"""What the stored tracks show, in turn: track 1 is a van."""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        assert CHROMIUM, "chromium is not installed"
        with closing(playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)) as browser:
            yield browser


def _film(actor):
    street, views = Street(actors=[actor]), []
    for moment in 3, 3.5, 4, 4.5, 5, 5.2, 7.5, 7.7:
        frame, box = street.frame(moment), street.truth(moment)[0].box
        views.append((frame.rgb(box, CROP_SIDE), moment, box.scaled(1 / 640, 1 / 360)))
    crops = [(to_jpeg(pixels), moment, place) for pixels, moment, place in views]
    return crops, signature([pixels for pixels, *_ in views])


def add_tracks(store, count, apart=600, columns=lambda track: {}):
    """Tracks of eight crops, so many seconds apart. The last is from just now."""
    actors = post_van(across(0, 10, FAR_LANE)), fox(across(0, 10, LAWN), 0.1)
    films = [_film(actor) for actor in (*actors, car(across(0, 10, NEAR_LANE)))]
    now = time.time()
    with store.db.transaction():
        for track in range(1, count + 1):
            crops, looks = films[(track - 1) % len(KINDS)]
            row = {"started": now - (count - track) * apart, "duration": 5, "signature": looks}
            store.tracks.put(track, row | columns(track))
            for crop in crops:
                store.crops.add(track, *crop)
        store.notes.set("last_track", count)


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


class Site(Running):
    """`edged run` on a free port. `seed` is given the store first."""

    def __init__(self, folder, source=EMPTY_STREET, seed=lambda store: None, **sections):
        self.store = Store(folder / "state")
        seed(self.store)
        given = {"camera": {"name": "yard", "source": str(source)}, "web": {"port": 0}}
        super().__init__(folder, given | sections, [], {"EDGED_MODELS": str(folder / "none")})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.store.db.close()
        assert "Traceback" not in self.log, self.log
        assert self.token not in self.log + self.stdout

    @property
    def port(self):
        return until(lambda: self.store.notes.get(SERVING), lambda: f"the port\n{self.log}")[1]

    @property
    def token(self):
        return token(self.store)

    @property
    def link(self):
        return links(self.store, HOST, self.port)[0]

    def request(self, path, body=None, headers=None):
        """With the token, unless other headers are given."""
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        with closing(http.client.HTTPConnection(HOST, self.port, timeout=PATIENCE)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            text = response.read().decode(errors="replace")
            return Answer(response.status, response.headers, text)

    def _json(self, path, body=None):
        answer = self.request(path, body)
        assert answer.status == 200, answer.text
        return json.loads(answer.text)

    def get(self, view, **query):
        return self._json(f"/api/{view}?{urlencode(query)}")

    def command(self, word, **arguments):
        return self._json(f"/api/commands/{word}", json.dumps(arguments))

    def health(self):
        return until(lambda: self.get("status")["health"], "health")

    def picture(self, **query):
        return until(lambda: (it := self.get("live", **query))["picture"] and it, "a picture")
