"""The legend. It lists what is on screen, and keeps room for all that the run shows, so that the plot stands still."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from ssl_core.fields import Field
from ssl_core.runs.running import Run
from ssl_core.steps import REST, UNDECIDED, Boundaries, Centers, Ring
from ssl_core.text import Text

from ..i18n import language, say, tr
from . import symbols
from .layers import draw_layer
from .look import Look
from .marks.model import draw_link, edges_entry, mean_entry, new_point_entry
from .marks.points import MOST_RINGED, appearance, class_switch, wrongly_labeled
from .marks.regression import regression_entries
from .marks.table import TABLE, Depth, LegendEntry, Swatch, line_swatch, shows_fields
from .pens import DOTTED, outline
from .shot import Shot
from .theme import Theme
from .type import SMALLEST, Align, document, draw_document, draw_line, short_name, text_width

_SIZE = 16
ROW_HEIGHT = 25
_SWATCH, _GAP = 26, 12
_MOST_CLASSES, _MOST_ROWS = 12, 3
_MOST_UPRIGHT_ROWS = 8
"""An upright stage grows with its legend."""
_SURE = symbols.SHADES - 1


class Switch(NamedTuple):
    """An entry, where it can be clicked."""

    key: str
    box: QRectF
    is_on: bool
    name: Text


class _Seen(NamedTuple):
    """What a run shows at any of its steps."""

    marks: list[LegendEntry]
    rings: list[Text]
    n_clusters: int
    has_rest: bool
    has_unreached: bool


@lru_cache(maxsize=8)
def _seen(run: Run, length: int, is_layout: bool, theme: Theme) -> _Seen:
    log, marks = run.log, list[LegendEntry]()
    for row in TABLE:
        is_drawn = row.is_true_in(run.space) and (row.needs == "points" or not is_layout)
        if row.kind and row.legend and is_drawn and (stated := log.stated(row.kind)):
            marks += row.legend([mark for _, mark in stated], theme)
    centers = log.stated(Centers)
    return _Seen(
        marks,
        list(dict.fromkeys(ring.name for _, ring in log.stated(Ring))),
        len(centers[-1][1].positions) if centers else 0,
        any(REST in (field.classes or ()) for _, field in log.stated(Field)),  # type: ignore[type-abstract]
        any(entry.changes["unreached"][1].any() for entry in log.entries if "unreached" in entry.changes),
    )


def _seen_in(shot: Shot, theme: Theme) -> _Seen:
    if shot.run is None:
        return _Seen([], [], 0, False, False)
    run = _whole_run(shot) or shot.run
    seen = _seen(run, len(run.log), shot.plane.is_layout, theme)
    if run is shot.run or shot.frame is None:
        return seen
    centers, has_unreached = shot.frame.get(Centers), seen.has_unreached or bool(shot.frame.unreached.any())
    return seen._replace(n_clusters=len(centers.positions) if centers else 0, has_unreached=has_unreached)


def _whole_run(shot: Shot) -> Run | None:
    """A glimpse has only its last step, so the run before the drag says what needs room."""
    return shot.ghost if shot.is_glimpse and shot.ghost else shot.run


def drag_key(shot: Shot) -> Hashable:
    """All that a glimpse's entries depend on. It is the same for most pictures of a drag."""
    scene, run, frame = shot.scene, shot.run, shot.frame
    assert run is not None and frame is not None
    centers, counts = frame.get(Centers), (len(scene.must_link), len(scene.cannot_link), len(scene))
    classes = scene.classes, scene.labels.tobytes(), scene.truth.tobytes(), run.class_ids.tobytes()
    return shot.ghost, counts, classes, len(centers.positions) if centers else 0, bool(frame.unreached.any())


def _in_sight(shot: Shot, look: Look) -> Hashable:
    """What may come and go among the glimpses that share a legend."""
    assert shot.run is not None and shot.frame is not None
    frame, ring, is_wrong = shot.frame, shot.frame.ring, look.truth and wrongly_labeled(shot, look).any()
    marks = tuple(name for name, mark in frame.marks.items() if mark)
    reached = frame.labels[~frame.unreached]
    points = UNDECIDED in reached, REST in reached, is_wrong, ring and (ring.name, ring.mask.any())
    return frame.key, marks, points, shot.hidden, repr(shot.run.setup.params)


def _symbol(slot: int, look: int, theme: Theme) -> Swatch:
    radius = 4 if look in (symbols.GIVEN, symbols.DISPUTED) else 6.5 if look == _SURE else 5.5
    return partial(symbols.draw_symbol, slot=slot, look=look, radius=radius, theme=theme)


def _link(painter: QPainter, at: QPointF, must: bool, theme: Theme) -> None:
    draw_link(painter, np.array([[(at.x() - 11, at.y()), (at.x() + 11, at.y())]]), must, theme)


def _class_entries(shot: Shot, look: Look) -> Iterator[LegendEntry]:
    scene, theme = shot.scene, look.theme
    if shot.run is not None and len(shot.run.class_ids) == 0 and not look.truth:
        slots = list(range(_seen_in(shot, theme).n_clusters))
        names = [Text("cluster {c:class}", c=slot) for slot in slots]
    else:
        shown = [scene.labels, *([scene.truth] if look.truth else []), *([shot.run.class_ids] if shot.run else [])]
        slots = np.flatnonzero(np.bincount(np.concatenate([labels[labels >= 0] for labels in shown]))).tolist()
        # The slot keeps apart two classes whose shortened names are the same.
        names = [Text("{name}", name=short_name(scene.classes[slot]), slot=slot) for slot in slots]
    for slot, name in zip(slots, names, strict=True):
        yield LegendEntry(name, _symbol(slot, _SURE, theme), class_switch(slot))


def _other_entries(shot: Shot, look: Look) -> Iterator[LegendEntry]:
    """All that the run may show. Those that come and go are last, so that the others keep their places."""
    scene, run, theme, seen = shot.scene, shot.run, look.theme, _seen_in(shot, look.theme)
    if shot.given.any():
        yield LegendEntry(Text("given label"), _symbol(UNDECIDED, symbols.GIVEN, theme))
    if shot.takes("links") and len(scene.must_link):
        yield LegendEntry(Text("must-link"), partial(_link, must=True, theme=theme))
    if shot.takes("links") and len(scene.cannot_link):
        yield LegendEntry(Text("cannot-link"), partial(_link, must=False, theme=theme))
    if run is None:
        yield from edges_entry([scene.edges.mark], theme) if scene.edges is not None else ()
        yield from mean_entry((), theme) if scene.first_means else ()
        yield from new_point_entry((), theme) if len(scene.new_points) else ()
    yield from seen.marks
    name = Text("not placed") if run and not run.log.guide.uses_labels else Text("unlabeled")
    yield LegendEntry(name, _symbol(UNDECIDED, _SURE, theme), class_switch(UNDECIDED))
    if seen.has_rest:
        yield LegendEntry(Text("other classes"), _symbol(REST, _SURE, theme))
    if seen.has_unreached:
        yield LegendEntry(Text("unreached"), _symbol(UNDECIDED, symbols.UNREACHED, theme))
    if look.truth and run and len(run.class_ids) and (scene.truth >= 0).any():
        yield LegendEntry(Text("labeled wrongly"), _symbol(UNDECIDED, symbols.WRONG, theme))
    ring = partial(symbols.draw_symbol, slot=UNDECIDED, look=symbols.BOLD_RING, radius=4.5, theme=theme)
    yield from (LegendEntry(name, ring) for name in seen.rings if len(scene) <= MOST_RINGED)
    if shot.ghost and shows_fields(shot.ghost.space):
        yield LegendEntry(Text("before the edit"), line_swatch(theme.undecided, 3, DOTTED))


def _mark_entries(shot: Shot, theme: Theme) -> Iterator[LegendEntry]:
    """Those of this step's marks."""
    for row in TABLE if shot.frame else ():
        assert shot.frame is not None
        if row.kind and row.legend and (mark := shot.frame.get(row.kind)) and row.is_true_in(shot.space):
            # The learners' own boundaries take the place of the model's.
            is_replaced = row.kind is Field and row.depth > Depth.BANDS and shot.frame.get(Boundaries)
            yield from () if is_replaced else row.legend([mark], theme)


def _absent(shot: Shot, look: Look, entries: Iterable[LegendEntry]) -> set[str]:
    """Which of the run's entries this step has no use for."""
    frame, seen = shot.frame, _seen_in(shot, look.theme)
    if shot.scene.target:
        return {entry.key for entry in entries} - {entry.key for entry in regression_entries(shot, look, frame)}
    slots, looks = appearance(shot, frame, look.truth)
    is_unreached, ring = looks == symbols.UNREACHED, frame.ring if frame else None
    counts = np.bincount(slots[~is_unreached] - REST, minlength=-REST)
    present = {
        class_switch(UNDECIDED): counts[UNDECIDED - REST] > 0,
        class_switch(REST): counts[0] > 0,
        "unreached": is_unreached.any(),
        "labeled wrongly": look.truth and wrongly_labeled(shot, look).any(),
        **{entry.key: False for entry in seen.marks},
        **{str(name): ring is not None and ring.name == name and ring.mask.any() for name in seen.rings},
    }
    return {key for key, is_present in present.items() if not is_present}


def _once(entries: Iterable[LegendEntry]) -> list[LegendEntry]:
    first: dict[Text, LegendEntry] = {}
    for entry in entries:
        first.setdefault(entry.name, entry)
    return list(first.values())


def _width(entry: LegendEntry) -> float:
    return _SWATCH + _words_width(say(entry.name, rich=True))


@lru_cache(maxsize=256)
def _words_width(words: str) -> float:
    return document(words, _SIZE).idealWidth()


def _places(widths: Iterable[float], room: float) -> list[QPointF]:
    """From the legend's top left corner."""
    places, left, top = [], 0.0, 0
    for width in widths:
        if left and left + width > room:
            left, top = 0, top + ROW_HEIGHT
        places.append(QPointF(left, top))
        left += width + _GAP
    return places


class Legend:
    """The entries of one or several shots, at one step."""

    def __init__(self, shots: Sequence[Shot], look: Look) -> None:
        self._shots, self._look = shots, look
        self._heights: dict[float, tuple[int, int]] = {}
        self._placed: dict[Hashable, list[tuple[LegendEntry, Switch]]] = {}

    @cached_property
    def _classes(self) -> list[LegendEntry]:
        return _once(each for shot in self._shots if not shot.scene.target for each in _class_entries(shot, self._look))

    @cached_property
    def _others(self) -> list[list[LegendEntry]]:
        """For each shot."""
        return [
            list(regression_entries(shot, self._look, shot.run.log[-1] if shot.run and shot.frame else None))
            if shot.scene.target
            else list(_other_entries(shot, self._look))
            for shot in self._shots
        ]

    @property
    def _dispute(self) -> list[LegendEntry]:
        is_shown = len(self._shots) > 1 and not self._look.truth and not self._shots[0].scene.target
        return [LegendEntry(Text("methods differ"), _symbol(UNDECIDED, symbols.DISPUTED, self._look.theme))] * is_shown

    def height(self, width: float) -> int:
        """The same at every step."""
        return self._fitted(width)[0]

    def _first_classes(self, count: int) -> list[LegendEntry]:
        more = LegendEntry(Text("and {n} more", n=len(self._classes) - count), lambda painter, at: None, "more")
        return self._classes[:count] + [more] * (count < len(self._classes))

    def _fitted(self, width: float) -> tuple[int, int]:
        """The height, and how many classes are listed in it."""
        if width not in self._heights:
            entries = _once(entry for entries in self._others for entry in entries) + self._dispute
            others, rows = list(map(_width, entries)), _MOST_UPRIGHT_ROWS if self._look.upright else _MOST_ROWS
            for count in range(min(len(self._classes), _MOST_CLASSES), -1, -1):
                places = _places([*map(_width, self._first_classes(count)), *others], width)
                height = int(places[-1].y() if places else 0) + ROW_HEIGHT
                if height <= rows * ROW_HEIGHT or count <= 3:
                    break
            self._heights[width] = height, count
        return self._heights[width]

    def draw(
        self, painter: QPainter, box: QRectF, shots: Sequence[Shot], out_of_view: Sequence[set[str]], is_disputed: bool
    ) -> list[Switch]:
        """`shots` are the legend's own, with the marks of their inside views."""
        look = self._look
        shown: tuple[Hashable, ...] = (box.getRect(), is_disputed, *map(frozenset, out_of_view))
        shown += tuple(_in_sight(shot, look) for shot in shots if shot.is_glimpse)
        if shown not in self._placed:
            self._placed[shown] = self._place(box, shots, out_of_view, is_disputed)
        placed = self._placed[shown]
        runs, states = [*map(_whole_run, shots)], [(entry.name, switch.is_on) for entry, switch in placed]
        key = (look.theme, look.offers_marks, language(), *runs, *states)
        draw_layer(painter, "legend", box.adjusted(-2, 0, 2, 0), key, partial(self._paint, box=box, placed=placed))
        return [switch for _, switch in placed if switch.key != "more"]

    def _place(
        self, box: QRectF, shots: Sequence[Shot], out_of_view: Sequence[set[str]], is_disputed: bool
    ) -> list[tuple[LegendEntry, Switch]]:
        look, count = self._look, self._fitted(box.width())[1]
        classes = self._first_classes(count)
        listed, on = list(classes), set[str]()
        for shot, entries, unseen in zip(shots, self._others, out_of_view, strict=True):
            now = [entry for entry in _mark_entries(shot, look.theme) if entry.key not in unseen]
            absent = _absent(shot, look, entries) - {entry.key for entry in now}
            present = [entry for entry in entries if entry.key not in absent] + now + self._dispute * is_disputed
            listed += present
            on |= {entry.key for entry in classes + present} - shot.hidden
        listed = _once(listed)
        if not (look.steady and look.offers_marks):  # Those that are off move none of the others as they appear.
            off = [entry for entry in listed if entry.key not in on and look.offers_marks]
            listed = [entry for entry in listed if entry.key in on] + off
        widths = list(map(_width, listed))
        return [
            (entry, Switch(key, QRectF(box.topLeft() + at, QSizeF(width, ROW_HEIGHT)), key in on, entry.name))
            for entry, width, at in zip(listed, widths, _places(widths, box.width()), strict=True)
            if (key := entry.key) and at.y() + ROW_HEIGHT <= box.height()
        ]

    def _paint(self, painter: QPainter, box: QRectF, placed: Sequence[tuple[LegendEntry, Switch]]) -> None:
        theme = self._look.theme
        for entry, (_, place, is_on, _) in placed:
            start, words = QPointF(place.left(), place.center().y()), document(say(entry.name, rich=True), _SIZE)
            painter.setOpacity(1 if is_on else 0.35)
            entry.swatch(painter, start + QPointF(11, 0))
            painter.setOpacity(1)
            corner = start + QPointF(_SWATCH, -words.size().height() / 2)
            draw_document(painter, corner, words, theme.ink if is_on else theme.muted)
            if not is_on:
                outline(painter, theme.muted, 1)
                painter.drawLine(start + QPointF(_SWATCH, 1), start + QPointF(place.width(), 1))
        if self._look.offers_marks and placed:
            hint, rest = tr("click to show or hide"), QRectF(placed[-1][1].box)
            rest.setLeft(rest.right() + _GAP)
            rest.setRight(box.right())
            if rest.bottom() + ROW_HEIGHT <= box.bottom():  # A row that later steps need is free.
                rest = QRectF(box.left(), rest.bottom(), box.width(), ROW_HEIGHT)
            if text_width(hint, SMALLEST) < rest.width():
                draw_line(painter, rest, hint, SMALLEST, theme.muted, Align.AlignRight)
