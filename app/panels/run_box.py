"""Run, progress and cancel; and why a run cannot start, or deserves a second look."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QVBoxLayout, QWidget

from ssl_core.text import Text

from ..i18n import say, tr
from ..keys import with_native_keys
from ..models.session import Session
from ..styled import styled
from .remedy_button import RemedyButton
from .widgets import calm, plain_label, tip

_COMPLAINT_MS = 8000
_QUICK_MS = 400
"""A run that ends sooner shows no progress, which would only flicker."""


class RunBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._is_slow = False
        self.button = QPushButton()
        calm(self.button)
        self.note = plain_label(role="alert")
        self.remedy = RemedyButton(session)
        self.progress = QProgressBar(maximum=0, textVisible=False)
        self.progress.setFixedHeight(6)
        self._steps = plain_label(role="muted")
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 6, 10, 8)
        for widget in (self.note, self.remedy, self._steps, self.progress, self.button):
            column.addWidget(widget)
        self._patience = QTimer(self, singleShot=True, interval=_QUICK_MS)
        self._patience.timeout.connect(self._become_slow)
        self._complaint = QTimer(self, singleShot=True, interval=_COMPLAINT_MS)
        self._complaint.timeout.connect(self._refresh)
        self.button.clicked.connect(self._run_or_cancel)
        session.changed.connect(self._refresh)
        session.progressed.connect(self._refresh)
        self._refresh()

    def complain(self, why: Text) -> None:
        self._say(say(why))
        self._complaint.start()

    def _run_or_cancel(self) -> None:
        if self._is_slow:
            self._session.cancel()
        else:
            self._session.player.pause()
            self._session.start()

    def _become_slow(self) -> None:
        self._is_slow = True
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        if not session.is_busy or session.document.in_gesture:
            self._is_slow = False
            self._patience.stop()
        if session.is_busy and session.is_ready and not self._is_slow and not self._patience.isActive():
            self._patience.start()
        obstacle, run = session.obstacle(), session.run
        self.button.setText(tr("Cancel") if self._is_slow else tr("Run"))
        self.button.setEnabled(obstacle is None)
        hint = say(obstacle) if obstacle else with_native_keys(tr("Run, and go to the first step (Ctrl+R)."))
        self.button.setToolTip(tip(hint))
        has_failed = session.shown is not None and any(session.shown.errors)
        self.button.setVisible(self._is_slow or has_failed or not session.is_live)  # A live scene runs by itself.
        self.progress.setVisible(self._is_slow)
        self._steps.setVisible(self._is_slow)
        self._steps.setText(tr("Running: {n} {n:step|steps} so far", n=session.steps_done))
        if obstacle is not None:
            self._say(say(obstacle), "muted")  # While someone is still drawing, nothing has gone wrong.
        elif session.shown is not None and (error := session.shown.errors[session.active]):
            self._say(say(error))
        else:
            warnings = run.outcome.warnings if run and run.outcome else ()
            self._say("\n".join(say(warning, run.log.class_names) for warning in warnings if run))

    def _say(self, words: str, role: str = "alert") -> None:
        if role != self.note.objectName():
            self.note.style().polish(styled(self.note, role))
        self.note.setText(words)
        self.note.setVisible(bool(words))
