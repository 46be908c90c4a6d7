"""Says that a t-SNE layout is being made, with Cancel; or why none came."""

from PySide6.QtWidgets import QGridLayout, QProgressBar, QPushButton, QWidget

from ..i18n import say, tr
from ..models.layout_maker import LayoutMaker
from .widgets import calm, plain_label


class LayoutProgress(QWidget):
    def __init__(self, maker: LayoutMaker) -> None:
        super().__init__()
        self._maker = maker
        self.note = plain_label(role="muted")
        self.cancel = QPushButton(tr("Cancel"))
        calm(self.cancel)
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self._bar.setFixedHeight(6)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.note, 0, 0, 1, 2)
        grid.addWidget(self._bar, 1, 0)
        grid.addWidget(self.cancel, 1, 1)
        self.cancel.clicked.connect(lambda: maker.cancel())
        maker.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        busy, error = self._maker.is_busy, self._maker.error
        self.note.setText(say(error) if error else tr("Laying out the points…"))
        self._bar.setVisible(busy)
        self.cancel.setVisible(busy)
        self.setHidden(not busy and error is None)
