"""The bar under the canvas: the player's buttons, the scrubber, speed and detail."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QSlider, QToolButton, QVBoxLayout, QWidget

from ..drawing.pens import fill, outline
from ..drawing.theme import Theme
from ..drawing.type import Align, draw_line, elided
from ..i18n import say, tr
from ..models.player import SPEEDS, Player
from ..models.session import Session
from ..models.timeline import LEVEL_NAMES
from ..styled import styled
from .widgets import calm

_BUTTONS = ("first", "back", "play", "forward", "next_round", "last")
_END_ROOM = 10
_STATUS_WIDTH = 170


class Scrubber(QSlider):
    """A click goes straight to its step. Ticks mark the notable steps, and a question mark each question."""

    def __init__(self, player: Player, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._player, self._theme = player, theme
        self.setAccessibleName(tr("Timeline"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(120, 38)
        self.valueChanged.connect(player.seek)

    def x_of(self, index: float) -> float:
        return _END_ROOM + (self.width() - 2 * _END_ROOM) * index / max(self.maximum(), 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - _END_ROOM) / (self.width() - 2 * _END_ROOM)
        self.setValue(round(share * self.maximum()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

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
        self._session, self._player, self._loop = session, session.player, actions["loop"]
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.buttons = {name: self._button(actions[name]) for name in _BUTTONS}
        self.buttons["play"].setObjectName("play")
        self.scrubber = Scrubber(session.player, theme)
        self.position, self.upcoming = QLabel(), styled(QLabel(), "small")
        self.speed, self.level = QComboBox(), QComboBox()
        self.speed.setToolTip(tr("Speed"))
        self.level.setToolTip(tr("Level of detail"))
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.level.addItems([say(name) for name in LEVEL_NAMES.values()])
        calm(self.speed, self.level)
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
        for widget in (self.level, self.speed, self._button(self._loop)):
            row.addWidget(widget)
        self.speed.activated.connect(self._configure)
        self.level.activated.connect(self._configure)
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
        level = list(LEVEL_NAMES)[self.level.currentIndex()]
        self._player.configure(SPEEDS[self.speed.currentIndex()], self._player.loops, level)

    def _refresh(self) -> None:
        player, length, run = self._player, len(self._player.timeline), self._session.run
        with QSignalBlocker(self.scrubber):
            self.scrubber.setMaximum(max(length - 1, 0))
            self.scrubber.setValue(player.index)
        self.scrubber.setEnabled(length > 0)
        self.scrubber.update()
        self.speed.setCurrentIndex(SPEEDS.index(player.speed))
        self.level.setCurrentIndex(list(LEVEL_NAMES).index(player.level))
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
