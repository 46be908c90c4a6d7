"""Names the formulas that cannot be typeset, for as long as the lesson has them."""

from collections.abc import Iterator

from PySide6.QtCore import QTimer

from ssl_core.text import Text

from ..drawing.formula_faults import page_faults
from ..i18n import language, say
from ..models.document import Document
from .status import Notice

_PAUSE_MS, _BETWEEN_PAGES_MS = 200, 10


class FormulaNotice(Notice):
    """It looks at one page at a time, so that a long lesson never holds up the window."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._go_on)
        document.changed.connect(self.start_again)
        self.start_again()

    def start_again(self) -> None:
        self._search = self._searching()
        self._timer.start(_PAUSE_MS)

    def _go_on(self) -> None:
        if next(self._search, False):
            self._timer.start(_BETWEEN_PAGES_MS)

    def _searching(self) -> Iterator[bool]:
        lesson, shown, found = self._document.lesson, self._document.index, []
        for index in sorted(range(len(lesson.scenes)), key=lambda index: index != shown):
            faults = page_faults(lesson, lesson.scenes[index], language())
            found += [say(Text("Page {n}: {remark}", n=index + 1, remark=each)) for each in faults]
            yield True
        self.tell(found)
