"""A vector handout on A4, with searchable text and bookmarks: a scene's key steps, or a whole lesson."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ssl_core.scenes.markup import as_plain, escaped
from ssl_core.scenes.slides import is_title_page

from ...drawing.choices import Choices
from ...drawing.theme import LIGHT
from ...i18n import tr
from ..deck import Deck, Page
from ..film import Film, rgb_of
from ..formats import MOST_KEY_STEPS
from .flow import HEIGHT, WIDTH, Part, write_parts
from .parts import choices_part, contents_entry, paragraphs, picture, slide_lines, small_film, stop_row

_GAP = 20
_LAYING_OUT = 0.5
"""The share of the work that is done before the first page is drawn."""
_MOST_SMALL_PICTURES = 3
_VISIBLE_CHANGE, _LEAST_CHANGED_SHARE = 12, 0.08
"""A plot differs from another if a color channel differs by so much, in such a share of its pixels."""


def write(film: Film, path: Path) -> Iterator[float]:
    width, height = film.options.size
    per_page = max(round(HEIGHT / WIDTH * width / height + 0.2), 1)
    # The title heads each page, so a picture needs a heading only for a question or an answer.
    asking = staged(film, in_lesson=False)
    plain = asking.with_options(replace(asking.options, heading="", questions=()))
    parts = [replace(line, keeps_next=False) for line in slide_lines(film)]
    for index in film.pictures(MOST_KEY_STEPS) if film.runs else ():
        shown, bookmark = asking if film.prompt(index) else plain, tr("Step {i}", i=index + 1)
        height, is_open = (HEIGHT + _GAP) // per_page - _GAP, _is_left_open(film, index)
        parts.append(picture(shown, index, height, gap=_GAP, bookmark=bookmark, ends_page=is_open))
    if not film.runs:
        parts += _question_parts(film, 0)
    elif film.last == film.length - 1:  # No later picture can show these.
        parts += (part for asked in film.answerable_at(film.last) for part in _answer_parts(asked.whole_answer))
    parts += paragraphs(film.options.notes, 18, ground=LIGHT.panel)
    yield from write_parts(film.options.heading or escaped(film.title), parts, path)


def write_deck(deck: Deck, path: Path) -> Iterator[float]:
    contents = [*paragraphs(deck.summary), *paragraphs(tr("Contents"), 26, bold=True, bookmark=tr("Contents"))]
    body: list[Part] = []
    for number, page in enumerate(deck.pages, start=1):
        if number == 1 and is_title_page(page.film.options.slide) and not page.film.options.questions:
            contents[:0] = _page_parts(page)
            continue
        title = f"{number}.  {' '.join(page.title.split())}"
        heading = next(paragraphs(title, 26, bold=True, gap=44, keeps_next=True, bookmark=as_plain(title)))
        contents.append(contents_entry(title, heading))
        body.append(heading)
        for part in _page_parts(page):
            body.append(part)
            yield _LAYING_OUT * (number - 1) / len(deck.pages)
    for done in write_parts(deck.title, contents + body, path):
        yield _LAYING_OUT + (1 - _LAYING_OUT) * done


def staged(film: Film, in_lesson: bool) -> Film:
    """The film whose whole stage is printed."""
    if not in_lesson:
        return film.with_options(replace(film.options, slide=""))
    whole = film.without_words((1080, 480) if film.options.look.panes or len(film.runs) > 1 else (720, 420))
    return whole.with_options(replace(whole.options, slide="", natural_size=whole.options.size))


def _page_parts(page: Page) -> Iterator[Part]:
    lines = list(slide_lines(page.film))
    yield from lines[:-1]
    yield from (replace(line, keeps_next=False) for line in lines[-1:])
    yield from _stop_parts(page) if page.steps else _question_parts(page.film, 0)
    yield from paragraphs(page.notes, 18, ground=LIGHT.panel)


def _stop_parts(page: Page) -> Iterator[Part]:
    """Every stop has its words. The last has the whole stage, and those before it a small plot if that is news."""
    film, small = page.film, small_film(page.film)
    pictured = _distinct(small, page.steps, asked={question.step for question in film.options.questions})
    for index in page.steps:
        questions, is_last = film.questions_at(index), index == page.steps[-1]
        row = stop_row(film, index, small if index in pictured else None)
        yield replace(row, keeps_next=is_last or bool(questions))
        if is_last:
            whole = staged(film, in_lesson=True)
            yield picture(whole, index, whole.options.size[1], gap=8, keeps_next=bool(questions))
        yield from _question_parts(film, index)
        if _is_left_open(film, index):
            hint = tr("Think first. The run goes on at the top of the next page.")
            yield from paragraphs(hint, 17, LIGHT.muted, gap=6, ends_page=True)


def _question_parts(film: Film, index: int) -> Iterator[Part]:
    for asked in film.questions_at(index):
        prompt = tr("Question: {prompt}", prompt=" ".join(asked.prompt.split()))
        goes_on = index < film.last or asked.has_answer
        keeps = goes_on or bool(asked.choices)
        yield from paragraphs(
            prompt, ground=LIGHT.highlight, bookmark=as_plain(prompt), is_nested=True, keeps_next=keeps
        )
        if asked.choices:
            yield choices_part(Choices(asked.choices, asked.right), keeps_next=goes_on)
        if asked.answer:
            yield from _answer_parts(asked.answer)


def _answer_parts(answer: str) -> Iterator[Part]:
    return paragraphs(tr("Answer: {answer}", answer=answer), gap=6)


def _is_left_open(film: Film, index: int) -> bool:
    """A question with no given answer is the reader's, so the step that gives it away must not stand under it."""
    return index < film.last and any(not asked.has_answer for asked in film.questions_at(index))


def _distinct(small: Film, steps: list[int], asked: set[int]) -> set[int]:
    """The stops before the last that get a picture: each question's, and those that look unlike all others shown."""
    pixels = {index: rgb_of(small.image(index)).astype("int16") for index in steps}

    def change(a: int, b: int) -> float:
        return float((abs(pixels[a] - pixels[b]).max(axis=2) > _VISIBLE_CHANGE).mean())

    shown = asked.intersection(steps) | {steps[-1]}
    while len(shown) <= _MOST_SMALL_PICTURES:
        novelty = {index: min(change(index, other) for other in shown) for index in steps}
        if novelty[best := max(novelty, key=novelty.__getitem__)] < _LEAST_CHANGED_SHARE:
            break
        shown.add(best)
    return shown - {steps[-1]}
