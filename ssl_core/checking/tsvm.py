"""Figure 13.4 leaves open which pair swaps, the first Cu, and how exactly (13.9) is solved."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.checking.figure import Course, Figure, Reading
from ssl_core.checking.trials import KINDS, trials
from ssl_core.scenes.scene import Scene
from ssl_core.solvers.svm import Svm, default_gamma

_DOUBT = 0.01
"""How far another solver's f(x) may lie from ours."""
_MOST_SOLVES = 300
_MOST_DOUBTFUL_POINTS = 4


class TsvmFigure(Figure):
    spellings = {"c_labeled": ("cl", "c", "c1", "clabel"), "c_unlabeled": ("cu", "cu0", "cuinit", "custart", "cstar")}

    def scenes(self) -> list[Scene]:
        # Where two points have one score, ξi + ξj is exactly 2, and rounding makes the printed loop swap for ever.
        kinds = [kind for kind in KINDS if kind not in ("copies", "grid")]
        return trials(117, 2, kinds + ["slanted"] * 10)  # Few scenes of the other kinds have a swap.

    def readings(self) -> list[Reading]:
        readings = self._each_of(c_labeled=(1.0, 10.0, 100.0), c_unlabeled=(1e-4, 1e-3, 1e-2, 1e-5, 0.1))
        return readings[:1] + [each for each in readings[1:] if each["c_unlabeled"] < each["c_labeled"]]

    def course(self, scene: Scene, reading: Reading, result: Ints) -> Course:
        return _Search(scene, reading).toward(result)

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        search = _Search(scene, reading)
        return is_endless and bool(search.toward(scene.labels).moves) and search.met_a_doubtful_pair


class _Search:
    """Follows every swap that line 6 allows, depth first."""

    def __init__(self, scene: Scene, reading: Reading) -> None:
        X, self.reading, self.given = scene.points, reading, scene.labels
        self.svm = Svm(X, (reading.get("gamma") or default_gamma(X)) if reading.get("kernel") == "rbf" else None)
        self.Du, self.Cl = scene.labels < 0, float(reading["c_labeled"])
        self.met_a_doubtful_pair = False

    def toward(self, result: Ints) -> Course:
        course, seen = Course(), set()
        waiting = [(min(self.reading["c_unlabeled"], self.Cl), y) for y in self._first_labelings(course)]
        course.moves += [(self.given, y) for _, y in waiting]
        while waiting and not course.allows(result):
            Cu, y = waiting.pop()
            if (Cu, y.tobytes()) in seen:
                continue
            seen.add((Cu, y.tobytes()))
            if Cu > self.Cl or (Cu == self.Cl and not self.reading.get("last_solve")):
                course.ends.append(y)
                continue
            swapped, may_go_on = self._swaps(y, Cu)
            course.moves += [(y, new) for new in swapped]
            onward = [(Cu, new) for new in swapped]
            onward += [(min(2 * Cu, self.Cl) if Cu < self.Cl else np.inf, y)] * may_go_on
            waiting += sorted(onward, key=lambda state: -(state[1] != result).sum())
            # Swaps keep the counts, so other counts are wrong however many ways are left.
            if len(seen) > _MOST_SOLVES and course.ends:
                course.is_open = any(start.sum() == result.sum() for _, start in course.moves)
                break
        return course

    def _first_labelings(self, course: Course) -> Iterator[Ints]:
        f, shifts = self._solve(self.given, self.Cl * ~self.Du)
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

    def _solve(self, y: Ints, costs: Floats) -> tuple[Floats, tuple[float, float]]:
        """f, and how far it can be shifted: where no point lies on the margin, many biases are equally good."""
        signs = np.where(y > 0, 1.0, -1.0)
        f = self.svm.solve(signs, costs)
        kinks = np.append(signs - f, 0)
        losses = np.maximum(0, 1 - signs * (f + kinks[:, None])) @ costs
        best = kinks[losses <= losses.min() + 1e-6 * costs[costs > 0].min()]
        return f, (min(best.min(), 0), max(best.max(), 0))

    def _swaps(self, y: Ints, Cu: float) -> tuple[list[Ints], bool]:
        """The labelings after each swap that may be made, and whether line 6 may find none."""
        i, j = np.flatnonzero(self.Du & (y == 1)), np.flatnonzero(self.Du & (y == 0))
        costs = np.where(self.Du, Cu, self.Cl)
        if self.reading.get("balanced") and len(i) and len(j):
            costs[i] = min(Cu * len(j) / len(i), self.Cl)
        f, (low, high) = self._solve(y, costs)
        excess = f[j] - f[i, None]  # It is ξi + ξj − 2 where both are positive, whatever the bias.
        may = (excess > -_DOUBT) & (f[i, None] + low < 1 + _DOUBT) & (f[j] + high > -1 - _DOUBT)
        must = (excess > _DOUBT) & (f[i, None] + high < 1 - _DOUBT) & (f[j] + low > -1 + _DOUBT)
        self.met_a_doubtful_pair |= bool((may & (abs(excess) <= _DOUBT)).any())
        groups = [[i[a], j[b]] for a, b in np.argwhere(may)]
        if (most := self.reading.get("swaps_per_step", 1)) > 1:
            worst = [(a, b) for a, b in zip(np.argsort(f[i]), np.argsort(-f[j]), strict=False) if may[a, b]][:most]
            groups += [[row for a, b in worst[:n] for row in (i[a], j[b])] for n in range(2, len(worst) + 1)]
        return [y ^ np.isin(np.arange(len(y)), rows) for rows in groups], not must.any()
