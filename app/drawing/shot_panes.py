"""A shot's panes. Each is built once for a step, and glides while the shot moves."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ssl_core.inside import Moment
from ssl_core.mark import Mark
from ssl_core.panes import Formula, Group, Objective, Pane, between
from ssl_core.recording import Frame
from ssl_core.runs.running import Run
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.space import Plane
from ssl_core.teaching.run_panes import RunChart, chart_pane, charts_of, formula_pane, inside_pane, why_pane

from .look import Look
from .shot import Shot

_MOST_CHARTS = 3


def moment_of(scene: Scene, plane: Plane, run: Run, index: int, point: int | None = None) -> Moment:
    in_log = np.full(len(scene.classes) + 1, -1)
    in_log[run.class_ids] = np.arange(len(run.class_ids))
    known = point if point is not None and point < len(scene) else None
    return Moment(run.log, run.log[index], plane.positions, in_log[scene.truth], known, scene)


@lru_cache(maxsize=32)
def _built(
    build: Callable[..., Pane],
    scene: Scene,
    plane: Plane,
    run: Run,
    _length: int,
    index: int,
    point: int | None,
    *more: str,
) -> Pane:
    return build(moment_of(scene, plane, run, index, point), *more)


def _pane(build: Callable[..., Pane], shot: Shot, frame: Frame | None, look: Look, *more: str) -> Pane | None:
    if shot.run is None or frame is None:
        return None
    return _built(build, shot.scene, shot.plane, shot.run, len(shot.run.log), frame.index, look.point, *more)


def inside_of(shot: Shot, look: Look) -> Pane | None:
    new = _pane(inside_pane, shot, shot.frame, look, look.inside or "")
    old = _pane(inside_pane, shot, shot.before, look, look.inside or "") if shot.is_moving else None
    return new if old is None else between(old, new, shot.blend)


def formula_of(shot: Shot, look: Look) -> Pane | None:
    return _pane(_formulas, shot, shot.frame, replace(look, point=None))


def _formulas(moment: Moment) -> Pane:
    pane = formula_pane(moment)
    match pane:
        case Group(panes=[Objective() as objective, Formula(latex=latex)]) if repeats(latex, objective):
            return replace(pane, panes=[objective, Formula("")])
    return pane


def repeats(latex: str, objective: Objective) -> bool:
    """Whether a step's formula only spells out the objective again."""

    def bare(source: str) -> str:
        return re.sub(r"\\(?:[,;! ]|textstyle|nolimits)|[\s{}]", "", source).replace("tfrac", "frac")

    terms = "".join(term.latex for term in objective.terms if term.value is not None)
    return bool(terms) and bare(latex.rpartition("=")[0] or latex) == bare(terms)


def why_of(shot: Shot, look: Look) -> Pane | None:
    return _pane(why_pane, shot, shot.frame, look)


@lru_cache(maxsize=4)
def _charts(runs: tuple[Run | None, ...], _lengths: tuple[int, ...]) -> list[RunChart]:
    charts = charts_of(runs, 0)
    if len(runs) > 1:  # One run's own charts would seem to be about all of them.
        return [chart for chart in charts if chart.title.template.endswith(" on the unlabeled")]
    return charts[:_MOST_CHARTS]


def chart_panes(shots: Sequence[Shot]) -> list[Pane]:
    lengths = tuple(len(shot.run.log) if shot.run else 0 for shot in shots)
    index = max(shot.frame.index if shot.frame else 0 for shot in shots)
    return [chart_pane(chart, index, max(lengths)) for chart in _charts(tuple(shot.run for shot in shots), lengths)]


def with_inside_marks(shot: Shot, look: Look) -> Shot:
    """The shot with the marks that its inside view puts on the plot."""

    def marks_at(frame: Frame | None) -> list[Mark]:
        return list(_on_plot(_pane(inside_pane, shot, frame, look, look.inside or "")))

    def with_marks(frame: Frame | None) -> Frame | None:
        return frame and replace(frame, marks={**frame.marks, **{mark.mark_name: mark for mark in marks_at(frame)}})

    return replace(shot, frame=with_marks(shot.frame), before=with_marks(shot.before), added=marks_at(shot.frame))


def _on_plot(pane: Pane | None) -> Iterator[Mark]:
    yield from pane.on_plot if pane else ()
    for inner in pane.panes if isinstance(pane, Group) else ():
        yield from _on_plot(inner)
