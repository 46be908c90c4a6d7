"""The lecturer's own sentence for one stop."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from ssl_core.scenes.editing import Wordbooks
from ssl_core.scenes.scene import Lesson

from ..i18n import language, tr
from ..styled import styled
from .form_dialog import FormDialog
from .plain import plain_label


class SentenceDialog(FormDialog):
    """Like the dialog for a page, it changes only the current language's words. `usual` is the algorithm's."""

    edited = Signal()

    def __init__(self, parent: QWidget, lesson: Lesson, index: int, step: int, usual: str) -> None:
        super().__init__(parent, tr("My sentence for step {i}", i=step + 1))
        self._lesson, self._index, self._step = lesson, index, step
        self._original = next((said.words for said in lesson.scenes[index].sentences if said.step == step), "")
        self.words = QLineEdit(lesson.as_written(self._original, language()).strip())
        self.words.setMinimumWidth(560)
        self.words.textChanged.connect(self.edited)
        advice = tr("Leave it empty for the algorithm's sentence. A formula goes between dollar signs: $C_u$.")
        self.form.addRow(tr("In place of"), plain_label(usual, wrap=True))
        self.form.addRow(tr("Say"), self.words)
        self.form.addRow("", styled(plain_label(advice), "muted"))
        self.words.setFocus()
        self.resize(self.sizeHint().width(), self.heightForWidth(self.sizeHint().width()))

    @property
    def lesson(self) -> Lesson:
        books, scenes = Wordbooks(self._lesson), list(self._lesson.scenes)
        words = books.rewrite(self._original, self.words.text(), language())
        scenes[self._index] = scenes[self._index].with_sentence(self._step, words)
        return replace(self._lesson, scenes=tuple(scenes), translations=books.books)
