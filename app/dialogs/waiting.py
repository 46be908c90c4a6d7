"""Waiting for a file. The window keeps moving, and work that takes more than a moment can be canceled."""

from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QDeadlineTimer, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from ssl_core.scenes.scene import Lesson

from ..i18n import tr
from ..models import lesson_io
from ..models.errand import POLL_MS, Canceled, Errand
from ..models.origin import Origin
from .plain import plain_label

Result = TypeVar("Result")

MOMENT_MS = 400
"""Work that ends sooner shows no progress, which would only flash."""
_UNNOTICED_SECONDS = 0.02

_under_way: list[Errand] = []


class WaitDialog(QDialog):
    def __init__(self, parent: QWidget | None, words: str) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle("sslviz")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.words, buttons = plain_label(words, wrap=True), QDialogButtonBox()
        self.cancel = buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        for widget in (self.words, QProgressBar(maximum=0, textVisible=False), buttons):
            column.addWidget(widget)
        self.setMinimumWidth(380)
        # An impatient Enter or Space must not cancel. Esc does.
        self.cancel.setAutoDefault(False)
        self.setFocus()


def wait_for(parent: QWidget | None, words: str, work: Callable[[Errand], Result]) -> Result | None:
    """The result of `work`, or None if the user cancels it. Until then the user can change nothing."""
    errand, poll, loop = Errand(), QTimer(interval=POLL_MS), QEventLoop()
    outcome = errand.start(partial(work, errand))
    _under_way.append(errand)
    poll.timeout.connect(loop.quit)

    def go_on_until(deadline: QDeadlineTimer) -> None:
        while not (outcome.done() or deadline.hasExpired()):
            if loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents) < 0:
                break  # The application is ending, and no event loop runs any more.

    try:
        wait([outcome], _UNNOTICED_SECONDS)
        poll.start()
        go_on_until(QDeadlineTimer(MOMENT_MS))
        if not outcome.done():
            dialog = WaitDialog(parent, words)
            dialog.rejected.connect(errand.cancel)
            poll.timeout.connect(lambda: dialog.accept() if outcome.done() else None)
            dialog.exec()
            go_on_until(QDeadlineTimer(QDeadlineTimer.ForeverConstant.Forever))
            dialog.deleteLater()
        result: Result = outcome.result()
    except Canceled:
        return None
    finally:
        poll.stop()
        errand.cancel()
        _under_way.remove(errand)
    return result


def is_waiting() -> bool:
    return bool(_under_way)


def cancel_all() -> None:
    """Before the process ends. A file that is half written is finished first."""
    for errand in _under_way:
        errand.cancel()


def write_lesson(parent: QWidget, lesson: Lesson, path: Path, came_from: Path | None = None) -> Origin | None:
    return wait_for(
        parent, tr("Saving {file}…", file=path.name), partial(lesson_io.write, lesson, path, came_from=came_from)
    )
