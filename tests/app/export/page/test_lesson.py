"""The web page of a whole lesson, in a real browser."""

from dataclasses import replace
from functools import cache

import imageio.v3 as imageio
import numpy as np
from sslviz.export.deck import make_deck
from sslviz.export.formats import export_deck
from sslviz.export.page import as_html

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Scene, Setup
from tests.app.export.page.conftest import PHONE

SLIDE = r"""# Means
A mean is **the middle** of its cluster, <i>and</i> costs \$5.
. . .
$$\mu_j = \frac{1}{|C_j|} \sum_{x \in C_j} x \tag{9.25}$$
. . .
2. Move $\mu_j$, or read [this](https://example.org) or [that](javascript:alert(1))
. . .
| a | $b^2$ |
|---|---|
| 1 | 2 |
. . .
![A gray square](square.png)"""


@cache
def lesson():
    square = imageio.imwrite("<bytes>", np.full((20, 20), 128, np.uint8), extension=".png")
    words = Scene(title="What is $k$?", slide=SLIDE, images={"square.png": square})
    melons = replace(builtin("watermelon"), setups=(Setup("seeded-kmeans"),), title="Melons", stops=(0, 3, 5))
    melons = replace(
        melons, slide="First line\n. . .\nSecond line", notes=r"Point at $\mu_1$, then $\frac{$. <u>Wait.</u>"
    )
    scenes = words, Scene(slide="# Only this"), melons
    return make_deck(Lesson(scenes, "Clusters"), lambda scene: [run_to_end(scene, scene.setups[0])], steps=":8")


@cache
def text():
    return as_html(lesson())


def test_the_file_is_the_same_page(tmp_path):
    deck = replace(lesson(), pages=lesson().pages[:2])
    shares = list(export_deck(deck, tmp_path / "a.html"))
    assert shares[-1] == 1 and (tmp_path / "a.html").read_text(encoding="utf-8") == as_html(deck)


def test_clicks_reveal_the_lines_and_play_on_to_the_chosen_stops(open_page):
    page, seen = open_page(text()), []
    for _ in range(11):
        seen.append((page.url.partition("#")[2], page.locator("#slide [data-click]:visible").count()))
        page.keyboard.press("PageDown")
        page.clock.run_for(5000)
    assert seen == [
        *((f"scene=1&line={line}", line + 1) for line in range(1, 5)),
        ("scene=1&step=1", 6),
        ("scene=2&step=1", 1),
        ("scene=3&line=1", 1),
        *((f"scene=3&step={step}", 2) for step in (1, 4, 6, 6)),
    ]
    page.keyboard.press("PageUp")
    assert page.url.endswith("step=4")
    page.keyboard.press("PageDown")
    assert page.url.endswith("step=5"), "the steps between two stops are played"
    page.keyboard.press("Home")
    page.keyboard.press("PageUp")
    assert page.url.endswith("scene=2&step=1")


def test_the_contents_lead_to_a_scene_and_back_returns(open_page):
    page = open_page(text(), "#scene=3&step=5")
    assert page.inner_text("#heading") == "Melons" and "step 5 /" in page.inner_text("#place")
    page.get_by_role("button", name="Contents").click()
    page.get_by_role("dialog").get_by_role("button", name="Only this").click()
    assert page.inner_text("#heading") == "Only this" and page.is_hidden("#picture") and page.is_hidden("#contents")
    page.go_back()
    page.wait_for_selector("#picture")
    assert "step 5 /" in page.inner_text("#place")


def test_a_slide_is_typeset_and_its_text_stays_text(open_page):
    page = open_page(text(), "#scene=1&step=1", PHONE)
    shown = page.inner_text("#slide")
    assert "<i>and</i> costs $5." in shown and "(9.25)" in shown and "2." in shown
    assert page.inner_text("#slide p strong") == "the middle" and page.locator("i").count() == 0
    assert [link.get_attribute("href") for link in page.locator("#slide a").all()] == ["https://example.org"]
    assert page.locator("#slide .formula").count() == 3 and page.locator("#heading .formula").count() == 1
    equation = imageio.imread(page.locator("#slide .equation svg").screenshot())
    assert 0.02 < (equation[..., 0] < 128).mean() < 0.3
    assert page.get_by_alt_text("A gray square").last.evaluate("picture => picture.naturalWidth") == 20
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_notes_open_beside_their_scene(open_page):
    page = open_page(text(), "#scene=3")
    assert page.is_hidden("#notes")
    page.get_by_role("button", name="Notes").click()
    assert page.locator("#notes .formula").count() == 1
    assert r"then $\frac{$. <u>Wait.</u>" in page.inner_text("#notes"), "bad LaTeX stays as it was written"
    page.keyboard.press("PageUp")
    assert page.is_hidden("#notes") and page.is_hidden("#open-notes")


def test_a_long_slide_runs_on_and_columns_stand_side_by_side(open_page):
    columns = "::: columns\n::: column\nLeft\n:::\n::: column\nRight\n:::\n:::\n"
    words = [f"w{number}" for number in range(40)]
    deck = make_deck(Lesson((Scene(slide=columns + "\n".join(f"- {word}" for word in words)),)), list)
    page, seen = open_page(as_html(deck)), []
    left, right = (page.locator("#slide").get_by_text(side).bounding_box() for side in ("Left", "Right"))
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    for _ in deck.pages[0].stops:
        seen += [word for word in page.inner_text("#slide").split() if word in words]
        page.keyboard.press("PageDown")
    assert seen == words and len(deck.pages[0].stops) > 2
