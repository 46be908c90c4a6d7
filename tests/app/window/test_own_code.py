"""A user's Python file in the window."""

import textwrap
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sslviz.i18n import say

from ssl_core.own.files import file_setup
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question
from ssl_core.scenes.scene_file import save_lesson

MOONS = builtin("moons", 40, None, 0, 2)
HEAD = "from ssl_core import show\n"


def save(path, text):
    """As many editors do: under another name first."""
    path.with_suffix(".tmp").write_text(HEAD + textwrap.dedent(text), encoding="utf-8")
    path.with_suffix(".tmp").replace(path)


def choose_file(user, entry, path):
    combo = user.panels.setup.algorithm
    with user.answering(user.naming(path)):
        user.push(combo)
        combo.view().setCurrentIndex(combo.model().index(combo.findText(entry), 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)


def lit(user):
    code = user.panels.code.code
    return [(code.lines[place - 1].number, code.lines[place - 1].strip()) for place in code.lit]


def says(user):
    return user.session.frame.sentence if user.session.frame else ""


@pytest.fixture
def mine(user, tmp_path):
    user.open(MOONS)
    return tmp_path / "mine.py"


def test_the_template_runs_with_a_form_and_never_replaces_a_file(user, mine):
    choose_file(user, "New Python file…", mine)
    user.wait_for_run()
    assert user.panels.setup.algorithm.currentText() == "mine.py"
    assert len(user.session.run.log) == 16 and lit(user)[0][1].startswith('show(y, "Fit')
    user.type_into(user.panels.setup.form.rows["per_round"].box, "18")
    user.wait_for_run()
    assert len(user.session.run.log) == 4
    mine.write_text(work := mine.read_text() + "# My work\n")
    choose_file(user, "New Python file…", mine)
    assert mine.read_text() == work


def test_saving_reruns_even_without_live_and_a_mistake_shows_at_its_line(user, mine):
    save(mine, "def mine(X, y, k=None):\n    print('k is', k)\n    show(y, 'first')\n    return y\n")
    choose_file(user, "Open a Python file…", mine)
    user.wait(lambda: says(user) == "first" and "k is None" in user.panels.setup.own.printed.text())
    user.type_into(user.panels.setup.form.rows["k"].box, "2")
    user.wait(lambda: user.session.is_complete and user.session.printed == "k is 2")
    user.document.edit(replace(user.scene, questions=(Question(0, "Why?"),)))
    user.menu("Live: run again after every edit")
    edits = user.document.history.count()

    save(mine, "def mine(X, y):\n    show(y, 'second')\n    return y[99]\n")
    user.wait(lambda: "line 4: IndexError" in says(user))
    assert lit(user) == [(4, "return y[99]")] and user.scene.stale_questions
    assert user.document.history.count() == edits and not user.panels.setup.form.rows
    user.canvas.setFocus()
    user.press("Home")
    assert says(user) == "second"

    save(mine, "def mine(X, y):\n    return (y\n")
    user.wait(lambda: "line 3: SyntaxError" in user.panels.setup.run_box.note.text())
    assert lit(user) == [(3, "return (y")]


@pytest.mark.parametrize(
    ("text", "n_steps"), [("def mine(X, y):\n    show(y)\n    while True: pass\n", 1), ("while True: pass\n", 0)]
)
def test_an_endless_loop_can_be_canceled(user, mine, text, n_steps):
    save(mine, text)
    choose_file(user, "Open a Python file…", mine)
    button = user.panels.setup.run_box.button
    user.wait(lambda: button.text() == "Cancel" and user.session.steps_done == n_steps)
    user.push(button)
    assert not user.session.is_busy and user.session.steps_done == n_steps
    save(mine, "def mine(X, y):\n    show(y, 'mended')\n    return y\n")
    user.wait(lambda: says(user) == "mended")


def test_an_opened_lesson_runs_nothing_until_the_user_agrees(user, mine, tmp_path):
    trace = tmp_path / "trace"
    save(mine, f"open({str(trace)!r}, 'a').write('x')\ndef mine(X, y):\n    show(y, 'ran')\n    return y\n")
    scene = replace(MOONS.with_setup(file_setup(str(mine))), questions=(Question(0, "Why?"),))
    beside = replace(scene, setups=(*MOONS.setups, *scene.setups))
    save_lesson(Lesson((scene, beside), "Mine"), tmp_path / "lesson.json")
    for _ in range(2):  # Permission ends when the lesson is opened anew.
        user.window.files.open_file(tmp_path / "lesson.json")
        user.press("Space", "Ctrl+R")
        user.document.go_to(1)
        user.wait_for_run()
        user.qtbot.wait(300)
        assert "only if you allow it" in say(user.session.shown.errors[1]) and not trace.exists()
        user.document.go_to(0)
        user.push(user.panels.setup.own.allow)
        user.wait(lambda: says(user) == "ran")
        assert user.scene.fitting_questions and not user.document.is_modified
        trace.unlink(missing_ok=True)


def test_one_of_several_is_chosen_and_a_class_keeps_its_own_reasons(user, mine):
    text = """
        from ssl_core import SeededKMeans
        from ssl_core.text import Text
        def plain(X, y):
            show(y)
            return y
        class Fancy(SeededKMeans):
            explain = staticmethod(lambda log, index, point: [Text("Because I say so.")])
    """
    save(mine, text)
    choose_file(user, "Open a Python file…", mine)
    user.wait(user.panels.setup.own.names.isVisible)
    user.choose(user.panels.setup.own.names, "Fancy")
    user.wait(lambda: user.session.is_complete)
    user.click_point(5)
    user.wait(lambda: "Because I say so." in user.panels.why.toPlainText())


def test_a_value_outlasts_a_misspelt_keyword(user, mine):
    save(mine, text := "def mine(X, y, rounds=3):\n    show(y, f'{rounds} rounds')\n    return y\n")
    choose_file(user, "Open a Python file…", mine)
    user.wait(lambda: says(user) == "3 rounds")
    user.type_into(user.panels.setup.form.rows["rounds"].box, "7")
    user.wait(lambda: says(user) == "7 rounds")
    save(mine, text.replace("rounds", "ruonds"))
    user.wait(lambda: says(user) == "3 ruonds")
    save(mine, text)
    user.wait(lambda: says(user) == "7 rounds")
    assert user.scene.setups[0].params == {"rounds": 7}


def test_a_page_with_panes_shows_the_trust_button_and_keeps_its_question(user, mine, tmp_path):
    save(mine, "def mine(X, y):\n    show(y, 'ran')\n    return y\n")
    scene = MOONS.with_setup(file_setup(str(mine)))
    scene = replace(scene, notes="Ask.", panes=("pseudocode",), questions=(Question(0, "Why?"),))
    save_lesson(Lesson((scene,)), tmp_path / "page.json")
    user.window.files.open_file(tmp_path / "page.json")
    assert not user.scene.stale_questions
    user.push(user.panels.setup.own.allow)
    user.wait(lambda: says(user) == "ran")
    assert user.player.question.prompt == "Why?"
