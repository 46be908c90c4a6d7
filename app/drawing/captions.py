"""The words on a stage: heading, titles, sentences and scores."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ssl_core.runs.tasks import ACCURACY, DECIDED, SQUARED_ERROR
from ssl_core.scenes.markup import as_plain, has_formula
from ssl_core.scenes.scene import Question
from ssl_core.text import Text

from ..i18n import say, tr
from .choices import Choices
from .layers import draw_layer
from .look import Look
from .pens import fill
from .rich_text import fitted_rich_text
from .shot import Shot
from .type import (
    SMALLEST,
    SMALLEST_FOR_USERS,
    Align,
    document,
    draw_document,
    draw_fitted,
    draw_line,
    short_name,
    text_width,
)

LINE_HEIGHT = 21
_TALLEST_QUESTION = 180


@dataclass(frozen=True)
class Heading:
    """A line above everything: the scene's title, or with `urgent` a question or its answer."""

    words: str
    urgent: bool = False
    choices: Choices | None = None
    title: str = ""
    """A slide alone keeps it on top, and has its question beneath it."""
    room_for: tuple[tuple[str, ...], ...] = ()
    """The choices of each of the scene's questions. Their room is kept at every step, so that the plot stands still."""


def room_for(questions: Iterable[Question]) -> tuple[tuple[str, ...], ...]:
    return tuple(question.choices for question in questions if question.choices)


def question_heading(question: Question, shows_answer: bool, title: str, among: Iterable[Question]) -> Heading:
    """Where no answer is written, the question stays above the choice that is right."""
    words = (question.answer if shows_answer else "") or question.prompt
    choices = Choices(question.choices, question.right if shows_answer else ()) if question.choices else None
    return Heading(words, True, choices, title, room_for(among))


def question_height(words: str, width: float, least: float) -> float:
    """A long question takes room from the plot, since the class must read all of it."""
    return min(max(document(html.escape(words), SMALLEST, width).size().height() + 4, least), _TALLEST_QUESTION)


def _note(shots: Sequence[Shot]) -> str:
    """How the plots differ from what the algorithms see. In a comparison, a title names its own standardizing."""
    shot, note = shots[0], shots[0].plane.note
    setups = [shot.run.setup] if shot.run else shot.scene.setups
    if shot.scene.standardize or (len(shots) == 1 and any(setup.standardize for setup in setups)):
        note = Text("{note}; standardized features", note=note) if note else Text("Standardized features")
    return say(note, rich=True) if note else ""


def note_height(shots: Sequence[Shot], width: float) -> int:
    note = _note(shots)
    return LINE_HEIGHT * document(note, SMALLEST, width).firstBlock().layout().lineCount() if note else 0


def draw_note(painter: QPainter, box: QRectF, shots: Sequence[Shot], color: str) -> None:
    if note := _note(shots):
        draw_document(painter, box.topLeft() - QPointF(0, 2), document(note, SMALLEST, box.width()), color)


def sentence_of(shot: Shot, rich: bool = False, short_names: bool = False) -> str:
    names = [short_name(name) if short_names else name for name in shot.run.log.class_names] if shot.run else []
    if shot.message is not None:
        return say(shot.message, names, rich)
    return say(shot.run.log.text(shot.frame.index), names, rich) if shot.run and shot.frame else ""


def draw_title(painter: QPainter, box: QRectF, shot: Shot, color: str) -> None:
    if shot.title:
        draw_fitted(painter, box, f"<b>{say(shot.title, rich=True)}</b>", 16, color)


def draw_sentence(painter: QPainter, box: QRectF, shot: Shot, size: int, look: Look) -> None:
    color = look.theme.alert if shot.failed else look.theme.ink
    words = sentence_of(shot, rich=True, short_names=True)
    paint = partial(draw_fitted, box=box, html=words, size=size, color=color)
    if shot.is_glimpse:  # Most pictures of a drag end in the same words.
        draw_layer(painter, "sentence", box, (words, size, color), paint)
    else:
        paint(painter)


def progress(shot: Shot) -> tuple[str, str]:
    """The step's number, and the accuracy where the truth is known. A glimpse does not count its steps."""
    if shot.run is None or shot.frame is None or shot.failed:
        return "", ""
    step = "" if shot.is_glimpse else tr("step {i} / {n}", i=shot.frame.index + 1, n=len(shot.run.log))
    if SQUARED_ERROR in shot.frame.metrics:
        return step, tr("squared error {error}", error=shot.frame.metrics[SQUARED_ERROR])
    accuracy = shot.frame.metrics.get(ACCURACY)
    if accuracy is None:
        return step, ""
    if (share := shot.frame.metrics.get(DECIDED, 1)) < 1:
        judged = int(((shot.scene.truth >= 0) & (shot.run.log.given < 0)).sum())
        right, decided = round(accuracy * judged), round(share * judged)
        return step, tr("{right} of {n} right, {waiting} waiting", right=right, n=decided, waiting=judged - decided)
    return step, tr("accuracy {share:.1%}", share=accuracy)


def draw_score(painter: QPainter, box: QRectF, shot: Shot, look: Look) -> None:
    step, accuracy = progress(shot)
    draw_line(painter, box, accuracy, 15, look.theme.ink, bold=True)
    rest = box.adjusted(text_width(accuracy, 15, True) + 6, 0, 0, 0)
    if text_width(step, SMALLEST) <= rest.width():
        draw_line(painter, rest, step, SMALLEST, look.theme.muted, Align.AlignRight)


def draw_heading(painter: QPainter, box: QRectF, heading: Heading, look: Look, size: int = 19) -> None:
    fill(painter, look.theme.highlight if heading.urgent else look.theme.panel)
    painter.drawRect(box)
    if has_formula(heading.words):
        room = box.width() - 24, box.height() - 2
        text = fitted_rich_text(heading.words, size, *room, look.theme.ink, centered=True, bold=not heading.urgent)
        text.draw(painter, QPointF(box.left() + 12, box.center().y() - text.height / 2))
        return
    words = html.escape(as_plain(heading.words))
    words = words if heading.urgent else f"<b>{words}</b>"
    draw_fitted(painter, box.adjusted(12, 0, -12, 0), words, size, look.theme.ink, smallest=SMALLEST_FOR_USERS)
