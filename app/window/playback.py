"""The commands that move through a run, and on through a lesson."""

from collections.abc import Callable
from functools import partial

from ssl_core.teaching.practice import has_practice
from ssl_core.text import InputError

from ..models.clicker import Clicker
from ..models.player import SPEEDS
from ..models.quiz import Quiz
from ..models.session import Session


def _unless(takes_the_click: Callable[[], bool], handler: Callable[[], object]) -> None:
    if not takes_the_click():
        handler()


class Playback:
    def __init__(self, session: Session, clicker: Clicker, quiz: Quiz) -> None:
        self._session, self._player, self._clicker, self._quiz = session, session.player, clicker, quiz

    @property
    def can_practice(self) -> bool:
        setup = self._session.scene.setups[0]
        guide = self._session.guide(setup) if self._session.is_complete and not setup.supervised else None
        return guide is not None and has_practice(guide)

    def handlers(self) -> dict[str, Callable[[], object]]:
        session, player, clicker = self._session, self._player, self._clicker
        handlers: dict[str, Callable[[], object]] = {
            "run": self._run,
            "live": lambda: session.set_live(not session.is_live),
            "play": self._play_or_pause,
            "first": self._first,
            "back": lambda: clicker.back() if session.scene.is_only_slide else player.back(),
            "forward": self._forward,
            "previous_round": player.previous_round,
            "next_round": lambda: session.ensure_run() and player.next_round(),
            "last": self._last,
            "page_back": clicker.back,
            "page_forward": clicker.forward,
            "previous_scene": partial(clicker.turn, -1),
            "next_scene": partial(clicker.turn, 1),
            "slower": lambda: self._change_speed(-1),
            "faster": lambda: self._change_speed(1),
            "loop": lambda: player.configure(player.speed, not player.loops, player.level),
            "practice": self._begin_or_end_practice,
        }
        # The QR code and the class's answers each take a click of their own.
        poll = self._quiz.poll
        for names, takes in (("play forward page_forward", poll.go_forward), ("back page_back", poll.go_back)):
            handlers |= {name: partial(_unless, takes, handlers[name]) for name in names.split()}
        return handlers

    def _run(self) -> None:
        self._player.pause()
        self._session.start()

    def _play_or_pause(self) -> None:
        if self._player.is_practice or self._session.scene.is_only_slide:
            self._clicker.forward()
        elif self._player.is_playing or self._player.destination is not None:
            self._player.pause()
        elif self._session.ensure_run():
            self._player.play()

    def _forward(self) -> None:
        """A slide alone has no steps, so there the arrows do what a clicker does."""
        if self._session.scene.is_only_slide:
            self._clicker.forward()
        elif self._session.ensure_run():
            self._player.forward()

    def _first(self) -> None:
        self._session.ensure_run()
        self._player.seek(0)

    def _last(self) -> None:
        self._player.pause()
        if self._session.ensure_run():
            self._session.land_on_last_step()

    def _begin_or_end_practice(self) -> None:
        if self._player.is_practice:
            self._player.set_practice(())
        elif not self._quiz.begin_practice():
            raise InputError("This run has no change of label to ask about. Try other data or other labels.")

    def _change_speed(self, by: int) -> None:
        place = min(max(SPEEDS.index(self._player.speed) + by, 0), len(SPEEDS) - 1)
        self._player.configure(SPEEDS[place], self._player.loops, self._player.level)
