"""Choose a format and its options beside a moving preview, and save the file."""

from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QGridLayout, QLabel, QProgressBar, QWidget

from ssl_core.text import InputError, Text

from ..export.film import Film
from ..export.formats import FORMATS, contents, export
from ..i18n import say, tr
from ..messages import message_for
from . import prompts
from .export_dialog_form import OptionsForm
from .export_dialog_preview import Preview

_PROGRESS_STEPS = 1000


class ExportDialog(QDialog):
    """`suggested` gives the first format and file name, `step` the step on screen and `point` the selected one.

    Once the dialog is accepted, `saved` is the file.
    """

    def __init__(self, parent: QWidget | None, film: Film, suggested: Path, *, step: int = 0, point: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export"))
        self.setModal(True)
        self.saved: Path | None = None
        self._film, self._path = film, suggested
        self._writing: Generator[float, None, None] | None = None
        self._pump = QTimer(self, interval=0)
        self._pump.timeout.connect(self._write_some)

        self.form = OptionsForm(film, suggested.suffix.lower(), step, point)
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
        self.form.choose_format(path.suffix.lower())
        self._path = path
        self._writing = export(self.chosen_film(), path)
        self._set_busy(True)
        self._tell(Text("Saving {file}…", file=path.name))

    def done(self, result: int) -> None:
        self._stop_writing()
        self.preview.stop()
        super().done(result)

    def chosen_film(self) -> Film:
        return self._film.with_options(self.form.options())

    def _show_choice(self) -> None:
        chosen, film = FORMATS[self.form.suffix], self.chosen_film()
        try:
            chosen.check_installed()
            self._tell(contents(film, chosen), *film.notes())
        except InputError as error:
            self._tell(error.text, urgent=True)
            self.save_button.setEnabled(False)
            self.preview.stop()
            return
        self.save_button.setEnabled(True)
        self.preview.play(film.with_options(replace(film.options, size=self.preview.fitting(film))), chosen)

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
        return Path(name) if Path(name).suffix.lower() in FORMATS else _with_suffix(Path(name), suffix)

    def _write_some(self) -> None:
        assert self._writing is not None
        try:
            self.progress.setValue(round(_PROGRESS_STEPS * next(self._writing)))
        except StopIteration:
            self.saved = self._path
            self.accept()
        except Exception as error:  # Whatever it is, the choices are kept for another try.
            self._stop_writing()
            self._tell(Text("Not saved. {why}", why=message_for(error)), urgent=True)

    def _cancel(self) -> None:
        if self._writing is None:
            self.reject()
        else:
            self._stop_writing()
            self._show_choice()

    def _stop_writing(self) -> None:
        if self._writing is not None:
            self._writing.close()
            self._writing = None
            self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        self.form.setEnabled(not busy)
        self.save_button.setEnabled(not busy)
        self.progress.setVisible(busy)
        self.progress.setValue(0)
        if busy:
            self.preview.stop()
            self.cancel_button.setFocus()
            self._pump.start()
        else:
            self._pump.stop()


def _with_suffix(path: Path, suffix: str) -> Path:
    """Only a format's extension is replaced: the `.5` of `lecture 13.5` is part of the name."""
    return path.with_suffix(suffix) if path.suffix.lower() in FORMATS else path.with_name(path.name + suffix)
