"""The live page in a cell's output. Its requests come over the notebook's own connection, through bridge.js."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ssl_core.arrays import Ints
from ssl_core.own.mistakes import blame, reason
from ssl_core.text import Text

from ...i18n import speaking, tr
from ...live.artist import Artist, lesson_reply
from ...live.edits import edited
from ...live.limits import MOST_SECONDS, Refusal, too_slow
from ...live.offer import Offer
from ...live.page import live_html
from ...live.wishes import Edit, wish_of
from .patience import OutOfPatience, patience
from .terms import Terms, rows_after

_artist = cache(Artist)
"""One for all widgets, so that a notebook keeps few films however often a cell is run."""


class LiveWidget(anywidget.AnyWidget):
    """A player in which the points can be edited. `X`, `y`, `truth` and `rows` are copies of what it now shows."""

    _esm = Path(__file__).with_name("bridge.js").read_text(encoding="utf-8")
    _page = traitlets.Unicode().tag(sync=True)
    _words = traitlets.Dict().tag(sync=True)

    def __init__(self, offer: Offer, terms: Terms, seconds: float = 0) -> None:
        """The scene's own runs took `seconds`."""
        with speaking(offer.language):
            words = {
                "title": tr("Live player"),
                "busy": tr("The kernel is busy. The player goes on when it is free."),
                "gone": tr("The kernel has stopped. Run the cell again for a new player."),
            }
        page = live_html(offer.language, "notebook", offer.options.get("theme", "light"))
        super().__init__(_page=page, _words=words)
        self._offer, self._terms, self._seconds = offer, terms, MOST_SECONDS + 2 * seconds
        self._scene = offer.scene
        self._edits: tuple[Edit, ...] = ()
        in_turn = _in_this_thread()
        self.on_msg(lambda _, content, buffers: in_turn(partial(self._hear, content)))

    @property
    def X(self) -> Any:
        """The points, in the kind of table that was given."""
        return self._terms.X(self._scene, self.rows)

    @property
    def y(self) -> Any:
        """Their labels or values. Unlabeled points have the mark that they were given with."""
        return self._terms.y(self._scene, self.rows)

    @property
    def truth(self) -> Any:
        """Like `y`, the hidden classes or values. A point that was placed has none."""
        return self._terms.y(self._scene, self.rows, hidden=True)

    @property
    def rows(self) -> Ints:
        """Each point's row in the given `X`, or -1 if it was placed."""
        return rows_after(len(self._offer.scene), self._edits)

    def __repr__(self) -> str:
        return f"<Live player of {len(self._scene)} points. It shows in a notebook whose kernel is running.>"

    def _hear(self, content: dict[str, Any]) -> None:
        """Every view of the widget hears what is sent, so a message names its own."""
        view = content.get("view")
        if "edits" in content:
            self._keep(content["edits"], view)
        else:
            address = {"view": view, "id": content.get("id")}
            self.send(address)  # Work has begun, so it is not a cell that keeps the page waiting.
            self.send(address | {"reply": self._reply(content.get("message"))})

    def _keep(self, edits: Any, view: Any) -> None:
        with suppress(Refusal):  # The page is refused their picture too, and then takes them back.
            checked = wish_of({"ask": "page", "edits": edits}).edits
            self._scene, self._edits = edited(self._offer.scene, checked), checked
        self.send({"view": view, "edits": self._edits})

    def _reply(self, message: Any) -> dict[str, Any]:
        try:
            return self._answer(message)
        except Refusal as error:
            refusal = error
        except OutOfPatience:
            refusal = too_slow()
        except KeyboardInterrupt:
            refusal = Refusal(422, Text("The run was interrupted."))
        except (Exception, SystemExit) as error:  # A model of the user's may also fail while it is drawn.
            refusal = Refusal(422, reason(blame(error) or error))
        with speaking(self._offer.language):
            return refusal.reply()

    def _answer(self, message: Any) -> dict[str, Any]:
        if isinstance(message, dict) and message.get("ask") == "edits":
            return {"edits": self._edits}
        if (wish := wish_of(message)).ask == "lesson":
            return lesson_reply("", [self._offer])
        with patience(self._seconds):
            return _artist().answer(self._offer, wish)


def _in_this_thread() -> Callable[[Callable[[], None]], object]:
    """A kernel with subshells hears widgets in another thread, beside a running cell.

    Neither Qt nor the user's code is made for that, so a job then waits for the thread that runs the cells.
    """
    home, loop = threading.current_thread(), None
    with suppress(RuntimeError):
        loop = asyncio.get_running_loop()
    return lambda job: loop.call_soon_threadsafe(job) if loop and threading.current_thread() is not home else job()
