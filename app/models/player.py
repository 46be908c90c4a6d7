"""Where on the timeline the class is, and the motion from one step to the next."""

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEasingCurve, QObject, QTimer, QVariantAnimation, Signal

from ssl_core.guide import Level
from ssl_core.recording import Recording
from ssl_core.scenes.scene import Question
from ssl_core.text import Text

from .pace import Beat, paced
from .timeline import Timeline

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_MOTION_MS = 320
_LOOP_PAUSE_MS = 2000
_ANSWER_MS = 4000
_JOURNEY_MS, _SHORTEST_LEG_MS, _LONGEST_LEG_MS = 2400, 60, 500
"""Playing on to a stop: all of the way, and each step that is shown on it."""


class Player(QObject):
    changed = Signal()
    """The step, the timeline or a setting."""
    blended = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.timeline = Timeline()
        self.notable: list[int] = []
        self.index = 0
        self.before: int | None = None
        """While things move: the step that they come from."""
        self.is_playing = False
        self.is_growing = False
        self.shows_answer = False
        self.speed, self.loops = 1.0, False
        self.level: Level | None = None
        """With None, the keys go through every step, and Play lets time follow change."""
        self.questions: dict[int, Question] = {}
        self.is_practice = False
        """The questions are practice questions, which last only as long as these logs."""
        self.revealed: int | None = None
        """How many of the slide's clicks have been made. None shows all of it."""
        self.destination: int | None = None
        """The stop that it is playing on to."""
        self._own_questions: Sequence[Question] = ()
        self._is_slide = False
        """The page has no run, and its question waits for none."""
        self._beats: dict[int, Beat] = {}
        """What Play shows from where it began, by step."""
        self._told: set[int] = set()
        self._stride = 1
        self._journey = QTimer(self)
        self._journey.timeout.connect(self._travel)
        self._scanned = 0
        self._hold = QTimer(self, singleShot=True)
        self._hold.timeout.connect(self._play_on)
        self._motion = QVariantAnimation(self)
        self._motion.setStartValue(0.0)
        self._motion.setEndValue(1.0)
        self._motion.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._motion.valueChanged.connect(self.blended)
        self._motion.finished.connect(self._rest)

    @property
    def blend(self) -> float:
        return 1.0 if self.before is None else self._motion.currentValue()

    @property
    def question(self) -> Question | None:
        return self.questions.get(self.index) if len(self.timeline) or self._is_slide else None

    @property
    def answered(self) -> Question | None:
        """An answer comes with the step that shows it. If that step is taken or missing, it gets its own click."""
        asked = self.question if self.shows_answer else None if self.question else self.questions.get(self.index - 1)
        return asked if asked and asked.has_answer and (len(self.timeline) or self._is_slide) else None

    @property
    def owes_answer(self) -> bool:
        has_no_step = self.index + 1 in self.questions or (self.index + 1 == len(self.timeline) and not self.is_growing)
        is_owed = self.question is not None and self.question.has_answer and not self.shows_answer
        return is_owed and (has_no_step or self._is_slide)

    @property
    def next_index(self) -> int | None:
        return self.timeline.after(self.index, self.level or Level.DETAIL)

    def words_for(self, log: Recording) -> Text | None:
        """What stands in for that log's sentence while Play is too quick for it."""
        beat = self._beats.get(self.index) if self.is_playing else None
        return dict(zip(self.timeline.logs, beat.words if beat else (), strict=False)).get(log)

    def load(self, logs: Sequence[Recording], growing: bool, index: int | None = None) -> None:
        """Take new logs, or notice that these have grown. An `index` of -1 is the last step."""
        if list(logs) != list(self.timeline.logs):
            self.notable, self._scanned, self._beats = [], 0, {}
            self._motion.stop()
            self.before = None
            if self.timeline.logs:
                self._end_journey()
            self.is_practice = False
            self._ask(self._own_questions)
        if self.is_growing and not growing:
            self._beats = {}
        self.timeline, self.is_growing = Timeline(logs, self.timeline.pauses), growing
        length = len(self.timeline)
        self.notable += filter(self.timeline.is_notable, range(self._scanned, length))
        self._scanned = length
        wanted = self.index if index is None else index
        self.index = max(length - 1 if wanted < 0 else min(wanted, length - 1), 0)
        self.shows_answer &= index is None
        if self.is_playing and not self._hold.isActive():
            self._wait()
        self.changed.emit()

    def set_questions(self, questions: Sequence[Question], is_slide: bool = False) -> None:
        self._own_questions, self._is_slide = questions, is_slide
        if not self.is_practice and self._ask(questions):
            self.changed.emit()

    def wait_at(self, steps: Iterable[int]) -> None:
        """These have a lecturer's sentence, so Play neither skips them nor hurries."""
        if (told := set(steps)) != self._told:
            self._told = told
            self._set_pauses()

    def set_practice(self, questions: Sequence[Question]) -> None:
        """They stand in for the scene's own. With none, practice ends."""
        self.is_practice = bool(questions)
        self._ask(questions or self._own_questions)
        self.changed.emit()

    def reveal(self, clicks: int | None) -> None:
        self.revealed = clicks
        self.changed.emit()

    def play_to(self, stop: int) -> None:
        """Quickly, leaving out steps if the way is long. It waits for steps that the run has yet to make."""
        self.pause()
        distance = stop - self.index
        leg_ms = min(max(_JOURNEY_MS // distance, _SHORTEST_LEG_MS), _LONGEST_LEG_MS)
        self.destination, self._stride = stop, math.ceil(distance * leg_ms / _JOURNEY_MS)
        self._journey.start(leg_ms)
        self._travel()

    def arrive(self) -> None:
        """Skip the rest of the way to the stop."""
        if self.destination is not None:
            self._stride = self.destination
            self._travel()

    def configure(self, speed: float, loops: bool, level: Level | None) -> None:
        if level != self.level:
            self._beats = {}
        self.speed, self.loops, self.level = speed, loops, level
        if self.is_playing:
            self._wait()
        self.changed.emit()

    def play(self) -> None:
        """With no steps yet, it starts as soon as they come."""
        self._end_journey()
        self.is_playing, self._beats = True, {}
        if len(self.timeline) and self.next_index is None and not (self.is_growing or self.owes_answer):
            self._go(0)
            self._wait()
        else:
            self._advance()
        self.changed.emit()

    def pause(self) -> None:
        self.is_playing = False
        self._hold.stop()
        self._end_journey()
        self.changed.emit()

    def seek(self, index: int) -> None:
        self.pause()
        self._go(max(min(index, len(self.timeline) - 1), 0))

    def forward(self) -> bool:
        """False at the end."""
        if self.owes_answer:
            self.shows_answer = True
            self.pause()
            return True
        return self._step_to(self.next_index)

    def back(self) -> bool:
        return self._step_to(self.timeline.before(self.index, self.level or Level.DETAIL))

    def next_round(self) -> bool:
        return self._step_to(self.timeline.after(self.index, Level.ROUND))

    def previous_round(self) -> bool:
        return self._step_to(self.timeline.before(self.index, Level.ROUND))

    def _ask(self, questions: Sequence[Question]) -> bool:
        """False if these are the questions already."""
        by_step = {question.step: question for question in questions}
        if by_step == self.questions:
            return False
        self.questions, self.shows_answer = by_step, False
        self._set_pauses()
        return True

    def _set_pauses(self) -> None:
        self._beats = {}
        self.timeline.pauses = {*self._told, *self.questions, *(step + 1 for step in self.questions)}

    def _travel(self) -> None:
        assert self.destination is not None
        last = max(len(self.timeline) - 1, 0)
        index = min(self.index + self._stride, self.destination, last)
        if index == self.destination or (index == last and not self.is_growing):
            self._end_journey()
        if index != self.index or self.destination is None:
            self._go(index, _MOTION_MS if self.destination is None else min(_MOTION_MS, self._journey.interval()))

    def _end_journey(self) -> None:
        self._journey.stop()
        self.destination = None

    def _step_to(self, index: int | None) -> bool:
        self.pause()
        if index is not None:
            self._go(index, _MOTION_MS)
        return index is not None

    def _go(self, index: int, motion_ms: float = 0) -> None:
        self._motion.stop()
        self.before = self.index if motion_ms >= 40 else None
        self.index, self.shows_answer = index, False
        if self.before is not None:
            self._motion.setDuration(round(motion_ms))
            self._motion.start()
        self.changed.emit()

    def _rest(self) -> None:
        self.before = None
        self.blended.emit()

    def _plan(self) -> None:
        """Make sure that the beats hold this step and lead on from it, if any step follows."""
        leads_on = self.next_index is None or self.index < max(self._beats, default=0)
        if self.level is None and not (self.index in self._beats and leads_on):
            self._beats = {beat.step: beat for beat in paced(self.timeline, range(self.index, len(self.timeline)))}

    def _next_played(self) -> int | None:
        if self.level is not None or self.next_index is None:
            return self.next_index
        self._plan()
        return next(step for step in self._beats if step > self.index)

    def _hold_ms(self, index: int) -> float:
        beat = self._beats.get(index)
        return 1000 * (beat.seconds if beat else self.timeline.seconds(index)) / self.speed

    def _wait(self) -> None:
        if len(self.timeline):
            self._plan()
            at_end = self.next_index is None and not self.is_growing
            usual = _LOOP_PAUSE_MS if at_end and self.loops else round(self._hold_ms(self.index))
            self._hold.start(_ANSWER_MS if self.answered or self.index in self._told else usual)

    def _play_on(self) -> None:
        if self.question and not self.shows_answer:
            self.pause()
        else:
            self._advance()

    def _advance(self) -> None:
        if self.owes_answer:
            self.shows_answer = True
            self._hold.start(_ANSWER_MS)
        elif (index := self._next_played()) is not None:
            self._go(index, min(_MOTION_MS / min(self.speed, 1), 0.6 * self._hold_ms(index)))
            if self.question or (self.next_index is None and not self.is_growing and not self.loops):
                self.pause()
            else:
                self._wait()
        elif len(self.timeline) and not self.is_growing:
            if self.loops:
                self._go(0)
                self._wait()
            else:
                self.pause()
