"""The class without a window or a browser: who is counted, what is held back, and which address is offered."""

import asyncio
import socket
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from sslviz.live.classroom.addresses import addresses
from sslviz.live.classroom.offers import Censor, Lecture, Projector, run_of
from sslviz.live.classroom.room import Classroom
from sslviz.live.lanes import Client
from sslviz.live.limits import MOST_WAITING, Refusal
from sslviz.models.poll import Ballot, Tally, key_of

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup

PAIR = Ballot("pair", 3, wanted=2, options=10, has_choices=False)
ANN, BOB = Client("a", "ann"), Client("b", "bob")


def asking(ballot):
    room = Classroom()
    room.show(Projector(ballot=ballot), "lesson", "en")
    return room


def answer(room, client, chosen, key="pair"):
    return asyncio.run(room.answer({"question": key, "chosen": chosen}, client))


def status_of(*arguments):
    with pytest.raises(Refusal) as refused:
        answer(*arguments)
    return refused.value.status


def test_a_device_has_one_answer_which_it_may_change_until_the_answer_is_shown():
    room = asking(PAIR)
    for chosen in ([1, 2], [1, 2], [4, 3]):
        answer(room, ANN, chosen)
    answer(room, BOB, [3])
    assert room.tally() == Tally(2, "pair", {(3, 4): 1})
    answer(room, BOB._replace(address="elsewhere"), [3, 4])
    room.show(Projector(ballot=PAIR._replace(right=(1, 2))), "lesson", "en")
    assert status_of(room, ANN, [1, 2]) == 403
    assert room.tally() == Tally(2, "pair", {(3, 4): 2})
    assert asyncio.run(room.follow({}, ANN))["chosen"] == (4, 3)


@pytest.mark.parametrize("chosen", [None, "12", [1, 1], [1, 2, 3], [-1], [10], [1.0], [True], [[1]], {"1": 2}])
def test_what_is_no_answer_is_refused_and_leaves_the_earlier_one(chosen):
    room = asking(PAIR)
    answer(room, ANN, [1, 2])
    assert status_of(room, ANN, chosen) == 400
    assert status_of(room, ANN, [3, 4], "another question") == 403
    assert status_of(room, Client("a", ""), [3, 4]) == 400
    assert room.tally() == Tally(1, "pair", {(1, 2): 1})


def test_one_address_that_fills_the_room_keeps_nobody_else_out(monkeypatch):
    monkeypatch.setattr("sslviz.live.classroom.room.MOST_DEVICES", 5)
    room = asking(PAIR)
    for number in range(5):
        answer(room, Client("greedy", str(number)), [8, 9])
    assert status_of(room, Client("greedy", "one more"), [8, 9]) == 503
    answer(room, ANN, [1, 2])
    assert room.tally() == Tally(5, "pair", {(8, 9): 4, (1, 2): 1})


def test_a_poll_waits_for_news_and_a_device_may_have_only_a_few_waiting():
    async def lecture():
        room = asking(None)
        seen = {"seen": (await room.follow({}, ANN))["serial"]}
        *polls, extra = [asyncio.create_task(room.follow(seen, ANN)) for _ in range(MOST_WAITING + 1)]
        assert not room.show(Projector(), "lesson", "en")
        with pytest.raises(Refusal):
            await extra
        assert not any(poll.done() for poll in polls)
        for step in (1, 2, 3):
            room.show(Projector(step=step), "lesson", "en")
        assert {state["step"] for state in await asyncio.gather(*polls)} == {3}

    asyncio.run(lecture())


MOONS = builtin("moons")
ASKING = replace(
    MOONS, notes="Mine", questions=(Question(2, "A?", "a"), Question(6, "B?", "b", choices="xy", right=(1,)))
)
LESSON = Lesson((Scene(slide="Hello"), ASKING, replace(MOONS, setups=(*MOONS.setups, Setup("lds"))), builtin("blobs")))
START = Lecture(LESSON, "en", Projector(), False, False, frozenset(), {}, {})


@pytest.mark.parametrize(
    ("furthest", "answered", "last", "answers"),
    [(0, [], 2, ["", ""]), (3, [0], 6, ["a", ""]), (4, [], 6, ["", ""]), (7, [0, 1], None, ["a", "b"])],
)
def test_a_question_holds_back_its_run_on_every_page_that_shows_it(furthest, answered, last, answers):
    keys = frozenset(key_of(1, ASKING.questions[number]) for number in answered)
    offers = Censor().offers(replace(START, furthest={run_of(ASKING): furthest}, answered=keys))
    assert [offer.last for offer in offers] == [None, last, last, None]
    questions = offers[1].scene.questions
    assert [asked.answer for asked in questions] == answers and offers[1].scene.notes == ""
    assert questions[1].right == (1,) * (1 in answered)


def test_only_a_page_that_has_changed_gets_a_new_version():
    censor = Censor()
    before, after = censor.offers(START), censor.offers(replace(START, projector=Projector(1, None, 2), is_asking=True))
    assert [old.version == new.version for old, new in zip(before, after, strict=True)] == [True, False, True, True]
    assert not {offer.version for offer in after} & {o.version for o in censor.offers(replace(START, language="zh"))}


def test_the_wifi_is_offered_first_and_this_computer_last(monkeypatch):
    hosts = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth1": "169.254.0.7", "eth0": "10.0.0.2", "WLAN": "10.1.0.2"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in hosts.items()}
    entries |= {"down": entries["eth0"], "six": [SimpleNamespace(family=socket.AF_INET6, address="fe80::1")]}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in entries}
    )
    assert [address.adapter for address in addresses()] == ["WLAN", "eth0", "docker0", "eth1", ""]
    assert addresses()[-1].host == "127.0.0.1"
