"""Tells of the mistakes in a lesson's Markdown, for as long as they are there, or else of how its data was read."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from ..i18n import say, tr
from ..models.following import Following
from ..styled import styled
from .status import Line, Notice


class TextNotice(QWidget):
    def __init__(self, following: Following) -> None:
        super().__init__(visible=False)
        self._following = following
        self.label, self.remarks = Notice(), styled(Line(), "muted")
        self.button = QPushButton()
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.label, 1)
        row.addWidget(self.remarks, 1)
        row.addWidget(self.button)
        self.button.clicked.connect(following.take_file)
        following.changed.connect(self._show)

    def _show(self) -> None:
        messages = [say(message) for message in self._following.messages]
        remarks = [] if messages else [say(remark) for remark in self._following.remarks]
        self.label.tell(messages)
        self.remarks.tell(remarks)
        self.button.setText(tr("Show the file instead"))
        self.button.setToolTip(tr("Undo brings your work back."))
        self.button.setVisible(self._following.has_conflict)
        self.setVisible(bool(messages or remarks))
