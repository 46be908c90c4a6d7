"""What a clicker does: it reveals a slide's lines, then plays on from stop to stop, then turns the page."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject

from ssl_core.teaching.stops import with_question_steps

from .session import Session
from .side_trip import SideTrip


class Place(NamedTuple):
    page: int
    clicks: int | None
    """How many of the slide's clicks have been made. None is all of them."""
    step: int
    shows_answer: bool = False


class Clicker(QObject):
    """Only presenter mode holds lines back. A scene with no stops of its own goes step by step.

    On a side trip, either button leads back to the lesson.
    """

    def __init__(self, session: Session, last_click_of: Callable[[Session], int]) -> None:
        super().__init__(session)
        self._last_click_of = last_click_of
        self._session, self._player, self._document = session, session.player, session.document
        self.side_trip = SideTrip(session)
        session.changed.connect(self._follow_sentences)
        session.document.changed.connect(self._follow_document)

    @property
    def last_click(self) -> int:
        return self._last_click_of(self._session)

    @property
    def upcoming(self) -> Place | None:
        """Where the next click leads. None at the end of the lesson, and while a run has yet to make its next step."""
        player, page = self._player, self._document.index
        revealed, stops = player.revealed, self._stops()
        if player.destination is not None:
            return Place(page, revealed, player.destination)
        if revealed is not None and revealed < self.last_click:
            return Place(page, revealed + 1, player.index)
        if player.owes_answer:
            return Place(page, revealed, player.index, shows_answer=True)
        step = next((stop for stop in stops if stop > player.index), None) if stops else player.next_index
        if step is not None:
            return Place(page, revealed, step)
        awaits_steps = self._session.is_busy and len(self._session.scene) > 0 and not stops
        if awaits_steps or page + 1 == len(self._document.lesson.scenes):
            return None
        return Place(page + 1, None if revealed is None else 0, 0)

    def set_presenting(self, presenting: bool) -> None:
        """A run that is under way has its whole slide beside it."""
        self.side_trip.set_presenting(presenting)
        self._player.reveal(None if not presenting else self.last_click if self._player.index else 0)

    def forward(self) -> None:
        player = self._player
        if self.side_trip.is_on:
            self.side_trip.go_back()
            return
        if self._session.shown is None:
            self._session.ensure_run()
        if (place := self.upcoming) is None:
            player.pause()
        elif place.page != self._document.index:
            if not player.is_practice:
                self.turn(1)
        elif player.destination is not None:
            player.arrive()
        elif place.clicks != player.revealed:
            player.reveal(place.clicks)
        elif self._stops() and not place.shows_answer:
            player.play_to(place.step)
        else:
            player.forward()

    def back(self) -> None:
        player, stops = self._player, self._stops()
        if self.side_trip.is_on:
            self.side_trip.go_back()
        elif player.shows_answer:
            player.seek(player.index)
        elif stops and (before := player.destination or player.index):
            player.seek(max(stop for stop in stops if stop < before))
        elif player.back() or player.is_practice:
            return
        elif player.revealed:
            player.reveal(min(player.revealed, self.last_click + 1) - 1)
        elif self.turn(-1):
            self._land_on_last_stop()

    def turn(self, by: int) -> bool:
        return self.go_to(self._document.index + by)

    def go_to(self, page: int) -> bool:
        turned = self._document.go_to(page)
        if turned:
            self._session.ensure_run()
        return turned

    def _land_on_last_stop(self) -> None:
        if self._player.revealed is not None:
            self._player.reveal(self.last_click)
        if stops := self._stops():
            self._session.start(stops[-1])
        else:
            self._session.land_on_last_step()

    def _stops(self) -> list[int]:
        player, scene = self._player, self._session.scene
        if player.is_practice:
            return sorted({0, *player.timeline.pauses})
        length = sys.maxsize if self._session.is_busy else len(player.timeline)
        stops = scene.fitting_stops
        return with_question_steps(stops, scene, player.timeline.logs, length) if stops else []

    def _follow_sentences(self) -> None:
        self._player.wait_at(self._session.scene.fitting_sentences)

    def _follow_document(self, new_data: bool) -> None:
        if new_data and self._player.revealed is not None:
            self._player.reveal(0)
