"""The jobs that the window gives to the class's process. Between them, a thread there serves the phones."""

import asyncio
import hashlib
import multiprocessing
import secrets
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import NamedTuple, TypeVar

from ssl_core.text import InputError

from ...models.poll import Tally
from ..offer import Offer
from .offers import Projector
from .room import Classroom

Value = TypeVar("Value")

PORT = 8713
"""Tried first, so that a firewall can be opened for it."""
_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"
"""None looks like another, since a student with no camera types the link."""
_FAREWELL_SECONDS = 0.4


class Bulletin(NamedTuple):
    title: str
    pages: Sequence[Offer | str]
    """A page that has been sent before is only its version."""
    projector: Projector


class _Host:
    def __init__(self, host: str, bulletin: Bulletin) -> None:
        from .. import server  # The window imports this file too, and needs no server.
        from ..studio import Studio

        try:
            listening = server.listen(host, PORT)
        except InputError:
            listening = server.listen(host, 0)
        secret = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))
        self.link = f"{server.link_to(listening)}{secret}/"
        self.classroom = Classroom()
        self._studio = Studio(bulletin.title, [page for page in bulletin.pages if isinstance(page, Offer)])
        self.show(bulletin)
        asks = {"follow": self.classroom.follow, "answer": self.classroom.answer}
        serving = server.Server(server.make_app(self._studio, asks, secret))
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_until_complete, args=(serving.serve([listening]),), daemon=True)
        self._thread.start()

    def call(self, work: Callable[[], Value]) -> Value:
        """In the server's thread."""

        async def done() -> Value:
            return work()

        outcome: Future[Value] = asyncio.run_coroutine_threadsafe(done(), self._loop)
        while True:
            with suppress(TimeoutError):
                return outcome.result(1)
            self._check()

    def show(self, bulletin: Bulletin) -> bool:
        known = {offer.version: offer for offer in self._studio.offers}
        offers = [known[page] if isinstance(page, str) else page for page in bulletin.pages]
        self._studio.publish(bulletin.title, offers)
        lesson = hashlib.sha256(repr([bulletin.title, *(offer.version for offer in offers)]).encode()).hexdigest()
        return self.classroom.show(bulletin.projector, lesson[:12], self._studio.language)

    def _check(self) -> None:
        if not self._thread.is_alive():
            raise InputError("Its server has stopped. The computer may be out of memory.")


_host: _Host


def open_classroom(host: str, bulletin: Bulletin) -> str:
    """Gives the link. The studio warms up while the class takes out its phones."""
    global _host
    multiprocessing.current_process().daemon = False  # Otherwise the studio can start no processes.
    _host = _Host(host, bulletin)
    return _host.link


def show(bulletin: Bulletin) -> bool:
    """False if it is no news to the phones."""
    return _host.call(lambda: _host.show(bulletin))


def tally() -> Tally:
    return _host.call(_host.classroom.tally)


def dismiss() -> None:
    _host.call(_host.classroom.dismiss)
    time.sleep(_FAREWELL_SECONDS)
