"""The live page, by mouse, finger and keyboard, against a real server."""

import base64
import json
import re
import zlib
from contextlib import ExitStack

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.app.live.served import serving
from tests.app.live.student import LAPTOP, phone, student_at

ROWS = [(-2, 2, "A"), (2, -2, "B")]
ROWS += [(side * (1.6 + 0.9 * (row % 2)), row - 2.5 + 0.1 * side, "") for side in (-1, 1) for row in range(1, 5)]
LESSON = """---
title: Week nine
---

# Why it helps

Keep the margin $1 / w$ wide.

# Two groups

```sslviz
source: groups.csv
algorithm: self-training
```

# With a slide

Which side will it join?

```sslviz
source: groups.csv
algorithm: tsvm
```

::: {.question step=2 points=1}
Tap a point that gets a label.
:::

# Compared

```sslviz
source: groups.csv
algorithm: [supervised, label-propagation]
```

# Flowers

```sslviz
source: iris
algorithm: seeded-kmeans
```
"""
END = "#scene=2&step=999"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    (folder / "groups.csv").write_text("x,y,label\n" + "".join(f"{x},{y},{label}\n" for x, y, label in ROWS))
    (folder / "week9.md").write_text(LESSON)
    with serving(folder / "week9.md") as served:
        yield served


@pytest.fixture
def arrive(browser, served):
    with ExitStack() as stack:
        yield lambda address=END, device=LAPTOP: stack.enter_context(student_at(browser, served, address, device))


def text_of(markup):
    return re.sub("<[^>]+>", "", markup)


def move_label(student, place=(0, 0), by="mouse"):
    before = student.told()
    student.drag(student.on_screen(before, 0), student.on_screen(before, place), by)
    expect(student["reset"]).to_be_visible()
    return student.settle()


def packed(edition, edits):
    return base64.urlsafe_b64encode(zlib.compress(json.dumps([edition, edits]).encode())).decode().rstrip("=")


def test_the_recorded_steps_need_no_server_once_they_have_come(arrive, served):
    student = arrive("")
    expect(student["slide"].locator(".formula use").first).to_be_visible()
    expect(student["bench"]).to_be_hidden()
    with student.page.expect_response(lambda response: "recording" in (response.request.post_data or "")) as coming:
        student.press("forward")
    coming.value.finished()
    student.press("last")
    student.refuse = lambda message: 503
    for step in (0, 1, 2):
        student["scrubber"].fill(str(step + 1))
        reply = served.ask("picture", page=1, step=step)
        expect(student["sentence"]).to_have_text(text_of(reply["sentences"][0]))
        expect(student["place"]).to_have_text(f"2 / 5 · {reply['place']}")
        assert student.class_seen(student.on_screen(reply, 1)) == 1


@pytest.mark.parametrize(("by", "device"), [("mouse", LAPTOP), ("finger", phone()), ("finger", phone(667, 375))])
def test_a_dragged_label_lands_under_the_hand_and_undo_and_reset_return(arrive, by, device):
    student = arrive(device=device)
    lesson, sentence = student.told(), student["sentence"].inner_text()
    assert student.class_seen(student.on_screen(lesson, (0, 0.3))) is None
    move_label(student, (0, 0.3), by)
    assert student.edits == [["move", 0, pytest.approx(0, abs=0.04), pytest.approx(0.3, abs=0.04)]]
    own = student.told()
    assert student.class_seen(student.on_screen(own, (0, 0.3))) == 0
    assert student.class_seen(student.on_screen(own, (-2, 2))) is None
    expect(student["place"]).to_contain_text(f"step {own['length']} / {own['length']}")

    student.press("reset")
    assert student.class_seen(student.on_screen(lesson, (-2, 2))) == 0
    expect(student["sentence"]).to_have_text(sentence)
    student.press("undo")
    assert student.class_seen(student.on_screen(own, (0, 0.3))) == 0
    student.press("undo")
    expect(student["undo"]).to_be_disabled()
    expect(student["reset"]).to_be_hidden()


def test_taps_find_their_points_before_any_picture_has_come(arrive):
    student = arrive(device=phone())
    lesson = student.told()
    student.hold = lambda message: message.get("edits")
    student.press("erase-tool")
    for point in (2, 4):
        student.page.touchscreen.tap(*student.on_screen(lesson, point))
    student["label-tool"].tap()
    student["swatches"].get_by_role("button", name="B", exact=True).tap()
    student.page.touchscreen.tap(*student.on_screen(lesson, 5))
    student["place-tool"].tap()
    student["swatches"].get_by_role("button", name="A", exact=True).tap()
    student.page.touchscreen.tap(*student.on_screen(lesson, (0, 0)))
    expect(student["handles"].locator(".mark")).to_have_count(4)
    assert len(student.held) == 1
    student.hold = lambda message: None
    student.held.pop().continue_()
    student.settle()
    near = pytest.approx(0, abs=0.04)
    assert student.edits == [["erase", 2], ["erase", 3], ["label", 3, 1], ["place", near, near, 0]]
    own = student.told()
    assert student.class_seen(student.on_screen(own, lesson["points"][5])) == 1
    expect(student["handles"].locator("circle")).to_have_count(0)


def test_a_sweep_is_one_step_of_undo(arrive):
    student = arrive(device=phone())
    lesson = student.told()
    student.press("erase-tool")
    student.drag(student.on_screen(lesson, (-1.6, -1)), student.on_screen(lesson, (-1.6, 1.5)), "finger")
    student.settle()
    gone = {tuple(point) for point in lesson["points"]} - {tuple(point) for point in student.told()["points"]}
    np.testing.assert_allclose(sorted(gone), [(-1.6, -0.6), (-1.6, 1.4)])
    student.press("undo")
    expect(student["reset"]).to_be_hidden()


def test_a_drag_has_one_request_in_flight_and_a_late_picture_never_shows(arrive):
    student = arrive()
    lesson = student.told()
    student.hold = lambda message: message.get("edits")
    student.page.mouse.move(*student.on_screen(lesson, 0))
    student.page.mouse.down()
    student.page.mouse.move(*student.on_screen(lesson, (-1, 1)))
    student.until(lambda: student.held)
    student.page.mouse.move(*student.on_screen(lesson, (0, 0)), steps=20)
    ring = student["handles"].locator(".held").bounding_box()
    middle = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    assert middle == pytest.approx(student.on_screen(lesson, (0, 0)), abs=2)
    student.page.mouse.up()
    student.press("undo")
    assert len(student.held) == 1
    with student.page.expect_response("**/ask") as coming:
        student.held.pop().continue_()
    coming.value.finished()
    student.press("open-form")
    assert student.class_seen(student.on_screen(lesson, (-2, 2))) == 0
    assert student.class_seen(student.on_screen(lesson, (-1, 1))) is None


def test_escape_or_a_turn_of_the_page_drops_a_drag(arrive):
    student = arrive()
    lesson = student.told()
    for key, heading in (("Escape", "Two groups"), ("PageDown", "With a slide")):
        student.page.mouse.move(*student.on_screen(lesson, 0))
        student.page.mouse.down()
        student.page.mouse.move(*student.on_screen(lesson, (0, 0)))
        expect(student["handles"].locator(".held")).to_be_visible()
        student.page.keyboard.press(key)
        expect(student["heading"]).to_have_text(heading)
        student.page.mouse.up()
        expect(student.settle()["undo"]).to_be_disabled()


def test_the_keyboard_does_all_that_the_mouse_does(arrive):
    student = arrive()
    keyboard, view = student.page.keyboard, student.told()["views"][0]
    while not student["keys"].evaluate("keys => keys === document.activeElement"):
        keyboard.press("Tab")
    expect(student["said"]).to_contain_text("x1: labeled A")
    keyboard.down("Shift")
    for _ in range(5):
        keyboard.press("ArrowRight")
    keyboard.up("Shift")
    student.settle()
    assert student.edits == [["move", 0, pytest.approx(-2 + 40 * view["unitX"], abs=0.02), 2]]
    keyboard.press("PageDown")
    keyboard.press("Enter")
    expect(student["said"]).to_contain_text("x2 at step")
    keyboard.press("Escape")
    expect(student["panel"]).to_be_hidden()
    for tool, keys in (("label", "PageDown PageDown"), ("erase", "ArrowDown"), ("place", "ArrowUp")):
        student[f"{tool}-tool"].press("Enter")
        student["keys"].focus()
        for key in [*keys.split(), "Enter"]:
            keyboard.press(key)
        student.settle()
    place = ["place", pytest.approx(view["x"], abs=0.01), pytest.approx(view["y"] + 8 * view["unitY"], abs=0.01), -1]
    assert student.edits[1:] == [["label", 2, 0], ["erase", 5], place]
    keyboard.press("Control+z")
    assert len(student.stored_edits()) == 3


def test_why_follows_the_steps_and_an_inside_view_comes_into_sight(arrive):
    student = arrive(device=phone())
    student.page.touchscreen.tap(*student.on_screen(student.told(), 4))
    for move in ("back", "first"):
        student.settle().press(move)
        why = student.told(step=int(student["scrubber"].input_value()) - 1, why=4)["why"]
        expect(student["why"].locator("h3, p")).to_have_text([text_of(line) for line in (why["title"], *why["lines"])])
        expect(student["said"]).to_contain_text(text_of(why["title"]))
    view, before = student.told()["setup"]["inside"][0], student["picture"].bounding_box()["height"]
    student["inside"].select_option(label=view["title"])
    student.settle()
    assert student.pictures()[-1]["inside"] == view["name"]
    assert student["picture"].bounding_box()["height"] > before + 100
    assert student["frame"].evaluate("frame => frame.scrollTop") > 50


def test_a_comparison_takes_edits_in_either_plot_and_keeps_its_pair(arrive):
    student = arrive("#scene=4&step=999")
    lesson = student.told()
    student.drag(student.on_screen(lesson, 0, plot=1), student.on_screen(lesson, (0, 0), plot=1))
    own = student.settle().told()
    assert [student.class_seen(student.on_screen(own, (0, 0), plot)) for plot in (0, 1)] == [0, 0]
    student.tap(student.on_screen(own, 3, plot=1))
    expect(student["why"].locator("p > b:only-child")).to_have_text([re.compile("Labels only"), "Label propagation"])
    student.press("open-form")
    student["algorithm"].select_option("tsvm")
    student.settle().press("close-panel")
    student.tap(student.on_screen(student.told(), 3))
    expect(student["why"].locator("p > b:only-child")).to_have_text(
        [re.compile("Labels only.*SVM"), "Transductive SVM"]
    )


def test_the_form_changes_the_algorithm_and_takes_a_bad_value_back(arrive):
    student = arrive()
    student.press("open-form")
    student["algorithm"].select_option(label="Transductive SVM")
    box = student["param-c_labeled"]
    box.fill("2,5")
    box.press("Enter")
    student.settle()
    assert student.edits == [["algorithm", "tsvm"], ["set", "c_labeled", 2.5]]
    place = student["place"].inner_text()
    box.press("Home")
    expect(student["place"]).to_have_text(place)
    box.fill("-1")
    box.press("Enter")
    expect(student["notice"]).to_have_text(re.compile(r"must be .*, not -1\. The change was taken back\."))
    expect(box).to_have_value("2.5")
    student["params"].get_by_role("slider").first.press("End")
    student["param-kernel"].select_option(index=1)
    student.settle()
    params = {param["name"]: param for param in student.told()["setup"]["params"]}
    assert params["c_labeled"]["value"] == params["c_labeled"]["high"] and not params["kernel"]["isDefault"]
    assert len(student.edits) == 3
    expect(student["notice"]).to_be_empty()


def test_the_students_own_run_plays_from_its_start_and_steps(arrive):
    student = move_label(arrive())
    length = student.told()["length"]
    student["speed"].select_option("8")
    student["place"].evaluate(
        "place => new MutationObserver(() => (window.seen ??= new Set()).add(place.textContent))"
        ".observe(place, {childList: true})"
    )
    student["play"].click()
    student.until(lambda: len(student.page.evaluate("[...window.seen ?? []]")) > 2)
    expect(student["play"]).to_have_text("Play")
    expect(student["place"]).to_have_text(f"2 / 5 · step {length} / {length}")
    assert f"2 / 5 · step 1 / {length}" in student.page.evaluate("[...seen]")
    student.press("first", "forward")
    expect(student["sentence"]).to_have_text(text_of(student.told(step=1)["sentences"][0]))


def test_work_survives_another_page_and_a_reload_and_travels_in_a_link(arrive):
    student = move_label(arrive())
    edits, own = student.edits, student.told()
    student.press("forward")
    expect(student["heading"]).to_have_text("With a slide")
    expect(student["reset"]).to_be_hidden()
    student.page.wait_for_url(re.compile("scene=3"))
    student.page.reload()
    student.settle().press("back")
    assert student.class_seen(student.on_screen(own, (0, 0))) == 0
    student.press("first", "forward")
    student.page.context.grant_permissions(["clipboard-read"])
    student.press("open-link", "copy", "close-link")
    link = student.link()
    assert student.page.evaluate("navigator.clipboard.readText()") == student.served.link + link

    friend = arrive(link.replace("scene=2", "scene=1"), phone())  # As if a page had been added since.
    expect(friend["place"]).to_have_text(f"2 / 5 · step 2 / {own['length']}")
    assert friend.pictures()[0]["edits"] == edits
    friend.open(END)
    expect(friend["reset"]).to_be_hidden()
    friend.press("undo")
    assert friend.edits == edits


def test_a_bad_link_says_so_and_shows_the_lesson(arrive, served):
    student, edition = arrive(), served.ask("lesson")["pages"][1]["edition"]
    links = {
        packed(edition, [["erase", 0]])[:-3]: "broken or cut short",
        packed(edition, "<b>"): "broken or cut short",
        packed("0123456789", [["erase", 0]]): "another edition",
        packed(edition, [["erase", 99]]): "no point x100. This is the lesson's scene.",
        packed(edition, [["algorithm", "<b>x"]]): "no algorithm '<b>x'",
    }
    for edits, words in links.items():
        student.open(f"{END}&edits={edits}")
        expect(student["notice"]).to_contain_text(words)
        expect(student["reset"]).to_be_hidden()
        student.page.wait_for_url(lambda address: "edits" not in address)
        student.settle().press("last")
        assert student.class_seen(student.on_screen(student.told(), (-2, 2))) == 0


def test_a_lost_connection_and_a_busy_server_are_told_and_lose_nothing(arrive):
    student = arrive()
    lesson = student.told()
    student.page.context.set_offline(True)
    student.drag(student.on_screen(lesson, 0), student.on_screen(lesson, (0, 0)))
    expect(student["notice"]).to_contain_text("no connection")
    student.drag(student.on_screen(lesson, 1), student.on_screen(lesson, (0, -1)))
    student.refuse = lambda message: 429
    student.page.context.set_offline(False)
    expect(student["notice"]).to_have_text("Refused with 429.")
    student.refuse = lambda message: None
    student.settle()
    expect(student["notice"]).to_be_empty()
    own = student.told()
    assert [student.class_seen(student.on_screen(own, place)) for place in ((0, 0), (0, -1))] == [0, 1]

    student.refuse = lambda message: 422 * (len(message.get("edits", ())) > 2)
    student.drag(student.on_screen(own, (0, 0)), student.on_screen(own, (0, 1)))
    expect(student["notice"]).to_have_text("Refused with 422. The change was taken back.")
    assert student.settle().class_seen(student.on_screen(own, (0, 0))) == 0


def test_a_scene_that_cannot_run_says_why_and_can_be_mended(arrive):
    student = arrive()
    lesson = student.told()
    student.press("erase-tool")
    for _ in range(2):
        student.tap(student.on_screen(student.told(), 0))
        student.settle()
    broken = student.told()
    assert broken["length"] == 0
    expect(student["sentence"]).to_have_text(text_of(broken["sentences"][0]))
    student.press("play", "undo", "undo")
    expect(student["sentence"]).to_have_text(text_of(lesson["sentences"][0]))


def test_a_tap_answers_a_question_until_a_tool_is_picked(arrive):
    student = arrive("#scene=3&step=2")
    lesson = student.told()
    student.tap(student.on_screen(lesson, 0))
    expect(student["verdict"]).to_contain_text("Not quite")
    expect(student["panel"]).to_be_hidden()
    student.press("move-tool")
    student.tap(student.on_screen(lesson, 4))
    expect(student["why"]).to_contain_text("x5")
    expect(student["verdict"]).to_contain_text("Not quite")


def test_projected_points_take_labels_but_do_not_move(arrive):
    student = arrive("#scene=5&step=999")
    lesson = student.told()
    point = int(np.argmax(np.array(lesson["points"])[:, 0] * (np.array(lesson["labels"]) < 0)))
    expect(student["place-tool"]).to_be_hidden()
    student.drag(student.on_screen(lesson, point), student.on_screen(lesson, 0))
    expect(student["undo"]).to_be_disabled()
    student.press("label-tool")
    student.tap(student.on_screen(lesson, point))
    assert student.settle().edits == [["label", point, 0]]


@pytest.mark.parametrize("size", [(390, 844), (844, 390), (667, 375), (1366, 657)])
def test_the_plot_the_sentence_and_the_controls_are_in_sight_together(arrive, size):
    student = move_label(arrive("#scene=3&step=999", phone(*size)))
    student.press("label-tool")
    own, frame = student.told(), student["frame"].bounding_box()
    for point in range(len(ROWS)):
        x, y = student.on_screen(own, point)
        assert 0 < x - frame["x"] < frame["width"] and 0 < y - frame["y"] < frame["height"]
    expect(student["sentence"].locator("p").first).to_be_in_viewport(ratio=0.99)
    expect(student["slide"].locator("p")).to_be_in_viewport(ratio=0.99)
    for control in student.page.locator("#bench button:visible, #inside, nav button").all():
        expect(control).to_be_in_viewport(ratio=0.99)
    for control in student.page.locator("#bench button:visible, #inside").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
    assert student.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == list(size)
    student.press("move-tool")
    student.tap(student.on_screen(own, 0))
    expect(student["why"]).to_be_visible()
    expect(student["sentence"]).to_be_visible()
