"""The inside of the Laplacian SVM: f as a height, so that an edge costs by how steep it is."""

import numpy as np

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.laplacian_svm.narration import Fit, Laplacian
from ssl_core.algorithms.svm.marks import DEAR_SHARE, EdgeCosts
from ssl_core.algorithms.svm.narration import column_shown
from ssl_core.arrays import Floats, Ints
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Curves, Dots, Line, Objective, Pane, Rule, Term
from ssl_core.recording import Frame
from ssl_core.text import Text

_MOST_LINES = 1000


def edge_costs(frame: Frame, f: Floats) -> Floats:
    """Each edge's part of fᵀLf for the first power of L, with a column for each of f's."""
    pairs, weights, laplacian = frame.edges.pairs, frame.edges.weights, frame.get(Laplacian)
    if laplacian and laplacian.is_normalized:
        degrees = np.bincount(pairs.ravel(), weights.repeat(2), minlength=len(f))
        f = f / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
    return weights[:, None] * (f[pairs[:, 0]] - f[pairs[:, 1]]) ** 2


def heights(moment: Moment) -> Pane:
    log, frame = moment.log, moment.frame
    fits = [fit for _, fit in log.stated(Fit, frame.index)]
    if not fits:
        return _price_of_an_edge(frame)
    pairs, (c, name) = frame.edges.pairs, column_shown(moment)
    x, f, costs = moment.positions[:, 0], fits[-1].f[:, c], edge_costs(frame, fits[-1].f)[:, c]
    # The plain SVM's dearest edge sets the widths for the whole run, so that they shrink as the graph is obeyed.
    full = float(edge_costs(frame, fits[0].f)[:, c].max(initial=0))
    dearest = np.argsort(-costs)[: min(int((costs > DEAR_SHARE * full).sum()), _MOST_LINES)]
    # Every edge keeps its place in the line, as a gap if it is cheap, so that the dear ones glide with their points.
    xs, ys = _segments(pairs, x, f)
    ys[~np.isin(np.arange(len(pairs)), dearest).repeat(3)] = np.nan
    reach = 1.1 * max(1.0, *(np.abs(fit.f[:, c]).max() for _, fit in log.stated(Fit)))
    return Curves(
        Axis(Text("left to right, as on the plot"), scale="hidden"),
        Axis(name, -reach, reach),
        [
            Line(*_segments(pairs[:: len(pairs) // _MOST_LINES + 1], x, f), None, "faint", "thin"),
            Line(xs, ys, None, "alert", "thin"),
            Rule(y=0.0),
            Dots(np.arange(len(f)), x, f),
        ],
        title=Text("Each point at the height of its score"),
        note=Text("Steep edges are red, and the graph flattens them."),
        on_plot=[EdgeCosts(pairs, costs, full)],
    )


def _segments(pairs: Ints, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    xs, ys = (np.column_stack([values[pairs], np.full(len(pairs), np.nan)]).ravel() for values in (x, y))
    return xs, ys


def _price_of_an_edge(frame: Frame) -> Pane:
    change, weights = np.linspace(-2, 2, 41), frame.edges.weights
    heaviest, typical = (weights.max(), np.median(weights)) if len(weights) else (0.0, 0.0)
    laplacian = frame.get(Laplacian)
    is_normalized = laplacian is not None and laplacian.is_normalized
    return Curves(
        Axis(Text("change of f / √degree along the edge") if is_normalized else Text("change of f along the edge")),
        Axis(Text("cost"), 0, 4),
        [
            Line(change, heaviest * change**2, Text("shortest edge"), "alert"),
            Line(change, typical * change**2, Text("typical edge"), "ink", "dashed"),
        ],
        title=Text("What an edge will cost"),
        note=Text("An edge is free if its two ends agree."),
    )


def objective(moment: Moment) -> Objective:
    log, fit = moment.log, moment.frame.get(Fit)
    values: list[float | None] = [None] * 3
    if fit:
        y = sides.targets(log.given, len(log.class_names))
        slacks = np.maximum(1 - y * fit.f, 0)[y != 0]
        values = [
            round(slacks @ slacks, 8),
            log.params["gamma_ambient"] * fit.squared_norm,
            fit.gamma_I * fit.roughness,
        ]
    L = "L" if log.params["power"] == 1 else f"L^{log.params['power']}"
    terms = [
        Term(r"\sum \xi_i^2", values[0], Text("labels")),
        Term(r"+ \gamma_A \|f\|^2", values[1], Text("complexity")),
        Term(rf"+ \gamma_I f^T {L} f", values[2], Text("edges"), is_lit=moment.frame.key == "bend"),
    ]
    return Objective(Text("Minimize"), terms)


VIEWS = (
    InsideView(
        "edges",
        "What each edge costs",
        heights,
        "The graph from the side, with each point at the height of its score f. An edge costs W (fi − fj)², so"
        " steep ones are dear, and red.",
    ),
)
