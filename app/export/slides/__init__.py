"""PowerPoint: a slide for each key step of a scene, or for each stop of a lesson. The words can be edited."""

import html
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any

from pptx.util import Pt
from PySide6.QtCore import QRectF

from ssl_core.scenes.markup import as_plain, escaped
from ssl_core.scenes.slides import is_title_page

from ...drawing.captions import Heading, question_height
from ...drawing.layout import Layout, cut_choices_above_plots, cut_choices_above_slide, slide_with_question
from ...drawing.slides.screens import last_screen_fits
from ...drawing.spans import Span, markup_spans, sentence_spans
from ...drawing.theme import Theme
from ...drawing.type import SMALLEST_FOR_USERS, fitted
from ...i18n import tr
from ..deck import Deck
from ..film import Film
from ..formats import MOST_KEY_STEPS
from .choices import add_choices
from .effects import appear
from .lines import add_lines
from .plan import CONTENTS_COLUMNS, CONTENTS_ROWS, count_contents, listed_pages, steps_with_slides, turns_of
from .stills import Stills
from .stretch import stretch_gif
from .template import (
    HEIGHT,
    MARGIN,
    PIXELS_PER_POINT,
    TITLE_HEIGHT,
    WIDTH,
    add_notes,
    add_picture,
    add_text_box,
    empty_presentation,
    move,
    new_slide,
    paint,
    set_text,
)

_TEXT_WIDTH = 0.85 * WIDTH
"""Less than the box has, since the reader's font may be wider."""
_COLUMN = 384
"""The width of a lesson's slide beside its plot."""


def write(film: Film, path: Path) -> Iterator[float]:
    file, steps = empty_presentation(film.title), film.pictures(MOST_KEY_STEPS)
    title = film.options.heading or escaped(film.title)
    yield from _add_scene(file, film, steps, title, film.options.notes, plays=False)
    _save(file, path)


def write_deck(deck: Deck, path: Path) -> Iterator[float]:
    file, theme = empty_presentation(as_plain(deck.title)), deck.pages[0].film.options.look.theme
    entries = _add_contents(file, deck, theme) if count_contents(deck) else {}
    steps = [steps_with_slides(page) for page in deck.pages]
    costs = [1 + 4 * len(each) * bool(page.film.runs) for page, each in zip(deck.pages, steps, strict=True)]
    for number, page in enumerate(deck.pages):
        first = len(file.slides)
        for done in _add_scene(file, page.film, steps[number], page.title, page.notes, plays=True):
            yield (sum(costs[:number]) + done * costs[number]) / sum(costs)
        if number in entries:
            entries[number].click_action.target_slide = file.slides[first]
    if entries and 0 not in entries:
        order = file.element.sldIdLst
        order.insert(0, order[count_contents(deck)])
    _save(file, path)


def _save(file: Any, path: Path) -> None:
    packed = BytesIO()
    file.save(packed)
    path.write_bytes(packed.getvalue())


def _add_contents(file: Any, deck: Deck, theme: Theme) -> dict[int, Any]:
    """Returns each listed page's entry, which is to lead to it. After a title page, the title is not said again."""
    entries, per_slide, listed = {}, CONTENTS_ROWS * CONTENTS_COLUMNS, listed_pages(deck)
    for start in range(0, len(listed), per_slide):
        slide, pages = new_slide(file, theme), listed[start : start + per_slide]
        _set_title(slide, deck.title if 0 in listed else tr("Contents"), TITLE_HEIGHT, theme)
        free = QRectF(40, TITLE_HEIGHT + 8, WIDTH - 80, HEIGHT - TITLE_HEIGHT - 32)
        if lead := deck.summary if deck.summary and not start else tr("Contents") * (0 in listed):
            _add_fitted(slide, QRectF(free.left(), free.top(), free.width(), 48), lead, 18, theme.muted)
        columns = ceil(len(pages) / CONTENTS_ROWS)
        rows, width, height = ceil(len(pages) / columns), free.width() / columns, (free.height() - 56) / CONTENTS_ROWS
        for place, number in enumerate(pages):
            column, row = divmod(place, rows)
            box = QRectF(free.left() + column * width, free.top() + 56 + row * height, width - 12, height)
            words = f"{number + 1}.  {deck.pages[number].title}"
            entries[number] = _add_fitted(slide, box, words, 14 if columns > 1 else 20, theme.ink)
    return entries


def _add_fitted(slide: Any, box: QRectF, words: str, size: int, color: str) -> Any:
    shape = add_text_box(slide, box)
    spans, size = _fitted_spans(words, size, box.width(), box.height(), bold=False)
    set_text(shape.text_frame, [spans], size, color)
    return shape


def _add_scene(file: Any, film: Film, steps: Sequence[int], title: str, notes: str, plays: bool) -> Iterator[float]:
    """With `plays`, each slide plays the run from the slide before it."""
    theme, has_lines = film.options.look.theme, bool(film.options.slide.strip())
    turns = turns_of(film, steps)
    top = _title_height([turn.heading.words if turn.heading else "" for turn in turns] if film.runs else [])
    box = _plots_box(film, top)
    left, caption = round(box.left()), round(HEIGHT - box.bottom())
    plots = _plots_alone(film, box)
    stills = Stills(plots, steps) if film.runs else None
    for number, (index, heading, answer, screen) in enumerate(turns):
        slide = new_slide(file, theme)
        counted = f" ({screen + 1}/{film.n_screens})" * (film.n_screens > 1 and not film.runs)
        places, asking = _places(film, heading, top), []
        if heading and film.runs:
            _set_title(slide, heading.words, top, theme, urgent=True)
        elif not is_title_page(film.options.slide):
            _set_title(slide, title + counted, top, theme)
        if heading and not film.runs:
            asking.append(_add_question(slide, heading.words, places.heading, theme))
        if heading and heading.choices and places.grid:
            asking += add_choices(slide, places.choices, places.grid, heading.choices, theme)
        if has_lines and not (index and places.grid and not last_screen_fits(film.options.slide, places.slide.size())):
            clicks = add_lines(slide, film, screen, places.slide)
            # The question waits for the slide's last line.
            appear(slide, [*clicks[:-1], clicks[-1] + asking] if clicks and number == screen else [])
        if stills:
            wait = None
            if plays and number and turns[number - 1].step < index and film.options.motion:
                making = stretch_gif(plots, turns[number - 1].step, index, stills.palette)
                animation, wait = yield from _as_share(making, number, len(turns))
                add_picture(slide, animation, box, tr("The run up to this step"))
            # The still picture covers the animation once that has arrived, and it is what an editor or a printer shows.
            arrival = [add_picture(slide, stills.png(index), box, " ".join(film.sentences(index)))]
            if caption:
                place = QRectF(left + MARGIN, HEIGHT - caption, WIDTH - left - 2 * MARGIN, caption)
                arrival.append(_add_sentences(slide, film, index, place))
            if wait is not None:
                appear(slide, [arrival], after_ms=wait)
        if said := _speaker_notes(answer, notes):
            add_notes(file, slide, said)
        yield (number + 1) / len(turns)


def _places(film: Film, heading: Heading | None, top: int) -> Layout:
    """Of the lines, of the choices, and of a question beneath a slide alone."""
    has_lines, stage = bool(film.options.slide.strip()), QRectF(0, 0, WIDTH, HEIGHT)
    if not film.runs and heading:
        return slide_with_question(stage, heading, has_lines, top * (not is_title_page(film.options.slide)))
    if not film.runs:
        return Layout(slide=QRectF(40, top + 20, WIDTH - 80, HEIGHT - top - 44))
    places = Layout(slide=QRectF(20, top + 14, _COLUMN - 28, HEIGHT - top - 26))
    if heading and heading.choices and has_lines:
        places.choices, places.grid = cut_choices_above_slide(places.slide, heading.choices.words)
    elif heading and heading.choices:
        places.choices, places.grid = cut_choices_above_plots(stage.adjusted(0, top, 0, 0), heading)
    return places


def _add_question(slide: Any, words: str, box: QRectF, theme: Theme) -> Any:
    shape = add_text_box(slide, box)
    _set_heading(shape, words, 24, box.height(), theme, urgent=True)
    return shape


def _as_share(work: Generator[float, None, Any], number: int, count: int) -> Generator[float, None, Any]:
    """The progress of one of `count` equal parts, as a share of them all."""
    with closing(work):
        while True:
            try:
                yield (number + next(work)) / count
            except StopIteration as end:
                return end.value


def _speaker_notes(answer: str, notes: str) -> list[list[Span]]:
    """At a question, the lecturer is told its answer first."""
    paragraphs = [tr("Answer: {answer}", answer=answer)] * bool(answer) + notes.splitlines()
    return [markup_spans(paragraph) for paragraph in paragraphs]


def _caption_height(film: Film, narrow: bool) -> int:
    if not film.options.look.caption:
        return 0
    return 62 + 12 * narrow if len(film.runs) == 1 else 14 + (21 + 12 * narrow) * len(film.runs)


def staged(film: Film, in_lesson: bool) -> Film:
    """The film whose pictures stand on the slides."""
    return _plots_alone(film, _plots_box(film, _title_height([film.prompt(index) for index in film.span])))


def _title_height(headings: Sequence[str]) -> int:
    return round(max(question_height(as_plain(words), _TEXT_WIDTH, TITLE_HEIGHT) for words in {"", *headings}))


def _plots_box(film: Film, top: int) -> QRectF:
    """It is the same on all the slides of a scene, so it leaves room for the tallest choices."""
    left = _COLUMN * bool(film.options.slide.strip())
    if film.runs and not left:
        places = (_places(film, film.heading_for(asked, False), top) for asked in film.options.questions)
        top = ceil(max([top, *(each.choices.bottom() + 2 for each in places)]))
    return QRectF(left, top, WIDTH - left, HEIGHT - top - _caption_height(film, narrow=bool(left)))


def _plots_alone(film: Film, box: QRectF) -> Film:
    width, height = round(box.width()), round(box.height())
    bare = film.without_words((width * PIXELS_PER_POINT, height * PIXELS_PER_POINT))
    return bare.with_options(replace(bare.options, slide="", natural_size=(width, height)))


def _add_sentences(slide: Any, film: Film, index: int, box: QRectF) -> Any:
    sentences, shape = film.sentences(index, rich=True), add_text_box(slide, box)
    is_alone = len(sentences) == 1
    laid_out = fitted(
        "<br>".join(sentences), 20 if is_alone else 14, box.width(), box.height(), smallest=SMALLEST_FOR_USERS
    )
    size, color = laid_out.defaultFont().pixelSize(), film.options.look.theme.ink
    set_text(shape.text_frame, list(map(sentence_spans, sentences)), size, color, centered=is_alone)
    return shape


def _set_title(slide: Any, words: str, height: int, theme: Theme, urgent: bool = False) -> None:
    move(slide.shapes.title, QRectF(0, 0, WIDTH, height))
    _set_heading(slide.shapes.title, words, 20 if urgent else 24, height, theme, urgent)


def _set_heading(shape: Any, words: str, size: int, height: float, theme: Theme, urgent: bool) -> None:
    paint(shape, theme.highlight if urgent else theme.panel)
    spans, size = _fitted_spans(words, size, _TEXT_WIDTH, height, bold=not urgent)
    set_text(shape.text_frame, [spans], size, theme.ink, centered=True)
    shape.text_frame.margin_left = shape.text_frame.margin_right = Pt(MARGIN)
    shape.text_frame.margin_top = shape.text_frame.margin_bottom = 0


def _fitted_spans(words: str, size: int, width: float, height: float, bold: bool) -> tuple[list[Span], int]:
    """As much of the words as fits, and the size of its type."""
    spans = [span._replace(bold=span.bold or bold) for span in markup_spans(words)]
    plain = html.escape("".join(span.words for span in spans))
    laid_out = fitted(f"<b>{plain}</b>" if bold else plain, size, width, height, smallest=SMALLEST_FOR_USERS)
    if (shown := laid_out.toPlainText()).endswith("…") and not plain.endswith("…"):
        room, whole, spans = len(shown) - 1, spans, []
        for span in whole:
            spans.append(span._replace(words=span.words[: max(room, 0)]))
            room -= len(span.words)
        spans.append(Span("…", bold))
    return spans, laid_out.defaultFont().pixelSize()
