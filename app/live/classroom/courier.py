"""Carries the lecture to the class's server, and the tally back. It has a thread, so the window never waits."""

import time
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Any

from ssl_core.jobs.process import Lost, Process
from ssl_core.text import Text

from ...messages import message_for
from ...models.poll import Tally
from ..offer import Offer
from . import process as jobs
from .offers import Censor, Lecture

_COUNTING_SECONDS = 0.2
_LEAST_SECONDS_APART = 0.35
"""Every phone fetches a picture for each step that is sent, so quick steps are passed over."""


class Courier:
    """The window reads `link`, `tally` and `failure` when it likes. Like an `Errand`, it holds nothing of Qt's."""

    def __init__(self, host: str, lecture: Lecture) -> None:
        self.link = ""
        self.tally = Tally()
        self.failure: Text | None = None
        self._host, self._lecture = host, lecture
        self._censor, self._sent = Censor(), set[str]()
        self._has_news, self._is_dismissed, self._starting = Event(), False, Lock()
        self._process: Process | None = None
        Thread(target=self._run, daemon=True).start()

    def post(self, lecture: Lecture) -> None:
        self._lecture = lecture
        self._has_news.set()

    def dismiss(self) -> None:
        """Tells the phones that the class is over, and then ends the server."""
        self._is_dismissed = True
        self._has_news.set()
        if not self.link:
            self.close()

    def close(self) -> None:
        """Nothing listens after this."""
        with self._starting:
            self._is_dismissed = True
            if self._process is not None:
                self._process.close()

    def _run(self) -> None:
        try:
            with self._starting:
                if self._is_dismissed:
                    return
                self._process = Process()
            self._serve()
        except Lost:
            self.failure = Text("Its server has stopped. The computer may be out of memory.")
        except Exception as error:
            self.failure = message_for(error)
        finally:
            self.close()

    def _serve(self) -> None:
        shown, sent_at = self._lecture, 0.0
        self.link = self._call(jobs.open_classroom, self._host, self._news(shown))
        while not self._is_dismissed:
            self._has_news.wait(_COUNTING_SECONDS)
            if self._lecture is not shown:
                time.sleep(max(sent_at + _LEAST_SECONDS_APART - time.monotonic(), 0))
            self._has_news.clear()
            if self._lecture is not shown and not self._is_dismissed:
                shown = self._lecture
                if self._call(jobs.show, self._news(shown)):
                    sent_at = time.monotonic()
            self.tally = self._call(jobs.tally)
        with suppress(Lost):
            self._call(jobs.dismiss)

    def _news(self, lecture: Lecture) -> jobs.Bulletin:
        offers = self._censor.offers(lecture)
        pages: list[Offer | str] = [offer.version if offer.version in self._sent else offer for offer in offers]
        self._sent = {offer.version for offer in offers}
        return jobs.Bulletin(
            lecture.lesson.in_language(lecture.lesson.title, lecture.language), pages, lecture.projector
        )

    def _call(self, job: Any, *arguments: object) -> Any:
        assert self._process is not None
        self._process.submit(job, *arguments)
        return self._process.result()
