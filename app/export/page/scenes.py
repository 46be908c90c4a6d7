"""One page of a deck, in two forms: HTML that reads without scripts, and what the player needs to show it."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from ssl_core.practice import practice_questions, right_points
from ssl_core.scenes.markup import escaped
from ssl_core.scenes.scene import Question

from ...drawing.stage import Stage, draw_stage, upright_height
from ...drawing.viewport import Viewport
from ...i18n import say, speaking, tr
from ..deck import Page
from ..film import rgb_of
from .outlines import UNITS
from .vectors import Vectors, webp_address
from .words import Words

_WIDE, _WIDE_COMPARISON, _BESIDE_A_SLIDE = (960, 438), (960, 468), (600, 440)
_UPRIGHT_WIDTH = 390
_POSTER_SCALE = 1.5
_WORDS_A_SECOND, _LETTERS_A_WORD = 4, 1.6
"""Chinese has no spaces, so its words are counted by their letters."""
_REPEAT_SHARE = 0.5
"""A kind of sentence that has been read before needs less time."""


def reading_seconds(words: str) -> float:
    spaced, letters = re.subn("[一-鿿]", " ", words)
    return (len(re.findall(r"\w\S*", spaced)) + letters / _LETTERS_A_WORD) / _WORDS_A_SECOND


class WebScene:
    """`data` is whole once `draw` has ended."""

    def __init__(self, page: Page, most_steps: int, words: Words) -> None:
        self._page, self._film, self._words = page, page.film, words
        film = page.film
        self._span = range(film.first, film.last + 1)
        questions = [asked for asked in film.options.questions if asked.step in self._span]
        practice = [asked for asked in self._practice() if asked.step in self._span[:-1]]
        steps = {*film.pictures(most_steps).steps} if film.runs else {0}
        steps |= {stop.step for stop in page.stops} | {asked.step + after for asked in practice for after in (0, 1)}
        self.steps = sorted(step for step in steps if step in self._span)
        self._clicked = {asked.step for asked in questions + practice if asked.points}
        self.data: dict[str, Any] = {
            "steps": self.steps,
            "stops": [stop for stop in page.stops if stop.step in self._span],
            "places": [tr("step {i} / {n}", i=step + 1, n=film.length) for step in self.steps],
            "seconds": list(self._seconds()),
            "questions": {asked.step: self._question(asked) for asked in film.options.questions},
            "practice": {asked.step: self._question(asked) for asked in practice},
            "showsSentences": film.options.look.caption and len(film.runs) == 1,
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

    def _question(self, asked: Question) -> dict[str, Any]:
        right = right_points(self._film.runs[0].log, asked.step) if asked.points and self._film.runs else []
        prompt, answer = self._words.line(asked.prompt), self._words.line(asked.answer)
        return {"prompt": prompt, "answer": answer, "right": right, "wanted": min(asked.points, len(right))}

    def _seconds(self) -> Iterator[float]:
        film, seen = self._film, set()
        for step in self.steps if film.runs else ():
            reading = 0.0
            for run, sentence in zip(film.runs, film.sentences(step), strict=True):
                if step < len(run.log) and film.options.look.caption:
                    kind = run.log.guide.name, run.log.entries[step].key
                    reading += reading_seconds(sentence) * (_REPEAT_SHARE if kind in seen else 1)
                    seen.add(kind)
            yield round(max(film.timeline.seconds(step), reading) / film.options.speed, 2)

    def _stage(self, step: int, upright: bool) -> Stage:
        """The page sets the heading, the slide and a lone plot's sentence as text of its own."""
        stage = self._film.stage(step)
        look = replace(stage.look, caption=stage.look.caption and len(stage.shots) > 1, upright=upright)
        return replace(stage, look=look, heading=None, slide=None)

    def _size(self, upright: bool) -> tuple[int, int]:
        if upright:
            return _UPRIGHT_WIDTH, upright_height(self._stage(self.steps[0], True), _UPRIGHT_WIDTH)
        if self._film.options.slide.strip():
            return _BESIDE_A_SLIDE
        return _WIDE if len(self._film.runs) == 1 else _WIDE_COMPARISON

    def draw(self, vectors: Vectors) -> Iterator[float]:
        """Yields the share done."""
        for done, name in enumerate(("wide", "upright") if self._film.runs else ()):
            upright = name == "upright"
            layout: dict[str, Any] = {"size": self._size(upright), "drawings": [], "points": {}}
            self.data["layouts"][name] = layout
            for count, step in enumerate(self.steps, start=1):
                with speaking(self._film.options.language):
                    self._draw_step(vectors, layout, step, self._stage(step, upright))
                yield (done + count / len(self.steps)) / 2

    def _draw_step(self, vectors: Vectors, layout: dict[str, Any], step: int, stage: Stage) -> None:
        size, views = layout["size"], list[Viewport]()
        figures = vectors.record(size, lambda painter: views.extend(draw_stage(painter, QSizeF(*size), stage)))
        layout["drawings"].append(np.diff(figures, prepend=0).tolist())
        if step in self._clicked or step - 1 in self._clicked:
            pixels = views[0].to_pixels(stage.shots[0].plane.positions)
            shown = np.flatnonzero(views[0].contains(pixels))
            places = np.column_stack([shown, (pixels[shown] * UNITS).round().astype(int)]).tolist()
            # The plot seldom moves, so most questions share the places of the one before.
            if places != next(reversed(layout["points"].values()), None):
                layout["points"][step] = places

    def section(self, number: int) -> str:
        """The player takes its title, slide, sentences and notes from here."""
        page, film, words = self._page, self._film, self._words
        notes = f'<div class="notes">{words.line(page.notes)}</div>' * bool(page.notes.strip())
        return (
            f'<section id="scene={number}"><h2>{words.line(page.title)}</h2>'
            f'<div class="slide">{words.slide(film.options.slide, film.scene.images)}</div>'
            f"{self._poster() + self._list_of_steps() if film.runs else ''}{notes}</section>\n"
        )

    def _poster(self) -> str:
        size = QSizeF(*self._size(upright=True))
        image = QImage((size * _POSTER_SCALE).toSize(), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(_POSTER_SCALE, _POSTER_SCALE)
            draw_stage(painter, size, self._stage(self.steps[-1], upright=True))
        place = html.escape(self.data["places"][-1])
        return f'<img class="poster" alt="{place}" src="{webp_address(rgb_of(image), quality=60, method=2)}">'

    def _list_of_steps(self) -> str:
        items, questions = "", self.data["questions"]
        for step in self.steps:
            sentences = "".join(f"<p>{sentence}</p>" for sentence in self._film.sentences(step, rich=True))
            prompts = questions.get(step - 1, {}).get("answer"), questions.get(step, {}).get("prompt")
            asked = "".join(f'<div class="prompt">{prompt}</div>' for prompt in prompts if prompt)
            items += f'<li value="{step + 1}">{sentences}{asked}</li>\n'
        return f"<ol>{items}</ol>"
