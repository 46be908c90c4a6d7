"""Parts that flow down A4 pages, with bookmarks and links. Lengths are in dots, 144 to the inch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from pypdf import PdfWriter
from pypdf.annotations import Link
from pypdf.generic import Fit, NameObject
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from ssl_core.scenes.markup import as_plain, has_formula

from ...drawing.rich_text import fitted_rich_text
from ...drawing.theme import LIGHT
from ...drawing.type import Align, draw_line
from ..film import printable

WIDTH, HEIGHT = 1030, 1472
"""Of the room for parts."""
_DOTS_PER_POINT, _PAPER_HEIGHT = 2, 1684
_MARGIN, _HEADER = 80, 50


@dataclass(frozen=True, eq=False)
class Part:
    height: float
    draw: Callable[[QPainter, QRectF], None]
    gap: float = 12
    """The room above it, except at the top of a page."""
    keeps_next: bool = False
    """No page ends with it, if that can be helped."""
    ends_page: bool = False
    bookmark: str = ""
    is_nested: bool = False
    """Its bookmark stands under the last one that is not."""
    leads_to: "Part | None" = None
    """For an entry of the contents, which gets that part's page number and a link."""


def new_paper(buffer: QBuffer, title: str, size: QPageSize) -> QPdfWriter:
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    paper = QPdfWriter(buffer)
    paper.setTitle(as_plain(title))
    paper.setCreator("sslviz")
    paper.setResolution(72 * _DOTS_PER_POINT)
    paper.setPageSize(size)
    paper.setPageMargins(QMarginsF())
    return paper


def write_parts(title: str, parts: Sequence[Part], path: Path) -> Iterator[float]:
    places = _places(parts)
    buffer, page, n_pages = QBuffer(), 0, places[parts[-1]][0] + 1
    paper = new_paper(buffer, title, QPageSize(QPageSize.PageSizeId.A4))
    with QPainter(paper) as painter:
        _draw_header(painter, title, f"1 / {n_pages}")
        for number, part in enumerate(parts, start=1):
            if places[part][0] > page:
                page += 1
                paper.newPage()
                _draw_header(painter, title, f"{page + 1} / {n_pages}")
            box = places[part][1]
            painter.save()
            part.draw(painter, box)
            painter.restore()
            if part.leads_to:
                draw_line(painter, box, str(places[part.leads_to][0] + 1), 19, LIGHT.muted, Align.AlignRight)
            yield number / len(parts)
    path.write_bytes(_with_bookmarks(bytes(buffer.data().data()), places))


def _places(parts: Sequence[Part]) -> dict[Part, tuple[int, QRectF]]:
    """Each part's page, from 0, and its box there."""
    places, page, used = {}, 0, 0.0
    for number, part in enumerate(parts):
        needed = part.height
        if number == 0 or not parts[number - 1].keeps_next:
            end = number
            while parts[end].keeps_next and end + 1 < len(parts):
                end += 1
            together = sum(each.gap + each.height for each in parts[number : end + 1]) - part.gap
            needed = together if together <= HEIGHT else needed
        if used and (parts[number - 1].ends_page or used + part.gap + needed > HEIGHT):
            page, used = page + 1, 0
        top = used + part.gap * bool(used)
        places[part], used = (page, QRectF(_MARGIN, _MARGIN + _HEADER + top, WIDTH, part.height)), top + part.height
    return places


def _draw_header(painter: QPainter, title: str, page: str) -> None:
    box = QRectF(_MARGIN, _MARGIN, WIDTH - 110, 34)
    if has_formula(title):
        text = fitted_rich_text(title, 24, box.width(), box.height(), LIGHT.ink, bold=True)
        text.draw(painter, QPointF(box.left(), box.center().y() - text.height / 2))
    else:
        draw_line(painter, box, as_plain(title), 24, LIGHT.ink, bold=True)
    draw_line(painter, box.adjusted(0, 0, 110, 0), page, 18, LIGHT.muted, Align.AlignRight)


def _with_bookmarks(content: bytes, places: dict[Part, tuple[int, QRectF]]) -> bytes:
    """Qt writes no bookmarks, and no links within a file."""
    file, parent = PdfWriter(clone_from=BytesIO(content)), None

    def height_of(y: float) -> float:
        return (_PAPER_HEIGHT - y) / _DOTS_PER_POINT

    def view_of(part: Part) -> Fit:
        return Fit.xyz(top=height_of(places[part][1].top() - 12))

    for part, (page, box) in places.items():
        if part.bookmark:
            under = parent if part.is_nested else None
            added = file.add_outline_item(
                title=printable(part.bookmark), page_number=page, parent=under, fit=view_of(part), is_open=False
            )
            parent = parent if part.is_nested else added
        if part.leads_to:
            left, right = box.left() / _DOTS_PER_POINT, box.right() / _DOTS_PER_POINT
            target = places[part.leads_to][0]
            area = (left, height_of(box.bottom()), right, height_of(box.top()))
            link = file.add_annotation(
                page_number=page, annotation=Link(rect=area, target_page_index=target, fit=view_of(part.leads_to))
            )
            # pypdf names the page by its number, which the standard allows only for a link to another file.
            link[NameObject("/Dest")][0] = file.pages[target].indirect_reference  # type: ignore[index]
    file.page_mode = "/UseOutlines"
    file.write(packed := BytesIO())
    return packed.getvalue()
