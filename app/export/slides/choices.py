"""A question's choices as shapes, whose words can be edited."""

from typing import Any

from pptx.dml.color import RGBColor
from pptx.util import Pt
from PySide6.QtCore import QRectF

from ssl_core.scenes.markup import styled
from ssl_core.scenes.scene import CHOICE_LETTERS

from ...drawing.choices import Choices, Grid
from ...drawing.rich_text import rich_text
from ...drawing.spans import Span, formula_spans, markup_spans
from ...drawing.theme import Theme, mix
from .lines import add_painted
from .template import add_text_box, paint, set_text


def add_choices(slide: Any, box: QRectF, grid: Grid, choices: Choices, theme: Theme) -> list[Any]:
    shapes = []
    for number, cell in enumerate(grid.boxes(box, len(choices.words))):
        is_right, color, words = number in choices.right, choices.color(number, theme), choices.words[number]
        frame, letter = add_text_box(slide, cell), add_text_box(slide, grid.letter_box(cell))
        paint(frame, mix(theme.paper, color, 0.12 * is_right))
        frame.line.color.rgb = RGBColor.from_string((color if is_right else theme.rule)[1:])
        frame.line.width = Pt(3 if is_right else 1)
        paint(letter, color)
        letter_spans = [Span(CHOICE_LETTERS[number] + "✓" * is_right, True)]
        set_text(letter.text_frame, [letter_spans], grid.size, theme.paper, centered=True)
        shapes += [frame, letter]
        place, ink = grid.words_box(cell), theme.muted if color == theme.muted else theme.ink
        if all(formula_spans(part.source) for part in styled(words) if part.is_formula):
            set_text(frame.text_frame, [markup_spans(words)], grid.size, ink)
            frame.text_frame.margin_left = Pt(place.left() - cell.left())
        else:
            set_text(frame.text_frame, [], grid.size, ink)
            shapes.append(_add_typeset(slide, words, place, grid.size, ink))
    return shapes


def _add_typeset(slide: Any, words: str, box: QRectF, size: int, ink: str) -> Any:
    text = rich_text(words, size, box.width(), ink)
    corner = box.adjusted(0, (box.height() - text.height) / 2, 0, 0).topLeft()
    return add_painted(slide, box, lambda painter: text.draw(painter, corner), words)
