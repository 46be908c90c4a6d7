"""A real browser for the tests of the web page."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

# The shell is the same engine without the browser's own window, and opens a page in a fifth of the time.
NAMES = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
QUIET = "gpu quic background-networking component-update sync"
DESK = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def launch(playwright):
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = ["--no-first-run", *(f"--disable-{service}" for service in QUIET.split())]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=flags, chromium_sandbox=not is_root)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens HTML with the clock stopped. The page may report no error, and may load nothing but itself."""
    path, pages, errors, requests = tmp_path / "a.html", [], [], []

    def opened(html, address="", device=DESK, ready="#player"):
        path.write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(**device))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri() + address)
        page.locator(ready).first.wait_for()
        if device.get("java_script_enabled", True):
            page.clock.install()
            page.clock.pause_at("2100-01-01")
        return page

    yield opened
    for page in pages:
        page.close()
    assert errors == []
    assert {url.partition("#")[0] for url in requests if not url.startswith("data:")} == {path.as_uri()}
