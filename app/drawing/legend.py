"""The legend. It lists what the whole run shows, so that it stands still while the run plays."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from app.drawing import marks, symbols
from app.drawing.brush import DASHED, DOTTED, Dashes, outline
from app.drawing.field import draw_hatching, learner_names, learner_style, shows_fields
from app.drawing.layers import draw_layer
from app.drawing.plot import Look
from app.drawing.points import MOST_RINGED
from app.drawing.shot import Shot
from app.drawing.theme import Theme
from app.drawing.type import document, draw_document, short_name
from app.i18n import say
from ssl_core.runs import Run
from ssl_core.steps import REST, UNDECIDED
from ssl_core.text import Text

_SIZE = 14
ROW_HEIGHT = 23
_SWATCH, _GAP = 26, 13
_MOST_CLASSES = 12
_SURE = symbols.SHADES - 1


class Item(NamedTuple):
    name: Text
    swatch: Callable[[QPainter, QPointF], None]
    other_names: Sequence[Text] = ()
    """What it is called at other steps. It takes the room of the longest."""


class _Facts(NamedTuple):
    marks: set[str]
    rings: list[Text]
    n_clusters: int


@lru_cache(maxsize=4)
def _facts(run: Run, length: int) -> _Facts:
    seen, rings, n_clusters = set(), set(), 0
    for entry in run.log.entries[:length]:
        seen |= {name for name, mark in entry.marks.items() if mark is not None}
        rings.add(entry.marks.get("ring"))
        if (field := entry.marks.get("field")) is not None:
            seen |= {"margins"} if field.margins else set()
            seen |= {"rest"} if REST in (field.classes or ()) else set()
        if (boundaries := entry.marks.get("boundaries")) and boundaries.show_disagreement:
            seen.add("disagreement")
        if centers := entry.marks.get("centers"):
            n_clusters = len(centers.positions)
        if "unreached" in entry.changes and entry.changes["unreached"][1].any():
            seen.add("unreached")
    return _Facts(seen, sorted(filter(None, rings), key=str), n_clusters)


def _symbol(slot: int, look: int, theme: Theme) -> Callable[[QPainter, QPointF], None]:
    radius = 4 if look in (symbols.GIVEN, symbols.DISPUTED) else 5.5
    return partial(symbols.draw_symbol, slot=slot, look=look, radius=radius, theme=theme)


def _line(color: str, width: float, dashes: Dashes = ()) -> Callable[[QPainter, QPointF], None]:
    def swatch(painter: QPainter, at: QPointF) -> None:
        outline(painter, color, width, dashes)
        painter.drawLine(at - QPointF(11, 0), at + QPointF(11, 0))

    return swatch


def _link(painter: QPainter, at: QPointF, must: bool, theme: Theme) -> None:
    marks.draw_link(painter, np.array([[(at.x() - 11, at.y()), (at.x() + 11, at.y())]]), must, theme)


def _hatching(painter: QPainter, at: QPointF, theme: Theme) -> None:
    box = QRectF(at.x() - 10, at.y() - 7, 20, 14)
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    draw_hatching(painter, box.topLeft(), box.width(), box.height(), theme)
    painter.restore()
    outline(painter, theme.rule, 1)
    painter.drawRect(box)


def _class_items(shot: Shot, look: Look) -> Iterator[Item]:
    scene, theme = shot.scene, look.theme
    if shot.run is not None and len(shot.run.class_ids) == 0 and not look.truth:
        slots = list(range(_facts(shot.run, len(shot.run.log)).n_clusters))
        names = [Text("cluster {c:class}", c=slot) for slot in slots]
    else:
        shown = [scene.labels, *([scene.truth] if look.truth else []), *([shot.run.class_ids] if shot.run else [])]
        slots = np.flatnonzero(np.bincount(np.concatenate(shown) + 1)[1:]).tolist()
        # The slot keeps apart two classes whose shortened names are the same.
        names = [Text("{name}", name=short_name(scene.classes[slot]), slot=slot) for slot in slots]
    for slot, name in zip(slots[:_MOST_CLASSES], names, strict=False):
        yield Item(name, _symbol(slot, _SURE, theme))
    if len(slots) > _MOST_CLASSES:
        yield Item(Text("and {n} more", n=len(slots) - _MOST_CLASSES), lambda painter, at: None)


def _other_items(shot: Shot, look: Look) -> Iterator[Item]:
    scene, run, theme = shot.scene, shot.run, look.theme
    if shot.given.any():
        yield Item(Text("given label"), _symbol(UNDECIDED, symbols.GIVEN, theme))
    if len(scene):
        yield Item(
            Text("not placed") if run and not run.log.guide.uses_labels else Text("unlabeled"),
            _symbol(UNDECIDED, _SURE, theme),
        )
    if shot.takes("links") and len(scene.must_link):
        yield Item(Text("must-link"), partial(_link, must=True, theme=theme))
    if shot.takes("links") and len(scene.cannot_link):
        yield Item(Text("cannot-link"), partial(_link, must=False, theme=theme))
    if shot.ghost and shows_fields(shot.ghost.space):
        yield Item(Text("before the edit"), _line(theme.undecided, 3, DOTTED))
    facts = _facts(run, len(run.log)) if run else _Facts({"centers"} if scene.first_means else set(), [], 0)
    if facts.marks & {"centers", "gaussians"} and (run is None or run.space.matrix is not None):
        yield Item(Text("mean"), partial(marks.draw_center, color=theme.undecided, theme=theme, size=8))
    if shot.takes("new_points") and len(scene.new_points):
        yield Item(Text("new point"), partial(marks.draw_new_point, slot=UNDECIDED, theme=theme, size=8))
    if run is None:
        return
    if "rest" in facts.marks:
        yield Item(Text("other classes"), _symbol(REST, _SURE, theme))
    if "unreached" in facts.marks:
        yield Item(Text("unreached"), _symbol(UNDECIDED, symbols.UNREACHED, theme))
    if facts.rings and len(scene) <= MOST_RINGED:
        name = shot.frame.ring.name if shot.frame and shot.frame.ring else facts.rings[0]
        ring = partial(symbols.draw_symbol, slot=UNDECIDED, look=symbols.BOLD_RING, radius=4.5, theme=theme)
        yield Item(name, ring, facts.rings)
    if look.truth and len(run.class_ids) and (scene.truth >= 0).any():
        yield Item(Text("labeled wrongly"), _symbol(UNDECIDED, symbols.WRONG, theme))
    if not shows_fields(run.space):
        return
    if "margins" in facts.marks:
        yield Item(Text("margin"), _line(theme.muted, 1.4, DASHED))
    for place, name in enumerate(learner_names(run)):
        color, dashes = learner_style(place, theme)
        yield Item(name, _line(color, 2.2, dashes))
    if "disagreement" in facts.marks:
        yield Item(Text("they disagree"), partial(_hatching, theme=theme))


class Legend:
    """The entries of one or several shots, in rows of a given width."""

    def __init__(self, shots: Sequence[Shot], look: Look, width: float) -> None:
        self._theme, self._width = look.theme, width
        self._runs = [shot.run for shot in shots]
        items = [item for source in (_class_items, _other_items) for shot in shots for item in source(shot, look)]
        if len(shots) > 1 and not look.truth:
            items.append(Item(Text("methods differ"), _symbol(UNDECIDED, symbols.DISPUTED, look.theme)))
        self._rows: list[list[tuple[float, str, Item]]] = []
        used = width
        for item in {tuple(item.other_names) or item.name: item for item in items}.values():
            html, *others = (say(name, rich=True) for name in (item.name, *item.other_names))
            room = _SWATCH + max(document(words, _SIZE).idealWidth() for words in (html, *others))
            if used + room > width:
                self._rows.append([])
                used = 0
            self._rows[-1].append((used, html, item))
            used += room + _GAP
        self.height = ROW_HEIGHT * max(len(self._rows), 1)

    def draw(self, painter: QPainter, corner: QPointF) -> None:
        entries = ((left, html, item.name) for row in self._rows for left, html, item in row)
        box = QRectF(corner.x() - 2, corner.y(), self._width + 4, self.height)
        draw_layer(painter, "legend", box, (self._theme, *self._runs, *entries), partial(self._paint, corner=corner))

    def _paint(self, painter: QPainter, corner: QPointF) -> None:
        for number, row in enumerate(self._rows):
            for left, html, item in row:
                middle = corner + QPointF(left, (number + 0.5) * ROW_HEIGHT)
                item.swatch(painter, middle + QPointF(11, 0))
                words = document(html, _SIZE)
                draw_document(painter, middle + QPointF(_SWATCH, -words.size().height() / 2), words, self._theme.ink)
