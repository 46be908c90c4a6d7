"""A graph's matrix beside its scores. A dozen points show their numbers, and many points share rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.inside import focus_on, round_of
from ssl_core.algorithms.graph.replay import Replay
from ssl_core.arrays import Floats, Ints
from ssl_core.inside import Moment
from ssl_core.panes import Group, Matrix, Side
from ssl_core.text import Text, short_number

_MOST_WITH_NUMBERS = 13
_MOST_ROWS = 240
_MOST_PRODUCTS_WRITTEN = 2
_LEAST_NAMED_PART = 1 / 5
"""A named block is drawn at least this large, against the rest."""


class Sheet:
    """The points in the order of a matrix's rows: by block, by the class that they end in, and by edges to a label."""

    def __init__(self, replay: Replay, block_of: Ints | None = None, names: Mapping[int, Text] | None = None) -> None:
        end, n = replay.limit, len(replay.given)
        best = np.where(end.reached, end.shares.argmax(axis=1), replay.Y.shape[1])
        classes = np.where(replay.given >= 0, replay.given, best)
        block_of = classes if block_of is None else block_of
        order = np.lexsort((-end.log_totals, -end.shares.max(axis=1).round(9), replay.hops, classes, block_of))
        self.has_numbers, self._replay = n <= _MOST_WITH_NUMBERS, replay
        self._blocks: list[tuple[int, Text | None]] = []
        rows: list[Ints] = []
        for block in np.unique(block_of).tolist():
            points = order[block_of[order] == block]
            parts = np.array_split(points, -(-len(points) * min(n, _MOST_ROWS) // n))
            if names and not self.has_numbers:
                copies = max(1, round(_LEAST_NAMED_PART * min(n - len(points), _MOST_ROWS) / len(parts)))
                parts = [part for part in parts for _ in range(copies)]
            rows += parts
            self._blocks.append((len(parts), names[block] if names else None))
        starts = np.cumsum([0, *map(len, rows)])
        self._members = sparse.csr_array((np.ones(starts[-1]), np.concatenate(rows), starts), shape=(len(rows), n))
        self._points = np.array([row[0] for row in rows])

    def _average(self, values: Floats) -> Floats:
        return self._members @ values / self._members.sum(axis=1)[:, None]

    def square(self, M: sparse.csr_array, title: Text) -> Matrix:
        """Where several points share a row, a cell has the sum of their entries for each of those points."""
        cells, side = self._average((M @ self._members.T).toarray()), Side(self._points, blocks=self._blocks)
        darkest = 1.0 if self.has_numbers else float(np.quantile(cells[cells > 0], 0.7)) if cells.any() else None
        if (n := self._members.shape[1]) > _MOST_ROWS:
            title = Text("{name} ({n} points a row)", name=title, n=round(n / _MOST_ROWS, 1))
        return Matrix(cells, side, side, darkest, title=title)

    def columns(self, values: Floats, letter: str, t: int | None, top: Side, decades: int = 0) -> Matrix:
        """A column for each class of `top`, or else one whose sign is the class."""
        title = Text("{letter}({t})", letter=letter, t=t) if t is not None else Text("{name}", name=f"{letter}*")
        rows = Side(blocks=[(size, None) for size, _ in self._blocks])
        return Matrix(self._average(values), rows, top, 1.0, decades, None if top.classes else (0, 1), title=title)

    def subject(self, moment: Moment) -> int | None:
        """The point whose row is worked out, if any."""
        if (t := round_of(moment)) == 0:
            return None
        return self._replay.subject(t) if moment.point is None and self.has_numbers else moment.point

    def group(self, moment: Moment, panes: Sequence[Matrix], note: Text | None) -> Group:
        """The square, with the subject's row framed, and the scores beside it."""
        square, *scores = panes
        if (point := self.subject(moment)) is not None:
            square = replace(square, rows=replace(square.rows, lit=int(self._members[:, [point]].argmax())))
        # With numbers, all cells are about as wide. The square also needs room for the names of its rows.
        shares = [len(square.values) + 2.0, *(max(pane.values.shape[1] + 0.6, 1.8) for pane in scores)]
        on_plot = [] if point is None else focus_on(moment, self._replay, point)
        return Group([square, *scores], shares if self.has_numbers else (3, 1), note=note, on_plot=on_plot)


def products(row: sparse.csr_array, column: Floats) -> str:
    """A row times a column, with its largest terms written out."""
    terms = [(a, b) for a, b in zip(row.data, column[row.indices], strict=True) if b]
    terms.sort(key=lambda term: -abs(term[0] * term[1]))
    written = [f"{two_digits(a)}\xa0×\xa0{two_digits(b)}" for a, b in terms[:_MOST_PRODUCTS_WRITTEN]]
    return " + ".join(written + ["…"] * (len(terms) > len(written))) or "0"


def two_digits(value: float) -> str:
    return short_number(float(f"{value:.2g}"))
