"""Picks or starts the user's Python file, and asks before one that a scene names is run."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QPushButton, QVBoxLayout, QWidget

from ssl_core.own.files import file_setup, path_of
from ssl_core.scenes.scene import Setup
from ssl_core.text import Text

from ..i18n import say, tr
from ..messages import EXPECTED, message_for
from ..models import comparing
from ..models.session import Session
from ..styled import styled
from .widgets import calm, narrow_combo, plain_label, tip


class OwnBox(QWidget):
    refused = Signal(Text)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._folder = session, ""
        self.note, self.printed = plain_label(role="muted"), plain_label(role="muted")
        """`printed` comes and goes, so the panel puts it where it moves nothing else."""
        self.allow = styled(QPushButton(tr("Trust it, and run")), "primary")
        self.names = narrow_combo()
        self.names.setPlaceholderText(tr("Which one?"))
        self.names.setAccessibleName(tr("Which one?"))
        calm(self.allow)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (self.note, self.allow, self.names):
            column.addWidget(widget)
        for label in (self.note, self.printed):
            label.setMinimumWidth(1)  # A long word must not widen the panel.
        self.allow.clicked.connect(self._allow)
        self.names.textActivated.connect(self._choose_name)
        session.changed.connect(self._refresh)
        session.progressed.connect(self._refresh)
        self._refresh()

    def pick(self, as_rival: bool = False) -> None:
        if path := self._ask(tr("Open a Python file"), QFileDialog.AcceptMode.AcceptOpen):
            self.use(path, as_rival)

    def start_new(self, as_rival: bool = False) -> None:
        if (path := self._ask(tr("New Python file"), QFileDialog.AcceptMode.AcceptSave)) is None:
            return
        path = path if path.suffix == ".py" else path.with_name(f"{path.name}.py")
        try:
            with path.open("xb") as file:
                file.write(files("ssl_core.own").joinpath("template.txt").read_bytes())
        except FileExistsError:
            self.refused.emit(Text("{file} exists already, and was left as it is. Choose a new name.", file=path.name))
        except OSError as error:
            self.refused.emit(message_for(error))
        else:
            self.use(path, as_rival)

    def use(self, path: Path, as_rival: bool = False) -> None:
        """The user has picked this file, so it may run."""
        try:
            self._put(file_setup(str(path)), as_rival)
            self._folder = str(path.parent)
        except EXPECTED as error:
            self.refused.emit(message_for(error))

    def _put(self, setup: Setup, as_rival: bool = False) -> None:
        session = self._session
        if as_rival:
            session.document.edit(comparing.with_rival(session.scene, setup))
            session.activate(len(session.scene.setups) - 1)
        else:
            session.document.edit(comparing.with_setup_changed(session.scene, session.active, setup))

    def _ask(self, title: str, mode: QFileDialog.AcceptMode) -> Path | None:
        document = self._session.document
        dialog = QFileDialog(self, title, self._folder or str(document.path.parent if document.path else ""), "*.py")
        dialog.setAcceptMode(mode)
        if mode == QFileDialog.AcceptMode.AcceptOpen:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        else:
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.selectFile("mine.py")
        chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        return chosen

    def _waiting(self) -> Setup | None:
        """The first setup on screen whose file the user has not allowed."""
        setups = (self._session.setup, *self._session.scene.setups)
        return next((setup for setup in setups if setup.needs_trust), None)

    def _allow(self) -> None:
        try:
            if setup := self._waiting():
                self._session.own_files.allow(setup)
        except EXPECTED as error:
            self.refused.emit(message_for(error))

    def _choose_name(self, name: str) -> None:
        setup = self._session.setup
        self._put(replace(setup, algorithm=f"{setup.algorithm.partition(':')[0]}:{name}", params={}))

    def _refresh(self) -> None:
        session, waiting = self._session, self._waiting()
        setup = waiting or session.setup
        self.setVisible(setup.is_file)
        self.printed.setText(f"{tr('It printed:')}\n{session.printed}")
        self.printed.setVisible(bool(session.printed))
        if not setup.is_file:
            return
        path, names = path_of(setup), session.own_files.names(setup)
        if waiting:
            words = tr(
                "Run {file}? Python code can do anything that you can do on this computer.", file=_breakable(path)
            )
        else:
            words = tr("Edit {file} in any editor. Each time that you save it, it runs again.", file=path.name)
            if (about := session.own_files.about(setup)) and about.reading:
                words = f"{say(about.reading)}\n{words}"
        self.note.setText(words)
        self.note.setToolTip(tip(str(path)))
        self.allow.setVisible(waiting is not None)
        if names != [self.names.itemText(place) for place in range(self.names.count())]:
            self.names.clear()
            self.names.addItems(names)
        self.names.setCurrentIndex(self.names.findText(setup.algorithm.partition(":")[2]))
        self.names.setVisible(len(names) > 1)


def _breakable(path: Path) -> str:
    """A line may break after each folder."""
    return str(path).replace("/", "/\u200b").replace("\\", "\\\u200b")
