"""An artist in another process, which is replaced if it hangs or crashes."""

import asyncio
import json
import sys
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from threading import Lock
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from ssl_core.jobs.process import Lost, Process, Silent

from ..headless import start_qt_without_display
from .offer import Offer
from .wishes import Wish

if TYPE_CHECKING:
    from .artist import Artist

_WARM = f"{__package__}.warm"
_SECONDS_TO_START = 300
_LEAST_WAIT, _WAITS_FOR_EACH_SECOND = 5, 3
"""The processor's time is looked at between steps. The clock ends a step that never does."""


def packed(reply: dict[str, Any]) -> bytes:
    words = json.dumps(reply, separators=(",", ":"), ensure_ascii=False)
    # A JPEG has no repeats to look for.
    gzip = zlib.compressobj(6, wbits=31, strategy=zlib.Z_HUFFMAN_ONLY if "image" in reply else zlib.Z_DEFAULT_STRATEGY)
    return gzip.compress(words.encode(errors="replace")) + gzip.flush()


class Worker:
    """One job at a time. Its process starts with the first. A `polite` one leaves the cores to the others."""

    def __init__(self, polite: bool = False) -> None:
        self._polite = polite
        self._process: Process | None = None
        self._thread, self._starting, self._is_closed = ThreadPoolExecutor(1), Lock(), False

    async def answer(self, offer: Offer, wish: Wish, seconds: float) -> bytes:
        """The packed reply. Raises a `Refusal`, `TimeoutError` or `Lost`."""
        wait = _LEAST_WAIT + _WAITS_FOR_EACH_SECOND * seconds
        found = await self._call(wait, _answer, offer.version, wish, seconds)
        return found or await self._call(wait, _answer, offer.version, wish, seconds, offer)

    async def lesson(self, title: str, offers: Sequence[Offer]) -> bytes:
        return await self._call(_SECONDS_TO_START, _lesson, title, offers)

    async def start(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._started))

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
            if self._process:
                self._process.close()
        self._thread.shutdown(wait=False)

    async def _call(self, wait: float, job: Callable[..., Any], *arguments: Any) -> Any:
        return await asyncio.wrap_future(self._thread.submit(self._result, wait, job, *arguments))

    def _result(self, wait: float, job: Callable[..., Any], *arguments: Any) -> Any:
        process = self._started()
        try:
            process.submit(job, *arguments)
            return process.receive(wait).value
        except Silent:
            process.close()
            raise TimeoutError from None
        except Lost:
            process.close()
            raise

    def _started(self) -> Process:
        with self._starting:
            if self._is_closed:
                raise Lost
            if self._process and self._process.child.is_alive():
                return self._process
            process = self._process = Process(warm=_WARM)
        process.submit(_warm_up, self._polite)
        process.receive(_SECONDS_TO_START)
        return process


# These run in the other process.

_offers = LRUCache[str, Offer](64)


@cache
def _artist() -> "Artist":
    return import_module(".artist", __package__).Artist()


def _warm_up(polite: bool) -> None:
    """The first picture loads the fonts."""
    import psutil
    from threadpoolctl import threadpool_limits

    from ssl_core.scenes.builtin import builtin

    import_module(_WARM)
    threadpool_limits(1)
    start_qt_without_display()
    _artist().answer(Offer(builtin("overlap")), Wish("picture"))
    if polite:
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 19)


def _answer(version: str, wish: Wish, seconds: float, offer: Offer | None = None) -> bytes | None:
    """An offer crosses over only once. None asks for it."""
    if offer is not None:
        _offers[version] = offer
    return packed(_artist().answer(_offers[version], wish, seconds)) if version in _offers else None


def _lesson(title: str, offers: Sequence[Offer]) -> bytes:
    from .artist import lesson_reply

    return packed(lesson_reply(title, offers))
