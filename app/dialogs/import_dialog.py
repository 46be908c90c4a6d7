"""Shows how a data file or pasted table was understood, and lets the user correct it."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QProgressBar,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from ssl_core.arrays import Mask
from ssl_core.runs.tasks import CLASSES, task_of
from ssl_core.scenes.scene import MOST_POINTS, Scene
from ssl_core.tables import importing
from ssl_core.tables.table import Role
from ssl_core.text import Text

from ..i18n import say, tr
from ..models.table_import import TableImport
from ..models.table_reader import Choices, Excerpt, Hiding, Layout, Progress, Understood
from .import_preview import ROLE_NAMES, Preview
from .plain import notes_box, plain_label, spin_box
from .waiting import MOMENT_MS

_ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "GBK": "gb18030",
    "Big5": "big5",
    "Shift JIS": "cp932",
    "EUC-KR": "cp949",
    "Windows-1250": "cp1250",
    "Windows-1251": "cp1251",
    "Windows-1252": "cp1252",
}
_PREDICTED = (Role.CLASS, Role.TARGET)
"""At most one column has either of these roles."""
_OPTION_NAME = re.compile(r" ?[(（]--[a-z-]+[)）]")


class ImportDialog(QDialog):
    """`source` is a file, or pasted text. After `accept`, `scene` is the data and `kept` the rows that it holds."""

    def __init__(self, parent: QWidget | None, source: Path | str) -> None:
        super().__init__(parent)
        self.scene = Scene()
        self.kept: Mask = np.zeros(0, bool)
        self._source = source
        self._table: Excerpt | None = None
        self._names: list[str] = []
        self._roles: list[Role] = []
        self._roles_at_selection: list[Role] = []
        self._keep_is_chosen = False
        self._chosen_standardize: bool | None = None
        self._opens_when_ready = False
        name = source.name if isinstance(source, Path) else tr("Clipboard")
        self._import = TableImport(source, name, self)
        self._import.progressed.connect(self._show_progress)
        self._import.answered.connect(self._show_answer)
        self._moment = QTimer(self, singleShot=True, interval=MOMENT_MS)
        self.setModal(True)
        self.setWindowTitle(tr("Import {name}", name=name))

        layout = QVBoxLayout(self)
        layout.addLayout(self._make_reading_row())
        self.preview = Preview()
        layout.addWidget(self.preview, 1)
        layout.addLayout(self._make_role_row())
        layout.addWidget(self._make_bad_cells())
        lower = QHBoxLayout()
        layout.addLayout(lower)
        lower.addLayout(self._make_label_form())
        self.notes = notes_box(tr("Messages"), 7)
        lower.addWidget(self.notes, 1)
        layout.addLayout(self._make_last_row())
        self.preview.selectionModel().selectionChanged.connect(self._show_role)
        self.resize(1040, 640)
        self._moment.timeout.connect(self.progress.show)
        self._read()
        self.preview.setFocus()

    def accept(self) -> None:
        """The scene must be that of the latest choices."""
        if self._import.is_busy:
            self._opens_when_ready = True
        else:
            super().accept()

    def done(self, result: int) -> None:
        self._import.close()
        super().done(result)

    def _make_reading_row(self) -> QHBoxLayout:
        self._reading_row = QHBoxLayout()
        self._captions: dict[QComboBox, QWidget] = {}
        self.sheet = self._add_choice(tr("Sheet"), {})
        self.encoding = self._add_choice(tr("Encoding"), _ENCODINGS)
        self.header = self._add_choice(tr("Header"), {tr("A row of names"): True, tr("No header"): False})
        self.decimal = self._add_choice(tr("Decimal mark"), {"1.5": ".", "1,5": ","})
        self._reading_row.addStretch()
        self._offer(self.sheet, False)
        self._offer(self.encoding, isinstance(self._source, Path))
        return self._reading_row

    def _add_choice(self, title: str, options: dict[str, Any]) -> QComboBox:
        box = QComboBox()
        for words, value in ({tr("Automatic"): None} | options).items():
            box.addItem(words, value)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.setMaximumWidth(260)
        box.currentIndexChanged.connect(self._read)
        self._captions[box] = caption = plain_label(title)
        caption.setBuddy(box)
        self._reading_row.addWidget(caption)
        self._reading_row.addWidget(box)
        return box

    def _offer(self, box: QComboBox, offered: bool) -> None:
        for widget in (box, self._captions[box]):
            widget.setHidden(not offered)

    def _make_role_row(self) -> QHBoxLayout:
        row = QHBoxLayout()
        self._selection = plain_label()
        row.addWidget(self._selection)
        self._role_group = QButtonGroup(self)
        self.role_buttons = {role: QRadioButton(say(name)) for role, name in ROLE_NAMES.items()}
        for role, button in self.role_buttons.items():
            self._role_group.addButton(button)
            button.toggled.connect(partial(self._set_role, role))
            row.addWidget(button)
        row.addStretch()
        return row

    def _make_bad_cells(self) -> QWidget:
        self._bad_box = QWidget()
        column = QVBoxLayout(self._bad_box)
        column.setContentsMargins(0, 0, 0, 0)
        self.bad_cells = QListWidget()
        self.bad_cells.setAccessibleName(tr("Cells that lack a number"))
        self.bad_cells.setFixedHeight(self.fontMetrics().height() * 3 + 10)
        self.bad_cells.currentRowChanged.connect(self._go_to_bad_cell)
        self.drop = QCheckBox()
        self.drop.toggled.connect(self._convert)
        column.addWidget(self.bad_cells)
        column.addWidget(self.drop)
        self._bad_box.hide()
        return self._bad_box

    def _make_label_form(self) -> QFormLayout:
        self.unlabeled = QLineEdit(placeholderText=tr("Automatic"))
        self.unlabeled.setToolTip(
            tr("What means 'no label' besides an empty cell, such as ? or -1. Put commas between several.")
        )
        self.unlabeled.textChanged.connect(self._convert)
        self.hide_labels = QCheckBox(tr("Labels to keep per class"))
        self.hide_labels.setToolTip(
            tr("The other labels are hidden from the algorithm, and are used to measure its accuracy.")
        )
        self.keep = spin_box(0, MOST_POINTS, CLASSES.kept_on_import)
        self.keep.setAccessibleName(self.hide_labels.text())
        self.standardize = QCheckBox(tr("Standardize the features"))
        self.hide_labels.clicked.connect(self._choose_keep)
        self.keep.valueChanged.connect(self._choose_keep)
        self.standardize.clicked.connect(self._choose_standardize)
        for widget in (self.hide_labels, self.keep):
            widget.setEnabled(False)  # Until the table is known to have labels.
        form = QFormLayout()
        form.addRow(tr("Unlabeled marker"), self.unlabeled)
        form.addRow(self.hide_labels, self.keep)
        form.addRow(self.standardize)
        self.unlabeled.setMaximumWidth(140)
        self.keep.setMaximumWidth(140)
        return form

    def _make_last_row(self) -> QHBoxLayout:
        self.summary = plain_label(wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.hide()
        self.progress.setFixedWidth(240)
        buttons = QDialogButtonBox()
        self.open_button = buttons.addButton(tr("Open"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.open_button.setDefault(True)
        buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        row = QHBoxLayout()
        row.addWidget(self.summary, 1)
        row.addWidget(self.progress)
        row.addWidget(buttons)
        return row

    def _read(self) -> None:
        """Until the table has been read, no role can be chosen, for its columns may be others."""
        self._table = None
        self._convert()
        if self._import.is_busy:
            self._show_role()
            self.open_button.setEnabled(False)

    def _convert(self) -> None:
        layout = Layout(*(box.currentData() for box in (self.sheet, self.encoding, self.header, self.decimal)))
        markers = importing.parse_markers(words) if (words := self.unlabeled.text().strip()) else None
        options = importing.ImportOptions(
            unlabeled=markers, drop_bad_rows=self.drop.isChecked(), standardize=self._chosen_standardize
        )
        hiding = Hiding(self.hide_labels.isChecked(), self.keep.value()) if self._keep_is_chosen else None
        if not self._import.is_busy:
            self.progress.setRange(0, 0)
            self._moment.start()
        self._import.ask(Choices(layout, self._names, self._roles, options, hiding))

    def _show_progress(self, progress: Progress) -> None:
        self.summary.setText(say(progress.words))
        self.progress.setRange(0, progress.total)
        self.progress.setValue(progress.done)

    def _show_answer(self, table: Excerpt | None, understood: Understood | Text) -> None:
        self._moment.stop()
        self.progress.hide()
        self._show_table(table)
        opens, self._opens_when_ready = self._opens_when_ready, False
        if isinstance(understood, Text):
            self._refuse(understood)
            return
        self._show_scene(understood)
        if opens:
            self.accept()

    def _show_table(self, table: Excerpt | None) -> None:
        # Arrow keys pass through "class" on their way, so each choice starts from the roles as they were.
        before = self._roles_at_selection if self._table and table else None
        self._table = table
        self._names, self._roles = (table.names, table.roles) if table else ([], [])
        if table and table.sheets and self.sheet.count() == 1:
            for name in table.sheets:
                self.sheet.addItem(name, name)
            self._offer(self.sheet, len(table.sheets) > 1)
            self._offer(self.encoding, False)
        self.preview.show_table(table)
        self.bad_cells.clear()
        self.bad_cells.addItems([say(words) for _, _, words in table.bad_cells] if table else [])
        n_bad = table.n_bad_rows if table else 0
        self.drop.setText(tr("Drop the {n} {n:row|rows} without a number in a numeric feature", n=n_bad))
        self._bad_box.setHidden(n_bad == 0)
        self.unlabeled.setEnabled(table is None or any(role in self._roles for role in _PREDICTED))
        self._show_role()
        self._roles_at_selection = before or self._roles

    def _go_to_bad_cell(self, place: int) -> None:
        if place >= 0 and self._table is not None:
            self.preview.go_to(*self._table.bad_cells[place][:2])

    def _show_role(self) -> None:
        columns = self.preview.selected_columns() if self._table else []
        if len(columns) == 1:
            name = self._names[columns[0]]
            words = tr("Use '{name}' as", name=self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 240))
        else:
            words = tr("Use the {n} selected columns as", n=len(columns)) if columns else tr("Select a column")
        self._selection.setText(words)
        roles = {self._roles[c] for c in columns}
        self._role_group.setExclusive(False)
        for role, button in self.role_buttons.items():
            button.blockSignals(True)
            button.setChecked(roles == {role})
            button.blockSignals(False)
            button.setEnabled(len(columns) == 1 if role in _PREDICTED else bool(columns))
        self._role_group.setExclusive(True)
        self._roles_at_selection = self._roles

    def _set_role(self, role: Role, checked: bool) -> None:
        if not checked:
            return
        roles = self._roles_at_selection
        if role in _PREDICTED:
            # As a feature, the former class would give the answer away.
            roles = [Role.IGNORED if old in _PREDICTED else old for old in roles]
        columns = set(self.preview.selected_columns())
        self._roles = [role if c in columns else old for c, old in enumerate(roles)]
        self._convert()

    def _choose_keep(self) -> None:
        self._keep_is_chosen = True
        self._convert()

    def _choose_standardize(self) -> None:
        self._chosen_standardize = self.standardize.isChecked()
        self._convert()

    def _show_scene(self, understood: Understood) -> None:
        self.scene, self.kept = understood.scene, understood.kept
        scene = self.scene
        self._offer_hiding(understood)
        self.standardize.setChecked(scene.standardize)
        self.notes.setPlainText(_without_options("\n".join(map(say, understood.notes))))
        n_classes = len(scene.classes) * understood.has_labels
        sizes = {"n": len(scene), "d": len(scene.features), "k": n_classes, "labeled": scene.is_labeled.sum()}
        self.summary.setText(say(task_of(scene).contents(**sizes)))
        self.open_button.setEnabled(True)

    def _offer_hiding(self, understood: Understood) -> None:
        self.hide_labels.setText(say(task_of(understood.scene).keep_label))
        if not self._keep_is_chosen:
            self.hide_labels.setChecked(understood.hiding.is_on)
            self.keep.blockSignals(True)
            self.keep.setValue(understood.hiding.kept)
            self.keep.blockSignals(False)
        self.hide_labels.setEnabled(understood.has_labels)
        self.keep.setEnabled(understood.has_labels and understood.hiding.is_on)

    def _refuse(self, why: Text) -> None:
        self.notes.setPlainText(_without_options(say(why)))
        self.summary.setText(tr("This cannot be opened as it is. The notes above say why."))
        self.open_button.setEnabled(False)


def _without_options(words: str) -> str:
    """The readers' messages name command-line options, which are controls here."""
    return _OPTION_NAME.sub("", words)
