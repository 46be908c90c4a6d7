"""A class as it is held: the real window presents, and real browsers follow, answer, wander off and come back.

The tests share one invitation, since its server takes seconds to start. It listens on 127.0.0.1 only.
"""

import socket
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
import segno
from PySide6.QtWidgets import QMessageBox
from sslviz.canvas.shots import heading_of
from sslviz.export.film import rgb_of
from sslviz.live.classroom import addresses
from sslviz.live.classroom.addresses import THIS_COMPUTER
from sslviz.models.lessons import lesson_files

from ssl_core.lessons.files import load_lesson, save_lesson
from ssl_core.own.files import file_setup
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene, Sentence
from ssl_core.teaching.practice import right_points
from tests.app.live.phones import Phone
from tests.app.window.conftest import shared_window, user  # noqa: F401

ASKED, LATER = 4, 7
SWAPS = replace(
    load_lesson(lesson_files()["tsvm-swaps"]).scenes[0],
    title="Swaps",
    notes="NOTE-TWO",
    slide="",
    panes=(),
    questions=(Question(ASKED, "Which pair?", "ANSWER-ONE", points=2), Question(LATER, "And then?", "ANSWER-TWO")),
    sentences=(Sentence(ASKED + 1, "SENTENCE-AFTER"),),
).with_stops([ASKED, ASKED + 1, LATER])
LOG = run_to_end(SWAPS, SWAPS.setups[0]).log
RIGHT = right_points(LOG, ASKED)
WRONG = next(point for point in range(len(SWAPS)) if point not in RIGHT)
LESSON = Lesson(
    (
        Scene(title="Welcome", slide="First line\n\n. . .\n\nSecond line", notes="NOTE-ONE"),
        SWAPS,
        Scene(
            title="Quiz", slide="Think", questions=(Question(0, "Pick", "ANSWER-THREE", "", 0, ("a", "b", "c"), (1,)),)
        ),
        replace(builtin("moons", 40), title="Moons", slide="One\n\n. . .\n\nTwo"),
        replace(SWAPS, title="Swaps again", questions=(), sentences=()),
    ),
    translations={"zh": {"Welcome": "欢迎", "ANSWER-ONE": "ANSWER-ZH", "NOTE-ONE": "NOTE-ZH"}},
)
OWN_CLASS = """
import pathlib
from ssl_core import SelfTraining

with pathlib.Path(__file__).with_suffix(".loads").open("a") as loads:
    loads.write("x")

class Mine(SelfTraining):
    pass
"""


@pytest.fixture
def lecturer(user, monkeypatch):  # noqa: F811
    """Presents the lesson to an invited class."""
    monkeypatch.setattr(addresses, "addresses", lambda: [THIS_COMPUTER])
    user.poll = user.canvas.quiz.poll
    user.open(LESSON)
    user.press("F5")
    if not user.poll.is_invited:
        with user.answering(lambda dialog: user.push(dialog.invite)):
            user.push(user.panels.pane_bar.presenter.invite)
        user.wait(lambda: user.poll.link)
        user.press("PgDown")
    assert not user.poll.shows_code and user.player.revealed == 0
    return user


@pytest.fixture
def join(lecturer, browser):
    phones = []

    def joined():
        phones.append(phone := Phone(browser, lecturer.poll.link, lecturer.wait))
        phone.reads("#heading", lecturer.scene.title)
        return phone

    yield joined
    for phone in phones:
        phone.context.close()
    assert not any(phone.errors for phone in phones)


def heading(lecturer):
    return heading_of(lecturer.session, True, lecturer.canvas.quiz)


def turn_to(lecturer, page):
    lecturer.press(str(page + 1), "Return")
    lecturer.wait_for_run()


def ask_for_the_pair(lecturer, *phones):
    turn_to(lecturer, 1)
    lecturer.press(*["Right"] * ASKED)
    for phone in phones:
        phone.reads("#place", f"step {ASKED + 1} /")
        phone.reads("#standing", "0 of 2 chosen")
        phone.wait(lambda phone=phone: not phone.text("#tools"))


def is_listening(link):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(link).port)) == 0


def test_the_projector_shows_the_link_as_a_code_and_one_key_brings_it_back(lecturer, join):
    lecturer.press("Q")
    dark = rgb_of(lecturer.canvas.grab().toImage()).max(axis=2) == 0
    rows, columns = (np.flatnonzero(dark.any(axis=axis)) for axis in (1, 0))
    modules = np.array(segno.make_qr(lecturer.poll.link, error="m").matrix, bool)
    side = (np.ptp(rows) + 1) // len(modules)
    middles = np.arange(len(modules)) * side + side // 2
    np.testing.assert_array_equal(dark[np.ix_(rows[0] + middles, columns[0] + middles)], modules)
    assert np.ptp(rows) > 0.4 * lecturer.canvas.width()
    phone = join()
    phone.reload()
    phone.reads("#standing", "Following")
    lecturer.wait(lambda: lecturer.panels.pane_bar.presenter.invite.text() == "1 joined")
    lecturer.press("Esc")
    assert lecturer.canvas.is_presenting and not lecturer.window.invitation.sheet.isVisible()
    secret = urlsplit(lecturer.poll.link).path
    for path, status in (("/", 404), (secret[:-2] + "/", 404), (secret[:-2], 404), (secret[:-1], 200)):
        assert phone.page.evaluate("path => fetch(path).then(response => response.status)", path) == status
    old = "method => fetch('/old/ask', {method}).then(response => response.text())"
    assert all("Scan the QR code again" in phone.page.evaluate(old, method) for method in ("GET", "POST"))


def test_a_phone_follows_until_its_student_wanders_off_and_one_button_returns(lecturer, join):
    phone = join()
    assert "Second line" not in phone.text("#slide")
    lecturer.press("PgDown")
    phone.reads("#slide", "Second line")
    phone.context.set_offline(True)
    turn_to(lecturer, 3)
    lecturer.press("Right", "Right")
    phone.reads("#standing", "No connection.")
    phone.context.set_offline(False)
    phone.reads("#place", "4 / 5 · step 3 /")
    assert not phone.replies("recording") and not phone.text("#way-back")
    start = lecturer.scene.points[0]
    lecturer.drag(start, start + 0.3)
    lecturer.wait_for_run()
    moved = lecturer.scene.points[0].tolist()
    lecturer.wait(lambda: phone.replies("picture")[-1][1].get("points", [0])[0] == moved)
    phone.reads("#place", f"step {lecturer.player.index + 1} /")
    phone.drag(1, 30, 30)
    phone.reads("#reset", "Reset")
    lecturer.press("Esc")
    turn_to(lecturer, 1)
    lecturer.press(*["Right"] * ASKED)
    phone.reads("#standing", "A question is open.")
    assert phone.text("#heading") == "Moons" and phone.text("#reset")
    assert lecturer.document.lesson is LESSON
    phone.tap("#reset")  # That change was to the lecturer's what-if.
    phone.drag(1, 30, 30)
    phone.reads("#reset", "Reset")
    lecturer.open(replace(LESSON, scenes=(Scene(title="Added", slide="Words"), *LESSON.scenes)))
    phone.reads("#place", "5 / 6")
    assert phone.text("#heading") == "Moons" and phone.text("#reset")
    phone.tap("#way-back")
    phone.reads("#heading", "Added")


def test_everyone_taps_points_and_the_next_clicks_show_where_and_then_the_answer(lecturer, join):
    ann, bob = join(), join()
    ask_for_the_pair(lecturer, ann, bob)
    ann.tap_points(WRONG, *RIGHT)
    bob.tap_points(RIGHT[0])
    bob.reads("#standing", "1 of 2 chosen")
    lecturer.wait(lambda: "(1 of" in heading(lecturer).words)
    bob.context.set_offline(True)
    bob.tap_points(WRONG)
    bob.reads("#standing", "…")
    bob.context.set_offline(False)
    ann.reload()
    for phone in (ann, bob):
        phone.reads("#standing", "Your answer is in.")
        lecturer.wait(lambda phone=phone: phone.page.locator("#voted circle").count() == 2)
    lecturer.wait(lambda: f"(2 of {lecturer.poll.joined} answered)" in heading(lecturer).words)

    before = rgb_of(lecturer.canvas.picture)
    lecturer.press("PgDown")
    assert lecturer.player.index == ASKED and lecturer.poll.counts == {RIGHT[0]: 2, RIGHT[1]: 1, WRONG: 1}
    changed = (rgb_of(lecturer.canvas.picture) != before).any(axis=2)
    for point in (*RIGHT, WRONG):
        at = lecturer.pixel(SWAPS.points[point])
        assert changed[at.y() - 12 : at.y() + 12, at.x() - 12 : at.x() + 12].mean() > 0.9
    lecturer.press("PgUp")
    np.testing.assert_array_equal(rgb_of(lecturer.canvas.picture), before)

    lecturer.press("PgDown", "PgDown")
    lecturer.wait(lambda: heading(lecturer).words == "ANSWER-ONE  (1 of 2 were right)")
    for phone, result in ((ann, "You were right!"), (bob, "Not this time.")):
        phone.reads("#standing", result)
        phone.reads("#prompt", "ANSWER-ONE")
        assert phone.page.locator("#rings .right").count() == 2
    assert bob.page.locator("#voted .wrong").count() == 1


def test_everyone_taps_a_choice_and_the_projector_counts_each(lecturer, join):
    ann, bob = join(), join()
    turn_to(lecturer, 2)
    for phone, picks in ((ann, (0, 1)), (bob, (2,))):
        phone.reads("#standing", "Tap your answer.")
        for pick in picks:
            phone.tap(f"#choices button[value='{pick}']")
        phone.reads("#standing", "Your answer is in.")
    bob.reload()
    bob.reads("#choices [aria-pressed=true]", "C")
    lecturer.wait(lambda: lecturer.poll.answered == 2)
    assert heading(lecturer).choices.counts == ()
    lecturer.press("PgDown")
    lecturer.wait(lambda: heading(lecturer).choices.counts == (0, 1, 1))
    assert heading(lecturer).choices.right == () and not ann.page.locator("#choices .right").count()
    lecturer.press("PgDown")
    assert heading(lecturer).choices.right == (1,) and heading(lecturer).choices.counts == (0, 1, 1)
    for phone, result in ((ann, "You were right!"), (bob, "Not this time.")):
        phone.reads("#standing", result)
        phone.reads("#prompt", "ANSWER-THREE")
        phone.reads("#choices .right", "B")


def test_no_byte_that_a_browser_gets_holds_a_note_or_an_answer_that_was_not_shown(lecturer, join):
    def pry():
        """On every page, in all the ways that the protocol has."""
        for page in range(len(LESSON.scenes)):
            phone.ask("page", page=page)
        nudge = [["move", 0, *(SWAPS.points[0] + 1e-9)]]
        for page in (1, 4):
            phone.ask("page", page=page, edits=nudge)
            for entries in ({"step": ASKED + 1}, {"step": -1}, {"edits": nudge}, {"step": 99, "why": RIGHT[0]}):
                phone.ask("picture", page=page, shape="upright", **entries)
        return phone.ask("recording", page=1, shape="upright")

    def everything():
        return "".join(text for _, text in phone.received())

    phone = join()
    assert len(pry()["layout"]["drawings"]) == ASKED + 1
    phone.tap("#open-contents")
    phone.tap("#contents li:nth-child(2) button")
    phone.reads("#heading", "Swaps")
    phone.tap("#last")
    phone.reads("#standing", "The rest waits for the lecturer.")
    phone.tap("#way-back")
    turn_to(lecturer, 2)
    phone.reads("#standing", "Tap your answer.")
    ask_for_the_pair(lecturer, phone)
    pry()
    assert phone.ask("picture", page=1, edits=[["erase", 0]])["status"] == 403

    assert [secret for secret in ("NOTE-", "ANSWER-", "SENTENCE-") if secret in everything()] == []
    for sent, reply in phone.replies("page"):
        if sent["page"] in (1, 2, 4) and "scene" in reply:
            facts = reply["scene"]
            assert max(facts["steps"]) <= ASKED and not facts["practice"]
            assert not any(asked["right"] or asked["rightChoices"] for asked in facts["questions"].values())
    assert max(reply.get("step", 0) for _, reply in phone.replies("picture")) == ASKED
    assert all(reply["question"]["right"] is None for _, reply in phone.replies("follow") if reply["question"])

    lecturer.press(*["PgDown"] * (1 + lecturer.poll.owes_counts))
    phone.reads("#prompt", "ANSWER-ONE")
    assert len(pry()["layout"]["drawings"]) == LATER + 1
    assert "ANSWER-ONE" in everything() and "SENTENCE-AFTER" in everything()
    assert [secret for secret in ("NOTE-", "ANSWER-TWO", "ANSWER-THREE", "ANSWER-ZH") if secret in everything()] == []


def test_a_question_in_words_is_only_shown_and_practice_is_answered_by_keyboard_too(lecturer, join):
    phone = join()
    turn_to(lecturer, 1)
    lecturer.player.seek(LATER)
    phone.reads("#prompt", "And then?")
    phone.reads("#standing", "Following")
    assert heading(lecturer).words == "And then?"
    lecturer.press("PgDown")
    phone.reads("#prompt", "ANSWER-TWO")
    turn_to(lecturer, 4)
    lecturer.press("Ctrl+Shift+P")
    phone.reads("#standing", "0 of 2 chosen")
    phone.wait(lambda: not phone.text("#tools") and not phone.page.locator(".late, .turning").count())
    for key in ("Enter", "Enter", "Shift+ArrowRight", "Enter"):
        phone.page.keyboard.press(key)
    phone.reads("#standing", "Your answer is in.")
    assert "guessed to be" in phone.text("#verdict")
    lecturer.wait(lambda: "(1 of" in heading(lecturer).words)
    lecturer.press("Space", "Space")
    phone.reads("#standing", "Not this time.")


def test_a_class_of_the_lecturers_own_is_served_as_its_recording_without_its_file(lecturer, join, tmp_path):
    phone, path = join(), tmp_path / "mine.py"
    path.write_text(OWN_CLASS)
    lecturer.open(replace(builtin("moons", 40), title="Mine", setups=(file_setup(str(path)),)))
    lecturer.wait(lambda: lecturer.session.is_complete or pytest.fail(lecturer.sentence))
    loads = path.with_suffix(".loads").read_text()
    lecturer.press("Right")
    phone.reads("#place", f"step 2 / {len(lecturer.session.run.log)}")
    phone.reads("#sentence", lecturer.sentence[:10])
    assert phone.ask("picture", edits=[["erase", 0]])["status"] == 403 and not phone.text("#tools")
    assert path.with_suffix(".loads").read_text() == loads


def test_phones_change_language_with_the_window(lecturer, join):
    phone = join()
    lecturer.window.commands["zh"].trigger()
    lecturer.wait(lambda: phone.page.get_by_text("正在跟随老师").is_visible())
    phone.reads("#heading", "欢迎")


def test_another_file_is_shared_only_if_the_lecturer_says_so_and_then_nothing_listens(lecturer, join, tmp_path):
    def choosing(words):
        return lambda box: lecturer.push(next(each for each in QMessageBox.buttons(box) if each.text() == words))

    phone, link = join(), lecturer.poll.link
    for name in ("Public", "Exam"):
        save_lesson(Lesson((Scene(title=name, slide="Words"),)), tmp_path / f"{name}.json")
    for name, choice in (("Exam", "Cancel"), ("Public", "Share it with the class"), ("Exam", "End the invitation")):
        with lecturer.answering(lecturer.naming(tmp_path / f"{name}.json"), choosing(choice)):
            lecturer.press("Ctrl+O")
        phone.reads("#heading", "Welcome" if choice == "Cancel" else "Public")
    phone.reads("#standing", "The class is over.")
    lecturer.wait(lambda: not is_listening(link))
    assert lecturer.scene.title == "Exam" and not any("Exam" in text for _, text in phone.received())


def test_the_dialog_gives_the_link_and_ends_the_invitation(lecturer):
    def end(dialog):
        assert dialog.link.text() == link and is_listening(link)
        lecturer.push(dialog.end)

    link = lecturer.poll.link
    lecturer.press("Esc")
    with lecturer.answering(end):
        lecturer.push(lecturer.window.class_button)
    lecturer.wait(lambda: not is_listening(link))
    assert not lecturer.window.class_button.isVisible()


def test_a_server_that_dies_is_reported(lecturer):
    link = lecturer.poll.link
    with lecturer.answering(lecturer.pushing(QMessageBox.StandardButton.Ok, "not invited any more")):
        lecturer.window.invitation._courier._process.child.kill()
    assert not lecturer.poll.is_invited and not is_listening(link)
