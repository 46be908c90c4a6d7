"""An empty 16:9 presentation, and the shapes that go onto its slides. Places are in points."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu, Pt
from PySide6.QtCore import QRectF

from ...drawing.spans import Span
from ...drawing.theme import Theme
from ...i18n import language
from ..film import printable

WIDTH, HEIGHT, MARGIN, TITLE_HEIGHT = 960, 540, 24, 52
PIXELS_PER_POINT = 2
_TITLE_ONLY = 5
_BASELINES = {"sub": "-25000", "sup": "30000"}
_LANGUAGE_TAGS = {"en": "en-US", "zh": "zh-CN"}
_TYPEFACE = "Arial"
"""Every system has it or a font of its widths, and it is narrower than the font in which the lines were measured."""
_FIXED_TYPEFACE = "Courier New"
_EAST_ASIAN_TYPEFACE = "Microsoft YaHei"
"""Sans-serif, and part of Windows and of Office for Mac. With none named, PowerPoint takes a serif font."""


def empty_presentation(title: str) -> Any:
    file = Presentation()
    assert file.slide_width is not None
    widening = Pt(WIDTH) / file.slide_width
    file.slide_width, file.slide_height = Pt(WIDTH), Pt(HEIGHT)
    del file.element.sldSz.attrib["type"]
    # The template is 4:3. Its layouts are widened too, for the slides that the lecturer adds.
    for layout in (file.slide_master, *file.slide_layouts):
        for shape in layout.placeholders:
            if shape.element.xpath("p:spPr/a:xfrm"):
                shape.left, shape.width = Emu(shape.left * widening), Emu(shape.width * widening)
    move(file.slide_layouts[_TITLE_ONLY].placeholders[0], QRectF(MARGIN, 0, WIDTH - 2 * MARGIN, TITLE_HEIGHT))
    # These describe the template: its shape, its picture and its author's printer.
    stale = (RELATIONSHIP_TYPE.EXTENDED_PROPERTIES, RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.PRINTER_SETTINGS)
    for links in (file.part.package._rels, file.part.rels):
        for name in [name for name, link in links.items() if link.reltype in stale]:
            links.pop(name)
    theme: Any = file.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)  # For words that the lecturer adds.
    theme._blob = re.sub(rb'(?<=script="Hans" typeface=")[^"]*', _EAST_ASIAN_TYPEFACE.encode(), theme.blob)
    about = file.core_properties
    about.title, about.author, about.last_modified_by, about.comments = printable(title)[:255], "", "sslviz", ""
    about.created = about.modified = datetime.now(UTC)
    return file


def new_slide(file: Any, theme: Theme) -> Any:
    slide = file.slides.add_slide(file.slide_layouts[_TITLE_ONLY])
    paint(slide.background, theme.paper)
    return slide


def paint(shape: Any, color: str) -> None:
    shape.fill.solid()
    shape.fill.fore_color.rgb = RGBColor.from_string(color[1:])


def lengths(box: QRectF) -> list[Pt]:
    return [Pt(length) for length in (box.left(), box.top(), box.width(), box.height())]


def move(shape: Any, box: QRectF) -> None:
    shape.left, shape.top, shape.width, shape.height = lengths(box)


def add_picture(slide: Any, content: bytes, box: QRectF, description: str) -> Any:
    picture = slide.shapes.add_picture(BytesIO(content), *lengths(box))
    picture.element.xpath(".//p:cNvPr")[0].set("descr", printable(description))
    return picture


def add_text_box(slide: Any, box: QRectF) -> Any:
    shape = slide.shapes.add_textbox(*lengths(box))
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    return shape


def set_text(
    frame: Any, paragraphs: Sequence[Sequence[Span]], size: float, color: str, centered: bool = False, top: bool = False
) -> None:
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.TOP if top else MSO_ANCHOR.MIDDLE
    for place, spans in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.CENTER if centered else PP_ALIGN.LEFT
        for span in (each._replace(words=words) for each in spans for words in re.findall(r"\n|[^\n]+|^$", each.words)):
            if span.words == "\n":
                paragraph.add_line_break()
                continue
            run = paragraph.add_run()
            run.text = printable(span.words)
            run.font.size, run.font.bold, run.font.italic = Pt(size), span.bold, span.italic
            run.font.color.rgb, run.font.name = (
                RGBColor.from_string(color[1:]),
                _FIXED_TYPEFACE if span.code else _TYPEFACE,
            )
            properties = run._r.get_or_add_rPr()
            properties.append(parse_xml(f'<a:ea {nsdecls("a")} typeface="{_EAST_ASIAN_TYPEFACE}"/>'))
            properties.set("lang", _LANGUAGE_TAGS[language()])
            if span.script:
                properties.set("baseline", _BASELINES[span.script])
            if span.struck:
                properties.set("strike", "sngStrike")
            if span.link:
                run.hyperlink.address = span.link


def add_notes(file: Any, slide: Any, paragraphs: Sequence[Sequence[Span]]) -> None:
    set_text(slide.notes_slide.notes_text_frame, paragraphs, 12, "#000000", top=True)
    # python-pptx makes the notes' master, but leaves it out of the list that the standard asks for.
    if not file.element.xpath("p:notesMasterIdLst"):
        link = file.part.relate_to(file.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
        listed = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{link}"/></p:notesMasterIdLst>'
        file.element.sldMasterIdLst.addnext(parse_xml(listed))
