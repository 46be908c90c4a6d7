"""The docs' examples run, their links lead somewhere, and the reference page is that of today's guides."""

import csv
import re
import runpy
import subprocess
import sys

import imageio.v3 as imageio
import pytest
from sslviz.cli.main import main
from sslviz.models.lessons import lesson_files

from ssl_core.algorithms import catalog
from ssl_core.lessons.files import load_lesson
from ssl_core.runs.running import run_to_end
from tests.phrases import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


def test_the_reference_page_is_up_to_date():
    assert (DOCS / "algorithms.md").read_text("utf-8") == runpy.run_path(DOCS / "build.py")["reference"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    without_code = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
    for target in re.findall(r'(?:\]\(|src=")([^)"\s]+)', without_code):
        name, _, anchor = target.partition("#")
        if "://" not in name:
            path = page.parent / name if name else page
            assert path.exists(), target
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings], target


def test_every_picture_is_shown():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert [path.name for path in (DOCS / "pictures").iterdir() if f"pictures/{path.name}" not in text] == []


def test_the_code_names_only_pages_that_exist():
    files = [path for folder in ("app", "ssl_core", "tests") for path in (ROOT / folder).rglob("*.py")]
    text = "".join(path.read_text("utf-8") for path in [*files, *lesson_files().values()])
    named = set(re.findall(r"docs/([\w-]+\.md)", text))
    assert named and named <= {page.name for page in PAGES}


def test_every_inside_view_says_how_to_read_it():
    assert [view.name for each in catalog.algorithms().values() for view in each.inside if not view.reading] == []


def test_every_lesson_is_listed():
    assert [name for name in lesson_files() if f"`{name}`" not in (DOCS / "teach.md").read_text("utf-8")] == []


@pytest.fixture
def opening_commands(qapp, tmp_path, monkeypatch, capsys):
    """Runs a page's first commands in a scratch folder, and gives what they print."""
    monkeypatch.chdir(tmp_path)

    def run(page):
        for line in blocks(DOCS / page, "sh")[0].splitlines():
            assert main(line.split()[1:]) == 0, line
        return capsys.readouterr().out

    return run


def test_the_first_exports_are_made(opening_commands, tmp_path):
    opening_commands("export.md")
    assert imageio.imread(tmp_path / "inside.png").shape[:2] == (540, 960)
    assert "簇" in (tmp_path / "refused.svg").read_text("utf-8")


def test_the_first_table_is_labeled(opening_commands, tmp_path):
    (tmp_path / "melons.csv").write_text(blocks(DOCS / "data.md", "csv")[0])
    opening_commands("data.md")
    rows = csv.DictReader((tmp_path / "results.csv").read_text("utf-8-sig").splitlines())
    assert [row["predicted label"] for row in rows] == ["good", "good", "bad", "bad"]


def test_the_first_function_is_drawn_and_agrees_with_the_book(opening_commands, tmp_path):
    (tmp_path / "mine.py").write_text(blocks(DOCS / "code.md", "python")[0])
    assert "agrees" in opening_commands("code.md") and (tmp_path / "mine.png").exists()


def test_the_first_commands_print_their_results(opening_commands):
    printed = opening_commands("command-line.md")
    assert "Accuracy on the unlabeled points: 1.0000" in printed and "over 3 splits" in printed


def test_the_python_examples_run(qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(DOCS / "python.md", "python"):
        exec(block, {})
    assert "{'alpha': " in capsys.readouterr().out and (tmp_path / "both.png").exists()


def test_the_live_players_points_are_read_back(qapp, capsys):
    names = {}
    for block in blocks(DOCS / "live.md", "python"):
        exec(block, names)
    assert names["player"].X.tolist() == names["X"].tolist() and len(re.findall("[01]", capsys.readouterr().out)) == 60


def test_the_lesson_in_markdown_has_its_pages_and_its_question(tmp_path, capsys):
    text = re.search(r"````markdown\n(.*?)````", (DOCS / "teach.md").read_text("utf-8"), re.S)[1]
    (path := tmp_path / "week9.md").write_text(text, "utf-8")
    slide, scene = load_lesson(path).scenes
    assert slide.is_only_slide and slide.notes and [question.step for question in scene.questions] == [3]
    assert main(["run", str(path), "--scene", "2"]) == 0
    assert "week9.md:" not in capsys.readouterr().err


def test_the_example_of_a_new_algorithm_has_its_view_and_its_practice(tmp_path):
    """Its files go beside the project's own, in a process of their own."""
    for block in blocks(DOCS / "contribute.md", "python"):
        path = tmp_path / block.splitlines()[0].removeprefix("# ")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(block, "utf-8")
    (path.parent / "__init__.py").touch()
    program = """
import sys, ssl_core.algorithms.clustering as family
family.__path__.append("ssl_core/algorithms/clustering")
from sslviz.cli.main import main
from ssl_core import MovingMeans
from ssl_core.lessons.files import load_lesson
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import example
from ssl_core.teaching.practice import practice_questions
assert hasattr(MovingMeans(), "decision_function")
assert practice_questions(run_to_end(example(MovingMeans.guide)).log)
for line in sys.argv[1].splitlines():
    assert main(line.split()[1:]) == 0
assert main("export example -a moving-means --pseudocode -o plain.png".split()) == 0
"""
    commands = blocks(DOCS / "contribute.md", "sh")[0]
    subprocess.run([sys.executable, "-P", "-c", program, commands], cwd=tmp_path, check=True)
    plain, with_view = (imageio.imread(tmp_path / name) for name in ("plain.png", "look.png"))
    assert (plain != with_view).any(axis=-1).sum() > 1000


def test_the_smallest_scene_opens_and_runs(tmp_path):
    (tmp_path / "scene.json").write_text(blocks(DOCS / "scene-format.md", "json")[0])
    assert run_to_end(load_lesson(tmp_path / "scene.json").scenes[0]).final_labels() == ["A", "A", "B", "B"]
