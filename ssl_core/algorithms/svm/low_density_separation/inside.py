"""The inside of low density separation: what hops cost, and the coordinates in which the cut is straight."""

import numpy as np

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.low_density_separation.narration import Coordinates, HopPrice, Separator
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import LinearField
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Bar, Bars, Curves, Group, Ink, Line, Objective, Pane, SmallPlot, Term
from ssl_core.solvers.paths import hop_costs
from ssl_core.steps import Focus
from ssl_core.text import Text


def embedding(moment: Moment) -> Pane:
    """What hops cost. Then the points glide into the new coordinates, and at the end back to their places."""
    log, frame = moment.log, moment.frame
    coordinates, separator = frame.get(Coordinates), frame.get(Separator)
    if coordinates is None:
        return _two_paths(moment) if frame.focus else _hops(moment)
    is_planar = log.X.shape[1] == 2
    places = log.X if is_planar else moment.positions
    if frame.key == "done":
        note = Text("Each point keeps its side, so the straight cut bends.")
        marks, title = [frame.field] if is_planar else [], Text("Back in their places")
        return SmallPlot(places, marks, title=title, note=note)
    positions, fields = _embedded(coordinates.Z, separator, places)
    note = Text("Points that cheap paths join draw together, and gaps open wide.")
    if separator:
        note = Text("Here the cut is straight.")
    title = Text("By path distance")
    if coordinates.Z.shape[1] > 2:
        title = Text("By path distance: 2 of {n} dimensions", n=coordinates.Z.shape[1])
    if separator and not fields:
        note = Text("No plane can show the cuts between so many classes.")
    return SmallPlot(positions, fields, enters_from=places, title=title, note=note)


def _embedded(Z: Floats, separator: Separator | None, places: Floats) -> tuple[Floats, list[LinearField]]:
    """Seen along the cut, if a plane can show it truly, and turned so that the points have least far to glide."""
    flat = np.zeros((Z.shape[1], 2))
    flat[:2] = np.eye(2)[: Z.shape[1]]
    shows_cut = separator is not None and (len(separator.b) <= 3 or Z.shape[1] <= 2)
    if separator and shows_cut and Z.shape[1] > 2:
        normals = separator.w if len(separator.b) == 1 else separator.w[:, 1:] - separator.w[:, :1]
        # The plane holds the normals of the cuts. Beside a single normal it takes the coordinate that shows most else.
        unit = normals[:, 0] / (np.linalg.norm(normals[:, 0]) or 1.0)
        widest = np.arange(len(unit)) == (Z.var(axis=0) * (1 - unit**2)).argmax()
        flat = np.linalg.qr(np.column_stack([normals, widest]))[0][:, :2]
    middle = places.mean(axis=0)
    left, _, right = np.linalg.svd((Z @ flat).T @ (places - middle))
    flat, size = flat @ left @ right, float(np.sqrt(places.var(axis=0).sum())) or 1.0
    positions = middle + size * Z @ flat
    if not (separator and shows_cut):
        return positions, []
    w = flat.T @ separator.w / size
    return positions, [LinearField(w, separator.b - middle @ w, margins=len(separator.b) == 1)]


def _priced(moment: Moment, pairs: Ints) -> tuple[Floats, Floats]:
    """The hops' lengths and costs."""
    X, (_, price) = moment.log.X, moment.log.stated(HopPrice)[0]
    lengths = np.linalg.norm(X[pairs[:, 0]] - X[pairs[:, 1]], axis=1)
    return lengths, hop_costs(lengths / price.mean_distance, price.rho)


def _hops_of(path: Focus) -> Ints:
    return np.array([(tie.point, tie.other) for tie in path.ties])


def _two_paths(moment: Moment) -> Pane:
    """One point's way to the nearest label of two classes: straight, and hop by hop."""
    log, paths = moment.log, moment.log.stated(Focus)
    straight, _ = _priced(moment, np.array([path.points for _, path in paths]))
    paid = [_priced(moment, _hops_of(path))[1] for _, path in paths]
    by_line, by_path = [], []
    for (step, path), distance, hops in zip(paths, straight, paid, strict=True):
        c, name = int(log.given[path.points[1]]), Text("to {j:point}", j=path.points[1])
        inks: list[Ink] = ["faint" if place % 2 else c for place in range(len(hops))]
        by_line.append(Bar(name, [distance], [c], Text("{value}", value=distance), c))
        by_path.append(Bar(name, hops, inks, Text("{value}", value=hops.sum()), c, is_lit=step == moment.frame.index))
    note = Text("Each piece of a bar is one hop.")
    panes = [
        Bars(by_line, Axis(None, 0, straight.max(), "hidden"), title=Text("Straight distance")),
        Bars(by_path, Axis(None, 0, max(map(sum, paid)), "hidden"), title=Text("Cost of the path")),
    ]
    return Group(panes, stacked=True, note=note)


def _hops(moment: Moment) -> Pane:
    price = moment.log.stated(HopPrice)[0][1]
    short = price.mean_distance / price.rho
    d = np.linspace(0, 5 * short, 80)
    parts = [
        Line(d, hop_costs(d, 1 / short), Text("in one hop")),
        Line(d, np.expm1(1) * d / short, Text("in short hops"), "muted", "dashed"),
    ]
    note = Text("So a detour through the points is cheaper than a leap over a gap.")
    return Curves(Axis(Text("distance"), 0), Axis(Text("cost")), parts, title=Text("What a hop costs"), note=note)


def objective(moment: Moment) -> Objective:
    log, separator = moment.log, moment.frame.get(Separator)
    values: list[float | None] = [None] * 3
    if separator:
        y, C = sides.targets(log.given, len(log.class_names)), log.params["cost"]
        slacks, crowding = np.maximum(1 - y * separator.f, 0)[y != 0], np.exp(-3 * separator.f[y == 0] ** 2)
        values = [
            float(np.vdot(separator.w, separator.w)) / 2,
            C * slacks @ slacks,
            separator.share * C * crowding.sum(),
        ]
    terms = [
        Term(r"\frac{1}{2} \|w\|^2", values[0], Text("complexity")),
        Term(r"+ C \sum \xi_i^2", values[1], Text("labels")),
        Term(r"+ C^* \sum e^{-3 f_j^2}", values[2], Text("unlabeled"), is_lit=moment.frame.key == "push"),
    ]
    return Objective(Text("Minimize"), terms)


VIEWS = (
    InsideView(
        "embedding",
        "The points by path distance",
        embedding,
        "Compares straight distances with paths of hops. The points then glide to coordinates in which the cut"
        " is straight, and back. You look along the cut, so each point is on its true side.",
    ),
)
