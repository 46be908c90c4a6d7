"""What a presenter puts over the stage: ink, a spotlight, a blank screen, or a short notice."""

from typing import Literal

from PySide6.QtCore import QObject, QPointF, Signal

Aid = Literal["pen", "spotlight"]
Blank = Literal["black", "white"]


class Pointing(QObject):
    """Places are shares of the stage's width and height, so the class and the lecturer see the same."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.aid: Aid | None = None
        self.blank: Blank | None = None
        self.strokes: list[list[QPointF]] = []
        self.spot = QPointF(0.5, 0.5)
        self.notice = ""
        self.is_side_trip = False

    def toggle_aid(self, aid: Aid | None) -> None:
        self.aid = None if aid == self.aid else aid
        self.changed.emit()

    def toggle_blank(self, blank: Blank | None) -> None:
        self.blank = None if blank == self.blank else blank
        self.changed.emit()

    def move(self, place: QPointF, draws: bool = False, begins: bool = False) -> None:
        self.spot = place
        if draws:
            if begins or not self.strokes:
                self.strokes.append([])
            self.strokes[-1].append(place)
        if draws or self.aid == "spotlight":
            self.changed.emit()

    def erase(self) -> None:
        self.strokes = []
        self.changed.emit()

    def tell(self, notice: str) -> None:
        self.notice = notice
        self.changed.emit()

    def show_side_trip(self, is_on: bool) -> None:
        if is_on != self.is_side_trip:
            self.is_side_trip = is_on
            self.changed.emit()

    def put_away(self) -> None:
        self.aid, self.blank, self.notice = None, None, ""
        self.erase()
