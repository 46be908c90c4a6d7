"""The legend. It lists what the whole run shows, so that it stands still while the run plays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ssl_core.fields import Field
from ssl_core.runs.running import Run
from ssl_core.steps import REST, UNDECIDED, Centers, Ring
from ssl_core.text import Text

from ..i18n import say
from . import symbols
from .layers import draw_layer
from .look import Look
from .marks.model import draw_link, draw_new_point, mean_entry
from .marks.points import MOST_RINGED
from .marks.regression import regression_entries
from .marks.table import TABLE, LegendEntry, Swatch, line_swatch, shows_fields
from .pens import DOTTED
from .shot import Shot
from .theme import Theme
from .type import document, draw_document, short_name

_SIZE = 14
ROW_HEIGHT = 23
_SWATCH, _GAP = 26, 13
_MOST_CLASSES = 12
_SURE = symbols.SHADES - 1


class _Seen(NamedTuple):
    """What a run shows at any of its steps. The legend has it all from the start, so that it stands still."""

    marks: dict[str, list[LegendEntry]]
    """By what they need of the canvas."""
    rings: list[Text]
    n_clusters: int
    has_rest: bool
    has_unreached: bool


@lru_cache(maxsize=8)
def _seen(run: Run, length: int, theme: Theme) -> _Seen:
    log, marks = run.log, defaultdict[str, list[LegendEntry]](list)
    for row in TABLE:
        if row.kind and row.legend and row.is_true_in(run.space) and (stated := log.stated(row.kind)):
            marks[row.needs] += row.legend([mark for _, mark in stated], theme)
    centers = log.stated(Centers)
    return _Seen(
        marks,
        sorted({ring.name for _, ring in log.stated(Ring)}, key=str),
        len(centers[-1][1].positions) if centers else 0,
        any(REST in (field.classes or ()) for _, field in log.stated(Field)),  # type: ignore[type-abstract]
        any(entry.changes["unreached"][1].any() for entry in log.entries if "unreached" in entry.changes),
    )


def _symbol(slot: int, look: int, theme: Theme) -> Swatch:
    radius = 4 if look in (symbols.GIVEN, symbols.DISPUTED) else 5.5
    return partial(symbols.draw_symbol, slot=slot, look=look, radius=radius, theme=theme)


def _link(painter: QPainter, at: QPointF, must: bool, theme: Theme) -> None:
    draw_link(painter, np.array([[(at.x() - 11, at.y()), (at.x() + 11, at.y())]]), must, theme)


def _class_entries(shot: Shot, look: Look) -> Iterator[LegendEntry]:
    scene, theme = shot.scene, look.theme
    if shot.run is not None and len(shot.run.class_ids) == 0 and not look.truth:
        slots = list(range(_seen(shot.run, len(shot.run.log), theme).n_clusters))
        names = [Text("cluster {c:class}", c=slot) for slot in slots]
    else:
        shown = [scene.labels, *([scene.truth] if look.truth else []), *([shot.run.class_ids] if shot.run else [])]
        slots = np.flatnonzero(np.bincount(np.concatenate([labels[labels >= 0] for labels in shown]))).tolist()
        # The slot keeps apart two classes whose shortened names are the same.
        names = [Text("{name}", name=short_name(scene.classes[slot]), slot=slot) for slot in slots]
    for slot, name in zip(slots[:_MOST_CLASSES], names, strict=False):
        yield LegendEntry(name, _symbol(slot, _SURE, theme))
    if len(slots) > _MOST_CLASSES:
        yield LegendEntry(Text("and {n} more", n=len(slots) - _MOST_CLASSES), lambda painter, at: None)


def _other_entries(shot: Shot, look: Look) -> Iterator[LegendEntry]:
    scene, run, theme = shot.scene, shot.run, look.theme
    if shot.given.any():
        yield LegendEntry(Text("given label"), _symbol(UNDECIDED, symbols.GIVEN, theme))
    if len(scene):
        yield LegendEntry(
            Text("not placed") if run and not run.log.guide.uses_labels else Text("unlabeled"),
            _symbol(UNDECIDED, _SURE, theme),
        )
    if shot.takes("links") and len(scene.must_link):
        yield LegendEntry(Text("must-link"), partial(_link, must=True, theme=theme))
    if shot.takes("links") and len(scene.cannot_link):
        yield LegendEntry(Text("cannot-link"), partial(_link, must=False, theme=theme))
    if shot.ghost and shows_fields(shot.ghost.space):
        yield LegendEntry(Text("before the edit"), line_swatch(theme.undecided, 3, DOTTED))
    if run is None:
        yield from mean_entry((), theme) if scene.first_means else ()
    else:
        seen = _seen(run, len(run.log), theme)
        yield from seen.marks["points"] + ([] if shot.plane.is_layout else seen.marks["places"])
    if shot.takes("new_points") and len(scene.new_points):
        yield LegendEntry(Text("new point"), partial(draw_new_point, slot=UNDECIDED, theme=theme, size=8))
    if run is None:
        return
    if seen.has_rest:
        yield LegendEntry(Text("other classes"), _symbol(REST, _SURE, theme))
    if seen.has_unreached:
        yield LegendEntry(Text("unreached"), _symbol(UNDECIDED, symbols.UNREACHED, theme))
    if seen.rings and len(scene) <= MOST_RINGED:
        name = shot.frame.ring.name if shot.frame and shot.frame.ring else seen.rings[0]
        ring = partial(symbols.draw_symbol, slot=UNDECIDED, look=symbols.BOLD_RING, radius=4.5, theme=theme)
        yield LegendEntry(name, ring, seen.rings)
    if look.truth and len(run.class_ids) and (scene.truth >= 0).any():
        yield LegendEntry(Text("labeled wrongly"), _symbol(UNDECIDED, symbols.WRONG, theme))
    yield from seen.marks["regions"]
    for row, mark in product(TABLE, shot.added):
        if row.kind and row.legend and isinstance(mark, row.kind) and row.is_true_in(run.space):
            yield from row.legend([mark], theme)


class Legend:
    """The entries of one or several shots, in rows of a given width."""

    def __init__(self, shots: Sequence[Shot], look: Look, width: float) -> None:
        self._theme, self._width = look.theme, width
        self._runs = [shot.run for shot in shots]
        has_target = any(shot.scene.target for shot in shots)
        sources = [regression_entries] if has_target else [_class_entries, _other_entries]
        items = [item for source in sources for shot in shots for item in source(shot, look)]
        if len(shots) > 1 and not look.truth and not has_target:
            items.append(LegendEntry(Text("methods differ"), _symbol(UNDECIDED, symbols.DISPUTED, look.theme)))
        self._rows: list[list[tuple[float, str, LegendEntry]]] = []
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
