"""The web page, in a real browser."""

import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from ssl_core.scenes.scene import Question
from tests.app.films import example_film, saved, short_film

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = "gpu quic background-networking component-update sync"
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = ["--no-first-run", *(f"--disable-{service}" for service in QUIET.split())]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags, chromium_sandbox=not is_root)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, tmp_path):
    page, errors, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def opened(film):
        page.clock.install()
        page.goto(saved(film, tmp_path / "a.html").as_uri())
        page.clock.pause_at("2100-01-01")
        return page

    yield opened
    page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith("data:")] == [(tmp_path / "a.html").as_uri()]


def test_a_student_steps_scrubs_and_plays(open_page):
    film = example_film("tsvm", steps=(0, 4), questions=(Question(2, "And now?", "This."),))
    page = open_page(film)

    def shows(index):
        return page.inner_text("#words .shown") == film.sentences(index)[0]

    first_picture = page.get_attribute("#picture", "src")
    assert shows(0) and page.evaluate("picture.decode().then(() => picture.naturalWidth)") == 1440
    page.get_by_label("Next step").click()
    assert shows(1) and page.get_attribute("#picture", "src") != first_picture
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    assert shows(3) and page.inner_text("#place") == f"step 4 / {len(film.timeline)}"
    page.click("#scrubber", position={"x": 2, "y": 8})
    assert shows(0)
    page.get_by_role("button", name="Play").click()
    assert shows(1) and page.inner_text("#play") == "Pause"
    page.clock.run_for(60_000)
    assert shows(2) and page.inner_text("h1") == "And now?", "it waits at the question"
    page.get_by_role("button", name="Play").click()
    assert page.inner_text("h1") == "This."
    page.clock.run_for(60_000)
    assert shows(4) and page.inner_text("#play") == "Play"


def test_names_stay_text_on_a_chinese_page(open_page):
    name = '<b>x</b>{0}$title"</script>'
    film = short_film(classes=(name, "B", "C"), heading=name, language="zh")
    step = next(index for index in range(film.last) if name in film.sentences(index)[0])
    film = film.with_options(replace(film.options, steps=(step, step + 1), questions=(Question(step + 1, name * 2),)))
    page = open_page(film)
    assert page.title() == page.inner_text("h1") == name and name in page.inner_text("#words .shown")
    page.get_by_role("button", name="播放").click()
    assert page.inner_text("h1") == name * 2 and page.locator("b").count() == 0


def test_every_chinese_word_is_drawn_in_the_font_that_the_page_carries(open_page):
    page = open_page(short_film(heading="标记传播", language="zh"))
    page.screenshot()  # Fonts load when they are first drawn.
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    for selector in ("h1", "#play", "#place", "#words .shown p"):
        node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
        fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
        chinese = sum("一" <= letter <= "鿿" for letter in page.inner_text(selector))
        assert sum(font["glyphCount"] for font in fonts if font["isCustomFont"]) >= chinese > 0, selector
