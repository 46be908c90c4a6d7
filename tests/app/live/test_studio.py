"""Where a request goes. The workers here are stand-ins that wait for the test, but for the last, which is real."""

import asyncio
import gzip
import json

import psutil
import pytest
from sslviz.live import studio as studios
from sslviz.live import worker as workers
from sslviz.live.lanes import Client
from sslviz.live.limits import MOST_SECONDS, Refusal
from sslviz.live.offer import Offer
from sslviz.live.wishes import Wish

from ssl_core.scenes.builtin import builtin

MOONS = builtin("moons", points=20)
SLOW = {"ask": "picture", "edits": [["algorithm", "lds"]]}
QUICK = {"ask": "picture", "edits": [["erase", 0]]}


@pytest.fixture
def jobs(monkeypatch):
    """Each job's worker, wish and seconds. A run of LDS takes all the time that it is given."""

    class Jobs(list):
        time_is_up = asyncio.Event()

    class StandIn:
        def __init__(self, polite=False):
            self.polite = polite

        async def answer(self, offer, wish, seconds):
            jobs.append((self, wish, seconds))
            await asyncio.sleep(0)
            if ("algorithm", "lds") in wish.edits:
                if self.polite:
                    await jobs.time_is_up.wait()
                raise TimeoutError
            return offer.version.encode()

    monkeypatch.setattr(studios, "Worker", StandIn)
    return (jobs := Jobs())


def test_slow_runs_move_aside_and_are_refused_at_their_limit(jobs):
    async def lesson():
        studio = studios.Studio("", [Offer(MOONS)])
        slow = [asyncio.ensure_future(studio.answer(SLOW, Client("a", str(device)))) for device in range(20)]
        for _ in range(20):
            await studio.answer(QUICK, Client("a", "modest"))
        assert not any(each.done() for each in slow)
        jobs.time_is_up.set()
        refusals = await asyncio.gather(*slow, return_exceptions=True)
        assert {(each.status, str(each.why)[:23]) for each in refusals} == {(422, "That run takes too long")}
        jobs.clear()
        with pytest.raises(Refusal):
            await studio.answer(SLOW, Client("a", "0"))
        assert [(worker.polite, seconds) for worker, _, seconds in jobs] == [(True, MOST_SECONDS)]

    asyncio.run(lesson())


def test_what_a_whole_class_asks_for_is_made_once(jobs):
    async def lesson():
        studio = studios.Studio("", [first := Offer(MOONS)])
        phones = [Client("a", str(device)) for device in range(200)]
        replies = await asyncio.gather(*(studio.answer({"ask": "picture", "step": 2}, phone) for phone in phones))
        replies.append(await studio.answer({"ask": "picture", "step": 2, "edition": first.edition}, phones[0]))
        assert set(replies) == {first.version.encode()} and len(jobs) == 1

        studio.publish("", [second := Offer(builtin("blobs", points=20))])
        assert await studio.answer({"ask": "picture", "step": 2}, phones[0]) == second.version.encode()
        assert await studio.answer(QUICK | {"edition": first.edition}, phones[0]) == first.version.encode()

    asyncio.run(lesson())


def test_a_new_name_for_each_request_gains_no_place_in_line(jobs):
    studio = studios.Studio("", [Offer(MOONS)])
    assert {studio.admit(Client("a", str(name))) for name in range(10)} == {Client("a", "")}
    assert studio.admit(Client("a", "3")) == Client("a", "3")


def test_a_worker_that_hangs_is_ended_and_replaced(monkeypatch):
    async def lesson(worker):
        await worker.start()
        hanging = psutil.Process(worker._process.child.pid)
        hanging.suspend()
        with monkeypatch.context() as patch, pytest.raises(TimeoutError):
            patch.setattr(workers, "_LEAST_WAIT", 0)
            await worker.answer(Offer(MOONS), Wish("picture"), 0.01)
        assert not hanging.is_running()
        return await worker.answer(Offer(MOONS), Wish("picture"), 100)

    try:
        reply = asyncio.run(lesson(worker := workers.Worker()))
    finally:
        worker.close()
    assert len(json.loads(gzip.decompress(reply))["points"]) == 20
