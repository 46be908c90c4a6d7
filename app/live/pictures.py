"""One step of a live film, as the page needs it."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import imageio.v3 as imageio
import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPainter

from ssl_core.teaching.picture_panes import neighbors_pane
from ssl_core.teaching.run_panes import why_words
from ssl_core.text import Text

from ..drawing.captions import sentence_of
from ..drawing.look import Look
from ..drawing.panes.context import PaneContext, draw_pane
from ..drawing.shot import Shot
from ..drawing.shot_panes import moment_of
from ..drawing.stage import Stage, draw_stage
from ..drawing.symbols import GIVEN, draw_symbol
from ..drawing.theme import Theme
from ..drawing.viewport import Viewport
from ..export.film import rgb_of
from ..export.page.layouts import Layout, Shape, shapes_for
from ..export.page.vectors import Vectors
from ..export.svg_generator import svg_generator
from ..i18n import say, tr
from .edits import check_point
from .films import LiveFilm
from .wishes import Wish

_SYMBOL_SIZE, _NEIGHBORS_SIZE = 24, (360, 110)
_PIXEL_RATIO, _QUALITY = 2, 82


def shapes_of(film: LiveFilm) -> tuple[Shape, ...]:
    return ("wide", "upright") if film.problem else shapes_for(film)


def layout_for(film: LiveFilm, shape: Shape) -> Layout:
    return Layout(film, shape if shape in shapes_of(film) else "upright")


def picture(film: LiveFilm, wish: Wish) -> dict[str, Any]:
    look = film.options.look
    if wish.inside is not None:
        look = replace(look, inside=wish.inside if isinstance(wish.inside, str) else None)
    if wish.why is not None:
        check_point(film.scene, wish.why)
        look = replace(look, point=wish.why)
    film = film.with_options(replace(film.options, look=look))
    step = film.last if wish.step < 0 else min(wish.step, film.last)
    layout, views = layout_for(film, wish.shape), list[Viewport]()
    stage = layout.stage(step)
    draw = _as_figures if wish.small else _as_pixels
    drawn = draw(layout.size, lambda painter: views.extend(draw_stage(painter, QSizeF(*layout.size), stage)))
    is_end = step == film.length - 1
    return drawn | {
        "step": step,
        "length": len(film.timeline),
        "place": tr("step {i} / {n}", i=step + 1, n=film.length) if film.runs else "",
        "size": layout.size,
        "plotsHeight": layout.plots_height(stage, views[0]),
        "needsSentences": layout.data["needsSentences"],
        "sentences": film.sentences(step, rich=True) if film.runs else [sentence_of(stage.shots[0], rich=True)],
        "warnings": [
            say(warning, run.log.class_names, rich=True)
            for run in film.runs
            for warning in (run.outcome.warnings if run.outcome and is_end else ())
        ],
        "why": _why(stage, wish.why),
        "views": list(map(view_data, views)),
        "inside": look.inside,
        "positions": stage.shots[0].plane.positions,
    }


def view_data(view: Viewport) -> dict[str, float]:
    box = {"left": view.left, "top": view.top, "width": view.width, "height": view.height}
    return box | {"x": view.x, "y": view.y, "unitX": view.unit_x, "unitY": view.unit_y}


def _why(stage: Stage, point: int | None) -> dict[str, Any] | None:
    """In a comparison each plot gives its reasons, under its title."""
    shots = stage.shots
    if point is None or not all(reasons := [_reasons(shot, point) for shot in shots]):
        return None
    if len(shots) == 1:
        title, *lines = reasons[0]
    else:
        title, lines = say(Text("{i:point}", i=point)), []
        for shot, said in zip(shots, reasons, strict=True):
            lines += [f"<b>{say(shot.title, rich=True)}</b>" if shot.title else "", *said]
    neighbors = _neighbors(shots[-1], stage.look, point) if shots[-1].scene.has_pictures else None
    return {"title": title, "lines": lines, "neighbors": neighbors}


def _reasons(shot: Shot, point: int) -> list[str]:
    if shot.run is None or shot.frame is None:
        return []
    words = why_words(moment_of(shot.scene, shot.plane, shot.run, shot.frame.index, point), point)
    return [say(text, shot.run.log.class_names, rich=True) for text in (words.title, *words.paragraphs) if text]


def _neighbors(shot: Shot, look: Look, point: int) -> str:
    """The point's picture beside those of its neighbors."""
    pane = neighbors_pane(shot.scene, point, shot.run.log if shot.run else None, shot.frame)
    box = QRectF(0, 0, *_NEIGHBORS_SIZE)
    return _as_svg(_NEIGHBORS_SIZE, lambda painter: draw_pane(pane, box, PaneContext(painter, shot, look, [])))


def class_data(name: str, slot: int, theme: Theme) -> dict[str, str]:
    middle, size = QPointF(_SYMBOL_SIZE, _SYMBOL_SIZE) / 2, (_SYMBOL_SIZE, _SYMBOL_SIZE)
    svg = _as_svg(size, lambda painter: draw_symbol(painter, middle, slot, GIVEN, 5, theme))
    return {"name": name, "svg": svg}


def _as_pixels(size: tuple[int, int], paint: Callable[[QPainter], object]) -> dict[str, Any]:
    """Quicker than figures to make and to show, and no larger for a thousand edges than for none."""
    image = QImage(QSize(*size) * _PIXEL_RATIO, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(_PIXEL_RATIO, _PIXEL_RATIO)
        paint(painter)
    data = imageio.imwrite("<bytes>", rgb_of(image), extension=".jpg", quality=_QUALITY, subsampling=0)
    return {"image": f"data:image/jpeg;base64,{base64.b64encode(data).decode()}"}


def _as_figures(size: tuple[int, int], paint: Callable[[QPainter], object]) -> dict[str, Any]:
    vectors = Vectors()
    figures = vectors.record(size, paint)
    return {"vectors": vectors.packed(), "drawing": np.diff(figures, prepend=0).tolist()}


def _as_svg(size: tuple[int, int], paint: Callable[[QPainter], object]) -> str:
    generator = svg_generator(buffer := QBuffer(), size)
    with QPainter(generator) as painter:
        paint(painter)
    drawn = bytes(buffer.data().data()).decode()
    start = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return (
        f'{start} width="{size[0]}" height="{size[1]}" viewBox="0 0 {size[0]} {size[1]}">'
        + drawn[drawn.index("<defs") :]
    )
