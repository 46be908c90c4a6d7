"""A lesson as the writers of whole lessons see it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ssl_core.runs.running import Run
from ssl_core.scenes.editing import is_blank
from ssl_core.scenes.markup import escaped, written
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.slides import blocks
from ssl_core.teaching.stops import Stop, page_stops
from ssl_core.text import InputError, Text

from ..drawing.formula_faults import page_faults
from ..i18n import speaking, tr
from .film import Film
from .formats import Format, notes_on
from .making import make_film


@dataclass(frozen=True)
class Page:
    """`title` and `notes` are in the deck's language, with their formulas between dollar signs."""

    film: Film
    stops: Sequence[Stop]
    title: str
    notes: str
    number: int = 1
    """In the lesson, whose blank pages a deck leaves out."""

    @property
    def steps(self) -> list[int]:
        """The steps of the run at which the page stops. A slide alone has none."""
        return sorted({stop.step for stop in self.stops}) if self.film.runs else []


@dataclass(frozen=True)
class Deck:
    title: str
    language: str
    pages: Sequence[Page]
    summary: str = ""
    faults: Sequence[Text] = ()
    """The formulas that cannot be typeset, each with its page."""

    def remarks(self, chosen: Format) -> Iterator[Text]:
        """What the user should know of the file."""
        for page in self.pages:
            for remark in notes_on(page.film, chosen, in_lesson=True):
                yield about_scene(page.number, remark)
        yield from self.faults


def about_scene(number: int, remark: Text) -> Text:
    return Text("Page {n}: {remark}", n=number, remark=remark)


def make_deck(
    lesson: Lesson, runs_of: Callable[[Scene], Iterable[Run]], *, student: bool = False, **options: Any
) -> Deck:
    """`runs_of` is asked for the runs of each of the lesson's scenes that has points. `options` are `make_film`'s."""
    shown, pages = lesson.for_students() if student else lesson, []
    for number, (own, scene) in enumerate(zip(lesson.scenes, shown.scenes, strict=True), start=1):
        if is_blank(own) and not all(map(is_blank, lesson.scenes)):
            continue
        try:
            pages.append(_page(shown, scene, _when_needed(runs_of, own), number, options))
        except InputError as error:
            raise InputError("Page {n}: {remark}", n=number, remark=error.text) from error
    language = pages[0].film.options.language
    title = lesson.in_language(lesson.title, language) or pages[0].title
    faults = [
        about_scene(number, fault)
        for number, scene in enumerate(shown.scenes, start=1)
        for fault in page_faults(shown, scene, language)
    ]
    return Deck(title, language, pages, lesson.in_language(lesson.summary, language), faults)


def _when_needed(runs_of: Callable[[Scene], Iterable[Run]], scene: Scene) -> Iterator[Run]:
    if len(scene):
        yield from runs_of(scene)


def _page(lesson: Lesson, scene: Scene, runs: Iterable[Run], number: int, options: dict[str, Any]) -> Page:
    film = make_film(lesson, scene, runs, **options)
    return page_of(film, number, lesson.in_language(scene.notes, film.options.language))


def page_of(film: Film, number: int, notes: str = "") -> Page:
    with speaking(film.options.language):
        title = title_of(film.options.heading, film.options.slide, film.title, number)
    return Page(film, page_stops(film.scene, film.last_click, [run.log for run in film.runs]), title, notes, number)


def title_of(heading: str, slide: str, algorithms: str, number: int) -> str:
    first_heading = next((written(block.line) for block in blocks(slide) if block.heading), "")
    return heading or first_heading or escaped(algorithms) or tr("Scene {n}", n=number)
