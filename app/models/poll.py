"""The invited class as the window knows it: how many have joined, and how they answer the question on screen."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ssl_core.scenes.scene import Question

from ..i18n import tr


class Ballot(NamedTuple):
    """A question as the phones answer it."""

    key: str
    step: int
    wanted: int
    """How many choices or points make an answer. A question in words alone takes none."""
    options: int
    """How many there are to choose from."""
    has_choices: bool
    right: tuple[int, ...] | None = None
    """None while it takes answers. A poll ends with none right."""

    @property
    def is_open(self) -> bool:
        return self.right is None


class Tally(NamedTuple):
    """All that comes back from the phones."""

    joined: int = 0
    key: str = ""
    answers: Mapping[tuple[int, ...], int] = {}
    """To the ballot of that key: how many have given each."""


def key_of(page: int, question: Question) -> str:
    """Phones get it, so it must not depend on the answer."""
    parts = page, question.run, question.step, question.prompt, question.points, question.choices
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class Poll(QObject):
    changed = Signal()
    recounted = Signal()
    """What the stage shows of the answers has changed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_invited = False
        self.link = ""
        """Empty until the server listens."""
        self.shows_code = False
        self.ballot: Ballot | None = None
        self._tally = Tally()
        self._wants_counts = False
        self._drawn: object = None

    @property
    def joined(self) -> int:
        return self._tally.joined

    @property
    def joined_words(self) -> str:
        return tr("{n} joined", n=self.joined)

    @property
    def answered(self) -> int:
        return sum(self._answers.values())

    @property
    def owes_counts(self) -> bool:
        """The next click shows how the class has answered."""
        return self.ballot is not None and self.ballot.is_open and self.answered > 0 and not self._wants_counts

    @property
    def counts(self) -> Counter[int]:
        """How many have chosen each point or choice. Empty until that is shown."""
        found = Counter[int]()
        if self.ballot is not None and (self._wants_counts or not self.ballot.is_open):
            for chosen, devices in self._answers.items():
                found.update(dict.fromkeys(chosen, devices))
        return found

    @property
    def taps(self) -> Mapping[int, int]:
        """The counts, if they are of points. They leave the plot to the answer."""
        return self.counts if self.ballot and self.ballot.is_open and not self.ballot.has_choices else {}

    @property
    def standing(self) -> str:
        """How many have answered, and then how many were right."""
        if self.ballot is None or not self.ballot.wanted:
            return ""
        if self.ballot.right is None:
            return tr("{i} of {n} answered", i=self.answered, n=self._tally.joined)
        if not (self.ballot.right and self.answered):
            return ""
        right = sum(devices for chosen, devices in self._answers.items() if set(chosen) <= set(self.ballot.right))
        return tr("{i} of {n} were right", i=right, n=self.answered)

    def set_invited(self, is_invited: bool) -> None:
        self.is_invited = self.shows_code = is_invited
        self.link, self.ballot, self._tally, self._wants_counts = "", None, Tally(), False
        self._tell()

    def show_code(self, is_shown: bool) -> bool:
        """False if that was so already."""
        was_shown, self.shows_code = self.shows_code, is_shown
        if was_shown != is_shown:
            self._tell()
        return was_shown != is_shown

    def ask(self, ballot: Ballot | None) -> None:
        if ballot != self.ballot:
            self.ballot, self._wants_counts = ballot, False
            self._tell()

    def take(self, link: str, tally: Tally) -> None:
        if (link, tally) != (self.link, self._tally):
            self.link, self._tally = link, tally
            self._tell()

    def go_forward(self) -> bool:
        """Takes a click, if it puts the QR code away or shows the counts."""
        if self.show_code(False):
            return True
        return self.owes_counts and self._show_counts(True)

    def go_back(self) -> bool:
        return self.show_code(False) or (self._wants_counts and self._show_counts(False))

    @property
    def _answers(self) -> Mapping[tuple[int, ...], int]:
        return self._tally.answers if self.ballot is not None and self.ballot.key == self._tally.key else {}

    def _show_counts(self, are_shown: bool) -> bool:
        self._wants_counts = are_shown
        self._tell()
        return True

    def _tell(self) -> None:
        drawn = self.standing, self.counts
        if drawn != self._drawn:
            self._drawn = drawn
            self.recounted.emit()
        self.changed.emit()
