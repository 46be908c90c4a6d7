"""Accuracy or squared error against the number of labels: a pane per algorithm, with its supervised counterpart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ssl_core.experiments.report import Report, Result
from ssl_core.experiments.scores import Accuracies, Scores
from ssl_core.panes import Axis, Curves, Line, Pane, Spot, nothing_yet
from ssl_core.text import Text

_Curve = list[tuple[int, Scores]]
"""Each number of labels with its scores."""

_OWN = Line((), (), Text("With unlabeled"), "accent")
_COUNTERPART = Line((), (), Text("Labels only"), "muted", "dashed")
_INTERVAL = Line((), (), Text("95% interval of the gain"), "accent", "region")


def curve_title(report: Report, scored_on: str) -> Text:
    """`scored_on` is "unlabeled" or "test"."""
    n, datasets = report.plan.repeats, {result.dataset for result in report.curve}
    if report.has_squared_errors:
        points = Text("test points") if scored_on == "test" else Text("unlabeled points")
        title = Text("Squared error on the {points}, mean of {n} {n:split|splits}", points=points, n=n)
    elif scored_on == "test":
        title = Text("Accuracy on the test points, mean of {n} {n:split|splits}", n=n)
    else:
        title = Text("Accuracy on the unlabeled points, mean of {n} {n:split|splits}", n=n)
    return _of_dataset(datasets.pop() if len(datasets) == 1 else "", title)


def curve_key(report: Report) -> list[Line]:
    """What the lines of every pane mean."""
    return [_OWN, _COUNTERPART, _INTERVAL][: 1 + report.plan.repeats]


def curve_panes(report: Report, scored_on: str, titles: Mapping[str, str]) -> list[Pane]:
    """The panes of one data set share their axes."""
    results: dict[tuple[str, str], list[Result]] = {}
    for result in report.curve:
        results.setdefault((result.dataset, result.algorithm), []).append(result)
    curves = {key: _curve(own, scored_on) for key, own in results.items()}
    is_alone, panes = len({dataset for dataset, _ in curves}) == 1, list[Pane]()
    for (dataset, algorithm), curve in curves.items():
        title = _of_dataset("" if is_alone else dataset, Text("{name}", name=titles.get(algorithm, algorithm)))
        if curve:
            peers = [point for key, points in curves.items() if key[0] == dataset for point in points]
            panes.append(Curves(*_axes(peers), _parts(curve), title=title))
        elif any(result.scored() for result in results[dataset, algorithm]):
            panes.append(nothing_yet(Text("No accuracy on these points"), title))
        else:
            panes.append(nothing_yet(Text("Did not finish"), title))
    return panes


def _of_dataset(dataset: str, title: Text) -> Text:
    return Text("{name}: {value}", name=dataset, value=title) if dataset else title


def _curve(results: Sequence[Result], scored_on: str) -> _Curve:
    return [(result.n_labeled, scores) for result in results if (scores := dict(result.scored()).get(scored_on))]


def _axes(peers: _Curve) -> tuple[Axis, Axis]:
    counts, means = sorted({count for count, _ in peers}), [value for _, scores in peers for value in scores.means]
    room = max((counts[-1] / counts[0]) ** 0.06, 1.1)
    x = Axis(None, counts[0] / room, counts[-1] * room, "log", [(n, Text("{value}", value=n)) for n in counts])
    if not isinstance(peers[0][1], Accuracies):
        return x, Axis(None, 0, 1.12 * max(means) or 1)
    margin = max(0.12 * (max(means) - min(means)), 0.02)
    return x, Axis(None, max(min(means) - margin, -0.02), min(max(means) + margin, 1.02), "share")


def _parts(curve: _Curve) -> list[Line | Spot]:
    """The interval is laid on the counterpart's line, so the gain is clear wherever the region leaves that line."""
    counts = np.array([count for count, _ in curve], float)
    own, counterpart = np.array([scores.means for _, scores in curve], float).T
    gains = np.array([[s.gain if end is None else end for end in (s.gain_low, s.gain_high)] for _, s in curve])
    lower, upper = counterpart + gains.T * (1 if isinstance(curve[0][1], Accuracies) else -1)  # A gain lowers an error.
    xs = counts if len(curve) > 1 else counts * (0.99, 1.01)
    ys = [*np.broadcast_to(lower, xs.shape), *np.broadcast_to(upper, xs.shape)[::-1]]
    parts: list[Line | Spot] = [replace(_INTERVAL, xs=[*xs, *xs[::-1]], ys=ys, name=None)]
    for line, means in ((_COUNTERPART, counterpart), (_OWN, own)):
        parts.append(replace(line, xs=counts, ys=means, name=None))
        parts += [Spot(count, mean, ink=line.ink) for count, mean in zip(counts, means, strict=True)]
    return parts
