"""Short questions and messages. Their words may hold a user's file or class name, so none is read as markup."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from ssl_core.scenes.files import check_writable
from ssl_core.text import InputError, Text

from ..i18n import say, tr
from ..models.origin import Origin, reason_to_ask

Button = QMessageBox.StandardButton
Icon = QMessageBox.Icon
Role = QMessageBox.ButtonRole


def run_dialog(dialog: QDialog) -> int:
    """Its results can still be read on return; Qt frees it once the caller is back in the event loop."""
    result = dialog.exec()
    dialog.deleteLater()
    return result


def _box(parent: QWidget, icon: Icon, text: Text, buttons: Button) -> QMessageBox:
    box = QMessageBox(icon, "sslviz", say(text), buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def _choose(parent: QWidget, question: Text, safe: str, destructive: str, neither: str) -> Role:
    """Enter takes the safe choice, and Esc neither."""
    box = _box(parent, Icon.Warning, question, Button.NoButton)
    box.setDefaultButton(box.addButton(safe, Role.AcceptRole))
    box.addButton(destructive, Role.DestructiveRole)
    box.setEscapeButton(box.addButton(neither, Role.RejectRole))
    run_dialog(box)
    return box.buttonRole(box.clickedButton())


def tell(parent: QWidget, text: Text) -> None:
    run_dialog(_box(parent, Icon.Information, text, Button.Ok))


def warn(parent: QWidget, text: Text) -> None:
    run_dialog(_box(parent, Icon.Warning, text, Button.Ok))


def ask_to_save(parent: QWidget, name: str) -> Button:
    question = Text("{name} has changes that are not saved. Save them first?", name=name or Text("Untitled"))
    return Button(run_dialog(_box(parent, Icon.Question, question, Button.Save | Button.Discard | Button.Cancel)))


def ask_to_run(parent: QWidget, path: Path) -> bool:
    question = Text(
        "Use {file} as the algorithm? Python code can do anything that you can do on this computer.", file=path.name
    )
    box = _box(parent, Icon.Question, question, Button.Yes | Button.No)
    box.setDefaultButton(Button.No)
    return run_dialog(box) == Button.Yes


def ask_to_leave_out(parent: QWidget, n: int, file: str, names: Sequence[str]) -> bool:
    question = Text(
        "Cannot read {n} {n:picture|pictures} in {file}: {names}. Open the folder without {n:it|them}?",
        n=n,
        file=file,
        names=names,
    )
    return run_dialog(_box(parent, Icon.Question, question, Button.Yes | Button.No)) == Button.Yes


def ask_to_recover(parent: QWidget, path: Path, file_has_changed: bool) -> Role:
    question = Text("sslviz did not close normally, and has kept unsaved changes to {file}.", file=path.name)
    if file_has_changed:
        question = Text("{kept} The file itself has been changed since then.", kept=question)
    return _choose(parent, question, tr("Bring them back"), tr("Discard them"), tr("Not now"))


def ask_to_share(parent: QWidget) -> Role:
    question = Text("The class is still invited, and their phones would get what you are opening.")
    return _choose(parent, question, tr("End the invitation"), tr("Share it with the class"), tr("Cancel"))


def file_to_open(parent: QWidget, title: str, folder: Path, filters: list[str]) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder), ";;".join(filters))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return Path(dialog.selectedFiles()[0]) if run_dialog(dialog) else None


def folder_to_open(parent: QWidget, title: str, folder: Path) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return Path(dialog.selectedFiles()[0]) if run_dialog(dialog) else None


def file_to_save(parent: QWidget, title: str, suggested: Path, suffixes: Sequence[str] = ()) -> Path | None:
    def choose() -> Path | None:
        return name_to_save(parent, title, suggested, suffixes)

    return cleared_for_writing(parent, choose(), choose)


def name_to_save(parent: QWidget, title: str, suggested: Path, suffixes: Sequence[str] = ()) -> Path | None:
    """Only the name. `cleared_for_writing` asks about replacing, once the name has its extension."""
    dialog = QFileDialog(
        parent, title, str(suggested), ";;".join(f"*{each}" for each in suffixes or [suggested.suffix])
    )
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen[1:]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setDefaultSuffix(suggested.suffix)
    return Path(dialog.selectedFiles()[0]) if run_dialog(dialog) else None


def cleared_for_writing(
    parent: QWidget, path: Path | None, choose_another: Callable[[], Path | None], origin: Origin | None = None
) -> Path | None:
    """Every file that the window writes for the user passes through here. None if the user gives up."""
    while path is not None:
        try:
            check_writable(path)
        except InputError as error:
            warn(parent, error.text)
            path = choose_another()
            continue
        if (reason := reason_to_ask(path, origin)) is None:
            break
        answer = _choose(parent, reason, tr("Another name…"), tr("Replace"), tr("Cancel"))
        if answer == Role.DestructiveRole:
            break
        path = choose_another() if answer == Role.AcceptRole else None
    return path
