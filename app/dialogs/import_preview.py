"""A table as the import dialog shows it: each column headed by its role, and bad cells marked."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from ssl_core.tables.table import Role
from ssl_core.text import Text

from ..drawing.theme import DARK, LIGHT, Theme, mix
from ..i18n import say, tr
from ..models.table_reader import Excerpt

ROLE_NAMES = {
    Role.FEATURE: Text("Numeric feature"),
    Role.CATEGORY: Text("Categorical feature"),
    Role.TEXT: Text("Free text"),
    Role.CLASS: Text("Class column"),
    Role.TARGET: Text("Numeric target"),
    Role.IGNORED: Text("Ignored"),
}

_SHORT_NAMES = ROLE_NAMES | {
    Role.FEATURE: Text("Numeric"),
    Role.CATEGORY: Text("Categorical"),
    Role.CLASS: Text("Class"),
    Role.TARGET: Text("Target"),
}
_WIDEST_NAME, _MORE_FOR_TEXT = 180, 240

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Select = QItemSelectionModel.SelectionFlag
_Data = Qt.ItemDataRole


def theme_of(palette: QPalette) -> Theme:
    return DARK if palette.base().color().lightness() < 128 else LIGHT


class PreviewModel(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.table: Excerpt | None = None
        self.roles: list[Role] = []
        self._theme = theme_of(view.palette())
        self._metrics = view.fontMetrics()

    def show(self, table: Excerpt | None) -> None:
        """The selection stays while the rows do."""
        before = self.table
        if table and before and (table.names, table.lines) == (before.names, before.lines):
            self.table, self.roles = table, table.roles
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.roles) - 1)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(table.lines) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(len(table.lines) - 1, len(self.roles) - 1))
        else:
            self.beginResetModel()
            self.table, self.roles = table, table.roles if table else []
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() or self.table is None else len(self.table.lines)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.roles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole) -> Any:
        if role != _Data.DisplayRole or self.table is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.table.numbers[section])
        name = self._metrics.elidedText(self.table.names[section], Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
        return f"{name}\n{say(_SHORT_NAMES[self.roles[section]])}"

    def data(self, index: Index, role: int = _Data.DisplayRole) -> Any:
        assert self.table is not None
        row, c, theme = index.row(), index.column(), self._theme
        if role == _Data.DisplayRole:
            return self.table.words(row)[c]
        if role == _Data.TextAlignmentRole and self.roles[c] in (Role.FEATURE, Role.TARGET):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Data.ForegroundRole and self.roles[c] is Role.IGNORED:
            return QColor(mix(theme.muted, theme.paper, 0.25))
        if role == _Data.BackgroundRole and self.table.bad[row, c]:
            return QColor(mix(theme.paper, theme.alert, 0.3))
        if role == _Data.BackgroundRole and self.roles[c] in (Role.CLASS, Role.TARGET):
            return QColor(mix(theme.paper, theme.highlight, 0.6))
        return None


class _Tinted(QStyledItemDelegate):
    """The usual selection color would hide a selected column's bad cells."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.state & QStyle.StateFlag.State_Selected:
            option.state &= ~QStyle.StateFlag.State_Selected
            theme = theme_of(option.palette)
            under = index.data(_Data.BackgroundRole) or QColor(theme.paper)
            option.backgroundBrush = QColor(mix(under.name(), theme.accent, 0.14))  # type: ignore[assignment]


class Preview(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.cells = PreviewModel(self)
        self.setModel(self.cells)
        self.setItemDelegate(_Tinted(self))
        self.setAccessibleName(tr("Preview"))
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 6)
        self.verticalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.cells.modelReset.connect(self._fit_columns)

    def _fit_columns(self) -> None:
        table, width = self.cells.table, self.fontMetrics().horizontalAdvance
        least = max(width("−0.0000"), *(width(say(name)) for name in _SHORT_NAMES.values()))
        for c, words in enumerate(zip(table.names, table.words(0), table.words(-1), strict=True) if table else ()):
            widest = max(least, *map(width, words))
            self.setColumnWidth(c, min(widest, _WIDEST_NAME) + 14 + _MORE_FOR_TEXT * (self.cells.roles[c] is Role.TEXT))

    def show_table(self, table: Excerpt | None) -> None:
        """The same columns stay selected."""
        selected, current = self.selected_columns(), self.currentIndex().column()
        self.cells.show(table)
        if table is not None and not self.selected_columns():
            selection, index = QItemSelection(), self.cells.index
            for c in [c for c in selected if c < len(table.names)] or [0]:
                selection.select(index(0, c), index(len(table.lines) - 1, c))
            self.selectionModel().setCurrentIndex(
                index(0, current if 0 < current < len(table.names) else 0), _Select.NoUpdate
            )
            self.selectionModel().select(selection, _Select.ClearAndSelect)

    def go_to(self, row: int, c: int) -> None:
        self.setCurrentIndex(self.cells.index(row, c))

    def selected_columns(self) -> list[int]:
        ranges = self.selectionModel().selection().toList()
        return sorted({c for part in ranges for c in range(part.left(), part.right() + 1)})
