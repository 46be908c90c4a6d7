"""One click that tries what would mend a run's warning, beside the run as it was."""

from dataclasses import replace

from PySide6.QtWidgets import QPushButton, QSizePolicy

from ssl_core.guide import Remedy
from ssl_core.runs.running import mended
from ssl_core.scenes.scene import MOST_SETUPS

from ..i18n import say, tr
from ..models.session import Session
from .widgets import calm, tip


class RemedyButton(QPushButton):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # It never widens the panel.
        calm(self)
        self.clicked.connect(self._apply)
        session.changed.connect(self._refresh)
        self._refresh()

    def _remedy(self) -> Remedy | None:
        """The first that is not on screen already."""
        session, run = self._session, self._session.run
        remedies = run.outcome.remedies if run and run.outcome and run.setup == session.setup else ()
        return next((each for each in remedies if mended(session.setup, each) not in session.scene.setups), None)

    def _refresh(self) -> None:
        remedy = self._remedy()
        self.setHidden(remedy is None)
        if remedy is not None:
            self.setText(tr("Try: {remedy}", remedy=remedy.name))
            self.setToolTip(tip(tr("{remedy}, and see before and after. Undo takes it back.", remedy=say(remedy.name))))

    def _apply(self) -> None:
        session, remedy = self._session, self._remedy()
        if remedy is None:
            return
        setups, place = session.scene.setups, session.active
        # A full comparison has no room for both, so there the mended run takes the other's place.
        before = setups[: place + (len(setups) < MOST_SETUPS)]
        after = (*before, mended(session.setup, remedy), *setups[place + 1 :])
        session.document.edit(replace(session.scene, setups=after))
        session.activate(len(before))
        if not session.is_live:
            session.start(-1)
