"""Undo brings back the step that was on screen, and not the end of the run, which would give its answers away."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject

from ssl_core.scenes.scene import Scene

from .session import Session, differences
from .worker import Work


class _Bookmark(NamedTuple):
    step: int
    is_last: bool
    clicks: int | None
    shows_answer: bool


class Bookmarks(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._marks: WeakKeyDictionary[Scene, _Bookmark] = WeakKeyDictionary()
        self._held: Work | None = None
        session.document.leaving.connect(self._note)
        session.document.returned.connect(self._restore)

    def hold_run(self) -> None:
        """Keep the run on screen, so that coming back to it takes no time."""
        self._held = self._session.shown if self._session.is_complete else None

    def _note(self) -> None:
        session, player = self._session, self._session.player
        if session.shown is not None and not differences(session.shown.scene, session.scene):
            is_last = player.index >= len(player.timeline) - 1 and not player.is_growing
            self._marks[session.scene] = _Bookmark(player.index, is_last, player.revealed, player.shows_answer)

    def _restore(self, left: Scene) -> None:
        session, player = self._session, self._session.player
        mark, is_presenting = self._marks.get(session.scene), player.revealed is not None
        if mark is None or not differences(left, session.scene):
            return
        player.pause()
        if is_presenting and mark.clicks is not None:
            player.reveal(mark.clicks)
        if self._held is not None and not differences(self._held.scene, session.scene):
            session.show_again(self._held, mark.step)
            if mark.shows_answer and player.owes_answer:
                player.forward()
        elif is_presenting or (session.is_live and not (mark.is_last and session.shown)):
            session.start(mark.step)  # At the last step the session's own rerun lands there, and keeps the picture.
