"""The list of shortcuts."""

import html
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from ..i18n import tr

_COLUMNS = 3


class ShortcutsDialog(QDialog):
    """`groups` holds, under each heading, pairs of keys and what they do."""

    def __init__(self, parent: QWidget, groups: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keyboard shortcuts"))
        columns, lengths = [""] * _COLUMNS, [0] * _COLUMNS
        for heading, pairs in sorted(groups.items(), key=lambda group: -len(group[1])):
            shortest = lengths.index(min(lengths))
            lengths[shortest] += len(pairs) + 2
            columns[shortest] += (
                f'<tr><td colspan="2" style="padding-top: 10px"><b>{html.escape(heading)}</b></td></tr>'
            )
            for keys, words in pairs:
                columns[shortest] += (
                    f"<tr><td><nobr>{html.escape(keys)}&nbsp;&nbsp;</nobr></td><td>{html.escape(words)}</td></tr>"
                )
        self.page = QTextBrowser()
        cells = "".join(f'<td width="33%"><table>{column}</table></td>' for column in columns)
        self.page.setHtml(f'<table width="100%" cellpadding="4" style="font-size: 14px"><tr>{cells}</tr></table>')
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.page)
        column.addWidget(buttons)
        self.resize(QSize(1180, 660).boundedTo(self.screen().availableSize() * 0.95))
