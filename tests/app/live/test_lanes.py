"""Who is served when. Jobs here only wait for the test."""

import asyncio

import pytest
from sslviz.live.lanes import Client, Lane
from sslviz.live.limits import MOST_WAITING, Refusal


def order_of(clients, workers=1):
    """The clients in the order in which they were served, and the most workers that one had at once."""
    served, busy, most = [], [], [0]

    async def ask(lane, client):
        async def job(worker):
            served.append(client)
            busy.append(client)
            most[0] = max(most[0], busy.count(client))
            await asyncio.sleep(0)
            busy.remove(client)

        await lane.run(client, job)

    async def all_at_once():
        lane = Lane(list(range(workers)))
        await asyncio.gather(*(ask(lane, client) for client in clients))

    asyncio.run(all_at_once())
    return served, most[0]


GREEDY, MODEST = Client("a", "greedy"), Client("a", "modest")


def test_a_device_with_many_requests_does_not_go_first():
    served, _ = order_of([GREEDY] * MOST_WAITING + [MODEST])
    assert served.index(MODEST) == 2 and len(served) == MOST_WAITING + 1


def test_an_address_with_many_devices_does_not_go_first():
    other = Client("b", "modest")
    assert order_of([Client("a", str(number)) for number in range(50)] + [other])[0].index(other) == 2


def test_a_device_has_one_worker_at_a_time():
    served, most = order_of([GREEDY] * 5 + [MODEST], workers=2)
    assert (most, served.index(MODEST)) == (1, 1)


def test_too_long_a_line_is_refused():
    with pytest.raises(Refusal) as raised:
        order_of([GREEDY] * (MOST_WAITING + 2))
    assert raised.value.status == 429
