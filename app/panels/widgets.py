"""Small parts that several panels share."""

import html

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QComboBox, QLabel, QWidget

from ..styled import styled


def plain_label(words: str = "", role: str = "") -> QLabel:
    """It wraps, and never reads its words as markup. `role` is a name in the style sheet."""
    return styled(QLabel(words, textFormat=Qt.TextFormat.PlainText, wordWrap=True), role)


def tip(words: str) -> str:
    """Only a rich-text tooltip wraps."""
    return f"<p>{html.escape(words)}</p>"


class _WheelPasser(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def calm(*widgets: QWidget) -> None:
    """A click leaves the keys with the player, and the wheel scrolls the panel instead of changing a value."""
    for widget in widgets:
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        widget.installEventFilter(_WheelPasser(widget))


def narrow_combo() -> QComboBox:
    """However long its entries are, it does not widen the panel."""
    combo = QComboBox(maxVisibleItems=30, minimumContentsLength=6)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    calm(combo)
    return combo


def widen_list(combo: QComboBox) -> None:
    combo.view().setMinimumWidth(min(combo.view().sizeHintForColumn(0) + 30, 480))
