"""The pseudocode with the current lines lit, and under it the objective and the step's formula with their values."""

from PySide6.QtCore import QRectF, QSize, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ssl_core.own.description import source_lines
from ssl_core.panes import Code, Formula, Objective
from ssl_core.teaching.run_panes import code_pane, filled_formula

from ..drawing.boxes import cut_bottom
from ..drawing.look import Look
from ..drawing.panes.context import PaneContext, draw_pane
from ..drawing.shot import Shot
from ..drawing.shot_panes import moment_of, repeats
from ..drawing.theme import Theme
from ..i18n import tr
from ..models.session import Session

_FORMULA_HEIGHT, _OBJECTIVE_HEIGHT, _CODE_LINE = 60, 90, 22
_SCALE = 0.875
"""The panel is read from close by, so its letters may be smaller than a stage's."""
_CALM_MS = 50


class CodePanel(QWidget):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._session, self._theme = session, theme
        self.code = Code(())
        self.formula = ""
        self.objective: Objective | None = None
        self._shown: object = None
        self.shows_code = self.shows_formulas = True
        self.setAccessibleName(tr("Pseudocode"))
        self.setMinimumSize(280, 160)
        # The objective can take long to work out, so it waits until nothing moves.
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MS)
        self._calm.timeout.connect(self._show_formulas)
        session.changed.connect(self._refresh)
        session.player.changed.connect(self._refresh)
        session.player.blended.connect(self._calm.start)
        self._refresh()

    @property
    def lit(self) -> tuple[int, ...]:
        return tuple(self.code.lit)

    def show_parts(self, code: bool, formulas: bool) -> None:
        if (code, formulas) != (self.shows_code, self.shows_formulas):
            self.shows_code, self.shows_formulas = code, formulas
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(340, 330)

    def paintEvent(self, event: QPaintEvent) -> None:
        box, session = QRectF(0, 6, self.width() / _SCALE, self.height() / _SCALE - 6), self._session
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(self._theme.panel))
            on = PaneContext(painter, Shot(session.scene, session.plane, session.run), Look(self._theme), [])
            painter.scale(_SCALE, _SCALE)
            lines = len(self.code.lines) * self.shows_code
            if self.shows_formulas and (self.formula or not session.setup.is_own):
                place = cut_bottom(box, _FORMULA_HEIGHT).adjusted(8, 3, -8, -3)
                if not (self.objective and repeats(self.formula, self.objective) and self._has_room(box, lines)):
                    draw_pane(Formula(self.formula), place, on)
            if self.shows_formulas and self.objective and self._has_room(box, lines):
                draw_pane(self.objective, cut_bottom(box, _OBJECTIVE_HEIGHT).adjusted(4, 4, -4, 0), on)
            if lines:
                draw_pane(self.code, box, on)

    @staticmethod
    def _has_room(box: QRectF, lines: int) -> bool:
        """For the objective, beneath so many lines of code."""
        return box.height() >= _CODE_LINE * lines + _OBJECTIVE_HEIGHT

    def _refresh(self) -> None:
        session, frame, lines = self._session, self._session.frame, self.code.lines
        if session.run and frame:
            self.code = code_pane(session.run.log.guide, session.run.log.params, frame.lines)
        elif session.setup.code is not None and (line := self._failed_line()):
            source = source_lines(session.setup.code.split("\n"))
            self.code = Code(tuple(source), [place for place, each in enumerate(source, 1) if each.number == line])
        elif guide := session.guide(session.setup):
            values = {**session.defaults(session.setup), **session.setup.params}
            idle = {spec.name for spec in guide.params if spec.unless and spec.unless(session.scene, values)}
            self.code = code_pane(guide, {name: value for name, value in values.items() if name not in idle})
        else:
            self.code = Code(())
        if frame is None or filled_formula(frame) != self.formula:
            self.formula = ""
        if frame is None or lines != self.code.lines:
            self.objective = None
        # After an edit the old run stays for a moment, and working on it again would hold up the new one.
        shown = (self.code.lines, self.lit, frame, session.run and len(session.run.log), session.setup)
        if shown != self._shown:
            self._shown = shown
            self._calm.start()
            self.update()

    def _failed_line(self) -> int | None:
        """Where the user's file failed before it made any step."""
        error = self._session.shown.errors[self._session.active] if self._session.shown else None
        return error.values.get("line") if error else None

    def _show_formulas(self) -> None:
        session, frame = self._session, self._session.frame
        if session.document.in_gesture:
            self._calm.start()
        elif session.shown and session.run and frame:
            self.formula = filled_formula(frame)
            moment = moment_of(session.shown.scene, session.plane, session.run, frame.index)
            self.objective = session.run.log.algorithm.objective(moment)
            self.update()
