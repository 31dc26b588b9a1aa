import os

import pytest
from playwright.sync_api import expect

from tests.brokers import PATIENCE
from tests.web.site import CHROMIUM, DESKTOP, chromium


@pytest.fixture(scope="module")
def browser():
    if not (CHROMIUM or os.environ.get("CI")):
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=1000 * PATIENCE)
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh profile. No script may fail, and no policy may be breached."""
    contexts, faults = [], []

    def open_page(address, device=DESKTOP, **options):
        contexts.append(browser.new_context(**device, locale="en-GB", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda it: "Content Security" in it.text and faults.append(it.text))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
