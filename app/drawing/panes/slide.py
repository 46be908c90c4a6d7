"""One screen of a slide, as far as it has been revealed."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ssl_core.panes import Slide

from ..slides.places import slide_layout
from ..slides.screens import screen_at, screens
from ..slides.sizes import draw_marker
from ..theme import Theme
from ..type import SMALLEST, Align, draw_line
from .context import PaneContext, draws_pane

_PAGER_HEIGHT, _PAGER_PART = 20, 30


class Anchor(NamedTuple):
    """A place on a slide that can be clicked."""

    box: QRectF
    target: str | int
    """A link's address, or the number of a screen to turn to."""


@draws_pane
def draw_slide_pane(pane: Slide, box: QRectF, on: PaneContext) -> None:
    draw_slide(on.painter, box, pane, True, on.theme)


def draw_slide(
    painter: QPainter, box: QRectF, slide: Slide, is_alone: bool, theme: Theme, turns: bool = False
) -> list[Anchor]:
    """With `turns`, a slide of several screens has arrows beside its number."""
    count, anchors = len(screens(slide.text, is_alone)), []
    screen = min(slide.screen, count - 1) if slide.clicks is None else screen_at(slide.text, is_alone, slide.clicks)
    room = box.adjusted(0, 0, 0, -10 * (count > 1 and not is_alone))
    painter.save()
    for placed in slide_layout(slide.text, slide.images, is_alone, screen, room.size(), theme.ink):
        if slide.clicks is None or placed.block.click <= slide.clicks:
            place = placed.box.translated(box.topLeft())
            placed.draw(painter, place)
            draw_marker(painter, placed, place, theme.ink)
            links = placed.text.links if placed.text else []
            anchors += [Anchor(area.translated(place.topLeft()), address) for area, address in links]
    if count > 1:
        number = QRectF(box.right() - 2.6 * _PAGER_PART, room.bottom(), 2 * _PAGER_PART, _PAGER_HEIGHT)
        draw_line(painter, number, f"{screen + 1} / {count}", SMALLEST, theme.muted, Align.AlignHCenter)
        for left, sign, target in ((number.left() - _PAGER_PART, "←", screen - 1), (number.right(), "→", screen + 1)):
            if turns and 0 <= target < count:
                anchors.append(Anchor(QRectF(left, number.top(), _PAGER_PART, _PAGER_HEIGHT), target))
                draw_line(painter, anchors[-1].box, sign, 20, theme.accent, Align.AlignHCenter)
    painter.restore()
    return anchors
