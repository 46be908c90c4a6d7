"""A question's choices: a line for each, with a box to tick if it is right, and an empty line for one more."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from ssl_core.scenes.scene import CHOICE_LETTERS, MOST_CHOICES, Question

from ..i18n import tr


class ChoiceLine(NamedTuple):
    words: QLineEdit
    is_right: QCheckBox
    original: str
    """As the lesson has it, in its own language."""


class ChoicesEditor(QWidget):
    changed = Signal()

    def __init__(self, question: Question, shown: Callable[[str], str]) -> None:
        super().__init__()
        self.lines: list[ChoiceLine] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setVerticalSpacing(0)
        for number, original in enumerate([*question.choices, *[""] * MOST_CHOICES][:MOST_CHOICES]):
            line = ChoiceLine(QLineEdit(shown(original)), QCheckBox(tr("right")), original)
            line.words.setAccessibleName(tr("Choice {letter}", letter=CHOICE_LETTERS[number]))
            line.words.setPlaceholderText(tr("Add a choice"))
            line.words.setCursorPosition(0)
            line.is_right.setToolTip(tr("With none ticked, the question is a poll."))
            line.is_right.setChecked(number in question.right)
            line.words.textChanged.connect(self._take_edit)
            line.is_right.toggled.connect(self._take_edit)
            grid.addWidget(line.words, number, 0)
            grid.addWidget(line.is_right, number, 1)
            self.lines.append(line)
        self._take_edit()

    @property
    def filled(self) -> list[ChoiceLine]:
        return [line for line in self.lines if line.words.text().strip()]

    @property
    def right(self) -> tuple[int, ...]:
        return tuple(number for number, line in enumerate(self.filled) if line.is_right.isChecked())

    @property
    def in_tab_order(self) -> list[QWidget]:
        return [widget for line in self.lines for widget in (line.words, line.is_right)]

    def _take_edit(self) -> None:
        filled = self.filled
        count = self.lines.index(filled[-1]) + 2 if filled else 1
        for number, line in enumerate(self.lines):
            is_shown = number < count or line.words.hasFocus()
            line.words.setHidden(not is_shown)
            line.is_right.setHidden(not is_shown or not filled)
            line.is_right.setEnabled(line in filled)
        self.changed.emit()
