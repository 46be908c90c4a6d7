"""`sslviz export LESSON -o FILE.md` and `-o FILE.json`."""

import pytest
from sslviz.cli.main import main

from ssl_core.lessons.files import load_lesson
from tests.core.lessons.test_markdown import WEEK
from tests.core.lessons.test_markdown_writing import content


@pytest.fixture(autouse=True)
def week(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week.md").write_bytes((WEEK + "\n<!-- On the exam. -->\n").encode())


def test_there_and_back(tmp_path):
    assert main(["export", "week.md", "-o", "a.json"]) == main(["export", "a.json", "-o", "b.md"]) == 0
    assert content(load_lesson(tmp_path / "b.md")) == content(load_lesson(tmp_path / "week.md"))
    assert "source: moons\nseed: 3\n" in (tmp_path / "b.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["a.md", "a.json"])
def test_the_students_copy_tells_nothing(tmp_path, name):
    assert main(["export", "week.md", "-o", name]) == main(["export", "week.md", "--student", "-o", name]) == 0
    text = (tmp_path / name).read_text("utf-8")
    assert "下一步去哪？" in text and not any(secret in text for secret in ("Ask first", "Along the moon", "exam"))


def test_options_become_a_block(tmp_path):
    assert main(["export", "moons", "--seed", "2", "-a", "tsvm", "--set", "c_unlabeled=0.1", "-o", "a.md"]) == 0
    block = "```sslviz\nsource: moons\nseed: 2\nalgorithm: tsvm\nset: {c_unlabeled: 0.1}\n```\n"
    assert (tmp_path / "a.md").read_text() == block


def test_the_lesson_is_not_its_own_copy(capsys):
    assert main(["export", "week.md", "--student", "-o", "week.md"]) != 0
    assert "is the lesson itself" in capsys.readouterr().err


def test_a_mistake_is_told_and_another_page_still_runs(tmp_path, capsys):
    (tmp_path / "a.md").write_bytes(("# A\n```sslviz\nsource: mons\n```\n" + WEEK[WEEK.index("## Two") :]).encode())
    assert main(["run", "a.md", "--scene", "2"]) == 0
    assert "a.md:3: There is no data set 'mons'" in capsys.readouterr().err


def test_running_a_slide_names_the_pages_that_can_run(capsys):
    assert main(["run", "week.md"]) != 0
    assert "Page 1 has no points. Choose with --scene one that has: 2." in capsys.readouterr().err
