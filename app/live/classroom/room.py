"""The class as the server knows it: which devices have joined, what they follow, and what they have answered."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Any

from ssl_core.text import Text

from ...models.poll import Ballot, Tally
from ..lanes import Client
from ..limits import MOST_DEVICES, MOST_WAITING, Refusal, too_many
from .offers import Projector

_PATIENCE_SECONDS = 20
"""A poll with no news ends before a router or a browser gives up on it."""
_MOST_QUESTIONS = 100


class Classroom:
    """Answers are held in memory only, by a random name that the device has given itself."""

    def __init__(self) -> None:
        self._addresses: dict[str, str] = {}
        """By device."""
        self._answers: dict[str, dict[str, tuple[int, ...]]] = {}
        """By the ballot's key, and then by device."""
        self._waiting = Counter[str]()
        self._ballot: Ballot | None = None
        self._state: dict[str, Any] = {"serial": 0}
        self._news = asyncio.Event()

    def show(self, projector: Projector, lesson: str, language: str) -> bool:
        """`lesson` changes whenever any page does. False if nothing is new."""
        self._ballot = ballot = projector.ballot
        if ballot is not None:
            self._answers[ballot.key] = self._answers.pop(ballot.key, {})
            if len(self._answers) > _MOST_QUESTIONS:
                del self._answers[next(iter(self._answers))]
        question = ballot and {
            "key": ballot.key,
            "step": ballot.step,
            "wanted": ballot.wanted,
            "hasChoices": ballot.has_choices,
            "right": ballot.right,
        }
        place = {"page": projector.page, "clicks": projector.clicks, "step": projector.step}
        return self._announce(place | {"lesson": lesson, "language": language, "question": question})

    def dismiss(self) -> None:
        self._ballot = None
        self._announce({"isOver": True})

    def tally(self) -> Tally:
        """Half an answer is not counted."""
        if (ballot := self._ballot) is None:
            return Tally(len(self._addresses))
        whole = (tuple(sorted(each)) for each in self._answers[ballot.key].values() if len(each) == ballot.wanted)
        return Tally(len(self._addresses), ballot.key, dict(Counter(whole)))

    async def follow(self, message: dict[str, Any], client: Client) -> dict[str, Any]:
        """Waits until the state is no longer that of the serial `seen`. A slow phone skips those in between."""
        self._admit(client)
        if message.get("seen") == self._state["serial"]:
            await self._wait_for_news(client.device)
        answers = self._answers[self._ballot.key] if self._ballot else {}
        return self._state | {"chosen": answers.get(client.device, ())}

    async def answer(self, message: dict[str, Any], client: Client) -> dict[str, Any]:
        """It takes the place of the device's earlier one, so sending it twice does no harm."""
        self._admit(client)
        ballot, chosen = self._ballot, message.get("chosen")
        if ballot is None or not ballot.is_open or message.get("question") != ballot.key:
            raise Refusal(403, Text("This question takes no answers now."))
        is_sound = isinstance(chosen, list) and all(type(each) is int and 0 <= each < ballot.options for each in chosen)
        if not (isinstance(chosen, list) and is_sound and len(set(chosen)) == len(chosen) <= ballot.wanted):
            raise Refusal(400, Text("That is no answer to this question."))
        self._answers[ballot.key][client.device] = tuple(chosen)
        return {"chosen": chosen}

    def _announce(self, state: dict[str, Any]) -> bool:
        if is_news := state | {"serial": self._state["serial"]} != self._state:
            self._state = state | {"serial": self._state["serial"] + 1}
            self._news.set()
            self._news = asyncio.Event()
        return is_news

    async def _wait_for_news(self, device: str) -> None:
        if self._waiting[device] >= MOST_WAITING:
            raise too_many()
        self._waiting[device] += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await self._news.wait()
        finally:
            self._waiting[device] -= 1
            if not self._waiting[device]:
                del self._waiting[device]

    def _admit(self, client: Client) -> None:
        """In a full room the address with the most devices gives one up, so that it cannot keep the others out."""
        if not client.device:
            raise Refusal(400, Text("This request does not name its device."))
        if client.device not in self._addresses and len(self._addresses) >= MOST_DEVICES:
            crowds = Counter(self._addresses.values())
            ((crowded, most),) = crowds.most_common(1)
            if most <= crowds[client.address] + 1:
                raise Refusal(503, Text("The class is full: it has {n} devices.", n=MOST_DEVICES))
            newest = next(device for device in reversed(self._addresses) if self._addresses[device] == crowded)
            del self._addresses[newest]
            for answers in self._answers.values():
                answers.pop(newest, None)
        self._addresses.setdefault(client.device, client.address)
