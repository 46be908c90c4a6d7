"""The plot on screen. It paints with the same functions as every export, and hands gestures to a tool."""

import html
import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from ssl_core.arrays import Floats

from ..drawing.legend import Switch
from ..drawing.look import Look
from ..drawing.marks.points import draw_overlay
from ..drawing.neighbors import draw_card_near, draw_name_near
from ..drawing.panes.context import Link, light_up, linked_point
from ..drawing.panes.slide import Anchor
from ..drawing.pens import outline
from ..drawing.stage import NATURAL_SIZE, Stage, draw_stage, magnification
from ..drawing.symbols import SHADES
from ..drawing.taps import draw_taps
from ..drawing.text_card import draw_text_near
from ..drawing.viewport import Bounds, Viewport
from ..models.quiz import Quiz
from ..models.session import Session
from .answer_bar import AnswerBar
from .answer_rings import draw_answer_rings
from .shots import heading_of, shots_of, slide_of
from .tools import Pan, Place, Pointer, Select, Spray, Tool

_MOST_CIRCLED = 2000
_KEY_STRIDE = 8
_LEAST_SCALE, _LEAST_SLIDE_SCALE = 0.875, 0.625
"""A slide shrinks with a narrow canvas, so that it breaks its lines as it will in class."""
_MANY_POINTS, _BREATH_MS = 50_000, 20
_HEADROOM = 0.05
"""Above the points, for a second row of the legend to cover."""
_NO_PLOT = Viewport(-100, -100, 20, 20, 0, 0, 1, 1)
"""Out of the pointer's reach, for a slide that stands alone."""
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Canvas(QWidget):
    painted = Signal()
    slide_clicked = Signal()
    """While presenting a slide that stands alone."""
    mark_switched = Signal(str, bool)
    """A click on the legend: the mark's name, and whether it is to show."""
    panes_gave_way = Signal()
    """`left_out` has changed."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.session, self.look = session, look
        self.tool: Tool = Select(session)
        self.bounds = Bounds()
        self.is_zoomed = False
        """The user has zoomed or panned since the points were last fitted."""
        self.is_presenting = False
        self.hovered: int | None = None
        self.left_out: list[str] = []
        """The panes that have no room."""
        self.answer_bar = AnswerBar(session, self)
        self.quiz = Quiz(session.player)
        self._picture: QImage | None = None
        self._views: list[Viewport] = []
        self._links: list[Link] = []
        self._switches: list[Switch] = []
        self._anchors: list[Anchor] = []
        self._choice_boxes: list[QRectF] = []
        self._page = session.document.index
        self._screen = 0
        """Of a slide that runs on. In a presentation the clicks choose it."""
        self._legend_pointer: QPointF | None = None
        self._pointer: Pointer | None = None
        self._by_keys = False
        self._held: Qt.MouseButton | None = None
        self._pane = 0
        self.setMinimumSize(420, 320)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (session.changed, session.player.changed, session.player.blended, self.quiz.changed):
            signal.connect(self.redraw)
        session.glimpses.changed.connect(self.redraw)
        self.quiz.poll.recounted.connect(self.redraw)
        session.player.changed.connect(self._place_answer_bar)
        session.selected.connect(self.update)
        session.reframed.connect(self.fit)
        session.reframed.connect(self._delay_large_picture)
        session.document.changed.connect(self._follow_page)
        session.renumbered.connect(self._reset_tool)
        self.fit()

    @property
    def scale(self) -> float:
        """A large canvas has large type and symbols. Coarse steps let resizing reuse the sprite sheets."""
        exact = magnification(QSizeF(self.size()))
        if self.is_presenting:
            return exact
        if self.session.scene.slide:
            return max(int(min(exact, self.width() / NATURAL_SIZE.width()) * 8) / 8, _LEAST_SLIDE_SCALE)
        return max(math.ceil(exact * 16) / 16, _LEAST_SCALE)

    @property
    def views(self) -> list[Viewport]:
        self._render()
        return self._views

    @property
    def links(self) -> list[Link]:
        """Where the panes show points."""
        self._render()
        return self._links

    @property
    def switches(self) -> list[Switch]:
        """Where the legend has its entries."""
        self._render()
        return self._switches

    @property
    def anchors(self) -> list[Anchor]:
        """Where the slide has its links and arrows."""
        self._render()
        return self._anchors

    @property
    def choice_boxes(self) -> list[QRectF]:
        """Where the question has its choices."""
        self._render()
        return self._choice_boxes

    @property
    def picture(self) -> QImage:
        """The stage, without what follows the pointer."""
        return self._render()

    def set_tool(self, tool: Tool) -> None:
        self._end_gesture()
        self.tool = tool
        self.setCursor(tool.cursor)
        self.redraw()

    def set_look(self, look: Look, presenting: bool) -> None:
        self.look, self.is_presenting = look, presenting
        self.session.glimpses.needs_every_step = bool(look.panes)
        self.redraw()

    def redraw(self) -> None:
        self._picture = None
        self.update()

    def fit(self) -> None:
        self._by_keys = False
        places = np.vstack(
            [self.session.plane.positions, self.session.plane.hidden_places, self.session.scene.new_points]
        )
        bounds = Bounds.around(places)
        headroom = _HEADROOM * bounds.height * (len(places) > 0)
        self._frame(replace(bounds, y=bounds.y + headroom / 2, height=bounds.height + headroom))
        self.is_zoomed = False

    def _delay_large_picture(self) -> None:
        """Taking a large scene in and painting it are then two short pauses, not one long one."""
        if len(self.session.scene) > _MANY_POINTS:
            self.setUpdatesEnabled(False)
            QTimer.singleShot(_BREATH_MS, self, lambda: self.setUpdatesEnabled(True))

    def zoom(self, factor: float) -> None:
        self._frame(self.bounds.zoomed(factor, self.bounds.x, self.bounds.y))

    def point_at(self, point: int) -> None:
        """Put the keyboard's crosshair on a point, and bring it into view."""
        position = self.session.plane.positions[point]
        if not self._view().contains(self._view().to_pixels(position[None]))[0]:
            self._frame(replace(self.bounds, x=float(position[0]), y=float(position[1])))
        self._by_keys = True
        self._move(Pointer(self._view(), self._view().to_pixels(position)))

    def release_tool(self) -> None:
        """The rest of a drag in progress does nothing."""
        self._held = None
        self.tool.reset()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._render())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.scale, self.scale)
            if self.is_presenting:
                self._paint_progress(painter)
            if switch := self._switch_at(self._legend_pointer):
                outline(painter, self.look.theme.accent, 1.5)
                painter.drawRoundedRect(switch.box.adjusted(-4, 0, 4, 0), 5, 5)
            if self.hovered is not None:
                light_up(painter, self._links, self.hovered, self.look.theme)
            for pane, view in enumerate(self._views):
                painter.setClipRect(view.box)
                self._paint_overlay(painter, view, self._pointer if pane == self._pane else None)
        self.painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._picture = None
        self._place_answer_bar()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer_at(event.position(), event.modifiers())
        if event.button() == Qt.MouseButton.LeftButton and (anchor := self._anchor_at(pointer.at)):
            self._follow(anchor.target)
        elif event.button() == Qt.MouseButton.LeftButton and (choice := self._choice_at(pointer.at)) is not None:
            self.quiz.choose(choice)
        elif self.is_presenting and self._shows_only_slide and event.button() == Qt.MouseButton.LeftButton:
            self.slide_clicked.emit()
        elif self._held is None and (switch := self._switch_at(pointer.at)):
            self.mark_switched.emit(switch.key, not switch.is_on)
        elif self._held is None and pointer.view.box.contains(pointer.at):
            self._press(pointer, event.button())
        elif self._held is None and (point := self._point_under(pointer)) is not None:
            self._answer_or_inspect(point)
        self.session.activate(self._pane)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer_at(event.position(), event.modifiers())
        self.hovered = self._point_under(pointer) if self._links and self._held is None else None
        self._point_at_legend(pointer.at if self._held is None else None)
        if (self._anchors or self._choice_boxes) and not self._switch_at(self._legend_pointer):
            anchor = self._anchor_at(pointer.at)
            can_click = anchor is not None or self._choice_at(pointer.at) is not None
            self.setCursor(Qt.CursorShape.PointingHandCursor if can_click else self.tool.cursor)
            # A link's words need not tell where it leads.
            self.setToolTip(f"<p>{html.escape(anchor.target)}</p>" if anchor and isinstance(anchor.target, str) else "")
        self._move(pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._held:
            self._release(self._pointer_at(event.position(), event.modifiers()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at_legend(None)
        if self._held is None and not self._by_keys:
            self._pointer = self.hovered = None
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom_at(event.position(), max(1 + event.value(), 0.1))
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers on a touchpad, whose scrolling has phases, pan; with Ctrl they zoom."""
        if event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.modifiers() & _CONTROL:
            if self._held is None and not event.pixelDelta().isNull():
                view = self._pointer_at(event.position(), event.modifiers()).view
                self._pan(view, np.array([event.pixelDelta().x(), event.pixelDelta().y()]) / self.scale)
        elif event.phase() != Qt.ScrollPhase.ScrollMomentum:
            self._zoom_at(event.position(), 1.2 ** (event.angleDelta().y() / 120))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Shift and an arrow move a crosshair; Enter clicks there, and Shift+Enter holds the button for a drag."""
        key, modifiers, view = Qt.Key(event.key()), event.modifiers(), self._view()
        pixel = self._pointer.pixel if self._pointer else view.to_pixels(np.array([view.x, view.y]))
        if key in _ARROWS and modifiers & _CONTROL:
            self._pan(view, -5 * _KEY_STRIDE * np.array(_ARROWS[key]))
        elif key in _ARROWS and modifiers & _SHIFT:
            self._by_keys = True
            moved = pixel + _KEY_STRIDE * np.array(_ARROWS[key])
            self._move(Pointer(view, moved if view.contains(moved[None])[0] else pixel))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._by_keys:
            begins = self._held is None
            if begins:
                self._press(Pointer(view, pixel), Qt.MouseButton.LeftButton)
            if self._held is not None and not (begins and modifiers & _SHIFT):
                self._release(Pointer(view, pixel))
        else:
            event.ignore()

    def _render(self) -> QImage:
        ratio = self.devicePixelRatioF()
        if self._picture is None or self._picture.size() != self.size() * ratio:
            picture = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
            picture.setDevicePixelRatio(ratio)
            active = -1 if self.is_presenting else self.session.active
            shots = [] if self._shows_only_slide else shots_of(self.session)
            heading = heading_of(self.session, self.is_presenting, self.quiz)
            look = replace(self.look, offers_marks=not self.is_presenting or self._legend_pointer is not None)
            slide = slide_of(self.session)
            slide = slide and replace(slide, screen=self._screen)
            stage = Stage(shots, self.bounds, look, heading, active, slide, turns_screens=not self.is_presenting)
            self._anchors, self._choice_boxes = stage.anchors, stage.choice_boxes
            with QPainter(picture) as painter:
                painter.scale(self.scale, self.scale)
                self._views = draw_stage(painter, QSizeF(self.size()) / self.scale, stage) or [_NO_PLOT]
                if shots and (taps := self.quiz.poll.taps):
                    draw_taps(painter, self._views[0], shots[0].plane.positions, taps, look.theme)
            self._links, self._switches, self._picture = stage.links, stage.switches, picture
            if stage.left_out != self.left_out:
                self.left_out = stage.left_out
                QTimer.singleShot(0, self, self.panes_gave_way.emit)  # Not in the middle of painting.
        return self._picture

    def _anchor_at(self, at: QPointF) -> Anchor | None:
        return next((anchor for anchor in self._anchors if self._held is None and anchor.box.contains(at)), None)

    def _choice_at(self, at: QPointF) -> int | None:
        boxes = self._choice_boxes if self._held is None and self.quiz.takes_choice else []
        return next((number for number, box in enumerate(boxes) if box.contains(at)), None)

    def _follow(self, target: str | int) -> None:
        if isinstance(target, str):
            QDesktopServices.openUrl(QUrl(target))
        else:
            self._screen = target
            self.redraw()

    def _follow_page(self) -> None:
        """An edit of the page leaves its slide at the same screen."""
        if self._page != self.session.document.index:
            self._page, self._screen = self.session.document.index, 0
            self.redraw()

    def _switch_at(self, at: QPointF | None) -> Switch | None:
        return None if at is None else next((switch for switch in self._switches if switch.box.contains(at)), None)

    def _point_at_legend(self, at: QPointF | None) -> None:
        """A presentation lists the marks that are off only while the pointer is above the plots."""
        was_there, top = self._legend_pointer is not None, self._views[0].top if self._views else 0
        self._legend_pointer = at if at is not None and at.y() < top else None
        if was_there or self._legend_pointer is not None:
            self.setCursor(Qt.CursorShape.PointingHandCursor if self._switch_at(at) else self.tool.cursor)
        if self.is_presenting and was_there != (self._legend_pointer is not None):
            self.redraw()

    def _paint_overlay(self, painter: QPainter, view: Viewport, pointer: Pointer | None) -> None:
        session, theme = self.session, self.look.theme
        if session.drawn is not None and len(session.drawn.scene) < len(session.scene):
            # Points that are newer than the live result on screen appear at once.
            newer = session.plane.positions[len(session.drawn.scene) :]
            draw_overlay(painter, view.to_pixels(newer), SHADES - 1, 5, theme)
        outline(painter, theme.ink, 2, (0.5, 2))
        radius = 17 if len(session.selection) <= 1 else 11
        circled = {*session.selection[:_MOST_CIRCLED].tolist()} - {self.look.point}
        for x, y in view.to_pixels(session.plane.positions[np.array(list(circled), int)]):
            painter.drawEllipse(QPointF(x, y), radius, radius)
        if self.hovered is not None and self.hovered not in session.selection:
            outline(painter, theme.muted, 1.5)  # Thin and whole, unlike the dotted ring of a selected point.
            painter.drawEllipse(view.to_point(session.plane.positions[self.hovered]), 13, 13)
        if self.quiz.picked or self.quiz.shown_right:
            draw_answer_rings(painter, view.to_pixels(session.plane.positions), self.quiz, theme)
        self.tool.paint(painter, view, pointer, theme)
        has_cards = session.scene.has_pictures or session.scene.names or session.scene.texts
        if pointer is not None and has_cards and self._held is None:
            self._paint_picture(painter, pointer)
        if pointer is not None and self._by_keys:
            outline(painter, theme.ink if self._held is None else theme.alert, 1.5)
            for direction in _ARROWS.values():
                painter.drawLine(pointer.at + QPointF(*direction) * 6, pointer.at + QPointF(*direction) * 20)

    def _paint_picture(self, painter: QPainter, pointer: Pointer) -> None:
        shot = shots_of(self.session)[self._pane]
        point = pointer.nearest(shot.plane.positions, shot.scene.is_labeled)
        is_in_why = self.session.selection.tolist() == [point] and (self.look.why or not self.is_presenting)
        if point is not None and not is_in_why and pointer.view.box.contains(pointer.at):
            painter.setClipping(False)
            at = pointer.view.to_point(shot.plane.positions[point])
            within = QRectF(QPointF(), QSizeF(self.size()) / self.scale)
            if shot.scene.has_pictures:
                draw_card_near(painter, at, within, shot, self.look, point)
            elif shot.scene.texts:
                draw_text_near(painter, at, within, shot, self.look, point)
            else:
                draw_name_near(painter, at, within, shot.scene.names[point], self.look)

    def _paint_progress(self, painter: QPainter) -> None:
        size, player = QSizeF(self.size()) / self.scale, self.session.player
        share = (player.index + 1) / len(player.timeline) if len(player.timeline) else 0
        painter.fillRect(QRectF(0, size.height() - 3, size.width() * share, 3), QColor(self.look.theme.accent))

    def _place_answer_bar(self) -> None:
        self.answer_bar.refresh(self.look.theme)
        if not self.answer_bar.isHidden():
            box = self.views[self.session.active].box
            asked = self._view().to_point(self.session.plane.positions[self.session.asked_point])
            in_the_way = asked.y() > box.center().y()
            top = box.top() * self.scale + 8 if in_the_way else box.bottom() * self.scale - self.answer_bar.height() - 8
            self.answer_bar.move(max(round(box.center().x() * self.scale - self.answer_bar.width() / 2), 0), round(top))

    def _frame(self, bounds: Bounds) -> None:
        self.bounds, self.is_zoomed = bounds, True
        self.redraw()

    def _zoom_at(self, position: QPointF, factor: float) -> None:
        if self._held is None:
            x, y = self._pointer_at(position, Qt.KeyboardModifier.NoModifier).place
            self._frame(self.bounds.zoomed(factor, float(x), float(y)))

    def _pan(self, view: Viewport, pixels: Floats) -> None:
        x, y = self.bounds.x - pixels[0] * view.unit_x, self.bounds.y + pixels[1] * view.unit_y
        self._frame(replace(self.bounds, x=float(x), y=float(y)))

    def _view(self) -> Viewport:
        """During a gesture the last painted one, so that a mouse move never costs a picture."""
        views = self._views if self._held is not None else self.views
        self._pane = min(self._pane, len(views) - 1)
        return views[self._pane]

    def _pointer_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Pointer:
        at, self._by_keys = position / self.scale, False
        if self._held is None:
            self._pane = next((pane for pane, view in enumerate(self.views) if view.box.contains(at)), self._pane)
        return Pointer(self._view(), np.array([at.x(), at.y()]), bool(modifiers & _SHIFT))

    def _point_under(self, pointer: Pointer) -> int | None:
        """On a plot or in a pane."""
        on_plot = pointer.view.box.contains(pointer.at)
        point = self.tool.hit(pointer) if on_plot else linked_point(self._links, pointer.at)
        return point if point is not None and point < len(self.session.scene) else None

    @property
    def _shows_only_slide(self) -> bool:
        """A tool that adds points opens an empty plot beside the slide."""
        return self.session.scene.is_only_slide and not isinstance(self.tool, Place | Spray)

    @property
    def _takes_answers(self) -> bool:
        """In practice no click changes the scene, whatever tool is in hand."""
        is_practice = self.session.player.is_practice
        return not isinstance(self.tool, Pan) and (is_practice or (self.quiz.is_open and isinstance(self.tool, Select)))

    @property
    def _pans(self) -> bool:
        return self._held != Qt.MouseButton.LeftButton or isinstance(self.tool, Pan)

    def _press(self, pointer: Pointer, button: Qt.MouseButton) -> None:
        if self._takes_answers and button == Qt.MouseButton.LeftButton:
            if (point := pointer.nearest(self.session.plane.positions)) is not None:
                self._answer_or_inspect(point)
            return
        self._held, self._pointer = button, pointer
        if not self._pans:
            self.tool.press(pointer)
        self.update()

    def _answer_or_inspect(self, point: int) -> None:
        (self.quiz.pick if self.quiz.is_open else self.session.inspect)(point)

    def _move(self, pointer: Pointer) -> None:
        last, self._pointer = self._pointer or pointer, pointer
        if self._held is not None and self._pans:
            self._pan(pointer.view, pointer.pixel - last.pixel)
        elif self._held is not None:
            self.tool.drag(last, pointer)
        if not self.session.glimpses.is_coming:
            self.update()

    def _release(self, pointer: Pointer) -> None:
        if not self._pans:
            self.tool.release(pointer)
        self._end_gesture()

    def _end_gesture(self) -> None:
        self._held = None
        self.session.document.commit()
        self.update()

    def _reset_tool(self) -> None:
        """A point that a tool was holding may be gone."""
        self.hovered = None
        self.tool.reset()
