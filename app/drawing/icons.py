"""The buttons' icons, as SVG on a 24 by 24 grid, in the theme's ink."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from .symbols import GIVEN, draw_symbol
from .theme import Theme, mix
from .type import elided

_SIDE = 72


def _dots(radius: float, *places: tuple[float, float]) -> str:
    return "".join(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="INK" stroke="none"/>' for x, y in places)


def _lines(path: str) -> str:
    return f'<path d="{path}"/>'


def _solid(path: str) -> str:
    return f'<path d="{path}" fill="INK"/>'


_SHAPES = {
    "data": _lines("M3 3v18h18") + _dots(1.8, (8, 16), (11, 12), (16, 9), (19, 5), (17, 15)),
    "lessons": _lines("M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1v14"),
    "select": _lines("M6 3v16l4.5-4 3 6.5 2.6-1.2-3-6.3H19z"),
    "pan": _lines("M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3"),
    "place": _dots(4, (9, 15)) + _lines("M17 3v8M13 7h8"),
    "spray": _dots(1.7, (12, 12), (7, 8), (13, 5), (18, 9), (17, 15), (11, 18), (5, 14), (20, 20)),
    "erase": _lines("M9 20l-6-6L13 4l8 8-8 8zM8 9l8 8M13 20h8"),
    "unlabel": '<circle cx="12" cy="12" r="8.5" stroke-dasharray="2 4"/>' + _dots(3, (12, 12)),
    "label": _lines("M3 3h9l9 9-9 9-9-9z") + _dots(1.8, (8, 8)),
    "sliders": _lines("M3 6h18M3 12h18M3 18h18") + _dots(2.6, (8, 6), (16, 12), (10, 18)),
    "undo": _lines("M8 4L3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-5"),
    "add": _lines("M12 5v14M5 12h14"),
    "must_link": _lines("M5 19L19 5") + _dots(3.3, (5, 19), (19, 5)),
    "cannot_link": _lines("M12 7.5v9M7.5 12h9") + _dots(3.3, (4.5, 19.5), (19.5, 4.5)),
    "first_means": _lines("M9.5 3h5v6.5H21v5h-6.5V21h-5v-6.5H3v-5h6.5z"),
    "new_point": _lines("M12 8l4 4-4 4-4-4zM4 4l5 5M20 5l-5 4M12 17v4") + _dots(2, (4, 4), (20, 5), (12, 21)),
    "clear": _lines("M4 6h16M9 6V3h6v3M6 6l1 15h10l1-15M10 10v7M14 10v7"),
    "fit": _lines("M3 8V3h5M16 3h5v5M21 16v5h-5M8 21H3v-5") + _dots(1.8, (9, 13), (15, 10)),
    "inside": _lines("M2 4h20v16H2zM11 4v16M13.5 8l2.5 8 3.5-6") + _dots(1.5, (5, 9), (8, 12), (5.5, 16)),
    "present": _lines("M3 4h18v12H3zM12 16v4M8 20h8") + _solid("M10.5 8v4l3.5-2z"),
    "export": _lines("M4 14v6h16v-6M12 15V3M7.5 7.5L12 3l4.5 4.5"),
    "first": _lines("M6 5v14") + _solid("M18 6v12l-9-6z"),
    "back": _lines("M15 5l-7 7 7 7"),
    "play": _solid("M7 4.5v15L19.5 12z"),
    "pause": _solid("M7 5h3v14H7zM14 5h3v14h-3z"),
    "forward": _lines("M9 5l7 7-7 7"),
    "next_round": _lines("M5 5l7 7-7 7M12 5l7 7-7 7"),
    "last": _lines("M18 5v14") + _solid("M6 6v12l9-6z"),
    "loop": _lines("M4 12V7h16l-3.5-3.5M20 12v5H4l3.5 3.5"),
}


def _blank() -> QPixmap:
    pixmap = QPixmap(_SIDE, _SIDE)
    pixmap.fill("transparent")
    return pixmap


def icon_svg(name: str, ink: str) -> str:
    return (
        '<svg viewBox="0 0 24 24"><g fill="none" stroke="INK" stroke-width="1.8" stroke-linecap="round" '
        f'stroke-linejoin="round">{_SHAPES[name]}</g></svg>'
    ).replace("INK", ink)


@cache
def icon(name: str, theme: Theme, ink: str | None = None) -> QIcon:
    made = QIcon()
    for mode, color in ((QIcon.Mode.Normal, ink or theme.ink), (QIcon.Mode.Disabled, mix(theme.panel, theme.ink, 0.3))):
        pixmap = _blank()
        with QPainter(pixmap) as painter:
            QSvgRenderer(icon_svg(name, color).encode()).render(painter, QRectF(0, 0, _SIDE, _SIDE))
        made.addPixmap(pixmap, mode)
    return made


@cache
def class_icon(label: int, theme: Theme) -> QIcon:
    pixmap = _blank()
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_SIDE / 24, _SIDE / 24)
        draw_symbol(painter, QPointF(12, 12), label, GIVEN, 5.4, theme)
    return QIcon(pixmap)


def class_label(name: str, width: int = 110) -> str:
    """A user's name for a button or a menu, where Qt would take an ampersand for a shortcut."""
    return elided(name, 14, width).replace("&", "&&")
