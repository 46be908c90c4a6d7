"""What an exported lesson must not hold, and what it must not lose."""

import base64
import json
import re
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader
from sslviz.cli.main import main
from sslviz.dialogs.slide_editor import picture_to_keep
from sslviz.export.making import make_film

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from tests.app.export.lessons import all_words, small_lesson
from tests.app.export.pdf_text import text_on
from tests.core.scenes.test_picture_files import PRIVATE, assert_is_bare, photo

OWN_CODE = """
from pathlib import Path

Path(__file__).with_suffix(".ran").touch()


def mine(X, y):
    return (X[:, 0] > 0).astype(int)
"""


@pytest.fixture
def export(tmp_path):
    def run(lesson, name, *options, status=0):
        """With no `lesson`, the file is there already."""
        if lesson is not None:
            save_lesson(lesson, tmp_path / "lesson.json")
        arguments = [tmp_path / "lesson.json", "--no-motion", *options, "-o", tmp_path / name]
        assert main(["export", *map(str, arguments)]) == status
        return tmp_path / name

    return run


def live(**changes):
    return replace(builtin("moons", 20), **{"setups": (Setup("self-training"),), "stops": (0,)} | changes)


def own(folder, name="mine.py"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(OWN_CODE)
    return live(setups=(Setup(name, folder=str(folder)),))


def pictures_in(path):
    if path.suffix == ".pptx":
        with ZipFile(path) as file:
            return [file.read(name) for name in file.namelist() if "/media/" in name]
    return [base64.b64decode(data) for data in re.findall(r'"(?:data:image/jpeg;base64,)?(/9j/.*?)"', all_words(path))]


@pytest.mark.parametrize(("suffix", "option"), [(".pptx", "--notes"), (".html", "--notes"), (".json", "--student")])
def test_a_phones_photo_in_a_saved_lesson_is_exported_upright_and_bare(export, tmp_path, suffix, option):
    images = {"a": base64.b64encode(photo("MPO", orientation=6)).decode()}
    content = {"format": "sslviz-scene", "version": 2, "points": [], "slide": "![](a)", "images": images}
    (tmp_path / "lesson.json").write_text(json.dumps(content))
    picture, *_ = pictures_in(export(None, f"a{suffix}", "--scene", "all", option))
    assert_is_bare(picture)
    assert Image.open(BytesIO(picture)).size == (64, 96)


@pytest.mark.parametrize("file_format", ["JPEG", "MPO", "PNG", "WEBP"])
def test_an_inserted_picture_has_no_metadata(tmp_path, file_format):
    (tmp_path / "photo").write_bytes(given := photo(file_format))
    assert PRIVATE in given
    assert_is_bare(picture_to_keep(tmp_path / "photo"))


@pytest.mark.parametrize("suffix", [".pptx", ".pdf", ".html"])
def test_no_export_holds_a_folder(export, tmp_path, suffix):
    slide = Scene(slide="![](/home/solutions/gone.png)\n![](C:\\solutions\\lost.png)")
    lesson = Lesson((slide, own(tmp_path / "solutions")))
    words = all_words(export(lesson, f"a{suffix}", "--scene", "all", "--notes", "-a", tmp_path / "solutions/mine.py"))
    assert "gone.png" in words and "solutions" not in words and tmp_path.name not in words


def test_a_students_copy_holds_no_folder_and_no_unshown_picture(export, tmp_path):
    slide, chinese = "![](/solutions/a.png)\n![](solutions/2/a.png)", "![](solutions/zh.png)"
    files = {"/solutions/a.png": photo("PNG"), "solutions/2/a.png": photo(), "solutions/zh.png": photo()}
    first = replace(own(tmp_path / "solutions"), slide=slide, images=files | {"unshown": photo()})
    second = live(setups=(Setup("../solutions/mine.py:mine"),), questions=(Question(0, "Which?"),))
    copy = export(Lesson((first, second), translations={"zh": {slide: chinese}}), "copy.json", "--student")
    assert "solutions" not in copy.read_text(encoding="utf-8")
    lesson = load_lesson(copy)
    first, second = lesson.scenes
    assert first.slide == "![](a.png)\n![](a.png+)" and lesson.in_language(first.slide, "zh") == "![](zh.png)"
    assert list(first.images) == ["a.png", "a.png+", "zh.png"] and first.setups[0].folder == str(tmp_path)
    assert second.setups[0].algorithm == "mine.py:mine" and second.fitting_questions and second.fitting_stops


def test_a_whole_lesson_runs_only_the_files_that_are_named(export, tmp_path, capsys):
    lesson = Lesson((own(tmp_path / "a"), own(tmp_path / "b"), own(tmp_path / "a", "other.py")))
    files = [tmp_path / name for name in ("a/mine.py", "b/mine.py", "a/other.py")]

    def named(*paths, status):
        export(lesson, "a.pdf", "--scene", "all", *(word for path in paths for word in ("-a", path)), status=status)
        return capsys.readouterr().err

    own(tmp_path), own(tmp_path, "unused.py")
    assert f"Page 2 uses {files[1]}" in named(files[0], files[2], status=2)
    assert "several files called mine.py" in named(tmp_path / "mine.py", status=2)
    assert "No page of this lesson uses unused.py" in named(*files, tmp_path / "unused.py", status=2)
    assert not list(tmp_path.rglob("*.ran"))

    own(tmp_path, "other.py")
    named(*files[:2], tmp_path / "other.py", status=0)
    ran = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.ran")}
    assert ran == {"a/mine.ran", "b/mine.ran", "other.ran"}


def test_a_warning_names_its_page(export, capsys):
    cut_short = live(setups=(Setup("seeded-kmeans", {"max_iter": 1}),))
    export(Lesson((Scene(slide="Words"), cut_short)), "a.pdf", "--scene", "all")
    warnings = [line for line in capsys.readouterr().err.splitlines() if "Warning" in line]
    assert warnings and all(line.startswith("Page 2: Warning: ") for line in warnings)


def asking():
    """Questions on consecutive steps, two on one step, one on the last step and one beyond it."""
    last = len(run_to_end(live(), Setup("self-training")).log) - 1
    steps = {"A": 1, "B": 2, "C": 2, "D": last, "E": 499}
    return live(title="T", questions=tuple(Question(step, f"Q{n}", f"A{n}") for n, step in steps.items()))


@pytest.mark.parametrize("scenes", ["all", "1"])
def test_each_question_and_answer_has_a_slide_or_a_message(export, capsys, scenes):
    slides = Presentation(export(Lesson((asking(),)), "a.pptx", "--scene", scenes)).slides
    titled = {slide.shapes.title.text: slide for slide in slides}
    assert [title for title in titled if title != "T"] == ["QA", "AA", "QB", "QC", "AB", "AC", "QD", "AD"]
    assert titled["QB"].notes_slide.notes_text_frame.text == "Answer: AB" and not titled["AA"].has_notes_slide
    assert "Left out: the question at step 500" in capsys.readouterr().err


@pytest.mark.parametrize("scenes", ["all", "1"])
def test_a_handout_has_each_question_and_answer_or_a_message(export, capsys, scenes):
    pages = PdfReader(export(Lesson((asking(),)), "a.pdf", "--scene", scenes, "--notes")).pages
    words = {word for page in pages for word in text_on(page).split()}
    assert {kind + name for kind in "QA" for name in "ABCD"} <= words
    assert "Left out: the question at step 500" in capsys.readouterr().err


def test_a_picture_shows_an_answer_and_the_next_question_together():
    scene = asking()
    film = make_film(Lesson((scene,)), scene, [run_to_end(scene, scene.setups[0])])
    assert film.stage(2).heading.words == "Answer: AA · Question: QB · Question: QC"
    assert "show its answer" in str([*film.notes()]) and "show its answer" not in str([*film.notes(is_document=True)])


@pytest.mark.parametrize("letter", ["&#xE000;", "&#57344;", "\ue000"])
def test_a_letter_for_private_use_stays_a_letter(export, letter):
    lesson = Lesson((Scene(slide=f"{letter}7{letter} and $x$"),))
    assert '\ue0007\ue000 and <span class="formula">' in all_words(export(lesson, "a.html"))
    (slide,) = Presentation(export(lesson, "a.pptx")).slides
    assert slide.shapes[1].text == "\ue0007\ue000 and x"
    export(lesson, "a.png")


def test_chinese_slides_name_a_sans_serif_font(export):
    path = export(small_lesson(), "a.pptx", "--scene", "2", "--steps", "2", "--lang", "zh")
    (slide,) = Presentation(path).slides
    runs = slide.element.xpath(".//a:r/a:rPr")
    assert runs and all([font.get("typeface") for font in run[-2:]] == ["Arial", "Microsoft YaHei"] for run in runs)
    with ZipFile(path) as file:
        fonts = re.findall(r'script="Hans" typeface="(.*?)"', file.read("ppt/theme/theme1.xml").decode())
    assert set(fonts) == {"Microsoft YaHei"}
