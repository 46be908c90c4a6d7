"""The harmonic function from the inside. With two classes it shows the book's one f, which is ±1 at the labels."""

from functools import cached_property, partial

import numpy as np

from ssl_core.algorithms.graph import inside as shared
from ssl_core.algorithms.graph import why
from ssl_core.algorithms.graph.harmonic.narration import ClassFactors
from ssl_core.algorithms.graph.harmonic.solution import filled_evenly, harmonic_limit, walk_matrix
from ssl_core.algorithms.graph.matrices import Sheet, products, two_digits
from ssl_core.algorithms.graph.replay import Replay
from ssl_core.algorithms.graph.scores import Scores
from ssl_core.arrays import Floats
from ssl_core.inside import Moment
from ssl_core.panes import Matrix, Objective, Pane, Side, Term
from ssl_core.recording import Frame, Recording
from ssl_core.solvers.graphs import Graph
from ssl_core.text import Text

_ENERGY = r"\frac{1}{2}\sum_{i=1}^m\sum_{j=1}^m W_{ij}(f_i-f_j)^2"
_ENERGY_OF_ROWS = r"\sum_{i=1}^m\sum_{j=1}^m W_{ij}\|f_i-f_j\|^2"


class _Replay(Replay):
    def __init__(self, log: Recording, graph: Graph) -> None:
        super().__init__(log, graph)
        self.alpha, self.M, self.source = 1.0, walk_matrix(graph.weights, self.Y), self.Y

    @cached_property
    def limit(self) -> Scores:
        return harmonic_limit(self.graph, self.Y)[0]

    @cached_property
    def sheet(self) -> Sheet:
        """The labeled points come first, as in (13.13)."""
        return Sheet(self, (self.given < 0).astype(int), {0: Text("labeled"), 1: Text("unlabeled")})

    @cached_property
    def square(self) -> Matrix:
        return self.sheet.square(self.graph.weights, Text("W: the edges' weights"))

    def values(self, t: int | None) -> Floats:
        return filled_evenly(super().values(t))

    def f(self, t: int | None) -> Floats:
        values = self.values(t)
        return np.diff(values).round(12) if values.shape[1] == 2 else values

    def subject(self, t: int | None) -> int:
        """The point that the round changes most."""
        return int(np.abs(self.values(t) - self.values(t - 1)).max(axis=1).argmax()) if t else super().subject(t)

    def no_sum(self, t: int | None, point: int) -> Text | None:
        if self.given[point] >= 0:
            return Text("{i:point} has a label, so it is held fixed.", i=point)
        return super().no_sum(t, point)

    def reasons(self, frame: Frame, t: int | None, point: int) -> list[Text]:
        if self.given[point] >= 0:
            return []
        row = self.values(t)[point]
        values = why.by_class(row)
        if not self.after(t).reached[point]:
            return [Text("No label has reached it, so its values are even: {values}.", values=values)]
        if weighed := frame.get(ClassFactors):
            say = {"values": values, "scaled": why.by_class(row * weighed.factors)}
            return [Text("Its neighbors' average is {values}. Scaled by class mass, that gives {scaled}.", **say)]
        if len(row) == 2:
            say = {"values": values, "f": self.f(t)[point, 0]}
            return [Text("The weighted average of its neighbors is {values}. Their difference is f = {f}.", **say)]
        return [Text("The weighted average of its neighbors gave it these values: {values}.", values=values)]


def _matrices(moment: Moment, replay: _Replay) -> Pane:
    sheet, t, k = replay.sheet, shared.round_of(moment), replay.Y.shape[1]
    c = None
    if (point := sheet.subject(moment)) is not None:
        c = int(replay.f(t)[point].argmax())
        note = replay.no_sum(t, point) or _average(replay, t, point, c)
    elif t == 0:
        note = Text("A dark cell is a heavy edge. Points that no edge joins have 0.")
    else:
        note = Text("A row is a point, and a dark cell an edge. The labeled rows feed the others.")
    # Names on top keep the rows level with those of W, whose blocks have names.
    top = Side(classes=range(k), blocks=[(k, Text("class"))], lit=c)
    rounds = [t if point is None else shared.round_before(t)]  # An average needs the values that it comes from.
    if k == 2:  # One column leaves room for the new values too.
        top = Side(blocks=[(1, Text("{name}", name=" "))])
        rounds += [t] if t and point is not None and sheet.has_numbers else []
    scores = [sheet.columns(replay.f(when), "f", when, top) for when in rounds]
    return sheet.group(moment, [replay.square, *scores], note)


def _average(replay: _Replay, t: int | None, point: int, column: int) -> Text:
    return Text(
        "{i:point}: ({products}) / {degree} = {value}",
        i=point,
        products=products(replay.graph.weights[[point]], replay.f(shared.round_before(t))[:, column]),
        degree=replay.graph.degrees[point],
        value=two_digits(replay.f(t)[point, column]),
    )


def objective(moment: Moment) -> Objective:
    steps, energies = moment.log.series("energy")
    so_far = np.searchsorted(steps, moment.frame.index, side="right")
    latex = _ENERGY if len(moment.log.class_names) == 2 else _ENERGY_OF_ROWS
    return Objective(Text("Minimize the energy"), [Term(latex, energies[so_far - 1] if so_far else None)])


explain = partial(why.explain, _Replay)
VIEWS = shared.views(_Replay, _matrices)
