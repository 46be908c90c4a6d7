"""PowerPoint: a slide for each key step. The title and the sentence are text that the lecturer can edit."""

import html
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Emu, Pt

from ..drawing.captions import question_height
from ..drawing.type import fitted
from ..i18n import language
from .film import Film, printable
from .formats import MOST_KEY_STEPS
from .png import encoded

# In points, of which the slide has as many as the drawing has units.
_WIDTH, _HEIGHT, _MARGIN, _TITLE = 960, 540, 24, 52
_PIXELS_PER_POINT = 2
_TEXT_WIDTH = 0.85 * _WIDTH
"""Less than the box has, since the reader's font may be wider."""
_TITLE_ONLY = 5
_BASELINES = {"sub": "-25000", "sup": "30000"}
_LANGUAGE_TAGS = {"en": "en-US", "zh": "zh-CN"}


def write(film: Film, path: Path) -> Iterator[float]:
    steps, theme = film.pictures(MOST_KEY_STEPS).steps, film.options.look.theme
    type_size = 20 if len(film.runs) == 1 else 13
    caption = (62 if len(film.runs) == 1 else 14 + 21 * len(film.runs)) * film.options.look.caption
    top = round(max(question_height(film.prompt(index), _TEXT_WIDTH, _TITLE) for index in steps))
    height = _HEIGHT - top - caption
    pictures = film.without_words((_WIDTH * _PIXELS_PER_POINT, height * _PIXELS_PER_POINT))
    deck = _empty_deck(film.title, top)
    for number, index in enumerate(steps, start=1):
        slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = RGBColor.from_string(theme.paper[1:])
        title, title_size = _fitted_title(film.prompt(index) or film.title, top)
        _set_text(slide.shapes.title, [html.escape(title)], title_size, theme.ink, bold=True)
        png = BytesIO(encoded(pictures.image(index)))
        picture = slide.shapes.add_picture(png, 0, Pt(top), Pt(_WIDTH), Pt(height))
        picture.element.xpath(".//p:cNvPr")[0].set("descr", printable(" ".join(film.sentences(index))))
        if caption:
            box = slide.shapes.add_textbox(Pt(_MARGIN), Pt(_HEIGHT - caption), Pt(_WIDTH - 2 * _MARGIN), Pt(caption))
            sentences = film.sentences(index, rich=True)
            size = fitted("<br>".join(sentences), type_size, _WIDTH - 3 * _MARGIN, caption).defaultFont().pixelSize()
            _set_text(box, sentences, size, theme.ink)
        yield number / len(steps)
    packed = BytesIO()
    deck.save(packed)
    path.write_bytes(packed.getvalue())


def _fitted_title(title: str, height: int) -> tuple[str, int]:
    """As much of the title as fits, and the size of its type."""
    laid_out = fitted(f"<b>{html.escape(title)}</b>", 24, _TEXT_WIDTH, height)
    shown = laid_out.toPlainText()
    return title[: len(shown) - 1] + "…" if shown.endswith("…") else title, laid_out.defaultFont().pixelSize()


def _empty_deck(title: str, title_height: int) -> Any:
    deck = Presentation()
    assert deck.slide_width is not None
    widening = Pt(_WIDTH) / deck.slide_width
    deck.slide_width, deck.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
    # The template is 4:3. Its layouts are widened too, for the slides that the lecturer adds.
    for layout in (deck.slide_master, *deck.slide_layouts):
        for shape in layout.placeholders:
            if shape.element.xpath("p:spPr/a:xfrm"):
                shape.left, shape.width = Emu(shape.left * widening), Emu(shape.width * widening)
    heading = deck.slide_layouts[_TITLE_ONLY].placeholders[0]
    heading.left, heading.top, heading.width, heading.height = map(Pt, (_MARGIN, 0, _WIDTH - 2 * _MARGIN, title_height))
    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = printable(title)[:255], "", "sslviz", ""
    return deck


def _set_text(shape: Any, paragraphs: list[str], size: int, color: str, bold: bool = False) -> None:
    """Each paragraph is rich text, whose only tags are those of subscripts and superscripts."""
    frame = shape.text_frame
    frame.word_wrap, frame.vertical_anchor = True, MSO_ANCHOR.MIDDLE
    for place, rich in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.CENTER if len(paragraphs) == 1 else PP_ALIGN.LEFT
        for tag, words in re.findall(r"(?:<(su[bp])>|</su[bp]>)*([^<]+)", rich):
            run = paragraph.add_run()
            run.text = printable(html.unescape(words))
            run.font.size, run.font.bold, run.font.color.rgb = Pt(size), bold, RGBColor.from_string(color[1:])
            properties = run._r.get_or_add_rPr()
            properties.set("lang", _LANGUAGE_TAGS[language()])
            if tag:
                properties.set("baseline", _BASELINES[tag])
