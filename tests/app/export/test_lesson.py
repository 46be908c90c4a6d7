"""A whole lesson in one file, and the copy for students."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from PIL import Image, ImageSequence
from pptx import Presentation
from pypdf import PdfReader
from sslviz.cli.main import main
from sslviz.drawing.spans import formula_spans
from sslviz.export.deck import make_deck
from sslviz.export.formats import export_deck
from sslviz.export.slides.plan import count_slides

from ssl_core.scenes.scene import Lesson, Question, Scene
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from tests.app.export.lessons import all_words, secrets_in, small_lesson
from tests.app.export.pdf_text import text_on
from tests.app.films import difference


@pytest.fixture
def exported(tmp_path):
    def run(name, *options, lesson=None, status=0):
        save_lesson(lesson or small_lesson(), tmp_path / "lesson.json")
        assert main(["export", str(tmp_path / "lesson.json"), *options, "-o", str(tmp_path / name)]) == status
        return tmp_path / name

    return run


def revealed(slide):
    """The shapes of each effect, by their places on the slide."""
    places = {str(shape.shape_id): place for place, shape in enumerate(slide.shapes)}
    groups = slide.element.xpath(".//p:cTn[@nodeType='mainSeq']/p:childTnLst/p:par")
    return [[places[target.get("spid")] for target in group.iterfind(".//{*}spTgt")] for group in groups]


@pytest.mark.parametrize("count, summary", [(8, ""), (2, "In short.")])
def test_a_long_lesson_or_one_with_a_summary_has_contents_that_lead_to_its_pages(qapp, tmp_path, count, summary):
    deck = make_deck(Lesson(tuple(Scene(slide=f"Page {n}") for n in range(count)), "A lesson", summary), list)
    list(export_deck(deck, tmp_path / "a.pptx"))
    contents, *pages = Presentation(tmp_path / "a.pptx").slides
    assert contents.shapes.title.text == "A lesson" and count_slides(deck) == count + 1
    assert [shape.click_action.target_slide for shape in list(contents.shapes)[2:]] == pages


def test_the_contents_do_not_repeat_a_title_page(qapp, tmp_path):
    scenes = (Scene(title="Week 9", title_page=True), *(Scene(slide=f"Page {n}") for n in range(24)))
    deck = make_deck(Lesson(scenes, "Week 9"), list)
    list(export_deck(deck, tmp_path / "a.pptx"))
    _, contents, *pages = Presentation(tmp_path / "a.pptx").slides
    heading, *entries = contents.shapes
    assert heading.text == "Contents" and count_slides(deck) == 26 and entries[0].text.startswith("2.")
    assert [entry.click_action.target_slide for entry in entries] == pages


def test_slides_have_editable_lines_clicks_notes_and_animations(exported):
    file = Presentation(exported("a.pptx", "--scene", "all"))
    words, start, question, answer, end = file.slides
    assert [slide.shapes.title.text for slide in file.slides] == [*("Slack Cu", "Live", "Which next?", "Reply", "Live")]

    _, heading, line, formula, item, matrix, table, picture = words.shapes
    assert heading.text == "Margins" and line.text == "The slack ξi\xa0≥\xa00 is <b>small</b>."
    runs = line.text_frame.paragraphs[0].runs
    assert [run.text for run in runs if run.font.bold] == ["slack"]
    assert [run.text for run in runs if run._r.rPr.get("baseline")] == ["i"]
    assert formula.element.xpath(".//@descr") == [r"\sum_{i=1}^m \xi_i"]
    assert all(Image.open(BytesIO(shape.image.blob)).getbbox() for shape in (formula, matrix))
    assert item.text == "Third" and item.element.xpath(".//a:buAutoNum/@startAt") == ["3"]
    assert [cell.text for cell in table.table.iter_cells()] == ["Method", "Cost", "TSVM", "n2"]
    assert picture.image.blob == small_lesson().scenes[0].images["red.png"]
    assert revealed(words) == [[3], [4, 5], [6], [7]] and revealed(start) == [[2]]

    assert words.notes_slide.notes_text_frame.text == "Whisper about xj."
    assert question.notes_slide.notes_text_frame.text == "Answer: Reply\nMurmur"

    def picture_of(shape):
        return Image.open(BytesIO(shape.image.blob))

    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(picture_of(end.shapes[3]))]
    before, after = (picture_of(slide.shapes[4]).convert("RGB").resize(frames[0].size) for slide in (answer, end))
    assert len(frames) > 2 and revealed(end) == [[4, 5]]
    assert difference(frames[0], before) < difference(frames[0], after)
    assert difference(frames[-1], after) < difference(frames[-1], before)

    assert file.element.sldSz.get("type") is None
    assert abs(file.core_properties.created.replace(tzinfo=UTC) - datetime.now(UTC)) < timedelta(hours=1)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\hat{y}_i = -1", "ŷi = −1"),
        (r"\frac{a+b}{2} x", "((a + b)/2)x"),
        (r"\sqrt{d_i}", "√di"),
        (r"x_{i_j}", None),
        (r"\frac{", None),
    ],
)
def test_a_small_formula_becomes_text_that_means_the_same(latex, text):
    spans = formula_spans(latex)
    assert (spans and "".join(span.words for span in spans).replace("\xa0", " ")) == text


def test_the_handout_has_bookmarks_and_links_to_the_right_pages(exported):
    words, live = small_lesson().scenes
    lesson = Lesson((replace(words, notes="A long note. " * 900), live))
    file = PdfReader(exported("a.pdf", "--scene", "all", "--notes", lesson=lesson))
    texts = [" ".join(text_on(page).split()) for page in file.pages]
    _, first, second, (question,) = file.outline
    assert [first.title, second.title, question.title] == ["1.  Slack $C_u$", "2.  Live", "Question: Which next?"]
    page = file.get_destination_page_number(second)
    assert page > 1 and "2. Live" in texts[page] and f"2. Live {page + 1}" in texts[0]
    assert file.pages[0].annotations[1].get_object()["/Dest"][0] == file.pages[page].indirect_reference
    whole = " ".join(texts)
    assert whole.count("note.") == 900 and "Answer: Reply" in whole
    assert [f"Step {step} of" in whole for step in range(1, 6)] == [True, True, True, False, True]


@pytest.mark.parametrize("scenes", ["all", "2"])
def test_in_the_students_handout_the_step_after_a_question_is_on_the_next_page(exported, scenes):
    live = replace(small_lesson().scenes[1], slide="", questions=(Question(0, "Which next?", "Reply"),))

    def last_words(*options):
        lesson = Lesson((Scene(slide="words"), live))
        pages = PdfReader(exported("a.pdf", "--scene", scenes, *options, lesson=lesson)).pages
        texts = [" ".join(text_on(page).split()) for page in pages]
        return next(text for text in texts if "Which next?" in text).split("Which next?")[1].lower()

    assert "step 2" in last_words("--notes") and "step 2" not in last_words()


def test_stops_that_look_alike_share_a_plot_in_the_handout(exported):
    live = replace(small_lesson().scenes[1], questions=(), stops=tuple(range(9)))
    file = PdfReader(exported("a.pdf", "--scene", "all", lesson=Lesson((live,))))
    whole = " ".join("".join(text_on(page) for page in file.pages).split())
    assert "Step 9 of" in whole and 1 < sum(f"step {step} /" in whole for step in range(1, 10)) <= 4


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("suffix", [".pptx", ".pdf", ".html"])
def test_the_students_file_has_no_note_or_answer(exported, suffix, language):
    options = ("--scene", "all", "--lang", language, "--no-motion")
    assert len(secrets_in(exported(f"lecturer{suffix}", *options, "--notes"))) == 3
    assert len(secrets_in(exported(f"default{suffix}", *options))) == (3 if suffix == ".pptx" else 0)
    path = exported(f"student{suffix}", *options, "--student")
    assert not secrets_in(path) and {"en": "Which", "zh": "下一个"}[language] in all_words(path)


@pytest.mark.parametrize("suffix", [".pptx", ".pdf", ".html", ".svg", ".png"])
def test_one_scene_for_students_is_the_scene_without_its_answer(exported, suffix):
    options = ("--scene", "2", "--steps", "3")
    lecturers, students = exported(f"a{suffix}", *options, "--notes"), exported(f"b{suffix}", *options, "--student")
    assert not secrets_in(students)
    if suffix in (".svg", ".png"):  # Their letters are drawn.
        bare = exported(f"c{suffix}", *options, lesson=small_lesson().for_students())
        assert lecturers.read_bytes() != students.read_bytes() == bare.read_bytes()
    else:
        assert secrets_in(lecturers) == {"Reply", "Murmur"}
        assert secrets_in(exported(f"c{suffix}", *options)) == ({"Reply"} if suffix == ".pptx" else set())


def test_a_lesson_is_copied_for_students(exported, tmp_path):
    copy = exported("copy.json", "--student")
    assert not secrets_in(copy) and len(secrets_in(tmp_path / "lesson.json")) == 5
    assert load_lesson(copy).scenes[1].fitting_questions[0].prompt == "Which next?"
    assert len(secrets_in(exported("lesson.json", "--student", status=2))) == 5


@pytest.mark.parametrize("suffix", [".pptx", ".pdf"])
@pytest.mark.parametrize(("scene", "line"), [("1", "Margins"), ("2", "Second")])
def test_one_scene_shows_its_slide_and_says_that_there_are_more(exported, capsys, suffix, scene, line):
    assert line in all_words(exported(f"a{suffix}", "--scene", scene, "--steps", "1"))
    assert f"only scene {scene} of 2" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.gif", "--scene all", "holds only one scene"),
        ("a.pdf", "--scene all -a tsvm", "--algorithm is for one scene"),
        ("a.pdf", "--scene all --steps 2", "--steps is for one scene"),
        ("a.json", "--scene 2 --student", "holds the whole lesson"),
    ],
)
def test_what_does_not_suit_a_whole_lesson_is_refused(exported, capsys, name, options, message):
    assert not exported(name, *options.split(), status=2).exists()
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".pptx", ".pdf", ".html"])
def test_an_empty_scene_is_a_page_with_its_title(exported, suffix):
    assert "Break" in all_words(exported(f"a{suffix}", "--scene", "all", lesson=Lesson((Scene(title="Break"),))))


def test_a_scene_that_cannot_run_is_named(exported, capsys):
    words, live = small_lesson().scenes
    lesson = Lesson((words, live.with_labels(slice(None), -1)))
    assert not exported("a.pdf", "--scene", "all", lesson=lesson, status=2).exists()
    assert "Page 2: No point has a label" in capsys.readouterr().err


def test_a_lecture_in_markdown_is_exported_whole_unless_a_scene_is_named(tmp_path):
    (lecture := tmp_path / "week.md").write_text("# Welcome\n\n## Second\n\nMargins\n")
    for options, is_whole in (([], True), (["--scene", "1"], False)):
        assert main(["export", str(lecture), "-o", str(tmp_path / "a.slides.pdf"), *options]) == 0
        assert ("Margins" in all_words(tmp_path / "a.slides.pdf")) == is_whole


def test_the_handout_starts_with_the_title_page_and_a_stop_after_the_end_is_named(tmp_path, capsys):
    block = "```sslviz\nsource: moons\npoints: 20\nalgorithm: harmonic\nstops: [1, 400]\n```\n"
    (lecture := tmp_path / "week.md").write_text(f"---\ntitle: Nine\n---\n# Welcome\n\n## Second\n\n{block}")
    assert main(["export", str(lecture), "-o", str(tmp_path / "a.pdf")]) == 0
    words = PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert words.count("Welcome") == 1 and words.index("Welcome") < words.index("Contents")
    assert "Page 2: Left out: the stop at step 400," in capsys.readouterr().err
