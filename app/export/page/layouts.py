"""A film's steps, drawn for one shape of screen. screen.js chooses the shape."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QSizeF

from ...drawing.axes import axis_margins
from ...drawing.stage import Stage, draw_stage, upright_height
from ...drawing.viewport import Viewport
from ...models.pace import Beat, Words
from ..film import Film
from .outlines import UNITS
from .vectors import Vectors

Shape = Literal["wide", "upright", "low"]

_WIDE, _WIDE_COMPARISON, _BESIDE_A_SLIDE, _LOW_COMPARISON = (960, 438), (960, 468), (600, 440), (480, 390)
_UPRIGHT_WIDTH = 390


def shapes_for(film: Film) -> tuple[Shape, ...]:
    """A low screen shows a lone plot's upright drawing. A comparison needs its plots side by side there."""
    if len(film.runs) > 1:
        return "wide", "upright", "low"
    return ("wide", "upright") if film.runs else ()


class Layout:
    def __init__(self, film: Film, shape: Shape) -> None:
        self._film, self._shape = film, shape
        look = film.options.look
        draws_sentences = look.caption and shape == "wide" and len(film.runs) > 1
        self._look = replace(look, caption=draws_sentences, score=True, upright=shape == "upright")
        self.size = self._size()
        self.data: dict[str, Any] = {
            "size": self.size,
            "plotsHeight": 0,  # So much, from the top, must be in sight.
            "needsSentences": look.caption and not draws_sentences,
            "drawings": [],
            "quickDrawings": {},
            "plots": {},
        }

    def stage(self, step: int, words: Words = ()) -> Stage:
        """The page sets the heading, the slide and most sentences as text of its own."""
        return replace(self._film.stage(step, words=words), look=self._look, heading=None, slide=None)

    def _size(self) -> tuple[int, int]:
        film = self._film
        if self._shape == "upright":
            return _UPRIGHT_WIDTH, upright_height(self.stage(film.first), _UPRIGHT_WIDTH)
        if self._shape == "low":
            return _LOW_COMPARISON
        if film.options.slide.strip():
            return _BESIDE_A_SLIDE
        return _WIDE_COMPARISON if len(film.runs) > 1 else _WIDE

    def draw_quick(self, vectors: Vectors, beat: Beat) -> None:
        """A drawing that holds sentences needs a twin with the words that Play shows."""
        if beat.words and self._look.caption:
            stage = self.stage(beat.step, beat.words)
            figures = vectors.record(self.size, lambda painter: draw_stage(painter, QSizeF(*self.size), stage))
            self.data["quickDrawings"][beat.step] = np.diff(figures, prepend=0).tolist()

    def plots_height(self, stage: Stage, view: Viewport) -> float:
        has_panes_beneath = stage.look.upright and bool(stage.look.panes)
        return view.box.bottom() + axis_margins(stage.shots[0].plane).bottom() if has_panes_beneath else self.size[1]

    def draw(self, vectors: Vectors, step: int, with_points: bool) -> list[Viewport]:
        """Add the next step. `with_points` also keeps where its first plot and that plot's points lie."""
        stage, views = self.stage(step), list[Viewport]()
        figures = vectors.record(
            self.size, lambda painter: views.extend(draw_stage(painter, QSizeF(*self.size), stage))
        )
        self.data["drawings"].append(np.diff(figures, prepend=0).tolist())
        view, plane = views[0], stage.shots[0].plane
        self.data["plotsHeight"] = max(self.data["plotsHeight"], self.plots_height(stage, view))
        if with_points:
            pixels = view.to_pixels(plane.positions)
            shown = np.flatnonzero(view.contains(pixels))
            plot = {
                "box": [UNITS * length for length in (view.left, view.top, view.width, view.height)],
                "points": np.column_stack([shown, (pixels[shown] * UNITS).round().astype(int)]).tolist(),
            }
            # The plot seldom moves, so most questions share the places of the one before.
            if plot != next(reversed(self.data["plots"].values()), None):
                self.data["plots"][step] = plot
        return views
