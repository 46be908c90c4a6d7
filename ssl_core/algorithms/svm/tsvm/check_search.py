"""The ways that figure 13.4 can go on one scene."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from ssl_core.algorithms.check import Course, Reading
from ssl_core.arrays import Floats, Ints
from ssl_core.scenes.scene import Scene
from ssl_core.solvers.svm import Svm, default_gamma

SPELLINGS = {"c_labeled": ("cl", "c", "c1", "clabel"), "c_unlabeled": ("cu", "cu0", "cuinit", "custart", "cstar")}
_DOUBT = 0.01
"""How far another solver's f(x) may lie from ours."""
_MOST_SOLVES = 300
_MOST_DOUBTFUL_POINTS = 4


@lru_cache(maxsize=32)
def _solver(points: bytes, gamma: float | None) -> tuple[Svm, dict[bytes, tuple[Floats, tuple[float, float]]]]:
    """With its solutions so far. Most readings and mistakes pose the same problems on a scene."""
    return Svm(np.frombuffer(points).reshape(-1, 2).copy(), gamma), {}


class Search:
    """Follows every swap that line 6 allows, depth first."""

    def __init__(self, scene: Scene, reading: Reading) -> None:
        self.reading, self.given = reading, scene.labels
        gamma = (reading.get("gamma") or default_gamma(scene.points)) if reading.get("kernel") == "rbf" else None
        self._svm, self._solved = _solver(scene.points.tobytes(), gamma)
        self.Du, self.Cl = scene.labels < 0, float(reading["c_labeled"])
        self.mistake = reading.get("mistake")
        self.met_a_doubtful_pair = False

    def toward(self, result: Ints) -> Course:
        course, seen = Course(), set()
        waiting = [(min(self.reading["c_unlabeled"], self.Cl), y) for y in self.first_labelings(course)]
        course.moves += [(self.given, y) for _, y in waiting]
        while waiting and not course.reaches(result):
            Cu, y = waiting.pop()
            if (Cu, y.tobytes()) in seen:
                continue
            seen.add((Cu, y.tobytes()))
            if self.is_over(Cu):
                course.ends.append(y)
                continue
            if self.reading.get("predicts") and self.is_over(self.raised(Cu)):
                course.ends += self._predictions(y, Cu, result)
            swapped, may_go_on = self.swaps(y, Cu)
            course.moves += [(y, new) for new in swapped]
            onward = [(self.raised(Cu) if self.mistake == "one swap" else Cu, new) for new in swapped]
            onward += [(self.raised(Cu), y)] * may_go_on
            waiting += sorted(onward, key=lambda state: -(state[1] != result).sum())
            # Swaps keep the counts, so other counts are wrong however many ways are left.
            if len(seen) > _MOST_SOLVES and course.ends:
                course.is_open |= self.mistake == "flips one" or any(
                    start.sum() == result.sum() for _, start in course.moves
                )
                break
        return course

    def _predictions(self, y: Ints, Cu: float, result: Ints) -> list[Ints]:
        """What the last SVM says, or one more with Cu = Cl. A point on its boundary may be as in `result`."""
        solved = [self.solve(y, self.costs(y, cost)) for cost in (Cu, self.Cl)]
        return [
            np.where((f + low < _DOUBT) & (f + high > -_DOUBT), result, f > 0) * self.Du + np.where(self.Du, 0, result)
            for f, (low, high) in solved
        ]

    def first_labelings(self, course: Course) -> Iterator[Ints]:
        f, shifts = self.solve(self.given, self.Cl * ~self.Du)
        if self.reading.get("start") == "share":
            share = self.reading.get("positive_share") or self.given[~self.Du].mean()
            ranks = np.argsort(np.argsort(np.where(self.Du, -f, np.inf)))
            for count in {int(np.floor(share * self.Du.sum())), int(np.ceil(share * self.Du.sum()))}:
                yield np.where(self.Du, ranks < count, self.given)
            return
        for shift in {shifts[0], shifts[1], *np.clip(-f[self.Du], *shifts)}:
            y = np.where(self.Du, f + shift > 0, self.given)
            doubtful = np.flatnonzero(self.Du & (abs(f + shift) < _DOUBT))
            course.is_open |= len(doubtful) > _MOST_DOUBTFUL_POINTS
            doubtful = doubtful[:_MOST_DOUBTFUL_POINTS]
            for sides in product((0, 1), repeat=len(doubtful)):
                y[doubtful] = sides
                yield y.copy()

    def solve(self, y: Ints, costs: Floats) -> tuple[Floats, tuple[float, float]]:
        """f, and how far it can be shifted: where no point lies on the margin, many biases are equally good."""
        if (key := y.tobytes() + costs.tobytes()) not in self._solved:
            signs = np.where(y > 0, 1.0, -1.0)
            f = self._svm.solve(signs, costs).copy()
            kinks = np.append(signs - f, 0)
            losses = np.maximum(0, 1 - signs * (f + kinks[:, None])) @ costs
            best = kinks[losses <= losses.min() + 1e-6 * costs[costs > 0].min()]
            self._solved[key] = f, (min(best.min(), 0), max(best.max(), 0))
        return self._solved[key]

    def swaps(self, y: Ints, Cu: float) -> tuple[list[Ints], bool]:
        """The labelings after each swap that may be made, and whether line 6 may find none."""
        if self.mistake == "never swaps":
            return [], True
        free = self.Du | (self.mistake == "swaps given labels")
        i, j = np.flatnonzero(free & (y == 1)), np.flatnonzero(free & (y == 0))
        f, (low, high) = self.solve(y, self.costs(y, Cu))
        excess = f[j] - f[i, None]  # It is ξi + ξj − 2 where both are positive, whatever the bias.
        excess -= self.reading["amount"] - 2 if self.mistake == "other bound" else 0
        edge = 0 if self.mistake == "each slack above 1" else 1
        may = (excess > -_DOUBT) & (f[i, None] + low < edge + _DOUBT) & (f[j] + high > -edge - _DOUBT)
        must = (excess > _DOUBT) & (f[i, None] + high < edge - _DOUBT) & (f[j] + low > -edge + _DOUBT)
        self.met_a_doubtful_pair |= bool((may & (abs(excess) <= _DOUBT)).any())
        groups = [[i[a], j[b]] for a, b in np.argwhere(may)]
        if self.mistake == "flips one":
            groups = [[pair[self.reading["amount"]]] for pair in groups]
        if (most := self.reading.get("swaps_per_step", 1)) > 1:
            worst = [(a, b) for a, b in zip(np.argsort(f[i]), np.argsort(-f[j]), strict=False) if may[a, b]][:most]
            groups += [[row for a, b in worst[:n] for row in (i[a], j[b])] for n in range(2, len(worst) + 1)]
        return [y ^ np.bincount(rows, minlength=len(y)) for rows in groups], not must.any()

    def costs(self, y: Ints, Cu: float) -> Floats:
        if Cu == 0:
            return self.Cl * ~self.Du
        if self.mistake == "ignores Cu":
            return np.full(len(y), self.reading["amount"] or self.Cl)
        if self.mistake == "costs exchanged":
            return np.where(self.Du, self.Cl, Cu)
        i, j = self.Du & (y == 1), self.Du & (y == 0)
        costs = np.where(self.Du, Cu, self.Cl)
        if self.reading.get("balanced") and i.any() and j.any():
            costs[i] = min(Cu * j.sum() / i.sum(), self.Cl)
        return costs

    def worst_pair(self, y: Ints, Cu: float) -> tuple[int, int, float, float]:
        """The unlabeled point of each class with the largest slack, and their slacks."""
        xi = 1 - np.where(y > 0, 1, -1) * self.solve(y, self.costs(y, Cu))[0]
        i, j = sorted(int(np.where(self.Du & (y == label), xi, -np.inf).argmax()) for label in (0, 1))
        return i, j, float(xi[i]), float(xi[j])

    def ramp(self) -> list[float]:
        ramp = [min(self.reading["c_unlabeled"], self.Cl)]
        while ramp[-1] < self.Cl:
            ramp.append(self.raised(ramp[-1]))
        return ramp

    def raised(self, Cu: float) -> float:
        is_last = Cu >= self.Cl or self.mistake in ("one stage", "ignores Cu")
        return np.inf if is_last else min(2 * Cu, self.Cl)

    def is_over(self, Cu: float) -> bool:
        return Cu > self.Cl or (Cu == self.Cl and not self.reading.get("last_solve"))
