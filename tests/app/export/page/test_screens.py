"""The plot, the words and the controls are in sight together, on phones, on a laptop and in a notebook."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import sslviz
from sslviz.export.deck import make_deck
from sslviz.export.page import as_html

from ssl_core.lessons.files import load_lesson
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Setup
from tests.phrases import ROOT

SURVEY = Path(__file__).with_name("survey.js").read_text(encoding="utf-8")
LONG_LINE = "A line of a slide may be a whole sentence, which goes on far past the width of any screen. " * 2
LONG_SLIDES = LONG_LINE, "\n. . .\n".join([LONG_LINE] * 6), "W" * 200, "$$" + "+".join(["x_i^2"] * 40) + "$$"
SCREENS = {(390, 844): (290, 160), (844, 390): (300, 170), (667, 375): (270, 160), (1366, 657): (380, 230)}
"""With the least width and height of a lone plot. In a comparison, each has at least half that area."""


def wordiest_steps(page):
    """The page cut to two steps, since drawing the whole course takes minutes."""
    film = page.film
    if not film.runs:
        return page
    steps = [asked.step for asked in film.options.questions] or film.pictures(20)
    step = max(steps, key=lambda step: len("".join([film.prompt(step), *film.sentences(step)])))
    return replace(page, film=film.with_options(replace(film.options, steps=(step, min(step + 1, film.last)))))


@cache
def course():
    lesson = load_lesson(ROOT / "assets" / "lessons" / "00-chapter-13.md")
    melons = replace(builtin("watermelon"), setups=(Setup("seeded-kmeans"),))
    lesson = replace(lesson, scenes=(*lesson.scenes, *(replace(melons, slide=slide) for slide in LONG_SLIDES)))
    deck = make_deck(lesson, lambda scene: [run_to_end(scene, setup) for setup in scene.setups])
    deck = replace(deck, pages=list(map(wordiest_steps, deck.pages)))
    return deck, as_html(deck)


def test_every_page_of_the_course_fits_every_screen(open_page):
    (deck, text), faults = course(), []
    for (width, height), (least_width, least_height) in SCREENS.items():
        page = open_page(text, device={"viewport": {"width": width, "height": height}, "has_touch": width < 900})
        surveyed = page.evaluate(SURVEY)
        buttons = {tuple(moment["buttons"]) for seen in surveyed for moment in seen}
        assert len(buttons) == 1, "the buttons stay under the thumb"
        for own, seen in zip(deck.pages, surveyed, strict=True):
            for moment in seen:
                faults += [(width, moment["place"], fault) for fault in moment["faults"]]
                if not own.film.runs:
                    continue
                (wide, high), is_alone = moment["plot"], len(own.film.runs) == 1
                is_large = wide >= least_width and high >= least_height
                if not (is_large if is_alone else wide * high >= least_width * least_height / 2):
                    faults.append((width, moment["place"], f"the plot has {wide:.0f}x{high:.0f} pixels"))
                # On a laptop, a comparison's sentences are part of its picture.
                if not moment["says"] and (is_alone or width < 900):
                    faults.append((width, moment["place"], "there is no sentence"))
    assert not faults, "\n".join(map(str, faults))


def test_a_point_that_a_question_names_has_its_name_on_a_phone(open_page):
    asked = Question(22, "x21 is next. May it join cluster 3?", "No: x21 has a cannot-link to x2.")
    scene = replace(builtin("watermelon").with_setup(Setup("constrained-kmeans")), questions=(asked,))
    deck = make_deck(Lesson((scene,)), lambda scene: [run_to_end(scene, scene.setups[0])])
    text = as_html(replace(deck, pages=list(map(wordiest_steps, deck.pages))))
    page = open_page(text, f"#scene=1&step={asked.step + 1}", {"viewport": {"width": 390, "height": 844}})
    assert page.locator("#rings text").all_text_contents() == ["x21"]
    page.keyboard.press("Shift+ArrowRight")
    assert page.locator("#rings text").all_text_contents() == [], "the step itself tags the answer's x21 and x2"


@pytest.mark.parametrize("options", [{}, {"pseudocode": True, "inside": True, "size": "800x300"}])
def test_a_notebooks_player_fits_its_frame_as_soon_as_that_changes(open_page, options):
    scene = builtin("moons", 30)
    film = sslviz.animate("self-training", scene.points, scene.labels, steps="1:2", **options)
    page = open_page(film._repr_html_(), ready="iframe")
    frame = page.frames[1]
    frame.wait_for_selector("#player")
    for width, shape in ((700, "upright"), (1000, "wide"), (360, "upright")):
        page.set_viewport_size({"width": width, "height": 720})
        frame.wait_for_selector(f"#player.{shape}")
        for moment in frame.evaluate(SURVEY)[0]:
            assert moment["faults"] == [] and min(moment["plot"]) > 130 and moment["says"], width
    assert frame.is_visible("#more") == bool(options)
    if options:
        while "More" in frame.inner_text("#more"):
            before = frame.locator("#picture").bounding_box()["y"]
            frame.click("#more")
            assert frame.locator("#picture").bounding_box()["y"] < before
        picture, room = (frame.locator(name).bounding_box() for name in ("#picture", "#frame"))
        assert picture["y"] + picture["height"] == pytest.approx(room["y"] + room["height"], abs=4)
        frame.click("#more")
        assert frame.locator("#picture").bounding_box()["y"] == room["y"]
