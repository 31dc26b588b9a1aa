"""The page in headless Chromium, on a real daemon."""

import functools
import http.server
import re
import threading
import time
from contextlib import suppress

import pytest
import yaml
from playwright.sync_api import expect

from edged.street import FAR_LANE, NEAR_LANE, Street, across, car, post_van
from tests.brokers import HOST, until
from tests.clips import write_clip
from tests.web.site import ODD_NAMES, PHONE, Site, add_tracks


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page.locator(f".view.{view.lower()}")).to_be_visible()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def card(page, track):
    return page.get_by_role("article", name=f"Track {track}", exact=True)


def enter(page, name):
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")


def agree(page, verb):
    button(page.get_by_role("dialog"), verb).click()


def spot(page, x, y):
    """Where a place, in fractions of the picture, is on the screen."""
    box = page.locator(".picture").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def classes(site, expected):
    until(lambda: site.store.labels.classes() == expected, lambda: site.store.labels.classes())


def shapes(site):
    return {it["name"]: it["shape"] for it in site.get("scene")["shapes"]}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder, by_hand = tmp_path_factory.mktemp("site"), {"after_seconds": 1e6}
    with Site(folder, seed=lambda store: add_tracks(store, 30), learning=by_hand) as site:
        site.picture()
        yield site


@pytest.fixture
def site(running):
    """With 30 unlabelled tracks: a van, a fox, a car and so on. The newest is shown first."""
    running.store.db.run("DELETE FROM tracks")
    running.store.db.run("DELETE FROM tallies")
    add_tracks(running.store, 30)
    return running


def test_a_new_user_teaches_a_class_on_a_phone(visit, tmp_path):
    actors = [
        car(across(1 + 3 * turn, 3, NEAR_LANE))
        if turn % 2
        else post_van(across(1 + 3 * turn, 3, FAR_LANE))
        for turn in range(30)
    ]
    street = Street((320, 180), actors=actors)
    clip = write_clip(tmp_path / "street.mp4", (street.frame(it / 10) for it in range(900)), 10)

    def van_in_view():
        for track in site.get("live")["tracks"]:
            x, y, w, h = track["box"]
            if abs(y + h - FAR_LANE) < 0.04 and 0.05 < x < 0.4 and w > 0.15:
                return track
        return {}

    with Site(tmp_path / "site", clip, learning={"after_seconds": 0}) as site:
        page = visit(site.link, PHONE)
        expect(page.locator("#state")).to_have_text(re.compile("Watching|attention"))
        assert site.token not in page.url
        page.get_by_label("Motion mask").tap()
        expect(page.get_by_alt_text("The motion mask")).to_be_visible()
        go(page, "Scene")
        button(page, "+ Line").tap()
        for y in 0.5, 0.95:
            page.touchscreen.tap(*spot(page, 0.4, y))
        button(page, "Save").tap()
        expect(page.get_by_role("status")).to_contain_text("Saved line 1")

        van = until(van_in_view, "a van")["id"]
        go(page, "Teach")
        button(card(page, van), "+ Name it").tap()
        enter(page, "post van")
        expect(card(page, van)).to_contain_text("your label")
        go(page, "Learning")
        expect(page.get_by_role("row").filter(has_text="post van")).to_be_visible()

        go(page, "Live")
        named = {"label": "post van", "source": "learned"}
        until(lambda: named.items() <= van_in_view().items(), "a later van with the new name")
        learned = page.locator(".track", has_text=re.compile(r"post van \d+%"))
        expect(learned.first).to_be_visible()
        while not page.get_by_role("dialog").count():
            with suppress(TypeError):
                page.touchscreen.tap(*page.evaluate(MIDDLE_OF_A_BOX))
            page.wait_for_timeout(200)
        expect(button(page.get_by_role("dialog"), "Follow this one")).to_be_visible()
        page.keyboard.press("Escape")
        go(page, "Counts")
        expect(page.get_by_role("row").filter(has_text="post van at line 1")).to_be_visible()


MIDDLE_OF_A_BOX = """() => {
    const box = document.querySelector(".track > rect")?.getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""


def test_look_alikes_are_labelled_together_and_all_can_be_undone(site, visit):
    page = visit(site.link, PHONE)
    go(page, "Teach")
    button(card(page, 29), "+ Name it").tap()
    enter(page, "fox")
    tray = page.get_by_role("status")
    button(tray, "Track 26").tap()
    button(tray, "Label 8 more").tap()
    expect(card(page, 23)).to_contain_text("your label")
    assert sorted(site.store.labels.tracks_of("fox")) == [2, 5, 8, 11, 14, 17, 20, 23, 29]
    button(tray, "Undo").tap()
    classes(site, {"fox": 1})
    button(card(page, 30), "fox").tap()
    classes(site, {"fox": 2})
    for left in {"fox": 1}, {}:
        expect(tray).to_contain_text("Undone" if not left else "#30")
        button(page.get_by_role("main"), "Undo").tap()
        classes(site, left)


def test_keys_label_and_paging_skips_no_track(site, visit):
    site.command("label", track=1, label="van")
    page = visit(site.link)
    go(page, "Teach")
    expect(page.get_by_role("article")).to_have_count(24)
    for key in "0", "ArrowRight", "1":
        page.keyboard.press(key)
    expect(button(page, "Label 8 more")).to_be_visible()
    assert [site.store.tracks.get(it)["user_label"] for it in (30, 29, 28)] == ["junk", None, "van"]
    page.keyboard.press("a")
    classes(site, {"junk": 1, "van": 10})
    expect(card(page, 25)).to_contain_text("your label")
    page.keyboard.press("u")
    expect(card(page, 25)).not_to_contain_text("your label")
    button(page, "Next page").click()
    expect(card(page, 6)).to_be_visible()
    expect(page.get_by_role("article")).to_have_count(5)
    page.get_by_label("Time").select_option("Last hour")
    expect(page.get_by_text("1–4 of 4 tracks")).to_be_visible()  # noqa: RUF001
    page.get_by_label("Time").select_option("Any time")
    page.get_by_label("Show").select_option("All tracks")
    page.get_by_label("Label", exact=True).select_option("van")
    expect(page.get_by_role("article")).to_have_count(2)


def test_classes_are_renamed_merged_and_deleted_and_tracks_deleted_and_followed(site, visit):
    for track, label in (1, "van"), (2, "dog"), (5, "fox"):
        site.command("label", track=track, label=label)
    page = visit(site.link)
    go(page, "Teach")
    button(page, "Rename van").click()
    enter(page, "post van")
    button(page, "Rename dog").click()
    enter(page, "Fox")
    agree(page, "Merge")
    classes(site, {"post van": 1, "fox": 2})
    expect(page.get_by_role("status")).to_contain_text("Merged")
    button(page, "Delete fox").click()
    agree(page, "Delete")
    expect(button(page, "Delete fox")).to_have_count(0)
    button(card(page, 30), "More").click()
    agree(page, "Delete track")
    agree(page, "Delete")
    expect(page.get_by_role("status")).to_contain_text("#30 is deleted")
    assert set(range(1, 31)) - set(site.store.tracks.ids()) == {2, 5, 30}

    button(card(page, 28), "More").click()
    agree(page, "Follow this one")
    enter(page, "Pat")
    expect(page.get_by_role("status")).to_contain_text("edged follows Pat")
    go(page, "Live")
    button(page, "Unfollow").click()
    agree(page, "Stop following")
    until(lambda: not site.store.models.targets(), "the end of following")


def test_retraining_shows_progress_accuracy_and_additions_and_rolls_back(site, visit):
    for first, label in enumerate(["van", "fox", "car"], 1):
        site.command("label", track=[first, first + 3, first + 6], label=label)
    page = visit(site.link)
    go(page, "Learning")
    button(page, "Retrain").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("img", name="Accuracy by model").locator(".dot.live")).to_be_visible()
    added = page.get_by_role("article").first
    expect(added).to_contain_text("added by itself")
    button(added, "junk").click()
    classes(site, {"van": 3, "fox": 3, "car": 3, "junk": 1})
    button(page, "Roll back").click()
    agree(page, "Roll back")
    expect(page.get_by_role("main")).to_contain_text("No model is live")


def test_shapes_and_plugins_apply_at_once_and_last(site, visit):
    page = visit(site.link, permissions=["clipboard-read"])
    go(page, "Scene")
    expect(page.get_by_alt_text("The camera's picture")).to_be_visible()
    button(page, "+ Zone").click()
    for corner in (0.2, 0.2), (0.6, 0.2), (0.6, 0.6):
        expect(button(page, "Save")).to_be_disabled()
        page.mouse.click(*spot(page, *corner))
    page.mouse.move(*spot(page, 0.4, 0.4))
    page.mouse.down()
    page.mouse.move(*spot(page, 0.2, 0.6), steps=2)
    page.mouse.up()
    button(page, "person").click()
    button(page, "Save").click()
    page.get_by_role("button", name="zone 1").click()
    page.get_by_label("Name").fill("porch")
    button(page, "Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved porch")
    page.get_by_label("Motion", exact=True).select_option("mog2")
    expect(page.get_by_label("YAML")).to_have_value(re.compile("mog2"))
    until(lambda: site.health()["plugins"]["motion"] == "mog2", "the new plugin")

    button(page, "Copy").click()
    copied = yaml.safe_load(page.evaluate("navigator.clipboard.readText()"))
    corners = copied["zones"]["porch"].pop("points")
    square = [0.2, 0.6, 0.2, 0.2, 0.6, 0.2, 0.6, 0.6]
    assert [value for corner in corners for value in corner] == pytest.approx(square, abs=0.01)
    assert copied == {"zones": {"porch": {"categories": ["person"]}}, "motion": {"use": "mog2"}}

    assert site.stop() == 0
    expect(page.locator("#state")).to_have_text("No connection")
    site.save(web={"port": int(page.evaluate("location.port"))})
    site.start()
    expect(page.locator("#state")).not_to_have_text("No connection")
    assert shapes(site)["porch"]["points"] == corners
    page.get_by_role("button", name="porch").click()
    button(page, "Delete zone").click()
    expect(page.get_by_role("status")).to_contain_text("Deleted porch")
    assert not shapes(site)


def test_odd_names_stay_text_and_every_view_fits_a_phone(site, visit):
    names = [*ODD_NAMES, "W" * 64]
    for track, name in enumerate(names, 24):
        site.command("label", track=track, label=name)
        site.command("draw", section="lines", name=name, shape={"points": [[0, 0.5], [1, 0.6]]})
        site.store.counts.add(track, time.time(), name, "forward", name)
    page = visit(site.link, PHONE, timezone_id="Asia/Kathmandu")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    for view in "Live", "Teach", "Scene", "Counts":
        go(page, view)
        for name in names:
            expect(page.get_by_role("main")).to_contain_text(name)
        assert page.locator("b, img[src=x]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert all(it.startswith(f"http://{HOST}:{site.port}/") for it in asked)
    page.get_by_label("Line").select_option("a/#")
    expect(page.get_by_role("heading", name="1 crossing")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Get CSV").tap()
    text = download.value.path().read_text()
    assert re.search(r'\+05:45","Asia/Kath?mandu",\d+,"a/#","forward","a/#",1', text)
    for name in names:
        site.command("draw", section="lines", name=name, shape=None)


def test_no_picture_is_asked_for_from_another_view_or_a_hidden_tab(site, visit):
    def asked_in_a_moment():
        page.wait_for_timeout(200)
        asked.clear()
        page.wait_for_timeout(600)
        return [it for it in asked if "/api/live" in it]

    page, asked = visit(site.link), []
    page.on("request", lambda request: asked.append(request.url))
    until(asked_in_a_moment, "pictures")
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    assert not asked_in_a_moment()
    page.evaluate("delete document.hidden; document.dispatchEvent(new Event('visibilitychange'))")
    until(asked_in_a_moment, "pictures")
    go(page, "Counts")
    assert not asked_in_a_moment()


def test_without_its_token_the_page_is_locked_and_a_false_link_locks_nobody_out(site, visit):
    address = site.link.partition("#")[0]
    page = visit(address)
    expect(page.get_by_role("main")).to_contain_text("edged link")
    assert "yard" not in page.content()
    for text, outcome in ("wrong", "not this camera's token"), (site.link, "Recent events"):
        page.get_by_label("Link or token").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator("body")).to_contain_text(outcome)
    page.goto("about:blank")
    page.goto(f"{address}#token=false")
    expect(page.get_by_alt_text("The camera's picture")).to_be_visible()


NEIGHBOUR = """async (address) => {
    const status = address + "api/status";
    const read = (options) => fetch(status, options).then((it) => it.text(), () => "");
    const post = {method: "POST", body: "{}", mode: "no-cors", credentials: "include"};
    await fetch(address + "api/commands/pause", post).catch(() => {});
    const frame = Object.assign(document.createElement("iframe"), {src: address});
    await new Promise((loaded) => (document.body.appendChild(frame).onload = loaded));
    const texts = [await read({credentials: "include"}), await read({mode: "no-cors"})];
    return [...texts, document.cookie, ...Object.values(localStorage)].join("");
}"""


def test_a_site_on_another_port_can_neither_read_nor_command_nor_frame_it(site, browser, tmp_path):
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with (
        http.server.ThreadingHTTPServer((HOST, 0), files) as other,
        browser.new_context() as profile,
    ):
        threading.Thread(target=other.serve_forever, args=[0.05], daemon=True).start()
        page, neighbour = profile.new_page(), profile.new_page()
        page.goto(site.link)
        expect(page.locator("#camera")).to_have_text("yard")
        neighbour.goto(f"http://{HOST}:{other.server_port}/")
        assert neighbour.evaluate(NEIGHBOUR, site.link.partition("#")[0]) == ""
        assert neighbour.frames[1].locator(".brand").count() == 0
        other.shutdown()
    assert not site.store.notes.get("paused")
