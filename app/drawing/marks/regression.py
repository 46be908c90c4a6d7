"""A scene with a numeric target. With one feature the target is the plot's height; with more, it is the color."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ssl_core.algorithms.regression.coreg.inside import Judges
from ssl_core.arrays import Floats, Ints
from ssl_core.recording import Frame
from ssl_core.scenes.target import Target
from ssl_core.solvers.neighbor_means import NeighborMean, Passed, Picks, Regressors
from ssl_core.steps import UNDECIDED
from ssl_core.text import Text

from ..look import Look
from ..pens import DASHED, DOTTED, draw_curve, draw_segments, fill, outline, pen, polygon
from ..shot import Shot
from ..symbols import GIVEN, SHADES, SMALL_GIVEN, draw_symbol, given_radius
from ..theme import Theme, mix
from .field import learner_style
from .focus import draw_tag
from .points import draw_overlay
from .table import Depth, LegendEntry, Plot, draws, line_swatch

_TINTS = 9
_MOST_LARGE_LABELS = 60


def _switch(member: int) -> str:
    return f"regressor {member + 1}"


def _mean_color(theme: Theme) -> str:
    return theme.classes[0]


def _truth_color(theme: Theme) -> str:
    return theme.classes[2]


def _dots(painter: QPainter, pixels: Floats, color: str, radius: float) -> None:
    fill(painter, color)
    for x, y in pixels.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def _draw_guess(painter: QPainter, at: QPointF, member: int, theme: Theme, size: float = 6, color: str = "") -> None:
    """A diamond for the first regressor, and a square for the second. A `color` leaves only the shape to tell."""
    corners = [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)] if member == 0 else [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    own = learner_style(member, theme)[0]
    fill(painter, color or own)
    painter.setPen(pen(own, 2) if color == theme.highlight else pen(theme.ink, 1) if color else pen(theme.paper, 1))
    painter.drawPolygon(polygon(np.multiply(corners, size * 0.9) + (at.x(), at.y())))


def _lifted(plot: Plot, points: Ints, values: Floats) -> Floats:
    """Where points stand once they have these values."""
    if not plot.shot.scene.is_curve:
        return plot.pixels[points]
    return plot.view.to_pixels(np.column_stack([plot.shot.plane.positions[points, 0], values]))


@lru_cache(maxsize=8)
def _value_range(target: Target) -> tuple[float, float]:
    known = target.values[target.is_given] if target.is_given.any() else target.truth[~np.isnan(target.truth)]
    return (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)


def _tint(level: int, theme: Theme) -> str:
    """From blue for low values through green to orange. A gray in between would look unlabeled."""
    share = 2 * level / (_TINTS - 1) - 1
    return mix(theme.classes[2], theme.classes[int(share > 0)], abs(share))


def _levels(values: Floats, target: Target) -> Ints:
    low, high = _value_range(target)
    return np.rint(np.clip((values - low) / (high - low or 1), 0, 1) * (_TINTS - 1)).astype(int)


def _draw_tinted(plot: Plot, values: Floats, target: Target, radius: float) -> None:
    rows = np.flatnonzero(~np.isnan(values) & plot.visible & plot.shows("values"))
    levels = _levels(values[rows], target)
    for level in np.unique(levels).tolist():
        _dots(plot.painter, plot.pixels[rows[levels == level]], _tint(level, plot.theme), radius)


def _curves(shot: Shot, members: list[NeighborMean], xs: Floats) -> Floats:
    assert shot.run is not None
    places = shot.space.from_canvas(xs, 0)[:, None]
    return np.array([member.predict(shot.run.log.X, places) for member in members])


@draws(None, Depth.BOUNDARIES)
def draw_curves(plot: Plot) -> None:
    shot, view, theme, target = plot.shot, plot.view, plot.theme, plot.shot.scene.target
    if target is None or not shot.scene.is_curve:
        return
    floor = view.to_point(np.array([0, target.floor])).y()
    outline(plot.painter, theme.rule, 1.5)
    plot.painter.drawLine(QPointF(view.left, floor), QPointF(view.left + view.width, floor))
    xs = view.x + (np.arange(view.width + 1) - view.width / 2) * view.unit_x

    def draw(heights: Floats, color: str, width: float, dashes: tuple[float, ...] = ()) -> None:
        outline(plot.painter, color, width, dashes)
        draw_curve(plot.painter, view.to_pixels(np.column_stack([xs, heights])))

    def heights_at(frame: Frame | None) -> Floats | None:
        return _curves(shot, frame.regressors.members, xs) if frame and frame.regressors else None

    has_ghost = shot.ghost and len(shot.ghost.log) and plot.shows("before the edit")
    if shot.ghost and has_ghost and shot.ghost.log[-1].regressors and shot.ghost.space.X.shape[1] == 1:
        earlier = Shot(shot.scene, shot.plane, shot.ghost)
        draw(_curves(earlier, shot.ghost.log[-1].regressors.members, xs).mean(axis=0), theme.undecided, 3, DOTTED)
    if shot.frame is None or (heights := heights_at(shot.frame)) is None:
        return
    heights = shot.glide(heights_at(shot.before) if shot.is_moving else None, heights)
    has_ended = shot.frame.predictions is not None
    for member, curve in enumerate(heights):
        color = learner_style(member, theme)[0]
        if plot.shows(_switch(member)):
            draw(
                curve, mix(theme.paper, color, 0.45) if has_ended else color, 1.4 if has_ended else 2.4, DASHED * member
            )
    if has_ended:
        _draw_guesses(plot, shot.frame.regressors, target, 3)  # Beneath the mean, which they would hide.
    if has_ended and plot.shows("final mean"):
        draw(heights.mean(axis=0), _mean_color(theme), 3.6)


@draws(None, Depth.POINTS)
def draw_valued_points(plot: Plot) -> None:
    shot, theme, target = plot.shot, plot.theme, plot.shot.scene.target
    if target is None:
        return
    painter, given, radius = plot.painter, target.is_given, min(plot.radius, 4.5)
    if plot.shows("unlabeled"):
        draw_overlay(painter, plot.pixels[~given & plot.visible], SHADES - 1, radius, theme)
    hidden = np.where(given, np.nan, target.truth)
    if not shot.scene.is_curve:
        predictions = shot.frame.predictions if shot.frame else None
        if plot.look.truth or predictions:
            _draw_tinted(
                plot, predictions.values if predictions and not plot.look.truth else hidden, target, plot.radius
            )
    elif plot.look.truth and plot.shows("true value"):
        rows = np.flatnonzero(~np.isnan(hidden) & plot.visible)
        _dots(painter, _lifted(plot, rows, hidden[rows]), _truth_color(theme), min(radius, 2.6))
    if shot.frame and shot.frame.regressors and not (shot.scene.is_curve and shot.frame.predictions):
        _draw_guesses(plot, shot.frame.regressors, target, 5)
    is_crowded = shot.scene.is_curve or given.sum() > _MOST_LARGE_LABELS
    if plot.shows("given label"):
        draw_overlay(painter, plot.pixels[given & plot.visible], SMALL_GIVEN if is_crowded else GIVEN, radius, theme)
    if shot.scene.is_curve:
        _dots(painter, plot.pixels[given & plot.visible], theme.ink, radius * 0.85)
    else:
        _draw_tinted(plot, target.values, target, radius + 0.5 if is_crowded else given_radius(radius))


def _draw_guesses(plot: Plot, model: Regressors, target: Target, size: float) -> None:
    for member, regressor in enumerate(model.members):
        if not plot.shows(_switch(member)):
            continue
        points, values = regressor.points[model.n_given :], regressor.values[model.n_given :]
        shown = np.where(plot.look.truth & ~np.isnan(target.truth[points]), target.truth[points], values)
        for (x, y), level in zip(_lifted(plot, points, values), _levels(shown, target).tolist(), strict=True):
            color = "" if plot.shot.scene.is_curve else _tint(level, plot.theme)
            _draw_guess(plot.painter, QPointF(x, y), member, plot.theme, size, color)


@draws(Picks, Depth.MODEL)
def draw_picks(plot: Plot, picks: Picks) -> None:
    """A pick has the color of the regressor that guessed it, and takes the other's as it passes.

    Only its line rises from the axis: the pick itself is never at another height than its tag names.
    """
    points, before = np.array(picks.points), plot.before(Picks)
    starts, ends = plot.pixels[points], _lifted(plot, points, np.array(picks.values))
    for point, by, start, end in zip(picks.points, picks.by, starts, ends, strict=True):
        at = end if before and point in before.points else plot.shot.glide(start, end)
        outline(plot.painter, learner_style(by, plot.theme)[0], 1.8, DOTTED)
        draw_segments(plot.painter, np.array([[start, at]]))
        _draw_guess(plot.painter, QPointF(*end), by, plot.theme, 8, plot.theme.highlight)


@draws(Passed, Depth.FOCUS)
def draw_passed(plot: Plot, passed: Passed) -> None:
    """The rings are where the guesses stand, since that is where the curves change."""
    painter, theme, reach = plot.painter, plot.theme, 12
    places = _lifted(plot, np.array(passed.points), np.array(passed.values))
    taken = [QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in places.tolist()]
    marks = plot.pixels[:: len(plot.pixels) // 500 + 1]
    for point, place in zip(passed.points, places.tolist(), strict=True):
        if plot.view.box.contains(at := QPointF(*place)):
            outline(painter, theme.focus, 3)
            painter.drawEllipse(at, reach, reach)
            taken.append(draw_tag(painter, at, reach, f"<b>x{point + 1}</b>", plot.view.box, taken, marks, theme))


def _draw_judge(painter: QPainter, at: QPointF, theme: Theme, radius: float = 13) -> None:
    outline(painter, theme.focus, 2, (2, 1.5))
    painter.drawEllipse(at, radius, radius)


def _judges_entry(marks: Sequence[Judges], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("the pick's neighbors"), partial(_draw_judge, theme=theme, radius=8))]


@draws(Judges, Depth.ON_POINTS, legend=_judges_entry)
def draw_judges(plot: Plot, judges: Judges) -> None:
    assert plot.shot.frame is not None
    members = plot.shot.frame.regressors.members
    values = {point: value for h in members for point, value in zip(h.points.tolist(), h.values, strict=True)}
    for x, y in _lifted(plot, judges.points, np.array([values[point] for point in judges.points.tolist()])):
        _draw_judge(plot.painter, QPointF(x, y), plot.theme)


def regression_entries(shot: Shot, look: Look, frame: Frame | None) -> Iterator[LegendEntry]:
    """The legend of a scene with a numeric target, at one frame of the shot's run."""
    theme, target, is_curve = look.theme, shot.scene.target, shot.scene.is_curve
    assert target is not None

    def dot(color: str, radius: float) -> partial[None]:
        return partial(_swatch_dot, color=color, radius=radius)

    if not is_curve:
        low, high = _value_range(target)
        yield LegendEntry(Text("{name} = {value}", name=target.name[:20], value=low), dot(_tint(0, theme), 6), "values")
        for value, level in (((low + high) / 2, _TINTS // 2), (high, _TINTS - 1)) if high > low else ():
            yield LegendEntry(Text("{value}", value=value), dot(_tint(level, theme), 6), "values")
    yield LegendEntry(Text("given label"), partial(_swatch_given, theme=theme, is_dark=is_curve))
    yield LegendEntry(Text("unlabeled"), partial(draw_symbol, slot=UNDECIDED, look=SHADES - 1, radius=5.5, theme=theme))
    if is_curve and look.truth and not np.isnan(target.truth).all():
        yield LegendEntry(Text("true value"), dot(_truth_color(theme), 3))
    if is_curve and shot.ghost:
        yield LegendEntry(Text("before the edit"), line_swatch(theme.undecided, 3, DOTTED))
    if shot.run is None or frame is None or frame.regressors is None:
        return
    for member in (0, 1) if is_curve or not shot.run.setup.supervised else ():
        swatch = partial(_swatch_regressor, member=member, theme=theme, with_curve=is_curve)
        name = Text("regressor {j}", j=member + 1) if is_curve else Text("taught to regressor {j}", j=member + 1)
        yield LegendEntry(name, swatch, _switch(member))
    if is_curve and frame.predictions:
        yield LegendEntry(Text("final mean"), line_swatch(_mean_color(theme), 3.6))


def _swatch_dot(painter: QPainter, at: QPointF, color: str, radius: float) -> None:
    _dots(painter, np.array([[at.x(), at.y()]]), color, radius)


def _swatch_given(painter: QPainter, at: QPointF, theme: Theme, is_dark: bool) -> None:
    draw_symbol(painter, at, UNDECIDED, SMALL_GIVEN, 4.5, theme)
    if is_dark:
        _swatch_dot(painter, at, theme.ink, 3.8)


def _swatch_regressor(painter: QPainter, at: QPointF, member: int, theme: Theme, with_curve: bool) -> None:
    if with_curve:
        line_swatch(learner_style(member, theme)[0], 2.4)(painter, at)
    _draw_guess(painter, at, member, theme, 5, "" if with_curve else theme.paper)
