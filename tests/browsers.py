"""A real browser for the tests of pages."""

import os
import shutil

import pytest

PHONE, DESKTOP = (390, 844), (1400, 900)
_NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium or Chrome on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic", "--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a file or an address. The test fails if the page has an error, or asks for anything but itself."""
    pages, problems = [], []

    def open_page(place, size=DESKTOP, **settings):
        address = place if isinstance(place, str) else place.resolve().as_uri()
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, has_touch=size == PHONE, **settings)
        page.on("pageerror", problems.append)
        page.on("request", lambda request: address.startswith(request.url) or problems.append(request.url))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems
