"""Answers the requests of many students, fairly and within limits. It remembers nothing that an answer depends on."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

from cachetools import LRUCache, TTLCache

from ssl_core.jobs.process import Lost
from ssl_core.scenes.sparse_layout import awaits_layout
from ssl_core.text import Text

from .lanes import Client, Lane
from .limits import (
    MOST_AT_ONCE,
    MOST_LESSON_SECONDS,
    MOST_SECONDS,
    REQUESTS_A_SECOND,
    Refusal,
    cut_off,
    too_many,
    too_slow,
)
from .offer import Offer
from .wishes import Wish, wish_of
from .worker import Worker

_QUICK_SECONDS = 0.8
"""A run that needs more of the processor moves to the slow lane."""
_SLOW_FOR_SECONDS = 120
_MOST_QUICK_WORKERS = 8
_CACHED_BYTES = 64_000_000
_MOST_DEVICES, _MOST_EDITIONS = 10_000, 200


class Studio:
    """Use it in one event loop. Slow runs and whole recordings have lanes of their own, and so delay no drag."""

    def __init__(self, title: str, offers: Sequence[Offer]) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._quick = Lane([Worker() for _ in range(min(max(cores, 2), _MOST_QUICK_WORKERS))])
        self._slow, self._recorder = Lane([Worker(polite=True)]), Lane([Worker(polite=True)])
        self._replies = LRUCache[Hashable, bytes](_CACHED_BYTES, getsizeof=lambda reply: len(reply) + 1000)
        self._under_way: dict[Hashable, asyncio.Future[bytes]] = {}
        self._slow_runs: TTLCache[Hashable, bool] = TTLCache(1_000, ttl=_SLOW_FOR_SECONDS)
        self._allowances = LRUCache[Client, tuple[float, float]](_MOST_DEVICES)
        self._editions = LRUCache[tuple[int, str], Offer](_MOST_EDITIONS)
        self.offers: Sequence[Offer] = ()
        self.publish(title, offers)

    @property
    def language(self) -> str:
        return self.offers[0].language

    def publish(self, title: str, offers: Sequence[Offer]) -> None:
        """A page's earlier editions stay, so that the lecturer's edit takes no student's work away."""
        self._editions.update(((page, offer.edition), offer) for page, offer in enumerate(self.offers))
        self.title, self.offers = title, offers

    async def start(self) -> None:
        await asyncio.gather(*(worker.start() for worker in self._quick.workers))

    def close(self) -> None:
        for lane in (self._quick, self._slow, self._recorder):
            for worker in lane.workers:
                worker.close()

    def admit(self, client: Client) -> Client:
        """Counts a request against its device's rate. A new device counts as nameless, so new names gain nothing."""
        now, is_known = time.monotonic(), client in self._allowances
        left, then = self._allowances.get(client, (MOST_AT_ONCE, now))
        left = min(left + (now - then) * REQUESTS_A_SECOND, MOST_AT_ONCE)
        if left < 1:
            raise too_many()
        self._allowances[client] = left - 1, now
        return client if is_known else client._replace(device="")

    async def answer(self, message: Any, client: Client) -> bytes:
        """Gzipped JSON. Raises a `Refusal`."""
        wish = wish_of(message)
        if wish.ask == "lesson":
            title, offers = self.title, self.offers
            key = title, *(offer.version for offer in offers)
            return await self._shared(key, lambda: self._quick.run(client, lambda w: w.lesson(title, offers)))
        offer = self._offer_for(wish)
        offer.check(wish)
        if wish.edits:
            return await self._made(offer, wish, client)
        return await self._shared((offer.version, replace(wish, edition=None)), lambda: self._made(offer, wish, client))

    def _offer_for(self, wish: Wish) -> Offer:
        if wish.page >= len(self.offers):
            raise Refusal(400, Text("This lesson has no page {n}.", n=wish.page + 1))
        if wish.edition in (None, (offer := self.offers[wish.page]).edition):
            return offer
        if offer.is_locked:
            offer.check(wish)  # An earlier edition is no way around the lock.
        if (earlier := self._editions.get((wish.page, wish.edition or ""))) is None:
            raise Refusal(409, Text("These changes were made to another version of the page, and do not fit this one."))
        return earlier

    async def _shared(self, key: Hashable, make: Callable[[], Awaitable[bytes]]) -> bytes:
        """What a whole class asks for is made once."""
        if (reply := self._replies.get(key)) is not None:
            return reply

        async def made() -> bytes:
            try:
                reply = await make()
            finally:
                del self._under_way[key]
            if len(reply) < _CACHED_BYTES // 2:
                self._replies[key] = reply
            return reply

        if key not in self._under_way:
            self._under_way[key] = asyncio.ensure_future(made())
        return await asyncio.shield(self._under_way[key])

    async def _made(self, offer: Offer, wish: Wish, client: Client) -> bytes:
        # What makes a run slow is mostly its algorithm and parameters, so moving a point does not try again.
        # One student's slow run says nothing of another's.
        kind = offer.edition, wish.edits and client, *(edit for edit in wish.edits if edit[0] in ("algorithm", "set"))
        seconds = MOST_SECONDS if wish.edits else MOST_LESSON_SECONDS

        async def made_in(lane: Lane, seconds: float) -> bytes:
            return await lane.run(client, lambda worker: worker.answer(offer, wish, seconds))

        try:
            if wish.ask == "recording":
                return await made_in(self._recorder, seconds)
            if kind not in self._slow_runs and not awaits_layout(offer.scene):
                try:
                    return await made_in(self._quick, _QUICK_SECONDS)
                except TimeoutError:
                    self._slow_runs[kind] = True
            return await made_in(self._slow, seconds)
        except TimeoutError:
            raise too_slow() from None
        except Lost:
            raise cut_off() from None
