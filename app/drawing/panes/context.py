"""What every pane has in common: its title and note, its colors, and its links to the scene's points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar, get_type_hints

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from ssl_core.arrays import Floats, Ints
from ssl_core.panes import Group, Ink, Matrix, Pane
from ssl_core.text import Text

from ...i18n import language, say
from ..boxes import cut_bottom, cut_left, cut_top
from ..look import Look
from ..marks.field import learner_style
from ..pens import outline, restore_clip
from ..shot import Shot
from ..theme import Theme
from ..type import draw_fitted, short_name

F = TypeVar("F", bound=Callable[..., None])
OVERHANG = QMarginsF(8, 8, 8, 8)
"""Tick labels and rings reach a little past a pane's box."""
_TITLE, _NOTE, _GAP = 22, 46, 10
_LEAST_BESIDE, _LEAST_STACKED, _LEAST_WITH_NOTE = 230, 135, 150
_LEARNERS = ("first", "second", "third", "fourth")
_PAINTERS: dict[type, Callable[[Any, QRectF, "PaneContext"], None]] = {}


class Link(NamedTuple):
    """Where a pane shows some of the scene's points: a box (left, top, right, bottom) for each."""

    points: Ints
    boxes: Floats
    is_round: bool


def linked_point(links: Sequence[Link], at: QPointF) -> int | None:
    """The point that a pane shows at a place."""
    for points, boxes, _ in links:
        place = np.array([at.x(), at.y()])
        inside = np.flatnonzero(((boxes[:, :2] <= place) & (place <= boxes[:, 2:])).all(axis=1))
        if len(inside):
            middles = (boxes[inside, :2] + boxes[inside, 2:]) / 2
            return int(points[inside[np.hypot(*(middles - place).T).argmin()]])
    return None


def light_up(painter: QPainter, links: Sequence[Link], point: int, theme: Theme) -> None:
    """Ring or frame a point wherever a pane shows it."""
    outline(painter, theme.ink, 2, (1.0, 1.5))
    for points, boxes, is_round in links:
        for left, top, right, bottom in boxes[points == point].tolist():
            box = QRectF(left, top, right - left, bottom - top)
            if is_round:
                painter.drawEllipse(box.adjusted(-3, -3, 3, 3))
            else:
                painter.drawRect(box)


@dataclass(frozen=True)
class _Held:
    """A text that equals only itself, since comparing two texts' values is as slow as saying them."""

    text: Text = field(compare=False)
    identity: int


@lru_cache(maxsize=1024)
def _said(held: _Held, class_names: tuple[str, ...], rich: bool, _language: str) -> str:
    """A pane keeps its texts through all the frames of a step."""
    return say(held.text, class_names, rich)


@dataclass(frozen=True, eq=False)
class PaneContext:
    painter: QPainter
    shot: Shot
    look: Look
    links: list[Link]

    @property
    def theme(self) -> Theme:
        return self.look.theme

    @cached_property
    def focus(self) -> list[int]:
        """The points that the step is about."""
        frame = self.shot.frame
        return np.asarray(frame.focus.points).tolist() if frame and frame.focus else []

    @cached_property
    def _class_names(self) -> tuple[str, ...]:
        return tuple(map(short_name, self.shot.run.log.class_names)) if self.shot.run else ()

    def say(self, text: Text | None, rich: bool = True) -> str:
        return "" if text is None else _said(_Held(text, id(text)), self._class_names, rich, language())

    def color(self, ink: Ink) -> str:
        if not isinstance(ink, str):
            return self.theme.class_color(self.shot.slot(ink))
        if ink in _LEARNERS:
            return learner_style(_LEARNERS.index(ink), self.theme)[0]
        return self.theme.undecided if ink == "faint" else getattr(self.theme, ink)

    def link(self, points: Sequence[int] | Ints, boxes: Floats, is_round: bool = False) -> None:
        """A point that the pane has clipped away can be neither lit nor clicked."""
        clip = self.painter.clipBoundingRect()
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2
        shown = ((middles >= (clip.left(), clip.top())) & (middles <= (clip.right(), clip.bottom()))).all(axis=1)
        self.links.append(Link(np.asarray(points)[shown], boxes[shown], is_round))


def draws_pane(function: F) -> F:
    """Have `function(pane, box, on)` draw the kind of pane that its first argument's type names."""
    _PAINTERS[get_type_hints(function)["pane"]] = function
    return function


def draw_pane(pane: Pane, box: QRectF, on: PaneContext) -> None:
    on.painter.save()
    on.painter.setClipRect(box + OVERHANG, Qt.ClipOperation.IntersectClip)
    _draw_with_words(pane, QRectF(box), on)
    restore_clip(on.painter)


def _draw_with_words(pane: Pane, box: QRectF, on: PaneContext) -> None:
    if pane.title:
        draw_fitted(on.painter, cut_top(box, _TITLE + 2), f"<b>{on.say(pane.title)}</b>", 16, on.theme.ink)
    if pane.note and box.height() >= _LEAST_WITH_NOTE:
        draw_fitted(
            on.painter,
            cut_bottom(box, _NOTE + 20 * (box.height() > 0.85 * box.width())),
            on.say(pane.note),
            16,
            on.theme.ink,
        )
    if box.width() > 30 and box.height() > 20:
        _PAINTERS[type(pane)](pane, box, on)


def _fits_better_stacked(pane: Group, box: QRectF) -> bool:
    """Matrices side by side share their rows."""
    count = len(pane.panes)
    is_narrow, is_tall = box.width() < count * _LEAST_BESIDE, box.height() >= count * _LEAST_STACKED
    return is_narrow and is_tall and not any(isinstance(inner, Matrix) for inner in pane.panes)


@draws_pane
def draw_group(pane: Group, box: QRectF, on: PaneContext) -> None:
    shares = pane.shares or [1] * len(pane.panes)
    is_stacked = pane.stacked or _fits_better_stacked(pane, box)
    room = (box.height() if is_stacked else box.width()) - _GAP * (len(shares) - 1)
    cut = cut_top if is_stacked else cut_left
    for inner, share in zip(pane.panes, shares, strict=True):
        draw_pane(inner, cut(box, room * share / sum(shares)), on)
        cut(box, _GAP)
