"""Tells of the mistakes in a lesson's Markdown, for as long as they are there."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSizePolicy, QWidget

from ..i18n import say, tr
from ..models.following import Following
from ..styled import styled

_MOST_LISTED = 12
_LONGEST = 300


class TextNotice(QWidget):
    def __init__(self, following: Following) -> None:
        super().__init__(visible=False)
        self._following = following
        self.label = styled(QLabel(textFormat=Qt.TextFormat.PlainText, indent=18), "alert")
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.button = QPushButton()
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.label, 1)
        row.addWidget(self.button)
        self.button.clicked.connect(following.take_file)
        following.changed.connect(self._show)

    def _show(self) -> None:
        messages = [say(message)[:_LONGEST] for message in self._following.messages]
        more = tr("(and {n} more)", n=len(messages) - 1) * (len(messages) > 1)
        self.label.setText(" ".join([*messages[:1], more]).strip())
        self.label.setToolTip("".join(f"<p>{html.escape(message)}</p>" for message in messages[:_MOST_LISTED]))
        self.button.setText(tr("Show the file instead"))
        self.button.setToolTip(tr("Undo brings your work back."))
        self.button.setVisible(self._following.has_conflict)
        self.setVisible(bool(messages))
