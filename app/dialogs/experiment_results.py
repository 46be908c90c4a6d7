"""An experiment's report in the dialog: the table, and accuracy against the number of labels."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from ssl_core.experiments.report import Report, cells_of, headings
from ssl_core.experiments.scores import Scores

from ..drawing.theme import Theme
from ..drawing.type import Align, draw_line
from ..export.curve import draw_curves
from ..i18n import say, tr, translate

_GAIN, _INTERVAL = 4, 5


class ResultsTable(QTableWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__(0, len(headings()))
        self._theme = theme
        self.setAccessibleName(tr("Results"))
        self.setHorizontalHeaderLabels([say(text) for text in headings()])
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def show_report(self, report: Report | None, titles: Mapping[str, str]) -> None:
        self.clearSpans()
        self.setRowCount(0)
        for result in report.results if report else ():
            top, scored = self.rowCount(), result.scored()
            self.setRowCount(top + max(len(scored), 1))
            self.setItem(top, 0, QTableWidgetItem(titles[result.algorithm]))
            if len(scored) > 1:
                self.setSpan(top, 0, len(scored), 1)
            if not scored:
                self.setItem(top, 1, QTableWidgetItem(tr("Did not finish")))
            for row, (name, scores) in enumerate(scored, top):
                self._show_scores(row, name, scores)

    def _show_scores(self, row: int, name: str, scores: Scores) -> None:
        low, high = scores.gain_low, scores.gain_high
        excludes_zero = low is not None and high is not None and (low > 0 or high < 0)
        for c, words in enumerate(cells_of(name, scores, translate), 1):
            item = QTableWidgetItem(words.replace("-", "−") if c > 1 else words)
            if c > 1:
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if c in (_GAIN, _INTERVAL) and excludes_zero:
                bold = self.font()
                bold.setBold(True)
                item.setFont(bold)
                item.setForeground(QColor(self._theme.accent if scores.gain > 0 else self._theme.alert))
            self.setItem(row, c, item)


class CurveView(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._report: Report | None = None
        self._titles: Mapping[str, str] = {}
        self._scored_on = "unlabeled"

    def show_report(self, report: Report | None, titles: Mapping[str, str], scored_on: str) -> None:
        self._report, self._titles, self._scored_on = report, titles, scored_on
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            box = QRectF(self.rect())
            if self._report and self._report.curve:
                draw_curves(painter, box, self._report, self._scored_on, self._theme, self._titles)
            else:
                painter.fillRect(box, QColor(self._theme.paper))
                words = tr("The curve appears when an experiment with label counts has finished.")
                draw_line(painter, box, words, 15, self._theme.muted, Align.AlignHCenter)
