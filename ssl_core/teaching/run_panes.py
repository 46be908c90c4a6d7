"""What can be shown of any run beside its plot: inside view, pseudocode, formula, charts and "Why?"."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from numbers import Integral, Real
from string import Template
from typing import Any, NamedTuple

import numpy as np

from ssl_core.guide import Guide
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Band, Code, Curves, Formula, Group, Ink, Line, Pane, Rule, Spot, Words, nothing_yet
from ssl_core.recording import Frame, Recording, Teller
from ssl_core.runs.running import Run
from ssl_core.runs.tasks import ACCURACY, DECIDED, task_of
from ssl_core.scenes.scene import Scene
from ssl_core.steps import UNDECIDED
from ssl_core.teaching.picture_panes import MISTAKES, neighbors_pane
from ssl_core.teaching.text_panes import deciding_words, quoted
from ssl_core.text import Text, short_number

_INKS: tuple[Ink, ...] = ("first", "second", "third", "fourth")


def inside_views(algorithm: Teller, scene: Scene | None) -> list[InsideView]:
    """The algorithm's own, and a gallery of its mistakes where the points are pictures. Words need texts."""
    views = sorted(algorithm.inside, key=lambda view: view.name != "words")
    if scene and scene.has_words:
        return views
    views = [view for view in views if view.name != "words"]
    return [*views, MISTAKES] if scene and scene.has_pictures else views


def inside_view(views: Sequence[InsideView], name: str) -> InsideView | None:
    """The view of that name, or else the first."""
    return next((view for view in views if view.name == name), views[0] if views else None)


def inside_pane(moment: Moment, name: str) -> Pane:
    view = inside_view(inside_views(moment.log.algorithm, moment.scene), name)
    return view.show(moment) if view else nothing_yet(Text("This run has no inside view."))


def code_pane(guide: Guide, params: Mapping[str, Any], lit: Sequence[int] = ()) -> Code:
    """Only the lines that these parameters use."""
    numbers = list(guide.lines_in_use(params) if guide.lines_in_use else range(1, len(guide.pseudocode) + 1))
    lit_places = [place for place, number in enumerate(numbers, start=1) if number in lit]
    return Code(tuple(guide.pseudocode[number - 1] for number in numbers), lit_places)


def filled_formula(frame: Frame) -> str:
    """LaTeX. Only numbers go in, so no user's text is ever read as markup."""
    numbers = {name: _latex(value) for name, value in frame.say.items() if isinstance(value, Real)}
    return Template(frame.kind.formula).safe_substitute(numbers)


def _latex(value: Any) -> str:
    if isinstance(value, Integral):
        return str(value)
    plain = short_number(float(value)).replace("−", "-").replace(",", "")
    return re.sub(r"e(-?\d+)", r"{\\cdot}10^{\1}", plain).replace("inf", r"\infty ")


def formula_pane(moment: Moment) -> Pane:
    """The objective with its terms' present values, and beneath it this step's own formula."""
    step, objective = Formula(filled_formula(moment.frame)), moment.log.algorithm.objective(moment)
    return step if objective is None else Group([objective, step], (3, 1.6), stacked=True)


class Series(NamedTuple):
    name: Text
    steps: Sequence[int]
    values: Sequence[float]


class RunChart(NamedTuple):
    title: Text
    series: Sequence[Series]
    is_share: bool
    phases: Sequence[int] = ()
    """The steps at which a new phase begins. Values of different phases cannot be compared."""

    def shaded(self, length: int) -> list[tuple[int, int]]:
        """Every other phase, as step numbers from 1."""
        starts = [step + 1 for step in (*self.phases, length)]
        return list(zip(starts[::2], starts[1::2], strict=False))


def charts_of(runs: Sequence[Run | None], active: int) -> list[RunChart]:
    """The active run's own charts, and second among them every run's accuracy."""
    if (run := runs[active]) is None:
        return []
    log, charts = run.log, []
    for chart in log.guide.charts:
        series = [Series(Text(name), *log.series(key)) for key, name in chart.series.items()]
        phases = [step for step, entry in enumerate(log.entries) if entry.key in chart.phases]
        charts.append(RunChart(Text(chart.title), series, chart.is_share, phases))
    task, logs = task_of(log), [(n, each.log) for n, each in enumerate(runs, start=1) if each is not None]
    if len(logs) == 1 and min(log.series(DECIDED)[1], default=1) < 1:
        # Otherwise students would think that the model is learning.
        both = [Series(Text("right"), *log.series(ACCURACY)), Series(Text("decided"), *log.series(DECIDED))]
        charts.insert(1, RunChart(Text("Unlabeled points"), both, True))
    else:
        scores = [Series(Text("plot {n}", n=n), *each.series(task.metric)) for n, each in logs]
        charts.insert(1, RunChart(task.chart_title, scores, is_share=task.metric == ACCURACY))
    charts = [chart._replace(series=[series for series in chart.series if series.steps]) for chart in charts]
    return [chart for chart in charts if chart.series]


def chart_pane(chart: RunChart, index: int, length: int) -> Curves:
    """The curves up to this step, so that they give nothing away. The axes fit the whole run."""
    parts: list[Any] = [Band(low, high) for low, high in chart.shaded(length)]
    parts.append(Rule(x=index + 1, ink="faint"))
    values = np.concatenate([series.values for series in chart.series])
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    room = np.ptp(values) * 0.1 or abs(values[0]) * 0.1 or 0.1
    title = chart.title
    for place, series in enumerate(chart.series):
        ink, known = _INKS[place % len(_INKS)], int(np.searchsorted(series.steps, index, side="right"))
        xs, ys = np.add([*series.steps[:known], index], 1), [*series.values[:known], *series.values[:known][-1:]]
        now = "–" if not ys else f"{ys[-1]:.1%}" if chart.is_share else short_number(ys[-1])
        name = Text("{name}: {value}", name=series.name if len(chart.series) > 1 else title, value=now)
        title, key = (title, name) if len(chart.series) > 1 else (name, None)
        parts.append(Line(xs[: len(ys)], ys, key, ink, "steps"))
        parts += [Spot(index + 1, ys[-1], ink=ink)] if ys and np.isfinite(ys[-1]) else []
    y = Axis(None, values.min() - room, values.max() + room, "share" if chart.is_share else "plain")
    return Curves(Axis(None, 0, length + 1, "whole"), y, parts, title=title)


def label_changes(log: Recording, point: int) -> list[tuple[int, int]]:
    """k-means empties its clusters before each pass. Coming back to the same one is no change."""
    if log.is_regression:
        return []
    decided = (change for change in log.history(point) if change[1] != UNDECIDED)
    return [next(same) for _, same in groupby(decided, key=lambda change: change[1])]


def why_words(moment: Moment, point: int) -> Words:
    log, index = moment.log, moment.frame.index
    label = task_of(log).label(log, index, point)
    state = Text("{i:point} at step {step}: {label}.", i=point, step=index + 1, label=label)
    named = [Text("Node: {name}", name=moment.scene.names[point])] if moment.scene and moment.scene.names else []
    reasons = log.algorithm.explain(log, index, point)
    if moment.scene and moment.scene.texts:
        words = deciding_words(moment.scene, log, moment.frame, point)
        # Naive Bayes itself knows a word only by its number, w.
        reasons = [*quoted(moment.scene, point), *words, *(r for r in reasons if not (words and "w" in r.values))]
    return Words([*named, *reasons], title=state)


def why_pane(moment: Moment) -> Pane:
    if moment.point is None:
        return Words([Text("Click a point to see why it has its label.")], is_quiet=True)
    reasons = why_words(moment, moment.point)
    if moment.scene and moment.scene.has_pictures:
        neighbors = neighbors_pane(moment.scene, moment.point, moment.log, moment.frame)
        return Group([neighbors, reasons], (2, 3), stacked=True)
    return reasons
