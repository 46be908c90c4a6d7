"""Follows a user's TSVM step by step, to the first place where figure 13.4 demands something else."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ssl_core.algorithms.check import Course, Parting, Shown, contrast, with_reason
from ssl_core.algorithms.check_settings import our_names
from ssl_core.algorithms.svm.tsvm.check_search import SPELLINGS, Search
from ssl_core.arrays import Floats, Ints
from ssl_core.text import Text

State = tuple[float, tuple[int, ...]]
"""Cu, and the labels."""

_MOST_STATES = 1_000
_OTHER_MODEL = 0.1
"""A model whose f(x) lies this far from the figure's solves another problem."""


def tsvm_parting(search: Search, X: Floats, steps: Sequence[Shown]) -> Parting | None:
    """None if the figure has too many ways to follow them all."""
    found = [wrong_model(search, X, steps), _Follower(search, steps).parting()]
    return min(filter(None, found), key=lambda parting: (parting.step, parting.when != "at"), default=None)


def _shown_cost(step: Shown) -> float | None:
    name = our_names([], SPELLINGS, list(step.numbers)).get("c_unlabeled")
    return None if name is None else step.numbers[name]


def wrong_model(search: Search, X: Floats, steps: Sequence[Shown]) -> Parting | None:
    """A step may show the model of the labels or the Cu just before or after it, so any of those will do."""

    @cache
    def solution(Cu: float, y: tuple[int, ...]) -> tuple[Floats, tuple[float, float]]:
        return search.solve(np.array(y), search.costs(np.array(y), Cu))

    def nearest(f: Floats, Cu: float, y: tuple[int, ...]) -> Floats:
        books, shifts = solution(Cu, y)
        return books + np.clip(np.mean(f - books), *shifts)

    def fits(f: Floats, states: Sequence[State]) -> bool:
        return any(np.allclose(f, nearest(f, *state), 0.02, _OTHER_MODEL) for state in states)

    for index, step in enumerate(steps):
        if step.model is None or not step.model.margins or (step.labels < 0).any():
            continue
        f, Cu, y = step.model.scores(X)[:, 1], _shown_cost(step), tuple(step.labels)
        near = {tuple(each.labels) for each in steps[max(index - 1, 0) : index + 2] if (each.labels >= 0).all()}
        costs = [0.0, *(cost for cost in search.ramp() if not Cu or Cu / 2.1 < cost < 2.1 * Cu), max(Cu or 0, 0)]
        if fits(f, [(cost, labels) for cost in costs for labels in near]):
            continue
        if not Cu or Cu < 0:
            why = Text("Your SVM does not solve (13.9) for these labels, with any Cu of the book's.")
            return Parting(index, None, why)
        books = nearest(f, Cu, y)
        i = int(abs(f - books).argmax())
        why = Text(
            "With Cu = {Cu:g}, your SVM does not solve (13.9): it has f = {yours:.2f} at {i:point}, and the book's has "
            "{books:.2f}.",
            Cu=Cu,
            i=i,
            yours=float(f[i]),
            books=float(books[i]),
        )
        return Parting(index, i, why)
    return None


class _Follower:
    """Keeps the figure's states that fit all steps so far. Any number of moves may lie between two steps."""

    def __init__(self, search: Search, steps: Sequence[Shown]) -> None:
        self._search, self._steps = search, steps
        self._onward = cache(self._next_states)

    def parting(self) -> Parting | None:
        ramp, result = self._search.ramp(), self._steps[-1].labels
        states = {(ramp[0], tuple(y)) for y in self._search.first_labelings(Course())}
        before: int | None = None
        for index, step in enumerate(self._steps):
            labels, Cu = step.labels, _shown_cost(step)
            is_half_a_swap = before is not None and labels.sum() != result.sum() == self._steps[before].labels.sum()
            if index < len(self._steps) - 1 and ((labels < 0).any() or is_half_a_swap):
                continue
            if (reached := self._reached(states)) is None:
                return None
            if Cu is not None and Cu < ramp[-1] and not np.isclose(Cu, ramp, rtol=0.01, atol=0).any():
                why = Text(
                    "Yours has Cu = {Cu:g}, which the book never has: line 11 of figure 13.4 doubles Cu "
                    "from {first:g} up to Cl.",
                    Cu=Cu,
                    first=ramp[0],
                )
                return Parting(index, None, why)
            fitting = {state for state in reached if state[1] == tuple(labels) and self._has_cost(state, Cu)}
            if not fitting:
                return self._wrong_move(states, before, index)
            states, before = fitting, index
        return self._missed_swap(states, len(self._steps), np.inf)

    def _has_cost(self, state: State, Cu: float | None) -> bool:
        return Cu is None or bool(np.isclose(state[0], min(Cu, self._search.Cl), rtol=0.01, atol=0))

    def _next_states(self, state: State) -> list[State]:
        Cu, y = state
        if self._search.is_over(Cu):
            return []
        swapped, may_go_on = self._search.swaps(np.array(y), Cu)
        return [(Cu, tuple(new)) for new in swapped] + [(self._search.raised(Cu), y)] * may_go_on

    def _reached(self, states: set[State]) -> set[State] | None:
        reached, waiting = set(states), list(states)
        while waiting and len(reached) < _MOST_STATES:
            new = set(self._onward(waiting.pop())) - reached
            reached |= new
            waiting += new
        return None if waiting else reached

    def _wrong_move(self, states: set[State], before: int | None, index: int) -> Parting | None:
        labels, Cu = self._steps[index].labels, _shown_cost(self._steps[index])
        if before is None:
            first = min((np.array(y) for _, y in states), key=lambda y: (y != labels).sum())
            if (first != labels).any():
                return self._wrong_start(index, first)
            return self._missed_swap(states, index, np.inf)
        changed = np.flatnonzero(labels != self._steps[before].labels)
        # Without a Cu, a change of labels may have come at any time, and so no swap was surely missed before it.
        if missed := self._missed_swap(states, index, (Cu or 0) if len(changed) else np.inf):
            return missed
        if not len(changed):
            return None
        points = [Text("{i:point}", i=int(i)) for i in changed]
        if (self._search.given[changed] >= 0).any():
            why = Text(
                "Yours changes {points}, but line 6 of figure 13.4 looks only at unlabeled points.", points=points
            )
        elif labels.sum() != self._steps[before].labels.sum():
            why = Text(
                "Yours changes {points}, but lines 7 and 8 of figure 13.4 only swap pairs of opposite labels.",
                points=points,
            )
        else:
            why = Text("Yours changes {points}, and line 6 of figure 13.4 allows no such swap here.", points=points)
        return Parting(index, int(changed[0]), why)

    def _wrong_start(self, index: int, first: Ints) -> Parting:
        labels, search = self._steps[index].labels, self._search
        parting = contrast(index, labels, first, first != labels)
        f = float(search.solve(search.given, search.Cl * ~search.Du)[0][parting.point])
        why = Text("Line 2 of figure 13.4 goes by f = {f:.2f} there, and from then on only pairs swap.", f=f)
        return with_reason(parting, why)._replace(when="at" if index < len(self._steps) - 1 else "by")

    def _missed_swap(self, states: set[State], until: int, below: float) -> Parting | None:
        """The swap that the figure must make before Cu gets to `below`, if the labels of `states` stay."""
        y = self._steps[max(until - 1, 0)].labels
        held = [state for state in states if state[1] == tuple(y)]
        if not held:
            return None
        Cu = max(held)[0]
        while (self._search.raised(Cu), tuple(y)) in self._onward((Cu, tuple(y))):
            Cu = self._search.raised(Cu)
        if self._search.is_over(Cu) or 1.01 * Cu >= below:
            return None
        first = until
        while first > 0 and np.array_equal(self._steps[first - 1].labels, y):
            first -= 1
        costs = {index: cost for index in range(first, until) if (cost := _shown_cost(self._steps[index]))}
        step = max((index for index, cost in costs.items() if cost < 1.01 * Cu), default=first)
        i, j, xi_i, xi_j = self._search.worst_pair(y, Cu)
        why = Text(
            "At Cu = {Cu:g} the book swaps {i:point} and {j:point}, and yours does not. Their slacks {a:.2f} and "
            "{b:.2f} add up to more than 2, as line 6 of figure 13.4 asks.",
            Cu=Cu,
            i=i,
            j=j,
            a=xi_i,
            b=xi_j,
        )
        if not costs:
            why = Text("{why} The check cannot tell the exact step: add Cu=Cu to a show after each solve.", why=why)
        return Parting(step, i, why, "after")
