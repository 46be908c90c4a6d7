"""Writing a lesson: its title, and the title, notes and questions of the scene on screen."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QTableWidget,
    QWidget,
)

from ssl_core.scenes.scene import Lesson, Question

from ..i18n import language, tr
from .form_dialog import FormDialog
from .plain import spin_box
from .prompts import Button, ask_to_save

_ATTACH, _REMOVE = 3, 4


@dataclass
class _Row:
    step: QSpinBox
    prompt: QLineEdit
    answer: QLineEdit
    run: str


class LessonDialog(FormDialog):
    """It shows a translated lesson in the current language, and keeps the original of what is left unchanged."""

    def __init__(self, parent: QWidget, lesson: Lesson, index: int, step: int) -> None:
        super().__init__(parent, tr("Write notes and questions"))
        self._lesson, self._index, self._step = lesson, index, step
        self._originals: dict[str, str] = {}
        scene = lesson.scenes[index]
        self.lesson_title, self.summary, self.scene_title = (
            QLineEdit(self._shown(words)) for words in (lesson.title, lesson.summary, scene.title)
        )
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.notes.setPlainText(self._shown(scene.notes))
        self.questions = QTableWidget(0, 5)
        self.questions.setTabKeyNavigation(False)
        self.questions.setHorizontalHeaderLabels([tr("Step"), tr("Question"), tr("Answer"), "", ""])
        self.questions.verticalHeader().hide()
        self.questions.setColumnWidth(0, 80)
        for column in (1, 2):
            self.questions.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.questions.horizontalHeader().setSectionResizeMode(_ATTACH, QHeaderView.ResizeMode.ResizeToContents)
        self.questions.setColumnHidden(_ATTACH, not scene.stale_questions)
        self._rows: list[_Row] = []
        self.add = QPushButton(tr("Add a question at step {i}", i=step + 1), autoDefault=False)
        self.add.clicked.connect(self._add_question)
        hint = QHBoxLayout()
        hint.addWidget(self.add)
        hint.addStretch()
        self.truth = QCheckBox(tr("Open with the truth shown"))
        self.truth.setChecked(scene.shows_truth)
        hint.addWidget(self.truth)
        self.form.addRow(tr("Lesson title"), self.lesson_title)
        self.form.addRow(tr("Summary"), self.summary)
        self.form.addRow(tr("Scene title"), self.scene_title)
        self.form.addRow(tr("Notes"), self.notes)
        self.form.addRow(tr("Questions to ask"), self.questions)
        self.form.addRow("", hint)
        if scene.stale_questions:
            advice = tr("A stale question belongs to another run. Undo the change, or move it and check its answer.")
            self.form.addRow("", QLabel(advice))
        for question in scene.questions:
            self._add_row(question)
        self.resize(1100, 560)
        self.lesson_title.setFocus()
        self._as_opened = self._typed()

    @property
    def lesson(self) -> Lesson:
        """A question whose words were cleared is left out."""
        questions = [
            Question(row.step.value() - 1, self._written(row.prompt.text()), self._written(row.answer.text()), row.run)
            for row in self._rows
            if row.prompt.text().strip()
        ]
        scenes = list(self._lesson.scenes)
        scenes[self._index] = replace(
            scenes[self._index],
            shows_truth=self.truth.isChecked(),
            title=self._written(self.scene_title.text()),
            notes=self._written(self.notes.toPlainText()),
            questions=tuple(sorted(questions, key=lambda question: question.step)),
        )
        title, summary = self._written(self.lesson_title.text()), self._written(self.summary.text())
        return replace(self._lesson, scenes=tuple(scenes), title=title, summary=summary)

    def reject(self) -> None:
        """Esc is easily pressed, and typed words have no undo."""
        if self._typed() == self._as_opened or (answer := ask_to_save(self, tr("This text"))) == Button.Discard:
            super().reject()
        elif answer == Button.Save and self.problem.isHidden():
            self.accept()

    def _typed(self) -> list[str]:
        boxes = [self.lesson_title, self.summary, self.scene_title]
        boxes += [box for row in self._rows for box in (row.prompt, row.answer) if box.text()]
        return [self.notes.toPlainText(), *(box.text() for box in boxes)]

    def _shown(self, words: str) -> str:
        shown = self._lesson.in_language(words, language())
        self._originals[shown] = words
        return shown

    def _written(self, words: str) -> str:
        return self._originals.get(words, words.strip())

    def _add_row(self, question: Question) -> QLineEdit:
        step = spin_box(1, 10**7, min(question.step, 10**7) + 1)
        prompt = QLineEdit(self._shown(question.prompt))
        answer = QLineEdit(self._shown(question.answer))
        row = self.questions.rowCount()
        self.questions.insertRow(row)
        remove = QPushButton(tr("Remove"), autoDefault=False)
        remove.clicked.connect(prompt.clear)
        remove.clicked.connect(lambda: self.questions.hideRow(row))
        for column, editor in enumerate((step, prompt, answer)):
            self.questions.setCellWidget(row, column, editor)
        self.questions.setCellWidget(row, _REMOVE, remove)
        for box in (prompt, answer):
            box.setCursorPosition(0)
        step.valueChanged.connect(lambda: self._move(row))
        prompt.textChanged.connect(self._check)
        self._rows.append(_Row(step, prompt, answer, question.run))
        if not self._fits(self._rows[row]):
            step.setEnabled(False)
            attach = QPushButton(tr("Stale: ask at step {i}", i=self._step + 1), autoDefault=False)
            attach.clicked.connect(lambda: self._attach(row))
            self.questions.setCellWidget(row, _ATTACH, attach)
        return prompt

    def _fits(self, row: _Row) -> bool:
        return not row.run or self._lesson.scenes[self._index].has_run(row.run)

    def _move(self, number: int) -> None:
        """The new step is one of the present run, with all the answers that an active learner has had by now."""
        self._rows[number].run = ""
        self._check()

    def _attach(self, number: int) -> None:
        row = self._rows[number]
        row.step.setEnabled(True)
        row.step.setValue(self._step + 1)
        row.step.setFocus()
        self.questions.removeCellWidget(number, _ATTACH)
        self._move(number)

    def _add_question(self) -> None:
        self._add_row(Question(self._step, "")).setFocus()

    def _check(self) -> None:
        steps = [row.step.value() for row in self._rows if row.prompt.text().strip() and self._fits(row)]
        self.object_to(tr("A step can carry only one question.") * (len(set(steps)) < len(steps)))
