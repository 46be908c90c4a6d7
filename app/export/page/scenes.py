"""One page of a deck, in two forms: HTML that reads without scripts, and what the player needs to show it."""

import html
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from ssl_core.scenes.markup import escaped
from ssl_core.scenes.scene import Question
from ssl_core.teaching.practice import practice_questions

from ...drawing.stage import draw_stage
from ...drawing.viewport import Viewport
from ...i18n import say, speaking, tr
from ...models.pace import Beat
from ..deck import Page
from ..film import rgb_of
from .layouts import Layout, shapes_for
from .questions import as_text, is_about_points, question_data
from .vectors import Vectors, webp_address
from .words import Words

_POSTER_SCALE = 1.5


class WebScene:
    """`data` is whole once `draw` has ended."""

    def __init__(self, page: Page, most_steps: int, words: Words, with_practice: bool = True) -> None:
        self._page, self._film, self._words = page, page.film, words
        film = page.film
        self._span = range(film.first, film.last + 1)
        questions = [asked for asked in film.options.questions if asked.step in self._span]
        practice = [asked for asked in self._practice() if asked.step in self._span[:-1]] if with_practice else []
        self._beats = {beat.step: beat for beat in film.beats()}
        steps = {*film.pictures(most_steps, self._beats)} if film.runs else {0}
        steps |= {stop.step for stop in page.stops} | {asked.step + after for asked in practice for after in (0, 1)}
        # A slide alone has a second beat for its answer.
        self.steps = sorted(step for step in steps if step in self._span) if film.runs else list(self._beats)
        self._about_points = {asked.step for asked in questions + practice if is_about_points(film, asked)}
        self.data: dict[str, Any] = {
            "steps": self.steps,
            "stops": [stop for stop in page.stops if stop.step in self._span],
            "places": [tr("step {i} / {n}", i=step + 1, n=film.length) for step in self.steps],
            "beats": {step: self._beat_data(beat) for step, beat in self._beats.items()},
            "questions": {asked.step: question_data(film, asked, words) for asked in film.options.questions},
            "practice": {asked.step: question_data(film, asked, words) for asked in practice},
            "layouts": {},
        }

    def _practice(self) -> list[Question]:
        """Not where it would take the place of the lecturer's own question or answer."""
        found = practice_questions(self._film.runs[0].log) if self._film.runs else []
        taken = {asked.step + near for asked in self._film.options.questions for near in (-1, 0, 1)}
        return [
            Question(asked.step, escaped(say(asked.prompt)), points=asked.points)
            for asked in found
            if asked.step not in taken
        ]

    def _beat_data(self, beat: Beat) -> dict[str, Any]:
        sentences = self._film.sentences(beat.step, rich=True, words=beat.words) if beat.words else None
        return {"seconds": round(beat.seconds / self._film.options.speed, 3), "sentences": sentences}

    def draw(self, vectors: Vectors) -> Iterator[float]:
        """Yields the share done."""
        shapes = shapes_for(self._film)
        for done, shape in enumerate(shapes):
            with speaking(self._film.options.language):
                layout = Layout(self._film, shape)
            self.data["layouts"][shape] = layout.data
            for count, _ in enumerate(self.draw_in(layout, vectors), start=1):
                yield (done + count / len(self.steps)) / len(shapes)

    def draw_in(self, layout: Layout, vectors: Vectors) -> Iterator[list[Viewport]]:
        """Yields where each step's plots went."""
        for step in self.steps:
            with speaking(self._film.options.language):
                views = layout.draw(vectors, step, with_points=bool({step, step - 1} & self._about_points))
                if step in self._beats:
                    layout.draw_quick(vectors, self._beats[step])
            yield views

    def section(self, number: int, with_poster: bool = True) -> str:
        """The player takes its title, slide, sentences and notes from here."""
        page, film, words = self._page, self._film, self._words
        notes = f'<div class="notes">{words.line(page.notes)}</div>' * bool(page.notes.strip())
        poster = self._poster() if with_poster and film.runs else ""
        return (
            f'<section id="scene={number}"><h2>{words.line(page.title)}</h2>'
            f'<div class="slide">{words.slide(film.options.slide, film.scene.images, not film.runs)}</div>'
            f"{poster + self._list_of_steps() if film.runs else ''.join(map(self._asked_at, self.steps))}"
            f"{notes}</section>\n"
        )

    def _poster(self) -> str:
        layout = Layout(self._film, "upright")
        size = QSizeF(*layout.size)
        image = QImage((size * _POSTER_SCALE).toSize(), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(_POSTER_SCALE, _POSTER_SCALE)
            draw_stage(painter, size, layout.stage(self.steps[-1]))
        place = html.escape(self.data["places"][-1])
        return f'<img class="poster" alt="{place}" src="{webp_address(rgb_of(image), quality=60, method=2)}">'

    def _list_of_steps(self) -> str:
        items = ""
        for step in self.steps:
            sentences = "".join(f"<p>{sentence}</p>" for sentence in self._film.sentences(step, rich=True))
            items += f'<li value="{step + 1}">{sentences}{self._asked_at(step)}</li>\n'
        return f"<ol>{items}</ol>"

    def _asked_at(self, step: int) -> str:
        return as_text(*(self.data["questions"].get(each, {}) for each in (step, step - 1)))
