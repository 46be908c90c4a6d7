"""Label propagation from the inside: its matrices, the terms of (13.21), and why a point has its scores."""

from functools import cached_property, partial

import numpy as np

from ssl_core.algorithms.graph import inside as shared
from ssl_core.algorithms.graph import why
from ssl_core.algorithms.graph.matrices import Sheet, products, two_digits
from ssl_core.algorithms.graph.replay import Replay, Round
from ssl_core.algorithms.graph.scores import Scores
from ssl_core.algorithms.graph.spreading import limit
from ssl_core.inside import Moment
from ssl_core.panes import Matrix, Objective, Pane, Side, Term
from ssl_core.recording import Frame, Recording
from ssl_core.solvers.graphs import Graph
from ssl_core.text import Text, short_number

_SMOOTHNESS = r"\frac{1}{2}\sum_{i,j}W_{ij}\left\|\frac{F_i}{\sqrt{d_i}}-\frac{F_j}{\sqrt{d_j}}\right\|^2"
_FIT = r"+\mu\sum_i\|F_i-Y_i\|^2"
_LOG_OF_SMALLEST_FLOAT = np.log(1e-300)


class _Replay(Replay):
    def __init__(self, log: Recording, graph: Graph) -> None:
        super().__init__(log, graph)
        self.alpha, self.M = log.params["alpha"], graph.normalized()
        self.source = (1 - self.alpha) * self.Y

    @cached_property
    def limit(self) -> Scores:
        return limit(self.M, self.alpha, self.source)[0]

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet(self)

    @cached_property
    def squares(self) -> tuple[Matrix, Matrix]:
        W = self.sheet.square(self.graph.weights, Text("W: the edges' weights"))
        return W, self.sheet.square(self.M, Text("S: the edges, scaled"))

    def subject(self, t: int | None) -> int:
        """Of the points that the round reaches first, the one that most neighbors give to."""
        if t and (front := self.hops == t).any():
            return int((front * ((self.M > 0).astype(int) @ (self.hops < t))).argmax())
        return super().subject(t)

    def no_sum(self, t: int | None, point: int) -> Text | None:
        if -np.inf < self.after(t).log_totals[point] < _LOG_OF_SMALLEST_FLOAT:
            return Text("The scores of {i:point} are below 1e−300, but the largest still decides.", i=point)
        return super().no_sum(t, point)

    def reasons(self, frame: Frame, t: int | None, point: int) -> list[Text]:
        F, hops = self.after(t), self.hops[point]
        if F.reached[point]:
            total, shares = _from_log(F.log_totals[point]), why.by_class(F.shares[point])
            return [Text("Its scores add up to {total}, in these shares: {shares}.", total=total, shares=shares)]
        if np.isinf(hops):
            return [Text("No path leads here from a label, so its scores stay 0.")]
        return [Text("Its scores are still 0: the nearest label is {n} {n:edge|edges} away.", n=int(hops))]


def _matrices(moment: Moment, replay: _Replay) -> Pane:
    sheet, t, has_begun = replay.sheet, shared.round_of(moment), moment.frame.get(Round) is not None
    c = None
    if (point := sheet.subject(moment)) is not None:
        c = int(replay.after(t).shares[point].argmax())
        note = replay.no_sum(t, point) or _product(replay, t, point, c)
    elif t == 0:
        note = Text("A dark cell is a heavy edge. Each class has a block of rows.")
    else:
        note = Text("A row is a point, and a dark cell an edge. The scores F seep along the edges.")
    shown = t if point is None else shared.round_before(t)  # A product needs the scores that it comes from.
    top, decades = Side(classes=range(replay.Y.shape[1]), lit=c), 3 if sheet.has_numbers else 8
    F = sheet.columns(replay.values(shown), "F", shown, top, decades)
    return sheet.group(moment, [replay.squares[has_begun], F], note)


def _product(replay: _Replay, t: int | None, point: int, c: int) -> Text:
    return Text(
        "{i:point}, class {c:class}: {alpha} × ({products}){own} = {value}",
        i=point,
        c=c,
        alpha=replay.alpha,
        products=products(replay.M[[point]], replay.values(shared.round_before(t))[:, c]),
        own=f" + {short_number(1 - replay.alpha)}" if replay.Y[point, c] else "",
        value=two_digits(replay.values(t)[point, c]),
    )


def objective(moment: Moment) -> Objective:
    mu, smoothness, fit = 1 / moment.log.params["alpha"] - 1, None, None
    if (latest := moment.frame.get(Round)) and (replay := shared.small_replay(_Replay, moment)):
        W, F, degrees = replay.graph.weights.tocoo(), replay.values(latest.t), replay.graph.degrees
        ends = F / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
        smoothness = W.data @ ((ends[W.row] - ends[W.col]) ** 2).sum(axis=1) / 2
        fit = mu * ((F - replay.Y) ** 2).sum()
    leaving = Text("F leaves Y (μ = {mu})", mu=two_digits(mu))
    terms = [Term(_SMOOTHNESS, smoothness, Text("neighbors differ")), Term(_FIT, fit, leaving)]
    return Objective(Text("Minimize (13.21)"), terms)


def _from_log(log_value: float) -> str:
    """The number with this natural logarithm, even if it is too small for a float."""
    if log_value > -700:
        return short_number(np.exp(log_value))
    exponent, fraction = divmod(log_value / np.log(10), 1)
    return f"{10**fraction:.3g}e−{-exponent:.0f}"


explain = partial(why.explain, _Replay)
VIEWS = shared.views(_Replay, _matrices)
