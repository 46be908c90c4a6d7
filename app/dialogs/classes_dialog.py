"""Renaming the classes."""

from PySide6.QtWidgets import QFormLayout, QFrame, QLabel, QLineEdit, QScrollArea, QWidget

from ..drawing.icons import class_icon
from ..drawing.theme import Theme
from ..i18n import tr
from .form_dialog import FormDialog


class ClassesDialog(FormDialog):
    def __init__(self, parent: QWidget, names: tuple[str, ...], theme: Theme) -> None:
        super().__init__(parent, tr("Rename the classes"))
        self.boxes = [QLineEdit(name) for name in names]
        content = QWidget()
        rows = QFormLayout(content)
        for label, box in enumerate(self.boxes):
            rows.addRow(QLabel(pixmap=class_icon(label, theme).pixmap(24)), box)
            box.textEdited.connect(self._check)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setMinimumWidth(300)
        scroll.setWidget(content)
        self.form.addRow(scroll)
        self.boxes[0].setFocus()
        self.boxes[0].selectAll()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(box.text().strip() for box in self.boxes)

    def _check(self) -> None:
        are_distinct = all(self.names) and len(set(self.names)) == len(self.names)
        self.object_to("" if are_distinct else tr("Each class needs a name of its own."))
