"""Questions that are answered by clicking points or a choice, and practice, which is a series of them."""

from PySide6.QtCore import QObject, Signal

from ssl_core.recording import Recording
from ssl_core.scenes.scene import Question
from ssl_core.teaching.practice import is_right, practice_questions, right_points
from ssl_core.text import Text

from .player import Player
from .poll import Poll


class Quiz(QObject):
    """In a comparison the first run is the one that is asked about."""

    changed = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._player = player
        self.picked: list[int] = []
        self.first_tries: dict[int, bool] = {}
        """In practice, by step: whether the first answer was right."""
        self.choice: int | None = None
        """The one that was clicked. It stays while its answer shows."""
        self._chosen_in: Question | None = None
        self._right: list[int] = []
        self._about: tuple[Recording, Question, int] | None = None
        self.poll = Poll(self)
        player.changed.connect(self._follow)

    @property
    def is_open(self) -> bool:
        """A click on a point is an answer."""
        return bool(self._right) and self._player.question is not None and not self._player.shows_answer

    @property
    def wanted(self) -> int:
        return min(self._about[1].points, len(self._right)) if self._about else 0

    @property
    def verdict(self) -> bool | None:
        """None until enough points have been clicked."""
        return is_right(self.picked, self._right, self.wanted) if 0 < self.wanted == len(self.picked) else None

    @property
    def shown_right(self) -> list[int]:
        """The right points, once the class has answered or has gone on to the answer."""
        return [] if self.is_open and self.verdict is None else self._right

    def pick(self, point: int) -> None:
        """A second click takes a point back, and a click after the verdict begins another try."""
        earlier = self.picked if self.verdict is None else []
        self.picked = [other for other in earlier if other != point] + [point] * (point not in earlier)
        if self.verdict is not None:
            self.first_tries.setdefault(self._player.index, self.verdict)
        self.changed.emit()

    @property
    def takes_choice(self) -> bool:
        return bool(self._player.question and self._player.question.choices) and not self._player.shows_answer

    def choose(self, choice: int) -> None:
        """A second click takes it back."""
        self.choice, self._chosen_in = None if choice == self.choice else choice, self._player.question
        self.changed.emit()

    def begin_practice(self) -> bool:
        """False if the run has nothing to ask."""
        found = practice_questions(self._player.timeline.logs[0])
        if found:
            self.first_tries = {}
            self._player.set_practice([Question(step, prompt.template, points=n) for step, prompt, n in found])
            self._player.seek(found[0].step)
        return bool(found)

    def remark(self) -> Text | None:
        """How the answer stands, to follow the question's words."""
        if self.poll.standing and not (self.is_open and self.picked):
            return Text("({standing})", standing=self.poll.standing)
        if not self.is_open:
            return None
        if self.verdict is None:
            return Text("({i} of {n} clicked)", i=len(self.picked), n=self.wanted)
        if self.verdict:
            return Text("Right!")
        return Text("Not quite. Green rings show what is right.")

    def practice_words(self) -> Text:
        player = self._player
        if player.question is not None:
            place = sorted(player.questions).index(player.index) + 1
            words = Text(player.question.prompt) if self.verdict is None else self.remark()
            after = self.remark() if self.verdict is None else Text("Press Space to go on.")
            return Text(
                "Practice {i} of {n}: {words} {after}", i=place, n=len(player.questions), words=words, after=after
            )
        right = sum(self.first_tries.values())
        if player.index > max(player.questions):
            return Text(
                "You got {right} of {n} right. Press Esc to end the practice.", right=right, n=len(player.questions)
            )
        return Text("Practice: {right} right so far. Press Space to go on.", right=right)

    def _follow(self) -> None:
        player, logs = self._player, self._player.timeline.logs
        asked = player.question or player.questions.get(player.index - 1)
        if asked != self._chosen_in:
            self.choice = self._chosen_in = None
        about = (logs[0], asked, len(logs[0])) if logs and asked and asked.points else None
        if about != self._about:
            if not (about and self._about and about[:2] == self._about[:2]):
                self.picked = []
            self._about, self._right = about, right_points(about[0], about[1].step) if about else []
            self.changed.emit()
