"""What the class may have of the lesson. An answer, and the steps that lead past it, wait for the lecturer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ssl_core.runs.running import Run
from ssl_core.scenes.editing import with_words
from ssl_core.scenes.scene import Lesson, Scene

from ...models.poll import Ballot, key_of
from ..offer import Offer
from ..own_runs import without_own_code


@dataclass(frozen=True)
class Projector:
    """Where the lecturer is. Every phone may know all of it."""

    page: int = 0
    clicks: int | None = None
    """How many of the slide's clicks have been made. None is all of them."""
    step: int = 0
    ballot: Ballot | None = None


@dataclass(frozen=True, eq=False)
class Lecture:
    """The window at one moment. It has notes and answers, so it never leaves the window's process."""

    lesson: Lesson
    language: str
    projector: Projector
    shows_truth: bool
    is_asking: bool
    """A question on the projector's page is open."""
    answered: frozenset[str]
    """The keys of the questions whose answers have been shown."""
    furthest: Mapping[str, int]
    """By `run_of`: the last step that has been shown."""
    own_runs: Mapping[str, Sequence[Run]]
    """By `run_key`: the finished runs of the lecturer's own code."""


def run_of(scene: Scene) -> str:
    """Pages may show the same run, alone or beside rivals. One must not give away what another asks."""
    return scene.run_key.split()[0]


class Censor:
    """A page keeps its offer for as long as nothing in it changes, so that phones keep what they have fetched."""

    def __init__(self) -> None:
        self._offers: dict[tuple[object, ...], Offer] = {}
        self._context: object = None

    def offers(self, lecture: Lecture) -> list[Offer]:
        lesson, before = lecture.lesson, self._offers
        # A page's words also depend on the macros and links that other slides define.
        context = lecture.language, lesson.macros, lesson.translations, [scene.slide for scene in lesson.scenes]
        if context != self._context:
            self._context, before = context, {}
        waiting = [
            (asked.run.split()[0], asked.step)
            for page, scene in enumerate(lesson.scenes)
            for asked in scene.questions
            if asked.run.strip() and key_of(page, asked) not in lecture.answered
        ]
        offers, self._offers = [], {}
        for page, scene in enumerate(lesson.scenes):
            is_here = page == lecture.projector.page
            terms = (
                tuple(key_of(page, asked) in lecture.answered for asked in scene.questions),
                _last_step(lecture, scene, waiting),
                is_here and lecture.is_asking,
                lecture.shows_truth if is_here else scene.shows_truth,
            )
            key = scene, terms, scene.run_key in lecture.own_runs
            self._offers[key] = self._offers.get(key) or before.get(key) or _offer(lecture, scene, *terms)
            offers.append(self._offers[key])
        return offers


def _last_step(lecture: Lecture, scene: Scene, waiting: Sequence[tuple[str, int]]) -> int | None:
    shown = lecture.furthest.get(run_of(scene), 0)
    return min((step for run, step in waiting if len(scene) and step >= shown and scene.has_run(run)), default=None)


def _offer(
    lecture: Lecture, scene: Scene, answered: Sequence[bool], last: int | None, is_locked: bool, shows_truth: bool
) -> Offer:
    whole = with_words(scene, lambda words: lecture.lesson.in_language(words, lecture.language))
    (bare,) = Lesson((whole,)).for_students().scenes
    questions = tuple(
        replace(asked, answer=known.answer, right=known.right) if is_answered else asked
        for asked, known, is_answered in zip(bare.questions, whole.questions, answered, strict=True)
    )
    shown = replace(bare, questions=questions, shows_truth=shows_truth)
    runs = [without_own_code(run) for run in lecture.own_runs.get(scene.run_key, ())]
    return Offer(shown, lecture.language, runs or None, last, is_locked)
