"""The pseudocode with the current lines lit, and under it the step's formula with its values."""

from PySide6.QtCore import QRectF, QSize, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ssl_core.guide import Guide
from ssl_core.panes import Code
from ssl_core.run_panes import filled_formula

from ..drawing.formula import draw_formula
from ..drawing.look import Look
from ..drawing.panes.context import PaneContext, draw_pane
from ..drawing.shot import Shot
from ..drawing.theme import Theme
from ..i18n import tr
from ..models.session import Session

_FORMULA_HEIGHT = 50
_CALM_MS = 50


class CodePanel(QWidget):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._session, self._theme = session, theme
        self.lit: tuple[int, ...] = ()
        self.formula = ""
        self._guide: Guide | None = None
        self.setAccessibleName(tr("Pseudocode"))
        self.setMinimumSize(280, 160)
        # Typesetting takes two frames, so it waits until nothing moves.
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MS)
        self._calm.timeout.connect(self._show_formula)
        session.changed.connect(self._refresh)
        session.player.changed.connect(self._refresh)
        session.player.blended.connect(self._calm.start)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(340, 330)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(0, 6, 0, -_FORMULA_HEIGHT)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(self._theme.panel))
            on = PaneContext(painter, Shot(self._session.scene, self._session.plane), Look(self._theme), [])
            if self._guide is not None:
                draw_pane(Code(self._guide.pseudocode, self.lit), box, on)
            if self.formula:
                place = QRectF(8, box.bottom() + 3, box.width() - 16, _FORMULA_HEIGHT - 6)
                draw_formula(painter, place, self.formula, self._theme)

    def _refresh(self) -> None:
        session, frame, shown = self._session, self._session.frame, (self._guide, self.lit, self.formula)
        self._guide = session.run.log.guide if session.run else session.guide(session.setup)
        self.lit = frame.lines if frame else ()
        if frame is None or filled_formula(frame) != self.formula:
            self.formula = ""
            self._calm.start()
        if (self._guide, self.lit, self.formula) != shown:
            self.update()

    def _show_formula(self) -> None:
        frame = self._session.frame
        if self._session.document.in_gesture:
            self._calm.start()
        elif frame is not None and self.formula != filled_formula(frame):
            self.formula = filled_formula(frame)
            self.update()
