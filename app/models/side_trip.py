"""A what-if while presenting: an edit that changes the run, from which one key leads back."""

import numpy as np
from PySide6.QtCore import QObject

from ssl_core.scenes.scene import Scene

from .bookmarks import Bookmarks
from .session import Session, differences


class SideTrip(QObject):
    """Opening a pane or answering an active learner is set aside too, but the lesson goes on from there."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document = session, session.document
        self._bookmarks = Bookmarks(session)
        self._start: int | None = None
        """How many edits had been set aside when the trip began."""
        self._document.editing.connect(self._notice)

    @property
    def is_on(self) -> bool:
        document = self._document
        return self._start is not None and document.edits_aside + document.in_gesture > self._start

    def go_back(self) -> None:
        if self._start is not None and self.is_on:
            self._document.take_back(self._start)
            self._session.select(np.empty(0, int))

    def set_presenting(self, presenting: bool) -> None:
        self.go_back()
        self._start = None
        self._document.set_aside_edits(presenting)

    def _notice(self, edited: Scene) -> None:
        if self._document.sets_edits_aside and not self.is_on:
            is_what_if = differences(self._document.scene, edited) - {"answers"}
            self._start = self._document.edits_aside if is_what_if else None
            self._bookmarks.hold_run()
