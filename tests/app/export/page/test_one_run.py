"""The web page of one run, in a real browser."""

import html
import re
from dataclasses import replace
from functools import cache

import imageio.v3 as imageio
import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter
from scipy.ndimage import uniform_filter
from sslviz.drawing.look import Look
from sslviz.drawing.stage import draw_stage
from sslviz.drawing.theme import DARK
from sslviz.export.film import rgb_of
from sslviz.export.page import as_html
from sslviz.export.page.outlines import simplified
from sslviz.i18n import speaking

from ssl_core.guide import Level
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Question, Scene
from ssl_core.teaching.practice import practice_questions, right_points
from tests.app.export.page.conftest import DESK, PHONE
from tests.app.films import example_film, film_of, saved, short_film


@cache
def asking():
    film = example_film("tsvm", steps=(0, 5), questions=(Question(2, "And now?", "This."),))
    return film, as_html(film)


@cache
def practicing():
    """TSVM around its first swap: the page, the step that asks, and the pair."""
    log = example_film("tsvm").runs[0].log
    step = practice_questions(log)[0].step
    film = example_film("tsvm", steps=(step - 1, step + 2))
    return film, as_html(film), step, right_points(log, step)


def step_of(page):
    return int(page.inner_text("#place").split()[1])


def painted(page, film, step, upright=False):
    """The step as the window would paint it into the page's picture, and its first plot."""
    width, height = (int(side) // 10 for side in page.get_attribute("#picture", "viewBox").split()[2:])
    stage = film.stage(step)
    look = replace(stage.look, caption=len(film.runs) > 1 and not upright, upright=upright)
    image = QImage(width, height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        views = draw_stage(painter, QSizeF(width, height), replace(stage, look=look, heading=None))
    return rgb_of(image), views


def largest_difference(page, film, step, only_plot=False):
    """From 0 to 255. Blurred, since the window stamps its symbols on whole pixels."""
    expected, views = painted(page, film, step)
    rows = slice(int(views[0].top), int(views[0].box.bottom())) if only_plot else slice(None)
    height, width = expected.shape[:2]
    page.add_style_tag(content=f"#frame {{ position: fixed; top: 0; width: {width}px; height: {height}px }}")
    shown = imageio.imread(page.screenshot())[:height, :width, :3]
    return np.abs(uniform_filter(shown.astype(float) - expected, (9, 9, 1)))[rows].max()


def on_screen(page, film, step, point, upright):
    picture, (view,) = painted(page, film, step, upright)
    box, size = page.locator("#picture").bounding_box(), np.array(picture.shape[1::-1])
    room = np.array([box["width"], box["height"]])
    pixel = view.to_pixels(film.stage(step).shots[0].plane.positions[point])
    return ((pixel - size / 2) * (room / size).min() + room / 2 + (box["x"], box["y"])).tolist()


@pytest.mark.parametrize(
    ("algorithm", "look"),
    [
        ("co-training", Look(pseudocode=True)),
        ("label-propagation", Look(DARK, inside="", formula=True)),
        ("gaussian-mixture", Look(inside="", charts=True)),
    ],
)
def test_the_browser_draws_what_the_window_draws(open_page, algorithm, look):
    film = example_film(algorithm, steps=(4, 5), look=look)
    page = open_page(as_html(film), "#step=6")
    assert largest_difference(page, film, 5) < 45 < largest_difference(page, film, 0)


def test_a_plot_with_too_many_points_for_vectors_is_a_picture(open_page):
    points = np.random.default_rng(0).normal(size=(6000, 2))
    film = film_of(Scene(points, np.array([0, 1] + [-1] * 5998)), "gaussian-mixture", steps=(2, 2))
    assert largest_difference(open_page(as_html(film)), film, 2) < 45


def test_a_simplified_line_stays_near_every_corner():
    angles = np.linspace(0, 2 * np.pi, 500)
    ring = (1000 + 200 * np.sin(7 * angles))[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    kept = simplified(ring)
    dense = np.concatenate([np.linspace(start, end, 200) for start, end in zip(kept, kept[1:], strict=False)])
    assert len(kept) < 200 and max(np.hypot(*(dense - corner).T).min() for corner in ring) < 2.1


def test_a_whole_run_in_chinese_is_small_and_has_every_step(open_page, tmp_path):
    film = example_film("tsvm", language="zh")
    path = saved(film, tmp_path / "a.html")
    assert path.stat().st_size < 250_000
    page = open_page(path.read_text(encoding="utf-8"), f"#step={film.length}")
    sentences = page.locator("#text li p").all_text_contents()
    assert sentences == [film.sentences(step)[0] for step in film.span]
    assert all(re.search("[一-鿿]", sentence) for sentence in sentences)
    assert page.inner_text("#sentence") == sentences[-1]
    with speaking("zh"):  # The window fits dense Chinese letters to its pixels, and the browser does not.
        assert largest_difference(page, film, film.last, True) < 45 < largest_difference(page, film, 2, True)


@pytest.mark.parametrize("algorithms", [["tsvm"], ["tsvm", "self-training"]], ids=len)
def test_play_keeps_the_pace_of_a_gif_and_a_pause_shows_the_steps_own_sentence(open_page, algorithms):
    film = film_of(example_film("tsvm").scene, *algorithms, steps=(17, 40))
    page = open_page(as_html(film))
    page.click("#play")
    for beat in film.beats()[1:]:
        assert step_of(page) == beat.step + 1
        assert page.locator("#sentence p").all_text_contents() == film.sentences(beat.step, words=beat.words)
        if beat.words and beat.step > 24:
            break
        page.clock.run_for(round(1000 * beat.seconds))
    quick = page.inner_html("#drawing")
    page.click("#play")
    assert beat.words and page.locator("#sentence p").all_text_contents() == film.sentences(beat.step)
    assert (page.inner_html("#drawing") != quick) == (len(algorithms) > 1), "a comparison draws its sentences"


def test_a_step_has_an_address_that_outlasts_reloading_and_back(open_page):
    page = open_page(asking()[1], "#step=4")
    assert step_of(page) == 4
    page.keyboard.press("ArrowRight")
    assert page.url.endswith("#step=5")
    page.reload()
    page.wait_for_selector("#player")
    assert step_of(page) == 5
    address = page.url.partition("#")[0]
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("#player")
    assert step_of(page) == 5
    for typed, step in {"step=2": 2, "step=900": 6, "step=-3": 1, "scene=7&step=3": 3, "step=x": 1}.items():
        page.goto(f"{address}#{typed}")
        page.get_by_text(f"step {step} / ").first.wait_for()
        assert step_of(page) == step


def test_the_keys_mean_the_same_after_a_control_was_used(open_page):
    page = open_page(asking()[1], "#step=4")
    page.focus("#speed")
    page.select_option("#speed", "2")
    page.keyboard.press("ArrowRight")
    assert step_of(page) == 5 and page.input_value("#speed") == "2"
    page.get_by_label("First step").click()
    page.keyboard.press("Space")
    assert step_of(page) == 2 and page.inner_text("#play") == "Pause"
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Play"
    page.focus("#forward")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert step_of(page) == 6, "Space presses the button to which Tab led"


def test_a_screen_reader_is_told_the_step_the_question_and_the_answer(open_page):
    film = asking()[0]
    page = open_page(as_html(film.with_options(replace(film.options, steps=(1, 3)))))
    page.focus("#scrubber")
    for index, words in ((2, "And now?"), (3, "This.")):
        page.keyboard.press("ArrowRight")
        told = page.text_content("[aria-live]")
        assert words in told and film.sentences(index)[0] in told
        assert page.get_by_role("slider").get_attribute("aria-valuetext") == f"step {index + 1} / {film.length}"
        assert page.get_by_role("img", name=film.sentences(index)[0]).is_visible()


def test_a_phone_gets_upright_plots_one_above_another(open_page):
    film = film_of(builtin("watermelon"), "seeded-kmeans", "constrained-kmeans", steps=(0, 0))
    page = open_page(as_html(film), device=PHONE | {"viewport": {"width": 390, "height": 1000}})
    picture, (upper, lower) = painted(page, film, 0, upright=True)
    assert picture.shape[1] == page.locator("#picture").bounding_box()["width"] == 390, "letters keep their size"
    assert upper.left == lower.left and upper.top + upper.height < lower.top
    assert upper.width > 320 and upper.height > 200
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    controls = page.locator("nav").bounding_box()
    assert controls["y"] + controls["height"] <= 1000.5


def test_zooming_in_enlarges_the_picture(open_page):
    page, scales = open_page(asking()[1]), []
    for zoom, shape in ((1, "wide"), (1.5, "low"), (3, "upright")):
        page.set_viewport_size({"width": round(1280 / zoom), "height": round(720 / zoom)})
        page.wait_for_selector(f".{shape}")
        scales.append(zoom * page.evaluate("picture.getScreenCTM().a"))
    assert scales == sorted(scales)


@pytest.mark.parametrize("state", ["scripts off", "half loaded"])
def test_the_run_can_be_read_before_the_player_starts(open_page, state):
    film, text = asking()
    if state == "half loaded":
        page = open_page(text[: text.index('<script id="data"') + 500], ready="#text")
    else:
        page = open_page(text, device=DESK | {"java_script_enabled": False}, ready="#text")
    shown = page.inner_text("body")
    assert all(words in shown for words in (film.title, film.sentences(4)[0], "And now?", "This."))
    assert page.locator(".poster").bounding_box()["height"] > 300 and page.is_hidden("#player")


@pytest.mark.parametrize("device", [DESK, PHONE], ids=["mouse", "finger"])
def test_practice_is_answered_by_pointing_and_checked_against_the_run(open_page, device):
    film, text, step, pair = practicing()
    page = open_page(text, device=device)

    def point_at(*points):
        for point in points:
            press = page.touchscreen.tap if device is PHONE else page.mouse.click
            press(*on_screen(page, film, step, point, upright=device is PHONE))

    page.get_by_role("button", name="Practice").click()
    assert step_of(page) == step + 1 and page.inner_text("#prompt") == "Click the pair that swaps next."
    point_at(pair[0])
    assert page.inner_text("#verdict") == f"Chosen: x{pair[0] + 1}"
    point_at(int(np.flatnonzero(film.scene.labels >= 0)[0]))
    assert page.inner_text("#verdict").startswith("Not quite") and page.locator("#rings .wrong").count() == 1
    point_at(pair[1])
    assert page.inner_text("#verdict") == "Right! · Right at the first try: 0 / 1", "the right point was kept"
    page.keyboard.press("ArrowRight")
    assert f"x{pair[0] + 1}, x{pair[1] + 1}" in page.inner_text("#verdict")
    assert page.locator("#rings .right").count() == 2


def test_a_lecturers_question_is_answered_by_keyboard(open_page):
    film, _, step, pair = practicing()
    options = replace(film.options, steps=(step, step + 1), questions=(Question(step, "Which?", points=2),))
    page = open_page(as_html(film.with_options(options)))

    def cursor():
        return int(re.search(r"→ x(\d+)", page.inner_text("#verdict"))[1]) - 1

    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    before = cursor()
    page.keyboard.press("ArrowUp")
    assert film.scene.points[cursor(), 1] > film.scene.points[before, 1] and step_of(page) == step + 1
    for point in pair:
        distance = point - cursor()
        for _ in range(abs(distance)):
            page.keyboard.press("Shift+ArrowRight" if distance > 0 else "Shift+ArrowLeft")
        page.keyboard.press("Enter")
    assert page.get_by_role("status").inner_text() == "Right!"
    page.keyboard.press("ArrowRight")
    assert step_of(page) == step + 2


@cache
def three_questions():
    """Self-training among crowded points: the page, and the steps at which it asks."""
    points = np.random.default_rng(0).normal(size=(300, 2)) + np.repeat([[-2, 0], [2, 0]], 150, axis=0)
    scene = Scene(points, np.array([0] + [-1] * 298 + [1]), classes=("Cat", "Dog"))
    film = film_of(scene, "self-training")
    steps = [asked.step for asked in practice_questions(film.runs[0].log)[:3]]
    film = film.with_options(replace(film.options, steps=(steps[0], steps[-1] + 1), level=Level.ROUND))
    return film, as_html(film), steps


def test_practice_counts_its_questions_and_ends_and_a_seen_answer_is_no_first_try(open_page):
    film, text, steps = three_questions()
    page = open_page(text)

    def answer(step):
        page.mouse.click(*on_screen(page, film, step, right_points(film.runs[0].log, step)[0], upright=False))
        return page.inner_text("#verdict")

    page.click("#practice")
    for number in (1, 2):
        assert page.inner_text("#count") == f"Question {number} of 3"
        page.click("#forward")
        page.get_by_role("button", name="Next question").click()
    page.click("#forward")
    assert page.inner_text("#count") == "That was the last question."
    page.click("#back")
    assert answer(steps[2]) == "Right! · Right at the first try: 0 / 3"
    page.click("#forward")
    page.get_by_role("button", name="Practice again").click()
    assert answer(steps[0]) == "Right! · Right at the first try: 1 / 3"


def test_a_finger_need_not_tell_apart_points_that_touch(open_page):
    film, text, steps = three_questions()
    page = open_page(text, device=PHONE)
    page.tap("#practice")
    right = right_points(film.runs[0].log, steps[0])
    places = np.array(on_screen(page, film, steps[0], slice(None), upright=True))
    gaps = np.linalg.norm(places[:, None] - places[right], axis=2).min(axis=1)
    gaps[right] = np.nan
    assert np.nanmin(gaps) < 6
    page.touchscreen.tap(*places[np.nanargmin(np.abs(gaps - 20))])
    assert page.inner_text("#verdict").startswith("Not quite")
    page.touchscreen.tap(*places[np.nanargmin(gaps)])
    assert page.inner_text("#verdict").startswith("Right!")


def test_enter_after_practice_brings_a_cursor_that_tells_class_and_place(open_page):
    film, text, steps = three_questions()
    page = open_page(text)
    for key in ("Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    assert page.get_attribute("#practice", "aria-pressed") == "true"
    view, kinds = painted(page, film, steps[0])[1][0], {}
    start = int(re.search(r"→ x(\d+)", page.inner_text("#verdict"))[1])
    for _ in range(start + 1):
        page.keyboard.press("Shift+ArrowLeft")
        name, *told = re.search(r"(x\d+): (.*), (\d+)% from the left, (\d+)%", page.inner_text("#verdict")).groups()
        kinds[name] = told
    x, y = view.to_pixels(film.scene.points[0])
    place = 100 * (x - view.left) / view.width, 100 - 100 * (y - view.top) / view.height
    assert kinds["x1"][0] == "labeled Cat" and kinds["x300"][0] == "labeled Dog"
    assert list(map(int, kinds["x1"][1:])) == pytest.approx(place, abs=0.6)


def test_a_new_speed_takes_effect_within_the_step(open_page):
    page = open_page(asking()[1])
    page.select_option("#speed", "0.5")
    page.click("#play")
    page.clock.run_for(1500)
    assert step_of(page) == 2
    page.select_option("#speed", "8")
    page.clock.run_for(1000)
    assert step_of(page) == 3


def test_several_players_work_side_by_side_in_iframes(open_page):
    frame = f'<iframe sandbox="allow-scripts" width="600" height="600" srcdoc="{html.escape(asking()[1])}"></iframe>'
    page = open_page(2 * frame, ready="iframe")
    first, second = (page.frame_locator(f"iframe >> nth={place}") for place in (0, 1))
    second.get_by_label("Next step").click()
    assert [each.locator("#place").inner_text().split()[1] for each in (first, second)] == ["1", "2"]
    assert "#" not in page.url


def test_names_stay_text_on_a_chinese_page(open_page):
    name = '<b>x</b>{0}$title"</script>'
    film = short_film(classes=(name, "B", "C"), heading=name, language="zh")
    step = next(index for index in range(film.last) if name in film.sentences(index)[0])
    options = replace(film.options, steps=(step, step + 1), questions=(Question(step + 1, name),))
    page = open_page(as_html(film.with_options(options)))
    assert page.title() == page.inner_text("#heading") == name and name in page.inner_text("#sentence")
    page.get_by_role("button", name="播放").click()
    assert page.inner_text("#prompt") == name and page.locator("b").count() == 0


def test_every_chinese_word_is_drawn_in_the_font_that_the_page_carries(open_page):
    film = practicing()[0]
    page = open_page(as_html(film.with_options(replace(film.options, heading="标记传播", language="zh"))))
    page.click("#practice")
    page.screenshot()  # Fonts load when they are first drawn.
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    for selector in ("#heading", "#play", "#place", "#sentence p", "#prompt"):
        node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
        fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
        chinese = sum("一" <= letter <= "鿿" for letter in page.inner_text(selector))
        assert sum(font["glyphCount"] for font in fonts if font["isCustomFont"]) >= chinese > 0, selector
