"""Tells of the mistakes in a lesson's Markdown, for as long as they are there."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from ..i18n import say, tr
from ..models.following import Following
from .status import Notice


class TextNotice(QWidget):
    def __init__(self, following: Following) -> None:
        super().__init__(visible=False)
        self._following = following
        self.label = Notice()
        self.button = QPushButton()
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.label, 1)
        row.addWidget(self.button)
        self.button.clicked.connect(following.take_file)
        following.changed.connect(self._show)

    def _show(self) -> None:
        messages = [say(message) for message in self._following.messages]
        self.label.tell(messages)
        self.button.setText(tr("Show the file instead"))
        self.button.setToolTip(tr("Undo brings your work back."))
        self.button.setVisible(self._following.has_conflict)
        self.setVisible(bool(messages))
