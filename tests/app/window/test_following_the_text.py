"""The window beside a text editor."""

from dataclasses import replace

import pytest

from tests.core.lessons.test_markdown import WEEK, png


@pytest.fixture
def path(user, tmp_path):
    (path := tmp_path / "week.md").write_bytes(WEEK.encode())
    user.window.files.open_file(path)
    user.document.go_to(1)
    user.wait_for_run()
    user.wait(lambda: user.window.files.following.is_ready)
    return path


def edit(path, old, new):
    """As editors save: another file takes the name."""
    path.with_suffix(".tmp").write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    path.with_suffix(".tmp").replace(path)


def test_a_save_shows_at_the_same_page_and_step(user, path):
    user.press("Home", "Right", "Right")
    run, step = user.session.run, user.player.index
    edit(path, "## Two moons", "## Moons")
    user.wait(lambda: user.scene.title == "Moons")
    assert user.session.run is run and user.player.index == step > 0 and not user.document.is_modified
    edit(path, "# Why it helps", "# New\n\n# Why it helps")
    user.wait(lambda: len(user.document.lesson.scenes) == 3)
    assert user.scene.title == "Moons"
    edit(path, "stops:", "formula: true\nstops:")
    user.wait(lambda: user.canvas.look.formula)


def test_a_mistake_is_told_until_it_is_mended(user, path):
    notice = user.window.files.text_notice
    edit(path, "Keep the", "![](a.png)\n\nKeep the")
    user.wait(notice.isVisible)
    assert notice.label.text() == "week.md:10: There is no file a.png beside the lesson."
    (path.parent / "a.png").write_bytes(png())
    user.wait(notice.isHidden)
    assert user.document.lesson.scenes[0].images == {"a.png": png()}


def test_how_a_data_file_was_read_is_no_mistake_and_hides_none(user, path):
    notice = user.window.files.text_notice
    path.with_name("a.csv").write_text("x,y,class\n" + "".join(f"{n}.5,{n % 4}.5,{'AB'[n % 2]}\n" for n in range(20)))
    edit(path, "source: moons", "source: a.csv")
    user.wait(notice.remarks.isVisible)
    assert "2 features: x, y." in notice.remarks.text() and notice.label.isHidden()
    edit(path, "stops:", "stps:")
    user.wait(notice.label.isVisible)
    assert notice.label.text().endswith("Did you mean 'stops'?") and notice.remarks.isHidden()


def test_faults_and_a_passing_message_each_have_a_whole_row(user, path):
    window = user.window
    edit(path, "stops: [1, 4]", "stops: [1, 4000]\nsed: 2")
    edit(path, "Keep the", r"Keep $\oops$ the")
    rows = [window.files.text_notice.label, window.formula_notice, window.late_notice]
    user.wait(lambda: all(row.isVisible() for row in rows))
    assert f"stop at step 4,000, since the run ends at step {len(user.session.run.log)}." in rows[2].text()
    user.press("Ctrl+S")
    rows.append(window.status.message)
    user.wait(lambda: rows[3].isVisible() and len({row.mapTo(window, row.rect().center()).y() for row in rows}) == 4)
    assert rows[3].text().startswith("Saved") and all(row.width() > 0.9 * window.width() for row in rows)
    edit(path, "4000", "4")
    user.wait(window.late_notice.isHidden)


def test_unsaved_work_joins_the_edit_and_saves_without_a_question(user, path):
    user.document.write(replace(user.scene, title="Mine"))
    edit(path, "Ask first.", "Ask last.")
    user.wait(lambda: user.document.lesson.scenes[0].notes == "Ask last.")
    assert user.scene.title == "Mine" and user.document.is_modified
    with user.answering():
        user.press("Ctrl+S")
    assert path.read_bytes().decode() == WEEK.replace("Ask first.", "Ask last.").replace("Two moons", "Mine")


def test_where_both_changed_a_line_the_window_keeps_its_own_until_asked(user, path):
    notice = user.window.files.text_notice
    user.document.write(replace(user.scene, title="Mine"))
    edit(path, "Two moons", "Theirs")
    user.wait(notice.button.isVisible)
    assert user.scene.title == "Mine"
    user.push(notice.button)
    assert user.scene.title == "Theirs" and notice.isHidden() and not user.document.is_modified
    user.press("Ctrl+Z")
    assert user.scene.title == "Mine" and user.document.is_modified
    user.document.history.setClean()
