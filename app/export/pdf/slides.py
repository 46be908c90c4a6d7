"""16:9 slides as a vector PDF, to show where sslviz is not: a page for each screen, stop, question and answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from pypdf import PdfWriter
from pypdf.annotations import Text as Note
from PySide6.QtCore import QBuffer, QSizeF
from PySide6.QtGui import QPageSize, QPainter

from ssl_core.scenes.markup import as_plain, escaped
from ssl_core.teaching.stops import Stop

from ...drawing.captions import Heading, room_for
from ...drawing.slides.screens import screens
from ...drawing.stage import NATURAL_SIZE, Stage, draw_stage
from ..deck import Deck, Page
from ..film import Film, printable
from ..formats import MOST_KEY_STEPS
from ..slides.plan import turns_of
from .flow import new_paper


def write(film: Film, path: Path) -> Iterator[float]:
    title, stops = (
        film.options.heading or escaped(film.title),
        [Stop(0, step) for step in film.pictures(MOST_KEY_STEPS)],
    )
    return write_deck(Deck(title, film.options.language, [Page(film, stops, title, film.options.notes)]), path)


def write_deck(deck: Deck, path: Path) -> Iterator[float]:
    buffer, firsts, count = QBuffer(), [], 0
    paper = new_paper(buffer, deck.title, QPageSize(NATURAL_SIZE, QPageSize.Unit.Point, "16:9"))
    with QPainter(paper) as painter:
        for number, page in enumerate(deck.pages, start=1):
            firsts.append(count)
            for stage in _stages(page):
                if (count := count + 1) > 1:
                    paper.newPage()
                painter.save()
                painter.scale(*[paper.width() / NATURAL_SIZE.width()] * 2)
                draw_stage(painter, QSizeF(NATURAL_SIZE), stage)
                painter.restore()
                yield (number - 1) / len(deck.pages)
    path.write_bytes(_with_bookmarks_and_notes(bytes(buffer.data().data()), deck.pages, firsts))
    yield 1


def staged(film: Film, in_lesson: bool) -> Film:
    """The film at the size of a page."""
    size = round(NATURAL_SIZE.width()), round(NATURAL_SIZE.height())
    return film.with_options(
        replace(film.options, size=size, natural_size=size, heading=film.options.heading or escaped(film.title))
    )


def _stages(page: Page) -> Iterator[Stage]:
    film = page.film
    ends = [max((block.click for block in screen), default=0) for screen in screens(film.options.slide, not film.runs)]
    for turn in turns_of(film, page.steps or [0]):
        stage = film.stage(turn.step, clicks=ends[turn.screen])
        title = film.options.heading or (page.title if film.runs else "")
        plain = Heading(title, room_for=room_for(film.options.questions)) if title else None
        yield replace(stage, heading=turn.heading or plain)


def _with_bookmarks_and_notes(content: bytes, pages: Sequence[Page], firsts: Sequence[int]) -> bytes:
    """The notes are comments, which a viewer shows on request."""
    file = PdfWriter(clone_from=BytesIO(content))
    for page, first in zip(pages, firsts, strict=True):
        file.add_outline_item(title=printable(as_plain(page.title)), page_number=first)
        if page.notes.strip():
            file.add_annotation(page_number=first, annotation=Note(rect=(4, 4, 24, 24), text=as_plain(page.notes)))
    file.write(packed := BytesIO())
    return packed.getvalue()
