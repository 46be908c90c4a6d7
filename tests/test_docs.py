"""The docs' examples run, their links lead somewhere, and the reference page is that of today's guides."""

import re
import runpy
import subprocess
import sys

import imageio.v3 as imageio
import pytest

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.scene_file import load_lesson
from tests.phrases import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


def test_the_reference_page_is_up_to_date():
    assert (DOCS / "algorithms.md").read_text("utf-8") == runpy.run_path(DOCS / "build.py")["reference"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target in re.findall(r'(?:\]\(|src=")([^)"\s]+)', page.read_text("utf-8")):
        name, _, anchor = target.partition("#")
        if "://" not in name:
            path = page.parent / name if name else page
            assert path.exists(), target
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings], target


@pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")
@pytest.mark.parametrize(
    ("page", "words"), [(ROOT / "README.md", "1 for cat, 1 for dog"), (DOCS / "library.md", "graph")]
)
def test_the_python_example_runs(page, words, capsys):
    exec(blocks(page, "python")[0], {})
    assert words in capsys.readouterr().out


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
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import example
from ssl_core.teaching.practice import practice_questions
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
