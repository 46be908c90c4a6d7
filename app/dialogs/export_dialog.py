"""Choose a format and its options beside a moving preview, and save the file."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QGridLayout, QLabel, QProgressBar, QWidget

from ssl_core.scenes.scene import Lesson
from ssl_core.text import InputError, Text

from ..drawing.formula_faults import page_faults
from ..export.deck import Deck, make_deck
from ..export.film import Film
from ..export.formats import FORMATS, contents, ending_of, export, export_deck, format_of, lesson_contents, notes_on
from ..i18n import say, tr
from ..messages import message_for
from . import prompts
from .export_dialog_form import OptionsForm
from .export_dialog_preview import Preview
from .export_dialog_runs import LessonRuns

_PROGRESS_STEPS = 1000
_RUNNING = 0.2
"""The share of a whole lesson's progress that its runs take."""


class ExportDialog(QDialog):
    """`suggested` gives the first format and file name, `step` the step on screen and `point` the selected one.

    `lesson` is the one that the film's scene belongs to. Once the dialog is accepted, `saved` is the file.
    """

    def __init__(
        self,
        parent: QWidget | None,
        film: Film,
        suggested: Path,
        *,
        step: int = 0,
        point: int = 0,
        lesson: Lesson | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export"))
        self.setModal(True)
        self.saved: Path | None = None
        self.remarks: list[Text] = []
        """What the user should know of the file."""
        self._film, self._path = film, suggested
        self._writing: Generator[float, None, None] | None = None
        self._is_busy = False
        self._lesson = lesson or Lesson((film.scene,))
        self._runs = LessonRuns(self._lesson, self)
        self._runs.progressed.connect(self._show_running)
        self._runs.finished.connect(self._take_runs)
        self._runs.failed.connect(self._fail_to_run)
        self._slides: Text | None = None
        """How many the whole lesson makes, or why that cannot be told."""
        self._pump = QTimer(self, interval=0)
        self._pump.timeout.connect(self._write_some)

        self.form = OptionsForm(film, ending_of(suggested), step, point, self._lesson)
        self._suit_pages()
        self.form.format.activated.connect(self._suit_pages)
        self.form.student.toggled.connect(self._forget_count)  # An answer may have a slide of its own.
        self.form.changed.connect(self._show_choice)
        self.preview = Preview()
        self.message = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumHeight(2 * self.message.fontMetrics().lineSpacing())
        self.progress = QProgressBar(maximum=_PROGRESS_STEPS)
        self.progress.hide()
        buttons = QDialogButtonBox()
        self.save_button = buttons.addButton(tr("Save…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel_button = buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.save_button.setDefault(True)
        buttons.accepted.connect(self._choose_file)
        buttons.rejected.connect(self._cancel)

        layout = QGridLayout(self)
        layout.setHorizontalSpacing(16)
        layout.addWidget(self.preview, 0, 0)
        layout.addWidget(self.form, 0, 1)
        layout.addWidget(self.message, 1, 0, 1, 2)
        layout.addWidget(self.progress, 2, 0)
        layout.addWidget(buttons, 2, 1)
        layout.setColumnStretch(0, 1)
        layout.setRowStretch(0, 1)
        self.resize(self.sizeHint())
        self.form.format.setFocus()
        self._show_choice()

    def save_to(self, path: Path) -> None:
        """Start writing. The dialog is accepted when the file is whole."""
        self.form.choose_format(ending_of(path))
        self._path = path
        self._set_busy(True)
        if not self.form.is_whole_lesson:
            self.remarks = self._faults(self.chosen_film())
            self._start_writing(export(self.chosen_film(), path))
            return
        try:
            format_of(path).check_holds_lesson()
        except InputError as error:
            self._fail(error.text)
        else:
            self._runs.start()

    def done(self, result: int) -> None:
        self._stop_writing()
        self.preview.stop()
        super().done(result)

    def chosen_film(self) -> Film:
        return self._film.with_options(self.form.options())

    def _suit_pages(self) -> None:
        """Whoever makes slides of a lesson wants all of it."""
        if self.form.suffix == ".pptx" and len(self._lesson.scenes) > 1:
            self.form.choose_whole_lesson()

    def _count_slides(self) -> Text:
        """The count depends on the runs, so they are made now and not when the file is saved."""
        if self._slides is None and self._runs.is_done:
            from ..export.slides.plan import count_slides  # Its package loads python-pptx, which is slow.

            n = count_slides(self._deck())
            self._slides = Text("It makes {n} {n:slide|slides}.", n=n)
        elif self._slides is None and not self._runs.is_running:
            self._runs.start()
        return self._slides or Text("Counting the slides…")

    def _deck(self) -> Deck:
        return make_deck(self._lesson, self._runs.runs.__getitem__, **self.form.lesson_options())

    def _take_runs(self) -> None:
        if self._is_busy:
            self._start_writing(self._write_lesson())
        else:
            self._show_choice()

    def _fail_to_run(self, why: Text) -> None:
        self._slides = why
        if self._is_busy:
            self._fail(why)
        else:
            self._show_choice()

    def _forget_count(self) -> None:
        self._slides = None
        self._show_choice()

    def _show_choice(self) -> None:
        chosen, film = FORMATS[self.form.suffix], self.chosen_film()
        try:
            self._tell(*self._description(film))
        except InputError as error:
            self._tell(error.text, urgent=True)
            self.save_button.setEnabled(False)
            self.preview.stop()
            return
        self.save_button.setEnabled(True)
        self.preview.play(film.with_options(replace(film.options, size=self.preview.fitting(film))), chosen)

    def _description(self, film: Film) -> list[Text]:
        chosen, count = FORMATS[self.form.suffix], len(self._lesson.scenes)
        asks = any(scene.questions for scene in self._lesson.scenes) and self.form.is_for_students
        caution = [Text("The run itself still shows what happens after a question.")] * asks
        if self.form.is_whole_lesson:
            chosen.check_holds_lesson()
            own = Text("Each page keeps its own panes and stops. The preview shows this one.")
            slides = [self._count_slides()] if self.form.suffix == ".pptx" else []
            return [lesson_contents(count, self.form.is_for_students), *slides, *caution, own]
        chosen.check_installed()
        only = [Text("This is only one of the lesson's {n} pages.", n=count)] * (count > 1)
        return [*only, contents(film, chosen), *caution, *notes_on(film, chosen), *self._faults(film)]

    def _faults(self, film: Film) -> list[Text]:
        return page_faults(self._lesson, film.scene, film.options.language)

    def _tell(self, *texts: Text, urgent: bool = False) -> None:
        font = self.font()
        font.setBold(urgent)
        self.message.setFont(font)
        self.message.setText(" ".join(map(say, texts)))

    def _choose_file(self) -> None:
        if path := prompts.cleared_for_writing(self, self._choose_name(), self._choose_name):
            self.save_to(path)

    def _choose_name(self) -> Path | None:
        suffix = self.form.suffix
        start, kind = _with_suffix(self._path, suffix), f"{say(FORMATS[suffix].title)} (*{suffix})"
        name, _ = QFileDialog.getSaveFileName(
            self, tr("Export"), str(start), kind, options=QFileDialog.Option.DontConfirmOverwrite
        )
        if not name:
            return None
        typed = ending_of(Path(name))
        # Slides that are named "talk.pdf" must not turn into a handout.
        return _with_suffix(Path(name), suffix) if suffix.endswith(typed) and typed != suffix else Path(name)

    def _show_running(self, number: int) -> None:
        if not self._is_busy:
            return
        count = len(self._lesson.scenes)
        self.progress.setValue(round(_PROGRESS_STEPS * _RUNNING * (number - 1) / count))
        self._tell(Text("Running page {i} of {n}…", i=number, n=count))

    def _write_lesson(self) -> Generator[float, None, None]:
        deck = self._deck()
        self.remarks = list(deck.remarks(format_of(self._path)))
        with closing(export_deck(deck, self._path)) as writing:
            for done in writing:
                yield _RUNNING + (1 - _RUNNING) * done

    def _start_writing(self, writing: Generator[float, None, None]) -> None:
        self._writing = writing
        self._tell(Text("Saving {file}…", file=self._path.name))
        self._pump.start()

    def _write_some(self) -> None:
        assert self._writing is not None
        try:
            self.progress.setValue(round(_PROGRESS_STEPS * next(self._writing)))
        except StopIteration:
            self.saved = self._path
            self.accept()
        except Exception as error:  # Whatever it is, the choices are kept for another try.
            self._fail(message_for(error))

    def _fail(self, why: Text) -> None:
        self._stop_writing()
        self._tell(Text("Not saved. {why}", why=why), urgent=True)

    def _cancel(self) -> None:
        if not self._is_busy:
            self.reject()
        else:
            self._stop_writing()
            self._show_choice()

    def _stop_writing(self) -> None:
        self._runs.stop()
        if self._writing is not None:
            self._writing.close()
            self._writing = None
        self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        self._is_busy = busy
        self.form.setEnabled(not busy)
        self.save_button.setEnabled(not busy)
        self.progress.setVisible(busy)
        self.progress.setValue(0)
        if busy:
            self.preview.stop()
            self.cancel_button.setFocus()
        else:
            self._pump.stop()


def _with_suffix(path: Path, suffix: str) -> Path:
    """Only a format's extension is replaced: the `.5` of `lecture 13.5` is part of the name."""
    return path.with_name(path.name[: len(path.name) - len(ending_of(path))] + suffix)
