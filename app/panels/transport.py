"""The bar under the canvas: the player's buttons, the scrubber, speed and detail."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QMenu,
    QPushButton,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..drawing.pens import fill, outline
from ..drawing.theme import Theme
from ..drawing.type import Align, draw_line, elided
from ..i18n import say, tr
from ..models.player import SPEEDS
from ..models.session import Session
from ..models.timeline import LEVEL_NAMES
from ..styled import styled
from .widgets import calm, tip

_BUTTONS = ("back", "play", "forward")
_STOP_COMMANDS = ("stop_here", "write_sentence", "good_stops", "keep_stops", "clear_stops")
_END_ROOM, _STOP_SIZE = 10, 6
_LEVELS = (None, *LEVEL_NAMES)
_STATUS_WIDTH = 170


class Scrubber(QSlider):
    """A click goes straight to its step. Ticks mark notable steps, question marks questions, and triangles stops."""

    stop_toggled = Signal(int)

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._session, self._player, self._theme = session, session.player, theme
        self.setToolTip(tip(tr("Right-click to add or remove a stop for the clicker.")))
        self.setAccessibleName(tr("Timeline"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(120, 38)
        self.valueChanged.connect(session.player.seek)

    def x_of(self, index: float) -> float:
        return _END_ROOM + (self.width() - 2 * _END_ROOM) * index / max(self.maximum(), 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if event.button() == Qt.MouseButton.RightButton:
            near = [stop for stop in self._session.scene.fitting_stops if abs(self.x_of(stop) - x) <= _STOP_SIZE]
            self.stop_toggled.emit(min(near, key=lambda stop: abs(self.x_of(stop) - x), default=self._step_at(x)))
        else:
            self.setValue(self._step_at(x))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.RightButton:
            self.setValue(self._step_at(event.position().x()))

    def _step_at(self, x: float) -> int:
        share = (x - _END_ROOM) / (self.width() - 2 * _END_ROOM)
        return round(min(max(share, 0), 1) * self.maximum())

    def _paint_stops(self, painter: QPainter, top: float) -> None:
        """Stale stops are hollow and red."""
        scene = self._session.scene
        if scene.fitting_stops:
            fill(painter, self._theme.ink)
        else:
            outline(painter, self._theme.alert, 1.5)
        for stop in scene.stops:
            x, bottom = self.x_of(min(stop, self.maximum())), top + 1.5 * _STOP_SIZE
            painter.drawPolygon([QPointF(x, top), QPointF(x + _STOP_SIZE, bottom), QPointF(x - _STOP_SIZE, bottom)])

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, y, x = self._theme, self.height() / 2 + 3, self.x_of(self.value())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for color, end in ((theme.rule, self.width() - _END_ROOM), (theme.accent, x)):
                fill(painter, color)
                painter.drawRoundedRect(QRectF(_END_ROOM, y - 2.5, end - _END_ROOM, 5), 2.5, 2.5)
            if not self.isEnabled():
                return
            fill(painter, theme.muted)
            spacing = (self.width() - 2 * _END_ROOM) / max(self.maximum(), 1)
            for tick in np.unique(np.round(np.array(self._player.notable) * spacing)):
                painter.drawRect(QRectF(_END_ROOM + tick - 1, y + 5, 2, 7))
            self._paint_stops(painter, y + 6)
            for step in self._player.questions:
                box = QRectF(self.x_of(step) - 10, 0, 20, y - 7)
                draw_line(painter, box, "?", 14, theme.alert, Align.AlignHCenter, bold=True)
            fill(painter, theme.accent)
            painter.drawEllipse(QPointF(x, y), 7.5, 7.5)
            if self.hasFocus():
                outline(painter, theme.ink, 1.5)
                painter.drawEllipse(QPointF(x, y), 9, 9)


class Transport(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction], theme: Theme) -> None:
        super().__init__()
        styled(self, "bar")
        self._session, self._player = session, session.player
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.buttons = {name: self._button(actions[name]) for name in _BUTTONS}
        self.buttons["play"].setObjectName("play")
        self.scrubber = Scrubber(session, theme)
        self.stops = QPushButton()
        self.stops.setMenu(QMenu(self.stops))
        self.stops.menu().addActions([actions[name] for name in _STOP_COMMANDS])
        self.position, self.upcoming = QLabel(), styled(QLabel(), "small")
        self.pace = QPushButton()
        self.pace.setToolTip(tip(tr("Speed, level of detail and loop")))
        self.pace.setMenu(QMenu(self.pace))
        self._speeds = self._choices([f"{speed:g}×" for speed in SPEEDS])
        self._levels = self._choices([tr("Automatic"), *map(say, LEVEL_NAMES.values())])
        self.pace.menu().addAction(actions["loop"])
        calm(self.pace, self.stops)
        status = QVBoxLayout()
        status.setSpacing(0)
        for label in (self.position, self.upcoming):
            label.setFixedWidth(_STATUS_WIDTH)
            status.addWidget(label)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 2, 8, 2)
        row.setSpacing(4)
        for button in self.buttons.values():
            row.addWidget(button)
        row.addWidget(self.scrubber, 1)
        row.addLayout(status)
        for widget in (self.stops, self.pace):
            row.addWidget(widget)
        session.player.changed.connect(self._refresh)
        session.changed.connect(self._refresh)
        self._refresh()

    @staticmethod
    def _button(action: QAction) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setIconSize(QSize(22, 22))
        button.setDefaultAction(action)
        return button

    def _configure(self) -> None:
        speed, level = (group.actions().index(group.checkedAction()) for group in (self._speeds, self._levels))
        self._player.configure(SPEEDS[speed], self._player.loops, _LEVELS[level])

    def _choices(self, names: list[str]) -> QActionGroup:
        menu, group = self.pace.menu(), QActionGroup(self)
        for name in names:
            group.addAction(menu.addAction(name)).setCheckable(True)
        menu.addSeparator()
        group.triggered.connect(self._configure)
        return group

    def _refresh(self) -> None:
        player, length, run = self._player, len(self._player.timeline), self._session.run
        with QSignalBlocker(self.scrubber):
            self.scrubber.setMaximum(max(length - 1, 0))
            self.scrubber.setValue(player.index)
        self.scrubber.setEnabled(length > 0)
        self.scrubber.update()
        scene = self._session.scene
        self.stops.setText(tr("Stale stops") if scene.has_stale_stops else tr("Stops"))
        self._speeds.actions()[SPEEDS.index(player.speed)].setChecked(True)
        (level := self._levels.actions()[_LEVELS.index(player.level)]).setChecked(True)
        unusual = [level.text()] * (player.level is not None) + [tr("Loop")] * player.loops
        self.pace.setText(", ".join([tr("Speed {speed:g}×", speed=player.speed), *unusual]))
        position = tr("step {i} / {n}", i=player.index + 1, n=length) + "…" * player.is_growing
        self.position.setText(position if length else "")
        following = player.next_index
        if player.owes_answer:
            upcoming = tr("Next: the answer")
        elif self._session.asked_point is not None:
            upcoming = tr("Waiting for your answer")
        elif run is not None and following is not None and following < len(run.log):
            upcoming = tr("Next: {step}", step=tr(run.log.kind(following).name))
        else:
            upcoming = tr("The end") if length and following is None and not player.is_growing else ""
        self.upcoming.setText(elided(upcoming, 13, _STATUS_WIDTH))
