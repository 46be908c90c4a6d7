"""When an active learner asks and the scene has no hidden truth, the user answers here."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QFrame, QHBoxLayout, QLabel, QPushButton, QWidget

from ..drawing.icons import class_icon, class_label
from ..drawing.theme import Theme
from ..i18n import tr
from ..models.session import Session
from ..styled import styled


class AnswerBar(QFrame):
    def __init__(self, session: Session, canvas: QWidget) -> None:
        super().__init__(canvas)
        styled(self, "answerBar")
        self._session = session
        self._prompt = QLabel()
        self._row = QHBoxLayout(self)
        self._row.addWidget(self._prompt)
        self.buttons = QButtonGroup(self)
        self.buttons.idClicked.connect(session.answer, Qt.ConnectionType.QueuedConnection)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.hide()

    def refresh(self, theme: Theme) -> None:
        point, run = self._session.asked_point, self._session.run
        for button in self.buttons.buttons():
            self.buttons.removeButton(button)
            self._row.removeWidget(button)
            button.hide()
            button.deleteLater()
        self.setVisible(point is not None)
        if point is None or run is None:
            return
        self._prompt.setText(tr("Which class is {point:point}?", point=point))
        for label in run.class_ids.tolist():
            button = QPushButton(class_icon(label, theme), class_label(self._session.scene.classes[label]))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.buttons.addButton(button, label)
            self._row.addWidget(button)
            button.show()
        self.adjustSize()
