"""What the canvas shows, read from the session."""

from dataclasses import replace
from functools import lru_cache

from ssl_core.panes import Slide
from ssl_core.scenes.scene import Question
from ssl_core.scenes.space import Plane, plane_of
from ssl_core.text import Text

from ..drawing.captions import Heading, question_heading, room_for
from ..drawing.own_sentence import own_sentences
from ..drawing.shot import Shot
from ..drawing.slides.screens import last_click
from ..i18n import language, say, tr
from ..models.poll import Poll
from ..models.quiz import Quiz
from ..models.session import Session, differences
from ..models.timeline import frame_at, setup_title
from ..models.worker import Work


def shots_of(session: Session) -> list[Shot]:
    return [_shot(session, place) for place in range(len(session.scene.setups))]


def heading_of(session: Session, presenting: bool = False, quiz: Quiz | None = None) -> Heading | None:
    """A scene with questions always has the strip, so that the plot does not jump when one is asked."""
    scene, lesson, player = session.scene, session.document.lesson, session.player
    if quiz is not None and player.is_practice:
        return Heading(say(quiz.practice_words()), urgent=True)
    question = player.answered or player.question
    if question and not holds_question_back(session, player.revealed, player.index):
        heading = asking_heading(session, question, player.answered is not None)
        return _with_clicks(_with_counts(heading, quiz.poll), question, quiz) if quiz else heading
    title = lesson.in_language(scene.title, language())
    if (count := len(scene.stale_questions)) and not presenting:
        title = f"{title} {tr('({n} stale {n:question|questions}: see Notes)', n=count)}".strip()
    return Heading(title, room_for=room_for(shown_questions(session))) if title or scene.questions else None


def shown_questions(session: Session) -> list[Question]:
    return [session.document.lesson.question_in(each, language()) for each in session.scene.fitting_questions]


def asking_heading(session: Session, question: Question, shows_answer: bool) -> Heading:
    lesson = session.document.lesson
    title = lesson.in_language(session.scene.title, language())
    return question_heading(lesson.question_in(question, language()), shows_answer, title, shown_questions(session))


def _with_counts(heading: Heading, poll: Poll) -> Heading:
    if heading.choices is None or not (counts := poll.counts):
        return heading
    each = tuple(counts[number] for number in range(len(heading.choices.words)))
    return replace(heading, choices=replace(heading.choices, counts=each))


def _with_clicks(heading: Heading, question: Question, quiz: Quiz) -> Heading:
    """How the user's own answer stands."""
    if remark := quiz.remark():
        heading = replace(heading, words=f"{heading.words}  {say(remark)}")
    if heading.choices is None or quiz.choice is None:
        return heading
    is_right = quiz.choice in question.right
    right = question.right if is_right else heading.choices.right
    choices = replace(heading.choices, right=right, picked=quiz.choice, is_wrong=bool(question.right) and not is_right)
    return replace(heading, choices=choices)


def holds_question_back(session: Session, revealed: int | None, step: int) -> bool:
    """A question at the first step waits for the slide's last line."""
    return step == 0 and revealed is not None and revealed < last_click_of(session)


def last_click_of(session: Session) -> int:
    slide = slide_of(session)
    return last_click(slide.text, session.scene.is_only_slide) if slide else 0


def slide_of(session: Session) -> Slide | None:
    text = session.document.lesson.slide_of(session.scene, language())
    return Slide(text, session.scene.images, session.player.revealed) if text.strip() else None


@lru_cache(maxsize=1)
def _plane_of(work: Work) -> Plane:
    return plane_of(work.scene)


def _shot(session: Session, place: int) -> Shot:
    scene, plane, work, player = session.scene, session.plane, session.drawn, session.player
    run, error = (work.runs[place], work.errors[place]) if work else (None, None)
    is_titled = session.is_ready and len(scene.setups) > 1
    title = setup_title(scene.setups[place], scene.setups, run.baseline if run else "") if is_titled else None
    is_glimpse = work is not session.shown
    ghost = session.ghost.runs[place] if session.ghost and (is_glimpse or player.next_index is None) else None
    if work is None or run is None or len(run.log) == 0:
        return Shot(scene, plane, ghost=ghost, title=title, message=error or _advice(session), failed=bool(error))
    if len(work.scene) != len(scene):
        # A live result stands in for the next one, and its labels fit only its own points.
        scene, plane = work.scene, replace(_plane_of(work), aspect=plane.aspect)
    if is_glimpse:
        return Shot(scene, plane, run, frame_at(run.log, len(run.log)), ghost=ghost, title=title, is_glimpse=True)
    at_end = player.index >= len(run.log) - 1
    moves = player.before is not None and min(player.before, player.index) < len(run.log) - 1
    return Shot(
        scene,
        plane,
        run,
        frame_at(run.log, player.index),
        before=frame_at(run.log, player.before or 0) if moves else None,
        blend=player.blend if moves else 1,
        ghost=ghost,
        title=title,
        message=(error if at_end else None) or _own_sentence(session, work, place) or player.words_for(run.log),
        failed=at_end and error is not None,
    )


def _own_sentence(session: Session, work: Work, place: int) -> Text | None:
    """It must fit the run on screen, which may be an earlier scene's."""
    if place or not session.scene.sentences or differences(work.scene, session.scene):
        return None
    return own_sentences(session.document.lesson, session.scene, language()).get(session.player.index)


def _advice(session: Session) -> Text:
    if len(session.scene) == 0:
        return Text("Click with Place or drag with Spray to add points, or choose a data set under Data.")
    if not session.is_ready or session.is_busy:
        return Text("Running…")
    return session.obstacle() or Text("Press Run, or Play.")
