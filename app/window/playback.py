"""The commands that move through a run, and on through a lesson."""

from collections.abc import Callable

from ..models.player import SPEEDS
from ..models.session import Session


class Playback:
    def __init__(self, session: Session) -> None:
        self._session, self._player = session, session.player

    def handlers(self) -> dict[str, Callable[[], object]]:
        session, player = self._session, self._player
        return {
            "run": self._run,
            "live": lambda: session.set_live(not session.is_live),
            "play": self._play_or_pause,
            "first": self._first,
            "back": player.back,
            "forward": lambda: session.ensure_run() and player.forward(),
            "previous_round": player.previous_round,
            "next_round": lambda: session.ensure_run() and player.next_round(),
            "last": self._last,
            "page_back": self._page_back,
            "page_forward": self._page_forward,
            "previous_scene": lambda: self._turn_scene(-1),
            "next_scene": lambda: self._turn_scene(1),
            "slower": lambda: self._change_speed(-1),
            "faster": lambda: self._change_speed(1),
            "loop": lambda: player.configure(player.speed, not player.loops, player.level),
        }

    def _run(self) -> None:
        self._player.pause()
        self._session.start()

    def _play_or_pause(self) -> None:
        if self._player.is_playing:
            self._player.pause()
        elif self._session.ensure_run():
            self._player.play()

    def _first(self) -> None:
        self._session.ensure_run()
        self._player.seek(0)

    def _last(self) -> None:
        self._player.pause()
        if self._session.ensure_run():
            self._session.land_on_last_step()

    def _page_forward(self) -> None:
        session = self._session
        if session.shown is None and session.ensure_run() and session.is_busy:
            return
        if not self._player.forward() and not session.is_busy:
            self._turn_scene(1)

    def _page_back(self) -> None:
        if not self._player.back() and self._turn_scene(-1):
            self._session.land_on_last_step()

    def _turn_scene(self, by: int) -> bool:
        turned = self._session.document.go_to(self._session.document.index + by)
        return turned and self._session.ensure_run()

    def _change_speed(self, by: int) -> None:
        place = min(max(SPEEDS.index(self._player.speed) + by, 0), len(SPEEDS) - 1)
        self._player.configure(SPEEDS[place], self._player.loops, self._player.level)
