"""Inviting the class: its commands, and keeping its server in step with what the projector shows."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QWidget

from ssl_core.runs.running import Run
from ssl_core.scenes.markup import escaped
from ssl_core.scenes.scene import Lesson, Question, Scene
from ssl_core.text import Text

from ..canvas.canvas import Canvas
from ..canvas.shots import holds_question_back
from ..dialogs import prompts
from ..dialogs.invite_dialog import InviteDialog
from ..i18n import language, tr
from ..live.classroom import addresses
from ..live.classroom.addresses import Address
from ..live.classroom.offers import Lecture, Projector, run_of
from ..live.limits import MOST_POINTS
from ..models.poll import Ballot, key_of
from ..models.session import differences
from ..models.side_trip import SideTrip
from ..panels.qr_sheet import QrSheet
from .screens import Screens

if TYPE_CHECKING:
    from ..live.classroom.courier import Courier

_COUNTING_MS = 250


@lru_cache(maxsize=1)
def _with_practice(scene: Scene, practice: tuple[tuple[int, str, int], ...]) -> Scene:
    """Its questions become the page's own, which is how phones get them."""
    asked = {step: Question(step, escaped(prompt), points=points) for step, prompt, points in practice}
    return replace(scene, questions=(*(own for own in scene.questions if own.step not in asked), *asked.values()))


class Invitation(QObject):
    stirred = Signal()
    """The projector may show something else."""

    def __init__(
        self, window: QMainWindow, canvas: Canvas, side_trip: SideTrip, screens: Screens, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__(window)
        self._actions = actions
        self._window, self._canvas, self._side_trip, self._screens = window, canvas, side_trip, screens
        self._session, self._quiz, self._poll = canvas.session, canvas.quiz, canvas.quiz.poll
        self.sheet = QrSheet(canvas, self._poll)
        self._courier: Courier | None = None
        self._leaving: list[Courier] = []
        self._address: Address | None = None
        self._forget()
        self._counting = QTimer(self, interval=_COUNTING_MS)
        self._counting.timeout.connect(self._listen)
        session = self._session
        for signal in (session.changed, session.player.changed, session.document.settled, self._quiz.changed):
            signal.connect(self.stirred)
        # Queued, since in the middle of a page turn the new page has the old one's step, and would seem answered.
        self.stirred.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        self._poll.changed.connect(self._show_state)
        self._show_state()

    def handlers(self) -> dict[str, Callable[[], object]]:
        return {"invite": self._show_dialog, "qr_code": self._toggle_code}

    def may_show_file(self) -> bool:
        """Asked before a file or a table comes into the window, since phones would get all of it."""
        if self._courier is None:
            return True
        answer = prompts.ask_to_share(self._lecturers_window)
        if answer == prompts.Role.AcceptRole:
            self.end()
        return answer != prompts.Role.RejectRole

    def end(self) -> None:
        if self._courier is not None:
            self._courier.dismiss()
            self._leaving = [*self._leaving[-3:], self._courier]
        self._courier = self._address = None
        self._counting.stop()
        self._forget()
        self._poll.set_invited(False)

    def close(self) -> None:
        self.end()
        for courier in self._leaving:
            courier.close()

    def _show_state(self) -> None:
        self._actions["qr_code"].setChecked(self._poll.shows_code)

    def _follow(self) -> None:
        """The class sees an edit once the hand has let go, and its run is on screen."""
        session = self._session
        if self._courier is None:
            return
        if session.document.in_gesture or (session.shown and differences(session.shown.scene, session.scene)):
            self._poll.ask(None)
        else:
            self._courier.post(self._lecture())

    @property
    def _lecturers_window(self) -> QWidget:
        return (self._screens.has_notes_apart and self._screens.lectern) or self._window

    def _forget(self) -> None:
        self._answered: set[str] = set()
        self._furthest: dict[str, int] = {}
        self._own_runs: dict[str, list[Run]] = {}
        self._is_asking = False
        self._page = self._session.document.index
        self._file = self._session.document.work[0]

    def _show_dialog(self) -> None:
        self._session.player.pause()
        dialog = InviteDialog(self._lecturers_window, addresses.addresses(), self._address, self._poll)
        result = prompts.run_dialog(dialog)
        if result == InviteDialog.END:
            self.end()
        elif result and dialog.address == self._address:
            self._poll.show_code(True)
        elif result:
            self.begin(dialog.address)

    def _toggle_code(self) -> None:
        if self._courier is None:
            self._show_state()
            self._show_dialog()
        else:
            self._session.player.pause()
            self._poll.show_code(not self._poll.shows_code)

    def begin(self, address: Address) -> None:
        from ..live.classroom.courier import Courier  # It would slow the window's start.

        self.end()
        self._poll.set_invited(True)
        self._courier, self._address = Courier(address.host, self._lecture()), address
        self._counting.start()

    def _listen(self) -> None:
        assert self._courier is not None
        if (failure := self._courier.failure) is not None:
            self.end()
            prompts.warn(self._lecturers_window, Text("The class is not invited any more. {why}", why=failure))
        else:
            self._poll.take(self._courier.link, self._courier.tally)

    def _lecture(self) -> Lecture:
        """It also notes what the class has now been shown."""
        session, player, page = self._session, self._session.player, self._session.document.index
        if self._file is not session.document.work[0]:
            self._forget()
        if page != self._page:
            self._page = page
            self._poll.show_code(False)
        lesson = self._lesson()
        scene, step = lesson.scenes[page], player.index if session.shown else 0
        on_screen = player.question or player.questions.get(step - 1)
        is_shown = on_screen is not None and not holds_question_back(session, player.revealed, step)
        asked = {each.step: each for each in scene.fitting_questions}.get(on_screen.step) if on_screen else None
        is_forgotten = asked is not None and asked.step != step and not (asked.has_answer or asked.points)
        ballot = self._ballot(page, asked) if asked and is_shown and not is_forgotten else None
        is_waiting = ballot is not None and ballot.step == step and not player.shows_answer
        if ballot is not None:
            (self._answered.discard if is_waiting else self._answered.add)(ballot.key)
        run = run_of(scene)
        self._furthest[run] = step if is_waiting else max(step, self._furthest.get(run, 0))
        self._is_asking = is_waiting or (self._is_asking and self._side_trip.is_on)
        self._keep_own_runs(lesson)
        self._poll.ask(ballot)
        return Lecture(
            lesson,
            language(),
            Projector(page, None if step else player.revealed, step, ballot),  # Phones step only after a whole slide.
            self._canvas.look.truth,
            self._is_asking,
            frozenset(self._answered),
            dict(self._furthest),
            self._own_runs,
        )

    def _lesson(self) -> Lesson:
        document, player = self._session.document, self._session.player
        if not player.is_practice:
            return document.lesson
        practice = tuple((asked.step, tr(asked.prompt), asked.points) for asked in player.questions.values())
        scenes = list(document.lesson.scenes)
        scenes[document.index] = _with_practice(document.scene, practice)
        return replace(document.lesson, scenes=tuple(scenes))

    def _ballot(self, page: int, asked: Question) -> Ballot:
        """The lecturer's own click on the canvas may show what is right, too."""
        quiz, player, n_points = self._quiz, self._session.player, len(self._session.scene)
        is_over = asked.step != player.index or player.shows_answer
        key = key_of(page, asked)
        if asked.choices:
            right = asked.right if is_over or quiz.choice in asked.right else None
            return Ballot(key, asked.step, 1, len(asked.choices), True, right)
        wanted = quiz.wanted * (n_points <= MOST_POINTS)  # Phones do not get the places of more.
        right = tuple(quiz.shown_right) * bool(wanted) if is_over or quiz.shown_right else None
        return Ballot(key, asked.step, wanted, n_points, False, right)

    def _keep_own_runs(self, lesson: Lesson) -> None:
        session = self._session
        has_own_code = any(setup.is_own for setup in session.scene.setups)
        if has_own_code and session.shown and session.is_complete and session.scene.run_key not in self._own_runs:
            needed = {scene.run_key for scene in (*lesson.scenes, *session.document.kept_lesson.scenes)}
            kept = {key: runs for key, runs in self._own_runs.items() if key in needed}
            self._own_runs = kept | {session.scene.run_key: session.shown.playable}
