"""The status bar's rows: one for each kind of lasting fault, and one for the passing message or the tool's hint."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QStatusBar, QVBoxLayout, QWidget

from ..i18n import tr
from ..styled import styled

_MOST_LISTED = 12
_LONGEST = 300


class Line(QLabel):
    """However long its words are, it never widens the window."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, indent=6)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def tell(self, messages: Sequence[str]) -> None:
        """The tooltip has those that find no room."""
        more = tr("(and {n} more)", n=len(messages) - 1) * (len(messages) > 1)
        self.setText(" ".join([*(first[:_LONGEST] for first in messages[:1]), more]).strip())
        self.setToolTip("".join(f"<p>{html.escape(each[: 3 * _LONGEST])}</p>" for each in messages[:_MOST_LISTED]))
        self.setVisible(bool(messages))


class Notice(Line):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "alert")
        self.hide()


class StatusRows(QWidget):
    def __init__(self, bar: QStatusBar, notices: Sequence[QWidget]) -> None:
        super().__init__()
        self.hint, self.message = styled(Line(), "muted"), Line()
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(2)
        for row in (*notices, self.hint, self.message):
            rows.addWidget(row)
        self._show("")
        bar.messageChanged.connect(self._show)
        bar.setSizeGripEnabled(False)
        bar.addPermanentWidget(self, 1)

    def _show(self, words: str) -> None:
        self.message.tell([words] if words else [])
        self.hint.setVisible(not words)
