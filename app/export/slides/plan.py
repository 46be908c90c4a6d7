"""Which slides a PowerPoint file has. The export dialog counts them before any is drawn."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ssl_core.scenes.slides import is_title_page
from ssl_core.teaching.stops import good_stops, with_question_steps

from ...drawing.captions import Heading
from ..deck import Deck, Page
from ..film import Film

CONTENTS_ROWS, CONTENTS_COLUMNS = 12, 2
_FEWEST_PAGES_FOR_CONTENTS = 8
_UNCHOSEN_STOPS = 3
"""The start, the first event and the end. Each slide plays the steps since the one before it."""


class Turn(NamedTuple):
    """One slide of a step."""

    step: int
    heading: Heading | None = None
    """A question or an answer."""
    answer: str = ""
    """To that question, for the speaker."""
    screen: int = 0
    """Of a slide that runs on."""


def turns_of(film: Film, steps: Sequence[int]) -> list[Turn]:
    """The run waits for the last screen of the slide beside it."""
    last = film.n_screens - 1
    turns = [turn._replace(screen=last) for index in steps for turn in _turns_at(film, index)]
    return [Turn(steps[0], screen=screen) for screen in range(last)] + turns


def _turns_at(film: Film, index: int) -> list[Turn]:
    """Each question and each answer has a slide. The run's last step also shows its own answers."""
    turns = [Turn(index, film.heading_for(asked, True)) for asked in film.answerable_at(index - 1)]
    for asked in film.questions_at(index):
        turns.append(Turn(index, film.heading_for(asked, False), asked.whole_answer))
        if index == film.length - 1 and asked.has_answer:
            turns.append(Turn(index, film.heading_for(asked, True)))
    return turns or [Turn(index)]


def steps_with_slides(page: Page) -> list[int]:
    scene, logs = page.film.scene, [run.log for run in page.film.runs]
    if not logs or scene.fitting_stops:
        return page.steps or [0]
    return with_question_steps(good_stops(logs, _UNCHOSEN_STOPS), scene, logs, page.film.length)


def listed_pages(deck: Deck) -> range:
    """A title page comes before the contents."""
    return range(is_title_page(deck.pages[0].film.options.slide), len(deck.pages))


def count_contents(deck: Deck) -> int:
    """A short lesson does without contents, unless it has a summary to show there."""
    is_needed = len(deck.pages) >= _FEWEST_PAGES_FOR_CONTENTS or bool(deck.summary)
    return ceil(len(listed_pages(deck)) / (CONTENTS_ROWS * CONTENTS_COLUMNS)) * is_needed


def count_slides(deck: Deck) -> int:
    turns = (turns_of(page.film, steps_with_slides(page)) for page in deck.pages)
    return count_contents(deck) + sum(map(len, turns))
