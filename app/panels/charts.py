"""The algorithm's own curves and the accuracy, with a cursor at the current step. A click seeks."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from ssl_core.teaching.run_panes import charts_of

from ..drawing.theme import Theme
from ..i18n import say, tr
from ..models.session import Session
from .widgets import plain_label

if TYPE_CHECKING:
    from .chart_view import ChartView

_REDRAW_MS = 120


class ChartsPanel(QScrollArea):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._session, self._theme = session, theme
        self.views: list[ChartView] = []
        self._empty = plain_label(tr("The curves appear after a run."), "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        content = QWidget()
        self._column = QVBoxLayout(content)
        self.setWidget(content)
        self._column.setContentsMargins(0, 2, 0, 2)
        self._column.setSpacing(0)
        self._column.addWidget(self._empty)
        self._later = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._later.timeout.connect(self._redraw)
        self._shown: object = None
        session.changed.connect(self._schedule)
        session.player.changed.connect(self._move_cursor)
        self._schedule()

    def _schedule(self) -> None:
        """Only for other curves. Drawing the old ones again after an edit would hold up its picture."""
        session = self._session
        runs = session.shown.playable if session.shown else []
        shown = (session.active, [(run, len(run.log)) for run in runs])
        if shown != self._shown and not self._later.isActive():
            self._later.start()
        self._shown = shown

    def _redraw(self) -> None:
        session, length = self._session, len(self._session.player.timeline)
        charts = charts_of(session.shown.runs, session.active) if session.shown and session.run else []
        while len(self.views) < len(charts):
            from .chart_view import ChartView  # Loading pyqtgraph would hold up the window's first picture.

            self.views.append(ChartView(self._theme))
            self.views[-1].clicked.connect(self._session.player.seek)
            self._column.addWidget(self.views[-1], 1)
        for place, view in enumerate(self.views):
            view.setVisible(place < len(charts))
        for view, chart in zip(self.views, charts, strict=False):
            view.show_curves(say(chart.title), chart.series, length, chart.is_share)
            view.shade(chart.shaded(length))
        self._empty.setVisible(not charts)
        self._move_cursor()

    def _move_cursor(self) -> None:
        for view in self.views:
            if not view.isHidden():
                view.show_step(self._session.player.index)
