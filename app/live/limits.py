"""What a request may ask for. docs/live.md lists these limits."""

from typing import Any

from ssl_core.text import Text

from ..i18n import say

MOST_POINTS = 3_000
"""A larger scene is served as its recording."""
MOST_EDITS = 1_000
MOST_BYTES = 100_000
FARTHEST_PLACE = 1e100
MOST_SECONDS, MOST_LESSON_SECONDS = 10.0, 120.0
"""Of the processor, for a student's own run and for one of the lesson's."""
REQUESTS_A_SECOND, MOST_AT_ONCE = 20, 100
"""For each device: in the long run, and in a burst."""
MOST_WAITING = 8
"""For each device."""
MOST_DEVICES = 1_000
"""In an invited class."""


class Refusal(Exception):
    """A request is not answered. `status` is HTTP's."""

    def __init__(self, status: int, why: Text) -> None:
        super().__init__(status, why)
        self.status, self.why = status, why

    def reply(self) -> dict[str, Any]:
        return {"refused": say(self.why), "status": self.status}


def too_slow() -> Refusal:
    return Refusal(422, Text("That run takes too long. Try fewer points, fewer rounds or another algorithm."))


def too_many() -> Refusal:
    return Refusal(429, Text("Too many requests have come from this device. Wait a moment."))


def cut_off() -> Refusal:
    return Refusal(503, Text("The run was cut off on the server. Try again."))
