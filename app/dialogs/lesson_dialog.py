"""Writing a lesson: its title, and the title, slide, notes and questions of the page on screen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QTableWidget,
    QTabWidget,
    QWidget,
)

from ssl_core.scenes.editing import Wordbooks
from ssl_core.scenes.macros import definitions_in
from ssl_core.scenes.scene import Lesson, Question
from ssl_core.teaching.practice import nearest_steps_to_ask, right_points

from ..drawing.formula_faults import faults_in
from ..drawing.stage import Stage
from ..i18n import LANGUAGES, language, say, tr
from ..styled import styled
from .choices_editor import ChoicesEditor
from .form_dialog import FormDialog
from .plain import plain_label, spin_box
from .prompts import Button, ask_to_save
from .slide_editor import SlideEditor

_STEP, _PROMPT, _ANSWER, _POINTS, _ATTACH, _REMOVE, _CHOICES = range(7)
_MOST_POINTS_TO_CLICK = 9
_TYPING_PAUSE_MS = 250


@dataclass
class _Row:
    step: QSpinBox
    prompt: QLineEdit
    answer: QLineEdit
    choices: ChoicesEditor
    points: QSpinBox
    run: str
    as_opened: Question
    is_removed: bool = False

    @property
    def boxes(self) -> list[QLineEdit]:
        return [self.prompt, self.answer, *(line.words for line in self.choices.filled)]


class LessonDialog(FormDialog):
    """It shows a translated lesson in the current language, and changes only that language's words.

    `stage` is the page as the window shows it, at `step`. Pictures are looked for in `folder` first.
    """

    edited = Signal()

    def __init__(self, parent: QWidget, lesson: Lesson, index: int, step: int, stage: Stage, folder: Path) -> None:
        super().__init__(parent, tr("Write this page"))
        self._lesson, self._index, self._step = lesson, index, step
        self._log = next((shot.run.log for shot in stage.shots if shot.run), None)
        scene = lesson.scenes[index]
        self.lesson_title, self.summary, self.scene_title = (
            QLineEdit(self._shown(words)) for words in (lesson.title, lesson.summary, scene.title)
        )
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.notes.setPlainText(self._shown(scene.notes))
        self.slide = SlideEditor(self._shown(scene.slide), scene.images, stage, folder)
        self.slide.title_page.setChecked(scene.title_page)
        self.warning = styled(plain_label(wrap=True), "alert")
        self._rows: list[_Row] = []
        self._offered: list[tuple[_Row, int]] = []
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._review)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.slide, tr("Slide"))
        self.tabs.addTab(self._notes_and_questions(), tr("Notes and questions"))
        whole = QHBoxLayout()
        whole.addWidget(self.lesson_title, 2)
        whole.addWidget(QLabel(tr("Summary")))
        whole.addWidget(self.summary, 3)
        self.form.addRow(tr("Lesson title"), whole)
        self.form.addRow(tr("Page title"), self.scene_title)
        self.form.addRow(self.tabs)
        asked = (words for question in scene.questions for words in question.words)
        originals = (lesson.title, lesson.summary, scene.title, scene.slide, scene.notes, *asked)
        if any(map(Wordbooks(lesson).translations_of, originals)):
            advice = tr(
                "You are changing the words shown in {name}. Other languages keep theirs.", name=LANGUAGES[language()]
            )
            self.form.addRow(styled(QLabel(advice), "muted"))
        self.form.addRow(self._messages())
        for question in scene.questions:
            self._add_row(question)
        for box in (self.lesson_title, self.summary, self.scene_title):
            box.setCursorPosition(0)
        for editor in (self.lesson_title, self.summary, self.scene_title, self.notes, self.slide.text):
            editor.textChanged.connect(self._take_edit)
        for switch in (self.truth, self.slide.title_page):
            switch.toggled.connect(self._take_edit)
        self.resize(1140, 620)
        self.tabs.setCurrentIndex(0 if scene.slide or scene.title_page else 1)
        (self.slide.text if scene.slide else self.scene_title).setFocus()
        self._as_opened = self._entered()
        self._check()
        self._review()

    @property
    def lesson(self) -> Lesson:
        lesson, scene, books = self._lesson, self._lesson.scenes[self._index], Wordbooks(self._lesson)
        written = partial(books.rewrite, language=language())
        questions = [
            replace(
                row.as_opened,
                step=row.step.value() - 1,
                prompt=written(row.as_opened.prompt, row.prompt.text()),
                answer=written(row.as_opened.answer, row.answer.text()),
                run=row.run,
                points=row.points.value(),
                choices=tuple(written(line.original, line.words.text()) for line in row.choices.filled),
                right=row.choices.right,
            )
            for row in self._filled_rows()
        ]
        scene = replace(
            scene,
            shows_truth=self.truth.isChecked(),
            title=written(scene.title, self.scene_title.text()),
            notes=written(scene.notes, self.notes.toPlainText()),
            slide=written(scene.slide, self.slide.text.toPlainText()),
            images=self.slide.images,
            title_page=self.slide.title_page.isChecked(),
            questions=tuple(sorted(questions, key=lambda question: question.step)),
        )
        scenes = list(lesson.scenes)
        scenes[self._index] = books.without_unused_pictures(scene)
        title, summary = written(lesson.title, self.lesson_title.text()), written(lesson.summary, self.summary.text())
        return replace(lesson, scenes=tuple(scenes), title=title, summary=summary, translations=books.books)

    def start_with_slide(self) -> None:
        self.tabs.setCurrentWidget(self.slide)
        self.scene_title.setFocus()

    def reject(self) -> None:
        """Esc is easily pressed, and typed words have no undo."""
        if self._entered() == self._as_opened or (answer := ask_to_save(self, tr("This text"))) == Button.Discard:
            super().reject()
        elif answer == Button.Save and self.problem.isHidden():
            self.accept()

    def _messages(self) -> QWidget:
        """A strip that keeps its height while it is empty, so that nothing moves under the pointer."""
        strip = QWidget()
        strip.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.offers = [QPushButton(autoDefault=False) for _ in range(2)]
        row = QHBoxLayout(strip)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.problem, 1)
        for place, button in enumerate(self.offers):
            button.clicked.connect(partial(self._take_offer, place))
            row.addWidget(button)
        row.addWidget(self.warning, 1)
        return strip

    def _notes_and_questions(self) -> QWidget:
        scene, page = self._lesson.scenes[self._index], QWidget()
        self.questions = QTableWidget(0, 7)
        self.questions.setTabKeyNavigation(False)
        titles = [tr("Step"), tr("Question"), tr("Answer"), tr("Points to click"), "", "", tr("Choices")]
        self.questions.setHorizontalHeaderLabels(titles)
        self.questions.verticalHeader().hide()
        self.questions.setColumnWidth(_STEP, 80)
        self.questions.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.questions.horizontalHeader().moveSection(_CHOICES, _POINTS)
        for column in (_STEP, _POINTS):
            self.questions.setColumnHidden(column, len(scene) == 0 and not any(q.step for q in scene.questions))
        for column in (_PROMPT, _ANSWER, _CHOICES):
            self.questions.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        for column in (_POINTS, _ATTACH):
            self.questions.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
        self.questions.setColumnHidden(_ATTACH, not scene.stale_questions)
        adding = tr("Add a question at step {i}", i=self._step + 1) if len(scene) else tr("Add a question")
        self.add = QPushButton(adding, autoDefault=False)
        self.add.clicked.connect(self._add_question)
        self.truth = QCheckBox(tr("Open with the truth shown"))
        self.truth.setChecked(scene.shows_truth)
        self.right = styled(plain_label(wrap=True), "muted")
        self.right.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        beneath = QHBoxLayout()
        for widget, stretch in ((self.add, 0), (self.right, 1), (self.truth, 0)):
            beneath.addWidget(widget, stretch)
        form = QFormLayout(page)
        form.addRow(tr("Notes"), self.notes)
        form.addRow(tr("Questions to ask"), self.questions)
        form.addRow("", beneath)
        self.truth.setHidden(len(scene) == 0)
        if scene.stale_questions:
            advice = tr(
                "A stale question was written before the scene changed. Undo that, or move it and check its answer."
            )
            form.addRow("", QLabel(advice))
        return page

    def _filled_rows(self) -> list[_Row]:
        """A row that is left blank is no question, unless another language has words for it."""
        translated = Wordbooks(self._lesson).translations_of
        return [
            row
            for row in self._rows
            if not row.is_removed and (any(box.text().strip() for box in row.boxes) or translated(row.as_opened.prompt))
        ]

    def _entered(self) -> list[object]:
        numbers = [(row.step.value(), row.points.value(), row.choices.right, row.run) for row in self._filled_rows()]
        return [*self._typed(), *numbers, self.truth.isChecked(), self.slide.title_page.isChecked()]

    def _typed(self) -> list[str]:
        boxes = [self.lesson_title, self.summary, self.scene_title]
        boxes += [box for row in self._filled_rows() for box in row.boxes]
        return [self.slide.text.toPlainText(), self.notes.toPlainText(), *(box.text() for box in boxes)]

    def _shown(self, words: str) -> str:
        shown = self._lesson.as_written(words, language())
        return shown if shown.strip() else ""

    def _add_row(self, question: Question) -> QLineEdit:
        step = spin_box(1, 10**7, min(question.step, 10**7) + 1)
        prompt = QLineEdit(self._shown(question.prompt))
        answer = QLineEdit(self._shown(question.answer))
        choices = ChoicesEditor(question, self._shown)
        wanted = min(question.points, 10**7)
        points = spin_box(0, max(_MOST_POINTS_TO_CLICK, wanted), wanted)
        points.setSpecialValueText(tr("no clicks"))
        points.setToolTip(tr("Students answer by clicking this many points. The next step shows the answer."))
        row = self.questions.rowCount()
        self.questions.insertRow(row)
        remove = QPushButton(tr("Remove"), autoDefault=False)
        remove.clicked.connect(lambda: self._remove(row))
        editors = {_STEP: step, _PROMPT: prompt, _ANSWER: answer, _CHOICES: choices, _POINTS: points, _REMOVE: remove}
        for column, editor in editors.items():
            self.questions.setCellWidget(row, column, editor)
        for single in (step, prompt, answer, points, remove):
            single.setMaximumHeight(self.questions.rowHeight(row))
        for before, after in pairwise([step, prompt, answer, *choices.in_tab_order, points, remove]):
            self.setTabOrder(before, after)
        choices.changed.connect(self._check)
        choices.changed.connect(lambda: self._fit_row(row))
        for box in (prompt, answer):
            box.setCursorPosition(0)
            box.textChanged.connect(self._check)
        step.valueChanged.connect(lambda: self._move(row))
        points.valueChanged.connect(self._check)
        self._rows.append(_Row(step, prompt, answer, choices, points, question.run, question))
        self._fit_row(row)
        if not self._fits(self._rows[row]):
            step.setEnabled(False)
            attach = QPushButton(tr("Stale: ask at step {i}", i=self._step + 1), autoDefault=False)
            attach.clicked.connect(lambda: self._attach(row))
            self.questions.setCellWidget(row, _ATTACH, attach)
        return prompt

    def _fit_row(self, number: int) -> None:
        least = self.questions.verticalHeader().defaultSectionSize()
        self.questions.setRowHeight(number, max(self._rows[number].choices.sizeHint().height() + 1, least))

    def _remove(self, number: int) -> None:
        self._rows[number].is_removed = True
        self.questions.hideRow(number)
        self._check()

    def _fits(self, row: _Row) -> bool:
        return not row.run or self._lesson.scenes[self._index].has_run(row.run)

    def _move(self, number: int) -> None:
        """A question that is moved forgets its old run, because its new step is counted in the present one."""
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
        """Hold back OK for a question that cannot be asked, and offer steps at which it can."""
        filled = self._filled_rows()
        rows = [row for row in filled if self._fits(row)]
        steps = [row.step.value() - 1 for row in rows]
        is_slide = len(self._lesson.scenes[self._index]) == 0
        self.add.setEnabled(not is_slide or all(row.is_removed for row in self._rows))
        problem = tr("A step can carry only one question.") * (len(set(steps)) < len(steps))
        for row in filled:
            if len(row.choices.filled) == 1:
                problem = tr("A question needs two choices or more, or none.")
            elif row.choices.filled and row.points.value():
                problem = tr("A question has choices or points to click, but not both.")
        if blank := [row.step.value() for row in filled if not row.prompt.text().strip()]:
            problem = tr("The question at step {i} is empty. Write it, or click Remove.", i=blank[0])
        told, self._offered = [], []
        for row, step in zip(rows, steps, strict=True):
            if self._log is None or not row.points.value():
                continue
            if right := right_points(self._log, step):
                told.append(tr("Right at step {i}: {points}.", i=step + 1, points=_numbers(right)))
            elif not problem:
                problem = _nothing_to_click(step, len(self._log))
                # Another question needs its own step and the next, for its answer.
                taken = {other + offset for other in steps if other != step for offset in (-1, 0, 1)}
                self._offered = [(row, other) for other in nearest_steps_to_ask(self._log, step, taken)]
        self.right.setText(" ".join(told))
        self.object_to(problem)
        for place, button in enumerate(self.offers):
            button.setVisible(place < len(self._offered))
        for button, (_, step) in zip(self.offers, self._offered, strict=False):
            button.setText(tr("Ask at step {i}", i=step + 1))
        self._take_edit()

    def _take_offer(self, place: int, _checked: bool = False) -> None:
        row, step = self._offered[place]
        self.tabs.setCurrentIndex(1)
        row.prompt.setFocus()
        row.step.setValue(step + 1)

    def _take_edit(self) -> None:
        self._pause.start()
        self.edited.emit()

    def _review(self) -> None:
        """Bring the preview up to date, and name a formula that cannot be typeset. That does not hold back OK."""
        slide, *others = self._typed()
        before = replace(self._lesson, scenes=self._lesson.scenes[: self._index]).macros_for(slide)
        self.slide.show_preview(self.scene_title.text(), before)
        bad = list(faults_in(slide, before, True))
        for words in others:
            bad += faults_in(words, f"{before}\n{definitions_in(slide)}", False)
        self.warning.setText(say(bad[0]) if bad else "")
        self.warning.setVisible(bool(bad))


def _nothing_to_click(step: int, length: int) -> str:
    if step + 1 >= length:
        return tr("There is nothing to click at step {i}: the run ends at step {n}.", i=step + 1, n=length)
    return tr("There is nothing to click at step {i}: the next step picks no point and changes no label.", i=step + 1)


def _numbers(points: Sequence[int]) -> str:
    listed = [tr("{i:point}", i=point) for point in points[:4]]
    return ", ".join(listed + ["…"] * (len(points) > len(listed)))
