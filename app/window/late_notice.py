"""Names the page's stops and questions that lie past the end of its run, and so never come."""

from ssl_core.teaching.stops import past_the_end

from ..i18n import say
from ..models.session import Session
from .status import Notice


class LateNotice(Notice):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        session.changed.connect(self.look)
        session.finished.connect(self.look)

    def look(self) -> None:
        session = self._session
        logs = [run.log for run in session.shown.playable] if session.shown and session.is_complete else []
        goes_on = any(log.kind(len(log) - 1).asks for log in logs)  # An active learner waits for an answer.
        late = past_the_end(session.scene, max(map(len, logs))) if logs and not goes_on else []
        self.tell([say(each) for each in late])
