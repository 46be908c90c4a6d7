"""The commands that only a presenter has: pen, spotlight, blank screen, going to a page, and ending a side trip."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QCursor, QKeyEvent
from PySide6.QtWidgets import QMainWindow

from ..canvas.canvas import Canvas
from ..dialogs.overview_dialog import OverviewDialog
from ..dialogs.prompts import run_dialog
from ..i18n import tr
from ..models.clicker import Clicker
from ..models.pointing import Aid, Pointing
from ..panels.glass import Curtain, Glass
from ..panels.thumbnails import Thumbnails
from .screens import Screens

_TYPING_MS = 4000
_MOST_DIGITS = 4
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)


class Presenter(QObject):
    def __init__(
        self,
        window: QMainWindow,
        canvas: Canvas,
        clicker: Clicker,
        pointing: Pointing,
        screens: Screens,
        thumbnails: Thumbnails,
        actions: Mapping[str, QAction],
    ) -> None:
        super().__init__(window)
        self._window, self._canvas, self._clicker, self._pointing = window, canvas, clicker, pointing
        self._screens, self._thumbnails, self._actions = screens, thumbnails, actions
        self._document, self._trip = canvas.session.document, clicker.side_trip
        self._page = self._document.index
        self._typed = ""
        self._forget = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._forget.timeout.connect(partial(self._type, ""))
        self.glass = Glass(canvas, pointing, canvas.rect, lambda: canvas.look)
        self.curtain = Curtain(window, pointing)
        self._document.changed.connect(self._follow_document)
        self._document.settled.connect(self._follow_document)
        pointing.changed.connect(self._show_state)
        screens.changed.connect(self._listen_at_lectern)

    def handlers(self) -> dict[str, Callable[[], object]]:
        return {
            "pen": partial(self._take, "pen"),
            "spotlight": partial(self._take, "spotlight"),
            "erase_ink": self._pointing.erase,
            "black": partial(self._pointing.toggle_blank, "black"),
            "white": partial(self._pointing.toggle_blank, "white"),
            "overview": self._show_overview,
            "end_trip": self._end_trip,
            "keep_trip": self._document.keep_edits_aside,
        }

    def enabled(self) -> dict[str, bool]:
        return {
            **dict.fromkeys(("pen", "spotlight", "erase_ink", "black", "white"), self._canvas.is_presenting),
            "overview": len(self._document.lesson.scenes) > 1,
            **dict.fromkeys(("end_trip", "keep_trip"), self._trip.is_on),
        }

    def set_presenting(self, presenting: bool) -> None:
        self._typed = ""
        self._pointing.put_away()
        for widget in (self._window, self._canvas):
            (widget.installEventFilter if presenting else widget.removeEventFilter)(self)

    def step_back(self) -> bool:
        """What Esc does before it leaves presenter mode. False if there was nothing to end."""
        if self._pointing.aid:
            self._pointing.toggle_aid(None)
        elif self._trip.is_on:
            self._end_trip()
        else:
            return False
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """These keys come before the shortcuts. A box that is being typed in has had its turn already."""
        is_key = event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if not (is_key and isinstance(event, QKeyEvent) and (act := self._meaning_of(event))):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            act()
        return True

    def _meaning_of(self, event: QKeyEvent) -> Callable[[], object] | None:
        key = event.key()
        if self._pointing.blank and key not in _MODIFIERS:
            return partial(self._pointing.toggle_blank, None)
        if Qt.Key.Key_0 <= key <= Qt.Key.Key_9 and not self._digits_are_classes:
            return partial(self._type, (self._typed + chr(key))[:_MOST_DIGITS])
        if self._typed and key in _ENTER:
            return self._go_to_typed
        if self._typed and key in (Qt.Key.Key_Backspace, Qt.Key.Key_Escape):
            return partial(self._type, self._typed[:-1] if key == Qt.Key.Key_Backspace else "")
        return None

    @property
    def _digits_are_classes(self) -> bool:
        return self._actions["show_tools"].isChecked() or self._canvas.session.asked_point is not None

    def _type(self, digits: str) -> None:
        self._typed = digits
        self._pointing.tell(tr("Enter goes to page {i}", i=digits) if digits else "")
        self._forget.start()

    def _go_to_typed(self) -> None:
        number, count = int(self._typed), len(self._document.lesson.scenes)
        self._type("")
        if not self._clicker.go_to(number - 1):
            self._pointing.tell(tr("There is no page {i}. The last is page {n}.", i=number, n=count))

    def _show_overview(self) -> None:
        """With two screens only the lecturer sees it."""
        self._canvas.session.player.pause()
        parent = (self._screens.has_notes_apart and self._screens.lectern) or self._window
        dialog = OverviewDialog(parent, self._thumbnails, self._document.kept_lesson, self._document.index)
        if run_dialog(dialog) and dialog.pages.currentRow() != self._document.index:
            self._clicker.go_to(dialog.pages.currentRow())

    def _take(self, aid: Aid) -> None:
        at, box = self._canvas.mapFromGlobal(QCursor.pos()), self._canvas.rect()
        if box.contains(at):
            self._pointing.spot.setX(at.x() / box.width())
            self._pointing.spot.setY(at.y() / box.height())
        self._pointing.toggle_aid(aid)

    def _end_trip(self) -> None:
        self._canvas.release_tool()
        self._trip.go_back()

    def _listen_at_lectern(self) -> None:
        if self._screens.lectern is not None:
            self._screens.lectern.installEventFilter(self)

    def _show_state(self) -> None:
        for name in ("pen", "spotlight", "black", "white"):
            self._actions[name].setChecked(name in (self._pointing.aid, self._pointing.blank))

    def _follow_document(self) -> None:
        self._pointing.show_side_trip(self._trip.is_on)
        if self._page != self._document.index:
            self._page = self._document.index
            self._pointing.erase()
