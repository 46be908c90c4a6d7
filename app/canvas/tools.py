"""What a click or a drag on the canvas does. A tool previews while the button is down, and the canvas commits."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.guide import SceneInput
from ssl_core.scenes.scene import MOST_CLASSES, MOST_POINTS, Scene
from ssl_core.text import Text

from ..drawing.marks.model import draw_link, draw_new_point
from ..drawing.pens import outline
from ..drawing.symbols import GIVEN, Symbols, draw_symbols
from ..drawing.theme import Theme
from ..drawing.viewport import Viewport
from ..models.session import Session

_REACH = 12
_SLIP = 3
"""Pixels that a click may move without becoming a drag."""


@dataclass(frozen=True, eq=False)
class Pointer:
    view: Viewport
    pixel: Floats
    shift: bool = False

    @property
    def place(self) -> Floats:
        return self.view.from_pixels(self.pixel)

    @property
    def at(self) -> QPointF:
        return QPointF(*self.pixel)

    def distance(self, other: "Pointer") -> float:
        return float(np.hypot(*(self.pixel - other.pixel)))

    def nearest(self, positions: Floats, favored: Mask | None = None) -> int | None:
        """The point under the pointer. `favored` ones are drawn larger and on top, so they are easier to hit."""
        distances = np.hypot(*(self.view.to_pixels(positions) - self.pixel).T)
        if favored is not None:
            distances -= 4 * favored
        return int(distances.argmin()) if len(distances) and distances.min() <= _REACH else None

    def swept(self, start: "Pointer", positions: Floats, radius: float) -> Mask:
        """The points within `radius` of the stroke from `start`, so that a quick drag misses none."""
        offsets, stroke = self.view.to_pixels(positions) - start.pixel, self.pixel - start.pixel
        along = np.clip(offsets @ stroke / (stroke @ stroke or 1), 0, 1)
        return np.hypot(*(offsets - along[:, None] * stroke).T) <= radius


class Tool:
    hint: Text
    hint_without_plane: Text | None = None
    """Where points can be neither added nor moved."""
    scene_input: ClassVar[SceneInput | None] = None
    radius: ClassVar[float] = 0
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor

    def __init__(self, session: Session) -> None:
        self.session, self.document = session, session.document

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def is_ignored(self) -> bool:
        """No algorithm on screen reads what this tool makes."""
        guides = [self.session.guide(setup) for setup in self.scene.setups if not setup.supervised]
        return self.scene_input is not None and not any(guide and self.scene_input in guide.inputs for guide in guides)

    def hit(self, pointer: Pointer) -> int | None:
        return pointer.nearest(self.session.plane.positions, self.scene.is_labeled)

    def add(self, places: Floats, label: int = -1) -> None:
        if len(self.scene) + len(places) <= MOST_POINTS:
            self.document.preview(self.scene.with_points_added(places, label))

    def press(self, pointer: Pointer) -> None: ...

    def drag(self, last: Pointer, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def reset(self) -> None:
        """Forget a gesture that was begun."""

    def paint(self, painter: QPainter, view: Viewport, pointer: Pointer | None, theme: Theme) -> None:
        if pointer is not None and self.radius:
            outline(painter, theme.muted, 1.5, (3, 2))
            painter.drawEllipse(pointer.at, self.radius, self.radius)


class Select(Tool):
    hint = Text(
        "Click a point to see why it has its label, or drag it. Drag a box to select several. Right-drag to pan."
    )
    hint_without_plane = Text(
        "Click a point to see why it has its label. Drag a box to select several. Right-drag to pan."
    )
    cursor = Qt.CursorShape.ArrowCursor
    _start: Pointer | None = None
    _grabbed: int | None = None
    _is_dragging = False

    def press(self, pointer: Pointer) -> None:
        self._start, self._grabbed, self._is_dragging = pointer, self.hit(pointer), False
        self._origin, self._kept = self.scene, self.session.selection if pointer.shift else np.empty(0, int)
        if self._grabbed is None:
            self.session.select(self._kept)
        elif self._grabbed not in self.session.selection:
            self.session.select(np.append(self._kept, self._grabbed))

    def drag(self, last: Pointer, pointer: Pointer) -> None:
        if self._start is None or not (self._is_dragging or pointer.distance(self._start) > _SLIP):
            return
        self._is_dragging = True
        if self._grabbed is None:
            low, high = np.sort([self._start.place, pointer.place], axis=0)
            positions = self.session.plane.positions
            inside = np.flatnonzero(((low <= positions) & (positions <= high)).all(axis=1))
            self.session.select(np.union1d(self._kept, inside))
        elif self.scene.is_planar:
            offset = pointer.place - self._start.place
            self.document.preview(self._origin.with_points_moved(self.session.selection, offset))

    def release(self, pointer: Pointer) -> None:
        if self._grabbed is not None and not self._is_dragging and not pointer.shift:
            self.session.inspect(self._grabbed)
        self.reset()

    def reset(self) -> None:
        self._start = self._grabbed = None

    def paint(self, painter: QPainter, view: Viewport, pointer: Pointer | None, theme: Theme) -> None:
        if pointer is not None and self._start is not None and self._grabbed is None:
            outline(painter, theme.accent, 1.5, (4, 3))
            painter.drawRect(QRectF(self._start.at, pointer.at))


class Pan(Tool):
    """The canvas does the work, as it does for the right button with any tool."""

    hint = Text("Drag to pan, and turn the wheel to zoom.")
    cursor = Qt.CursorShape.OpenHandCursor


class Place(Tool):
    hint = Text("Click to place an unlabeled point.")

    def press(self, pointer: Pointer) -> None:
        self.add(pointer.place[None])


class Spray(Tool):
    hint = Text("Click or drag to spray unlabeled points.")
    radius = 40
    _PUFF, _SPACING = 6, 6
    _random = np.random.default_rng()
    _travel = 0.0

    def press(self, pointer: Pointer) -> None:
        self._travel = 0.0
        self._spray(pointer.view, np.tile(pointer.pixel, (self._PUFF, 1)))

    def drag(self, last: Pointer, pointer: Pointer) -> None:
        count, self._travel = divmod(self._travel + pointer.distance(last), self._SPACING)
        if count:
            self._spray(pointer.view, np.linspace(pointer.pixel, last.pixel, int(count), endpoint=False))

    def _spray(self, view: Viewport, centers: Floats) -> None:
        offsets = self._random.normal(0, self.radius / 2.4, centers.shape)
        offsets /= np.maximum(np.hypot(*offsets.T) / self.radius, 1)[:, None]
        self.add(view.from_pixels(centers + offsets))


class Erase(Tool):
    hint = Text("Click or drag to erase points. Their links go with them.")
    radius = 14

    def press(self, pointer: Pointer) -> None:
        self.drag(pointer, pointer)

    def drag(self, last: Pointer, pointer: Pointer) -> None:
        erased = pointer.swept(last, self.session.plane.positions, self.radius)
        new_erased = pointer.swept(last, self.scene.new_points, self.radius)
        if erased.any() or new_erased.any():
            scene = self.session.without_points(erased)
            self.document.preview(replace(scene, new_points=scene.new_points[~new_erased]))


class Label(Tool):
    """The label -1 removes a label."""

    def __init__(self, session: Session, label: int) -> None:
        super().__init__(session)
        self.label = label
        if label < 0:
            self.hint = Text("Click or drag over points to take their labels away.")
        else:
            self.hint = Text(
                "Click or drag over points to give them this label. A click on an empty place adds a labeled point."
            )
            self.hint_without_plane = Text("Click or drag over points to give them this label.")

    def press(self, pointer: Pointer) -> None:
        self._start: Pointer | None = pointer
        point = self.hit(pointer)
        if point is None:
            if self.label >= 0 and self.scene.is_planar:
                self.add(pointer.place[None], self.label)
        elif point == self.session.asked_point and self.label >= 0:
            self.session.answer(self.label)
        else:
            self._label(np.array([point]))

    def drag(self, last: Pointer, pointer: Pointer) -> None:
        if self._start is None or pointer.distance(self._start) > 2 * _SLIP:
            self._start = None
            self._label(np.flatnonzero(pointer.swept(last, self.session.plane.positions, _REACH * 0.7)))

    @property
    def is_ignored(self) -> bool:
        guides = [self.session.guide(setup) for setup in self.scene.setups]
        return not any(guide and guide.uses_labels for guide in guides)

    def paint(self, painter: QPainter, view: Viewport, pointer: Pointer | None, theme: Theme) -> None:
        if self.is_ignored:
            given = self.scene.labels >= 0
            pixels = view.to_pixels(self.session.plane.positions[given])
            draw_symbols(painter, Symbols(pixels, self.scene.labels[given], np.full(len(pixels), GIVEN)), 6, theme)

    def _label(self, points: Ints) -> None:
        edited = self.scene.with_labels(points, self.label)
        if (edited.labels != self.scene.labels).any() or (edited.is_labeled != self.scene.is_labeled).any():
            self.document.preview(edited)


class Value(Label):
    """Labels the points of a numeric target."""

    _lifted: int | None = None

    def __init__(self, session: Session) -> None:
        super().__init__(session, 0)
        self.is_for_curve = self.scene.is_curve
        self.hint = (
            Text("Click to add a labeled point. A gray point takes its hidden value; if it has none, drag it up.")
            if self.is_for_curve
            else Text("Click or drag over points to label them with their hidden values.")
        )

    def press(self, pointer: Pointer) -> None:
        point, target = self.hit(pointer), self.scene.target
        is_unknown = point is not None and target is not None and np.isnan(target.known[point])
        self._start, self._lifted = pointer, point if is_unknown and self.scene.is_curve else None
        if point is not None or self.scene.is_curve:
            super().press(pointer)

    def drag(self, last: Pointer, pointer: Pointer) -> None:
        if self._lifted is None or self.scene.target is None:
            super().drag(last, pointer)
        elif self._start is None or pointer.distance(self._start) > _SLIP:
            self._start = None
            self.document.preview(
                replace(self.scene, target=self.scene.target.with_value(self._lifted, pointer.place[1]))
            )


class Link(Tool):
    scene_input = "links"
    _first: int | None = None

    def __init__(self, session: Session, must: bool) -> None:
        super().__init__(session)
        self.must = must
        self.hint = (
            Text("Click two points, or drag between them, to keep them together. Do it again to remove the link.")
            if must
            else Text("Click two points, or drag between them, to keep them apart. Do it again to remove the link.")
        )

    def press(self, pointer: Pointer) -> None:
        point = self.hit(pointer)
        if self._first is None or point in (None, self._first):
            self._first = None if point == self._first else point

    def release(self, pointer: Pointer) -> None:
        point = self.hit(pointer)
        if self._first is not None and point is not None and point != self._first:
            self.document.preview(self.scene.with_link_toggled(self._first, point, self.must))
            self.reset()

    def reset(self) -> None:
        self._first = None

    def paint(self, painter: QPainter, view: Viewport, pointer: Pointer | None, theme: Theme) -> None:
        positions = self.session.plane.positions
        if self.is_ignored:
            draw_link(painter, view.to_pixels(positions[self.scene.must_link]), True, theme)
            draw_link(painter, view.to_pixels(positions[self.scene.cannot_link]), False, theme)
        if self._first is not None:
            first = view.to_pixels(positions[self._first])
            outline(painter, theme.accent, 2.5)
            painter.drawEllipse(QPointF(*first), _REACH, _REACH)
            if pointer is not None:
                draw_link(painter, np.array([[first, pointer.pixel]]), self.must, theme)


class FirstMeans(Tool):
    hint = Text("Click the points that k-means starts from, one for each cluster. Click one again to remove it.")
    scene_input = "first_means"

    def press(self, pointer: Pointer) -> None:
        point, means = self.hit(pointer), self.scene.first_means
        if point is not None and (point in means or len(means) < MOST_CLASSES):
            toggled = tuple(mean for mean in means if mean != point) if point in means else (*means, point)
            self.document.preview(replace(self.scene, first_means=toggled))

    def paint(self, painter: QPainter, view: Viewport, pointer: Pointer | None, theme: Theme) -> None:
        for cluster, point in enumerate(self.scene.first_means):
            outline(painter, theme.class_color(cluster), 3, (1.5, 1.5))
            painter.drawEllipse(view.to_point(self.session.plane.positions[point]), 17, 17)


class NewPoint(Tool):
    hint = Text("Click to drop a point that was not in the run, and see its neighbors vote. Drag to move it.")
    scene_input = "new_points"

    def press(self, pointer: Pointer) -> None:
        grabbed = pointer.nearest(self.scene.new_points)
        self._others = np.delete(self.scene.new_points, [] if grabbed is None else [grabbed], axis=0)
        self.drag(pointer, pointer)

    def drag(self, last: Pointer, pointer: Pointer) -> None:
        self.document.preview(replace(self.scene, new_points=np.vstack([self._others, pointer.place])))

    def paint(self, painter: QPainter, view: Viewport, pointer: Pointer | None, theme: Theme) -> None:
        if self.is_ignored:
            for position in self.scene.new_points:
                draw_new_point(painter, view.to_point(position), -1, theme)
