"""Long slides, links and title pages in every format, and the PDF of slides."""

import re
from xml.etree.ElementTree import parse

import pytest
from pptx import Presentation
from pypdf import PdfReader
from sslviz.cli.main import main

from tests.app.export.lessons import small_lesson
from tests.app.export.pdf_text import text_on
from tests.app.export.test_lesson_contents import export  # noqa: F401

ADDRESS = "https://example.org/a?b=1&c=2"
WORDS = [f"w{number}" for number in range(40)]
LINKS = f"See [this]({ADDRESS}) and [that](file:///secret)."
TEXT = f"# Week nine\n\n## Long\n\n{LINKS}\n\n" + "\n".join(f"- {word}" for word in WORDS)


@pytest.fixture
def exported(tmp_path):
    def run(name, scene="all"):
        (tmp_path / "a.md").write_text(TEXT)
        assert main(["export", str(tmp_path / "a.md"), "--scene", scene, "-o", str(tmp_path / name)]) == 0
        return tmp_path / name

    return run


@pytest.mark.parametrize("name", ["a.pdf", "a.slides.pdf"])
def test_a_pdf_has_every_line_and_the_link(exported, name):
    pages = PdfReader(exported(name)).pages
    assert re.findall(r"w\d+", " ".join(text_on(page) for page in pages)) == WORDS
    actions = [link.get_object().get("/A") for page in pages for link in page.get("/Annots", [])]
    assert [action["/URI"] for action in actions if action] == [ADDRESS]
    assert (pages[0].mediabox.width / pages[0].mediabox.height == 16 / 9) == ("slides" in name)


def test_powerpoint_has_a_title_slide_every_line_and_the_link(exported):
    title, *slides = Presentation(exported("a.pptx")).slides
    assert [shape.text for shape in title.shapes] == ["Week nine"] and title.shapes.title.top.pt > 150
    runs = [run for slide in slides for shape in slide.shapes for run in shape.text_frame.paragraphs[0].runs]
    assert re.findall(r"w\d+", " ".join(run.text for run in runs)) == WORDS and len(slides) > 2
    assert [run.hyperlink.address for run in runs if run.hyperlink.address] == [ADDRESS]
    assert min(run.font.size.pt for run in runs) >= 540 / 36


def test_a_drawing_has_the_link_and_says_what_it_lacks(exported, capsys):
    links = parse(exported("a.svg", "2")).findall(".//{*}a")
    assert [list(link.attrib.values()) for link in links] == [[ADDRESS]]
    assert "only the first is shown" in capsys.readouterr().err


@pytest.mark.parametrize("options", [[], ["--notes"]])
def test_pdf_slides_have_a_page_for_each_stop_and_the_notes_only_on_request(export, options):  # noqa: F811
    file = PdfReader(export(small_lesson(), "a.slides.pdf", "--scene", "all", *options))
    texts = [" ".join(text_on(page).split()) for page in file.pages]
    assert len(texts) == 5 and "Which next?" in texts[2] and ("Reply" in texts[3]) == bool(options)
    notes = [note.get_object()["/Contents"] for page in file.pages for note in page.get("/Annots", [])]
    assert any("Whisper" in note for note in notes) == bool(options)
    assert [file.get_destination_page_number(mark) for mark in file.outline] == [0, 1]
