"""The lecturer's own window while presenting: the notes, what the next click brings, and a clock."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QImage
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMenu, QPushButton, QTextBrowser, QToolButton, QVBoxLayout, QWidget

from ..canvas.canvas import Canvas
from ..canvas.shots import asking_heading, holds_question_back, shots_of, shown_questions, slide_of
from ..drawing.captions import Heading, room_for
from ..drawing.own_sentence import own_sentences
from ..drawing.rich_text import words_html
from ..drawing.stage import Stage
from ..drawing.type import font
from ..i18n import language, tr
from ..models.clicker import Clicker, Place
from ..models.pointing import Pointing
from ..models.timeline import frame_at
from ..panels.glass import Glass
from ..panels.qr_sheet import QrSheet
from ..panels.stage_view import StageView
from ..panels.thumbnails import page_stage
from ..styled import styled
from .presenter_buttons import PresenterButtons

_PREVIEW_DELAY_MS = 400
"""The class's picture moves first."""


class Lectern(QWidget):
    """A `compact` one lies over the stage, so it does without the two pictures."""

    closed = Signal()

    def __init__(
        self,
        window: QWidget,
        canvas: Canvas,
        clicker: Clicker,
        pointing: Pointing,
        actions: Mapping[str, QAction],
        screens: QMenu,
        since_start: QElapsedTimer,
        compact: bool,
    ) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle(tr("Lecturer's notes"))
        self.addActions(list(actions.values()))
        self._canvas, self._session, self._clicker, self._since_start = canvas, canvas.session, clicker, since_start
        self._compact, self._size, self._html = compact, 17 if compact else 22, ""
        self.now, self.next = StageView(), StageView()
        self.glass = Glass(self.now, pointing, self.now.box, lambda: canvas.look)
        self._pointing, self._poll = pointing, canvas.quiz.poll
        self.presenter = PresenterButtons(actions, self._poll)
        self.answered = QLabel()
        self.answered.setFont(font(self._size + 4, bold=True))
        self.clock, self.upcoming = QLabel(), styled(QLabel(wordWrap=True), "heading")
        self.clock.setFont(font(self._size + 4, bold=True))
        self.notes = QTextBrowser(openExternalLinks=True)
        self.notes.setAccessibleName(tr("Notes"))
        self.notes.document().setDefaultFont(font(self._size))
        self.notes.document().setDocumentMargin(12)
        self.restart = QPushButton(tr("Restart the clock"))
        self.restart.clicked.connect(self._restart_clock)
        self.screens = QPushButton(screens.title())
        self.screens.setMenu(screens)
        self._lay_out(actions)
        for widget in (self.notes, self.restart, self.screens, *self.buttons.values()):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # A clicker's keys must never scroll the notes.
        self._ticker = QTimer(self, interval=500)
        self._ticker.timeout.connect(self._tick)
        self._ticker.start()
        self._pause = QTimer(self, singleShot=True, interval=_PREVIEW_DELAY_MS)
        self._pause.timeout.connect(self._preview)
        for signal in (self._session.changed, self._session.player.changed, self._session.document.settled):
            signal.connect(self._refresh)
        pointing.changed.connect(self._tell_next)
        self._poll.changed.connect(self._refresh)
        self._poll.changed.connect(self._mirror)
        canvas.painted.connect(self._mirror)
        self._mirror()
        self._tick()
        self._refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _lay_out(self, actions: Mapping[str, QAction]) -> None:
        top, middle, bottom, column = QHBoxLayout(), QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.presenter)
        top.addStretch()
        top.addWidget(self.answered)
        top.addStretch()
        self.presenter.setVisible(not self._compact)
        top.addWidget(self.clock)
        self.buttons: dict[str, QToolButton] = {}
        for name in ("page_back", "page_forward", "escape"):
            self.buttons[name] = button = QToolButton()
            button.setMinimumWidth(90)
            button.setDefaultAction(actions[name])
            bottom.addWidget(button)
        bottom.insertStretch(2)
        bottom.insertWidget(3, self.restart)
        column.addLayout(top)
        column.addLayout(middle, 1)
        if self._compact:
            column.addWidget(self.upcoming)
        else:
            bottom.insertWidget(4, self.screens)
            pictures = QVBoxLayout()
            for widget, stretch in ((self.now, 1), (self.upcoming, 0), (self.next, 1)):
                pictures.addWidget(widget, stretch)
            middle.addLayout(pictures, 4)
        middle.addWidget(self.notes, 5)
        column.addLayout(bottom)

    def _restart_clock(self) -> None:
        self._since_start.restart()
        self._tick()

    def _tick(self) -> None:
        minutes, seconds = divmod(self._since_start.elapsed() // 1000, 60)
        now = QTime.currentTime().toString("HH:mm")
        self.clock.setText(tr("{time} · {spent} so far", time=now, spent=f"{minutes}:{seconds:02}"))

    def _mirror(self) -> None:
        if self._compact:
            return
        if self._poll.shows_code and (sheet := self._canvas.findChild(QrSheet)):
            self.now.show_picture(sheet.grab().toImage())
        elif self._canvas.picture is not self.now.picture:
            self.now.show_picture(self._canvas.picture)

    def _words(self, words: str) -> str:
        return self._typeset(self._session.document.lesson.in_language(words, language()))

    def _typeset(self, shown: str) -> str:
        typeset = words_html(shown, self._size, self._canvas.look.theme.ink, self.devicePixelRatioF())
        return "<br>".join(typeset.splitlines())

    def _refresh(self) -> None:
        document, scene, player = self._session.document, self._session.scene, self._session.player
        self.presenter.show_page(document.index, len(document.lesson.scenes))
        content = f"<p><b>{self._words(scene.title)}</b></p>" * bool(scene.title)
        if (question := player.question) and question.has_answer:
            answer = self._typeset(document.lesson.question_in(question, language()).whole_answer)
            content += f"<p><b>{tr('The answer:')}</b> {answer}</p>"
        content += f"<p>{self._words(scene.notes) or tr('This page has no notes.')}</p>"
        if content != self._html:
            self._html = content
            self.notes.setHtml(content)
        self._tell_next()
        if not self._compact:
            self._pause.start()

    def _tell_next(self) -> None:
        self.answered.setText(self._poll.standing)
        if self._pointing.blank:
            self.upcoming.setText(tr("The class's screen is blank. Any key brings it back."))
        elif self._poll.shows_code:
            self.upcoming.setText(tr("The class sees the QR code. The next click puts it away."))
        elif self._poll.owes_counts:
            self.upcoming.setText(tr("Next: how the class has answered"))
        elif self._clicker.side_trip.is_on:
            self.upcoming.setText(tr("Next: back to the lesson"))
        else:
            self.upcoming.setText(self._describe(self._clicker.upcoming))

    def _describe(self, place: Place | None) -> str:
        session = self._session
        if place is None:
            return tr("Running…") if session.is_busy and len(session.scene) else tr("The end")
        if place.page != session.document.index:
            return tr("Next: page {i}", i=place.page + 1)
        if place.clicks != session.player.revealed:
            return tr("Next: line {i} of {n}", i=(place.clicks or 0) + 1, n=self._clicker.last_click + 1)
        if place.shows_answer:
            return tr("Next: the answer")
        if session.run is None or place.step >= len(session.run.log):
            return tr("Next: step {i}", i=place.step + 1)
        return tr("Next: step {i}, {name}", i=place.step + 1, name=tr(session.run.log.kind(place.step).name))

    def _preview(self) -> None:
        place, document = self._clicker.upcoming, self._session.document
        if place is None or self._clicker.side_trip.is_on or self._poll.shows_code or self._poll.owes_counts:
            self.next.show_picture(QImage())
        elif place.page == document.index:
            self.next.show_stage(self._stage_at(place))
        else:
            look = self._canvas.look.with_panes(())
            self.next.show_stage(
                page_stage(
                    document.lesson,
                    document.lesson.scenes[place.page],
                    replace(look, truth=False, point=None),
                    clicks=0,
                )
            )

    def _stage_at(self, place: Place) -> Stage:
        session, lesson, questions = self._session, self._session.document.lesson, self._session.player.questions
        shots = [
            replace(shot, frame=frame_at(shot.run.log, place.step), before=None, message=None) if shot.run else shot
            for shot in shots_of(session)
            if not session.scene.is_only_slide
        ]
        if shots and (own := own_sentences(lesson, session.scene, language()).get(place.step)):
            shots[0] = replace(shots[0], message=own)
        asked, before = questions.get(place.step), questions.get(place.step - 1)
        title = lesson.in_language(session.scene.title, language())
        heading = Heading(title, room_for=room_for(shown_questions(session))) if title or questions else None
        if asked and not holds_question_back(session, place.clicks, place.step):
            heading = asking_heading(session, asked, place.shows_answer)
        elif before and before.has_answer:
            heading = asking_heading(session, before, shows_answer=True)
        slide = slide_of(session)
        return Stage(
            shots,
            self._canvas.bounds,
            self._canvas.look,
            heading,
            -1,
            slide and replace(slide, clicks=place.clicks),
        )
