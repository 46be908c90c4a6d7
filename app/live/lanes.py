"""Processes that take jobs from the devices in turn, so that a greedy one only waits longer itself."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from ssl_core.text import Text

from .limits import MOST_WAITING, Refusal, too_many

_MOST_IN_LINE = 1_000


class Client(NamedTuple):
    address: str
    device: str
    """Whatever the page calls itself. It may be empty."""


class Lane:
    """Lends each of its workers to one job at a time. Addresses take turns, and so do the devices at an address."""

    def __init__(self, workers: list[Any]) -> None:
        self.workers = workers
        self._idle = list(workers)
        self._lines: dict[str, dict[str, deque[asyncio.Future[Any]]]] = {}
        self._served: set[Client] = set()
        self._waiting = 0

    async def run(self, client: Client, job: Callable[[Any], Awaitable[Any]]) -> Any:
        line = self._lines.get(client.address, {}).get(client.device, deque())
        # The devices that are new share one line, and a whole class may be new at once.
        if len(line) >= (MOST_WAITING if client.device else _MOST_IN_LINE // 4):
            raise too_many()
        if self._waiting >= _MOST_IN_LINE:
            raise Refusal(503, Text("The server is too busy. Try again in a moment."))
        line.append(turn := asyncio.get_running_loop().create_future())
        self._lines.setdefault(client.address, {})[client.device] = line
        self._waiting += 1
        self._deal()
        worker = await turn
        try:
            return await job(worker)
        finally:
            self._served.remove(client)
            self._idle.append(worker)
            self._deal()

    def _deal(self) -> None:
        """A device has at most one worker at a time."""
        while self._idle:
            clients = (Client(address, device) for address, lines in self._lines.items() for device in lines)
            if (client := next((each for each in clients if each not in self._served), None)) is None:
                return
            lines = self._lines.pop(client.address)
            turn = (line := lines.pop(client.device)).popleft()
            self._waiting -= 1
            if line:
                lines[client.device] = line
            if lines:
                self._lines[client.address] = lines
            if not turn.cancelled():
                self._served.add(client)
                turn.set_result(self._idle.pop())  # The last to work has the latest films.
