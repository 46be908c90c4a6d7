"""Turns a function that calls back into a generator, so that its steps can be played before it ends."""

from collections.abc import Callable, Generator
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from ssl_core.jobs.interrupt import raise_in

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Stopped(BaseException):
    """Nobody wants the rest. It is no `Exception`, so that the function does not catch it by chance."""


def as_generator(work: Callable[[Callable[[Item], None]], Result]) -> Generator[Item, None, Result]:
    """`work` has a thread of its own, but the two take turns: it stands still while one of its items is used."""
    news: SimpleQueue[tuple[str, Any]] = SimpleQueue()
    may_go_on: SimpleQueue[bool] = SimpleQueue()

    def emit(item: Item) -> None:
        news.put(("item", item))
        if not may_go_on.get():
            raise _Stopped

    def run() -> None:
        try:
            news.put(("result", work(emit)))
        except BaseException as error:
            news.put(("error", error))

    thread = Thread(target=copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        while (new := _next_of(news))[0] == "item":
            yield new[1]
            may_go_on.put(True)
    except KeyboardInterrupt:
        # Ctrl+C reaches only the main thread, and an endless loop would go on in the other.
        raise_in(thread, _Stopped)
        raise
    finally:
        may_go_on.put(False)
    if new[0] == "error":
        raise new[1]
    return new[1]


def _next_of(news: SimpleQueue[Item]) -> Item:
    """In short waits, since `raise_in` cannot end one."""
    while True:
        with suppress(Empty):
            return news.get(timeout=0.1)
