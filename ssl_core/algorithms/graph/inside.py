"""The inside views of both graph methods: the matrices, one point's sum, and the objective's terms."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.marks import Strength
from ssl_core.algorithms.graph.replay import MOST_EDGES_REPLAYED, GraphSize, Replay, Round, replay_of
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import (
    Axis,
    Bar,
    Bars,
    Curves,
    Group,
    Ink,
    Line,
    Matrix,
    Objective,
    Pane,
    Side,
    Spot,
    Term,
    nothing_yet,
)
from ssl_core.steps import Focus, Tie
from ssl_core.text import Text, short_number

MOST_POINTS = 5_000
_MOST_WITH_NUMBERS = 13
_MOST_ROWS = 240
_MOST_NEIGHBORS_LISTED, _MOST_PRODUCTS_WRITTEN = 7, 3
_SHADED_DECADES, _GLOWING_DECADES = 8, 6
_SMALLEST_LOG = np.log(1e-300)
_LABELED_PART = 1 / 5
"""The labeled block is drawn at least this large, against the unlabeled one."""

_SCORE_KEY = tuple((1 - n / _GLOWING_DECADES, Text("score {value}", value=10.0**-n)) for n in (0, 3))
_LEAD_KEY = tuple((size, Text("lead {value}", value=size)) for size in (1.0, 0.3))
_SMOOTHNESS = r"\frac{1}{2}\sum_{i,j}W_{ij}\left\|\frac{F_i}{\sqrt{d_i}}-\frac{F_j}{\sqrt{d_j}}\right\|^2"
_PROPAGATION_TERMS = (
    (_SMOOTHNESS, Text("neighbors differ")),
    (r"+\frac{1-\alpha}{\alpha}\sum_i\|F_i-Y_i\|^2", Text("F leaves Y")),
)
_HARMONIC_TERMS = (
    (r"\sum_{i,j\in l}W_{ij}\|f_i-f_j\|^2", Text("among labels")),
    (r"+2\sum_{i\in u,\,j\in l}W_{ij}\|f_i-f_j\|^2", Text("at the labels")),
    (r"+\sum_{i,j\in u}W_{ij}\|f_i-f_j\|^2", Text("among the unlabeled")),
)


def _view(show: Callable[[Moment, Replay], Pane], moment: Moment) -> Pane:
    """What every view does: say why it is absent, or else show the points' strength on the plot."""
    log, frame = moment.log, moment.frame
    sizes, latest = np.zeros(len(log.given)), frame.get(Round)
    key = _SCORE_KEY if "alpha" in log.params else _LEAD_KEY
    if frame.get(GraphSize) is None:
        pane = nothing_yet(Text("This view appears once the graph is built, at the next step."))
    elif (replay := _small_replay(moment)) is None:
        limits = {"points": MOST_POINTS, "edges": MOST_EDGES_REPLAYED}
        return nothing_yet(Text("This view takes up to {points} points and {edges} edges.", **limits))
    else:
        pane = show(moment, replay)
        if latest and replay.is_harmonic:
            sizes = lead(replay.values(latest.t))
        elif latest:
            sizes = (1 + replay.after(latest.t).log_totals / np.log(10) / _GLOWING_DECADES).clip(0, 1)
    return Group([pane], on_plot=[Strength(sizes, key)])


def _small_replay(moment: Moment) -> Replay | None:
    return replay_of(moment.log, moment.frame) if len(moment.log.given) <= MOST_POINTS else None


def _round_before(t: int | None) -> int | None:
    """The limit is its own round before."""
    return t and t - 1


def _subject(moment: Moment, replay: Replay, t: int | None) -> int:
    """The selected point; else one that the round changed much or reached first; else the closest call."""
    if moment.point is not None:
        return moment.point
    if t and replay.is_harmonic:
        return int(np.abs(replay.values(t) - replay.values(t - 1)).max(axis=1).argmax())
    if t and (front := replay.hops == t).any():
        return int((front * ((replay.M > 0).astype(int) @ (replay.hops < t))).argmax())
    is_open = (replay.given < 0) & np.isfinite(replay.hops)
    return int(np.where(is_open, lead(replay.after(None).shares), np.inf).argmin())


class _Layout(NamedTuple):
    """The points in the order of a matrix's rows. Several points may share a row, and a point may fill several."""

    members: sparse.csr_array
    """Rows × points, with a 1 where a point counts toward a row."""
    points: Ints
    """The first point of each row."""
    blocks: Sequence[tuple[int, Text | None]]

    def row_of(self, point: int) -> int:
        return int(self.members[:, [point]].argmax())

    def average(self, values: Floats) -> Floats:
        return self.members @ values / self.members.sum(axis=1)[:, None]


@lru_cache(maxsize=4)
def _layout(replay: Replay) -> _Layout:
    """By the class that a point ends in, and within it by the edges to a label. (13.13) puts the labeled first."""
    end, labeled = replay.after(None), replay.given >= 0
    classes = np.where(labeled, replay.given, np.where(end.reached, end.shares.argmax(axis=1), replay.Y.shape[1]))
    block_of = ~labeled if replay.is_harmonic else classes
    order = np.lexsort((-end.log_totals, -end.shares.max(axis=1).round(9), replay.hops, classes, block_of))
    rows: list[Ints] = []
    blocks: list[tuple[int, Text | None]] = []
    for block in np.unique(block_of):
        points, name = order[block_of[order] == block], None
        n_rows = -(-len(points) * min(len(order), _MOST_ROWS) // len(order))
        parts = np.array_split(points, n_rows)
        if replay.is_harmonic:
            name = Text("unlabeled") if block else Text("labeled")
            if not block and len(order) > _MOST_WITH_NUMBERS:
                copies = max(1, round(_LABELED_PART * min((~labeled).sum(), _MOST_ROWS) / n_rows))
                parts = [part for part in parts for _ in range(copies)]
        rows += parts
        blocks.append((len(parts), name))
    starts = np.cumsum([0, *map(len, rows)])
    members = sparse.csr_array((np.ones(starts[-1]), np.concatenate(rows), starts), shape=(len(rows), len(order)))
    return _Layout(members, np.array([row[0] for row in rows]), blocks)


@lru_cache(maxsize=4)
def _square(replay: Replay, is_normalized: bool) -> Floats:
    """W or S. Where several points share a row, a cell has the sum of their entries for each of those points."""
    layout, M = _layout(replay), replay.M if is_normalized else replay.graph.weights
    return layout.average((M @ layout.members.T).toarray())


def _matrices(moment: Moment, replay: Replay) -> Pane:
    latest, layout, n = moment.frame.get(Round), _layout(replay), len(replay.given)
    t, has_numbers = latest.t if latest else 0, n <= _MOST_WITH_NUMBERS
    point = _subject(moment, replay, t) if t != 0 and (has_numbers or moment.point is not None) else None
    lit = None if point is None else layout.row_of(point)
    is_normalized = latest is not None and not replay.is_harmonic
    square = _square(replay, is_normalized)
    darkest = 1.0 if has_numbers else float(np.quantile(square[square > 0], 0.7)) if square.any() else None
    side = Side(layout.points, blocks=layout.blocks)
    title = Text("S: scaled weights") if is_normalized else Text("W: the edges' weights")
    if n > _MOST_ROWS:
        title = Text("{name} ({n} points a row)", name=title, n=round(n / _MOST_ROWS, 1))
    panes = [Matrix(square, Side(layout.points, blocks=layout.blocks, lit=lit), side, darkest, title=title)]

    def columns(values: Floats, title: Text, lit: int | None, lit_class: int | None = None, decades: int = 0) -> Matrix:
        k = values.shape[1]
        # A named block on top keeps the rows level with those of W, whose blocks have names.
        classes = Side(classes=range(k), blocks=[(k, Text("class"))] * replay.is_harmonic, lit=lit_class)
        rows = Side(blocks=[(size, None) for size, _ in layout.blocks], lit=lit)
        return Matrix(layout.average(values), rows, classes, 1.0, decades, title=title)

    letter, decades = ("f", 0) if replay.is_harmonic else ("F", 3 if has_numbers else _SHADED_DECADES)
    c = None if point is None else int(replay.after(t).shares[point].argmax())
    if latest is None:
        panes.append(columns(replay.Y, Text("{name}", name="Y"), None))
    elif has_numbers and t != 0:
        for when, row, column in ((_round_before(t), None, c), (t, lit, None)):
            name = Text("{letter}({t})", letter=letter, t="∞" if when is None else when)
            panes.append(columns(replay.values(when), name, row, column, decades))
    else:
        panes.append(columns(replay.values(t), Text("{name}", name=letter), lit, decades=decades))
        if not replay.is_harmonic and not has_numbers:
            panes.append(columns(replay.after(t).shares, Text("share"), lit))
    narrow = min(0.3 + 0.25 * replay.Y.shape[1], 1.2) * (1.2 if has_numbers else 1)
    note = _matrix_note(moment, replay) if point is None else _product(replay, point, t)
    shares = [6 - 2 * narrow, narrow, narrow]
    if len(panes) == 2:  # The square keeps its size.
        shares = [shares[0], 2 * narrow + 0.13]
    return Group(panes, shares, note=note, on_plot=[] if point is None else _focus(moment, replay, point))


def _matrix_note(moment: Moment, replay: Replay) -> Text:
    key, latest = moment.frame.key, moment.frame.get(Round)
    if latest is None and replay.is_harmonic:
        return Text(
            "A dark cell is a heavy edge. The labeled points come first, as in (13.13). "
            "Where they are few, their rows are drawn wider."
        )
    if latest is None:
        return Text(
            "A dark cell is a heavy edge. The points are sorted by their final class, so a cell outside the blocks "
            "joins two classes."
        )
    if key in ("start", "clamp"):
        return Text("Only the labeled rows favor a class. Every dark cell is a way for it to reach another row.")
    if key == "relax":
        return Text(
            "The labeled rows stay fixed. They feed the others through W~ul~, at the left, and W~uu~ mixes those."
        )
    if key == "solve":
        return Text(
            "Every unlabeled row of f now equals its neighbors' average, so another round would change nothing."
        )
    if key in ("spread", "arrive"):
        return Text("A row of F fills once its row of S meets a filled one. Each edge on the way makes it fainter.")
    if key == "settle":
        return Text("No new row fills, but the scores still even out along the edges, and the shares can shift.")
    if key in ("converged", "limit"):
        return Text("α S F + (1 − α) Y now gives F again. With a smaller α, the scores fade faster along the edges.")
    return Text("The strongest column of an unlabeled row gives its point's class, however faint the row is.")


def _neighbors(replay: Replay, point: int, t: int | None) -> tuple[Ints, Floats, Floats]:
    """A point's neighbors, their factors in its sum, and their scores before round t, the largest product first."""
    row = replay.M[[point]]
    scores = replay.values(_round_before(t))[row.indices]
    order = np.lexsort((-row.data, -row.data * scores.sum(axis=1)))
    return row.indices[order], row.data[order], scores[order]


def _focus(moment: Moment, replay: Replay, point: int) -> list[Focus]:
    row = replay.M[[point]]
    heaviest = row.indices[np.argsort(-row.data)[: 2 * _MOST_NEIGHBORS_LISTED]]
    return [] if moment.frame.new_points else [Focus([point], ties=[Tie(point, int(j)) for j in heaviest])]


def _no_sum(replay: Replay, point: int, t: int | None) -> Text | None:
    if replay.is_harmonic and replay.given[point] >= 0:
        return Text("{i:point} has a label, so its values are clamped: it listens to no neighbor.", i=point)
    if replay.given[point] < 0 and not replay.graph.degrees[point]:
        return Text("{i:point} has no edge, so nothing can reach it.", i=point)
    if not replay.is_harmonic and -np.inf < replay.after(t).log_totals[point] < _SMALLEST_LOG:
        return Text("The scores of {i:point} are below 1e−300, but the largest still decides.", i=point)
    return None


def _product(replay: Replay, point: int, t: int | None) -> Text:
    """The point's row times the column of its best class, written out."""
    if why := _no_sum(replay, point, t):
        return why
    c, (_, factors, scores) = int(replay.after(t).shares[point].argmax()), _neighbors(replay, point, t)
    degree = replay.graph.degrees[point]
    factors, column = factors * (degree if replay.is_harmonic else 1), scores[:, c]
    used = [j for j in np.argsort(-factors * column, kind="stable") if column[j] > 0]
    written = [f"{short_number(factors[j])}\xa0×\xa0{short_number(column[j])}" for j in used[:_MOST_PRODUCTS_WRITTEN]]
    products = " + ".join(written + ["…"] * (len(used) > len(written))) or "0"
    say = {"i": point, "c": c, "products": products, "value": replay.values(t)[point, c]}
    if replay.is_harmonic:
        return Text("Row {i:point} times column {c:class}: ({products}) / {degree} = {value}", degree=degree, **say)
    return Text(
        "Row {i:point} times column {c:class}: {alpha} × ({products}) + {kept} × {own} = {value}",
        alpha=replay.alpha,
        kept=1 - replay.alpha,
        own=int(replay.Y[point, c]),
        **say,
    )


def _sum(moment: Moment, replay: Replay) -> Pane:
    latest = moment.frame.get(Round)
    if latest is None or latest.t == 0:
        return _matrices(moment, replay)  # No point has a sum yet.
    point = _subject(moment, replay, latest.t)
    if why := _no_sum(replay, point, latest.t):
        return nothing_yet(why)
    rows, factors, scores = _neighbors(replay, point, latest.t)
    parts, inks = replay.alpha * factors[:, None] * scores, range(scores.shape[1])
    total, listed = replay.values(latest.t)[point], _MOST_NEIGHBORS_LISTED
    c, unit = int(total.argmax()), total.sum() or 1
    bars = []
    for j, factor, score, part in zip(rows[:listed].tolist(), factors, scores, parts, strict=False):
        words = Text("{factor} × {score}", factor=replay.alpha * factor, score=score[c])
        bars.append(Bar(Text("{i:point}", i=j), part / unit, inks, words, point=j))
    others = [(Text("{n} more", n=len(rows) - listed), parts[listed:].sum(axis=0))] * (len(rows) > listed)
    others += [(Text("its label"), replay.source[point])] * bool(replay.given[point] >= 0)
    bars += [Bar(name, part / unit, inks, Text("{value}", value=part[c])) for name, part in others]
    bars.append(Bar(Text("new score"), total / unit, inks, Text("{value}", value=total[c]), point=point, is_lit=True))
    note = Text(
        "Each row is the edge's {factor} × that neighbor's score for class {c:class}. "
        "Their sum takes {i:point} from {before} to {after}.",
        factor=Text("share of the weight") if replay.is_harmonic else Text("α S~ij~"),
        c=c,
        i=point,
        before=replay.values(_round_before(latest.t))[point, c],
        after=total[c],
    )
    if latest.t is None:
        note = Text(
            "Each row is an edge's factor × that neighbor's score for class {c:class}. "
            "Their sum is the score that {i:point} has already.",
            c=c,
            i=point,
        )
    if not replay.after(latest.t).reached[point]:
        note = Text("No label has reached any of its neighbors before this round.")
    title = Text("What {i:point} gets from its neighbors", i=point)
    return Bars(bars, Axis(None, 0, 1, "share"), title=title, note=note, on_plot=_focus(moment, replay, point))


@lru_cache(maxsize=1024)
def _term_values(replay: Replay, t: int | None) -> list[float]:
    W, F = replay.graph.weights.tocoo(), replay.values(t)
    degrees = replay.graph.degrees
    ends = F if replay.is_harmonic else F / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
    costs = W.data * ((ends[W.row] - ends[W.col]) ** 2).sum(axis=1)
    if not replay.is_harmonic:
        return [costs.sum() / 2, (1 - replay.alpha) / replay.alpha * ((F - replay.Y) ** 2).sum()]
    unlabeled = (replay.given < 0).astype(int)
    sums = np.bincount(unlabeled[W.row] + unlabeled[W.col], costs, minlength=3)
    return np.where(sums > 1e-14 * degrees.sum(), sums, 0).tolist()  # Less than that is rounding.


def objective(moment: Moment) -> Objective:
    is_harmonic, latest = "alpha" not in moment.log.params, moment.frame.get(Round)
    terms, replay = _HARMONIC_TERMS if is_harmonic else _PROPAGATION_TERMS, _small_replay(moment)
    values: Sequence[float | None] = _term_values(replay, latest.t) if replay and latest else [None] * len(terms)
    goal = Text("Minimize the energy") if is_harmonic else Text("Minimize (13.21)")
    return Objective(goal, [Term(latex, value, name) for (latex, name), value in zip(terms, values, strict=True)])


def _terms(moment: Moment, replay: Replay) -> Pane:
    rounds = moment.log.stated(Round)
    so_far = np.array([_term_values(replay, told.t) for step, told in rounds if step <= moment.frame.index])
    if not len(so_far):
        return nothing_yet(Text("The objective has a value once there are scores."))
    names = [name for _, name in (_HARMONIC_TERMS if replay.is_harmonic else _PROPAGATION_TERMS)]
    inks: list[Ink] = ["fourth", "second", "third"]
    totals, places = so_far.sum(axis=1), np.arange(len(so_far))
    parts: list[Line | Spot] = [Line(places, totals, Text("sum"))]
    parts += [Line(places, so_far[:, j], name, inks[j - len(names)], "dashed") for j, name in enumerate(names)]
    parts += [Spot(places[-1], totals[-1], ink="ink")] if totals[-1] else []
    top = sum(_term_values(replay, 0)) or 1
    lowest = min((value for value in _term_values(replay, None) if value > top * 1e-6), default=top * 1e-3)
    ticks = [
        (place, Text("{value}", value="∞" if rounds[place][1].t is None else rounds[place][1].t))
        for place in np.unique(np.linspace(0, len(rounds) - 1, 6).round().astype(int)).tolist()
    ]
    x = Axis(Text("round"), -0.3, len(rounds) - 0.7, ticks=ticks)
    y = Axis(None, lowest / 3, top * 2, "log")
    if replay.is_harmonic:
        note = Text(
            "Averaging spreads the strain from the edges at the labels over the whole graph, and the sum falls."
        )
    else:
        note = Text("F leaves Y so that neighbors differ less, and the sum falls. A smaller α makes leaving cost more.")
    return Curves(x, y, parts, title=Text("The objective's terms"), note=note)


VIEWS = (
    InsideView("neighbors", "One point's neighbors", partial(_view, _sum)),
    InsideView("matrix", "Weights and scores", partial(_view, _matrices)),
    InsideView("terms", "The objective's terms", partial(_view, _terms)),
)
