"""Figure 13.5 leaves open the graph, its width, ties, and when F has converged."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy.spatial.distance import cdist

from ssl_core.algorithms.check import Course, Figure, Mistake, Parting, Reading, by_class, first_parting, with_reason
from ssl_core.algorithms.graph.label_propagation.check_mistakes import MISTAKES
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_WIDTHS = np.append(np.geomspace(0.05, 10, 48), 1e3)
_LOOSEST_TOL = 1e-3
_DOUBLINGS = 14
_TIE = 1e-6
_LOST_IN_ROUNDING = 1e-13
_ROUNDS_TO_FOLLOW = 500
_JOININGS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "either": np.maximum,
    "both": np.minimum,
    "mean": lambda a, b: (a + b) / 2,
}


class PropagationFigure(Figure):
    spellings = {
        "sigma": ("width", "bandwidth"),
        "gamma": (),
        "alpha": (),
        "n_neighbors": ("k", "knn", "neighbors", "nneighbours"),
        "max_iter": ("niter", "iters", "iterations", "maxiters", "rounds", "steps"),
        "tol": ("eps", "tolerance"),
    }
    seeds: Sequence[int] = (
        5, 6, 10, 18, 27, 28, 33, 52, 61, 75, 77, 80, 83, 87, 102, 103, 109, 111, 119, 122, 127, 156, 159, 167,
        171, 177, 179, 182, 183, 184, 196, 205, 208, 210, 215, 219, 224, 230, 237, 257,
    )  # fmt: skip
    needed: ClassVar[Mapping[str, str]] = {"alpha": "alpha"}
    mistakes: ClassVar[Sequence[Mistake]] = MISTAKES

    def scenes(self) -> list[Scene]:
        """In units that suit the user's width, so that the weights neither vanish nor all come out alike."""
        unit = self._width({**self.hints, **self.stated}) or 1
        return [replace(scene, points=scene.points * unit) for scene in super().scenes()]

    def readings(self) -> list[Reading]:
        sparse = self._each_of(alpha=self._alphas(), n_neighbors=(8, 5, 10), joining=tuple(_JOININGS))
        full = [{**each, "graph": "full"} for each in self._each_of(alpha=self._alphas())]
        sparse = [{**each, "graph": "knn"} for each in sparse]
        return sparse + full if "n_neighbors" in {**self.hints, **self.stated} else full + sparse

    def _alphas(self) -> Sequence[float]:
        return *self._spelled_out("alpha", 0.01, 1), 0.99, 0.9, 0.8, 0.5

    def _update(self, W: Floats, Y: Floats, reading: Reading) -> tuple[Floats, Floats]:
        """A and B of the round F = A F + B, for a stack of graphs."""
        alpha, mistake, d = reading["alpha"], reading.get("mistake"), degrees(W)
        power = {"rows normalized": 1, "columns normalized": 0}.get(str(mistake), 0.5)
        S = W / d**power / d.transpose(0, 2, 1) ** (1 - power)
        match mistake:
            case "alpha exchanged":
                alpha = 1 - alpha
            case "forgets Y":
                return alpha * S + (1 - alpha) * np.eye(len(Y)), 0 * Y
            case "clamped":
                return alpha * S * ~Y.any(axis=1, keepdims=True), Y
        return alpha * S, (1 - alpha) * Y

    def allows(self, scene: Scene, reading: Reading, result: Ints) -> bool | None:
        if not self._best_fit(scene, reading, result)[1].any():
            return True
        return None if _has_tied_neighbors(scene, reading) else False

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        """D has no inverse root where a point has no edge."""
        return len(widths := self._widths(reading)) == 1 and not _graphs(scene, reading, widths).any(axis=2).all()

    def parting(self, scene: Scene, reading: Reading, steps: Sequence[Ints]) -> Parting:
        width, wrong, limit = self._best_fit(scene, reading, steps[-1])
        Y = _one_hot(scene)
        A, B = self._update(_graphs(scene, reading, np.array([width])), Y, reading)
        course, F = Course(ends=[np.where(wrong, limit.argmax(axis=1), steps[-1])]), Y
        for _ in range(_ROUNDS_TO_FOLLOW):
            # A row of zeros has its largest entry in the first column, and a step may show it so.
            course.moves.append((np.where(scene.labels >= 0, scene.labels, F.argmax(axis=1)), F.argmax(axis=1)))
            F = A[0] @ F + B
        parting = first_parting(steps, course)
        return with_reason(parting, self._numbers(by_class(limit[parting.point])))

    def _numbers(self, scores: list[Text]) -> Text:
        return Text("In line 6 of figure 13.5, its row of F converges to {scores}.", scores=scores)

    def our_settings(self, scene: Scene, reading: Reading, result: Ints) -> Reading:
        return {**reading, "sigma": self._best_fit(scene, reading, result)[0]}

    def remarks(self, reading: Reading) -> list[Text]:
        if self._width(reading):
            return []
        return [Text("Any width of the graph was allowed. With a keyword `sigma`, the check is stricter.")]

    def _width(self, reading: Reading) -> float | None:
        return reading.get("sigma") or (reading.get("gamma") and (2 * reading["gamma"]) ** -0.5)

    def _widths(self, reading: Reading) -> Floats:
        width = self._width(reading)
        return np.array([width]) if width else _WIDTHS * (self._width(self.hints) or 1)

    def _best_fit(self, scene: Scene, reading: Reading, result: Ints) -> tuple[float, Mask, Floats]:
        """The width that explains most of `result`, the points that it does not explain, and F at the limit."""
        widths, Y, rows = self._widths(reading), _one_hot(scene), np.arange(len(scene))
        A, B = self._update(_graphs(scene, reading, widths), Y, reading)
        allowed = np.broadcast_to(Y > 0, (len(widths), *Y.shape)).copy()
        rounds = _too_few_rounds if reading.get("mistake") == "stops early" else _doubled_rounds
        for F, may_stop in rounds(A, B, Y, reading):
            top = F.max(axis=2, keepdims=True)
            allowed |= may_stop[:, None, None] & (top * (1 - _TIE) - _LOST_IN_ROUNDING <= F)
        allowed[:-1] |= allowed[1:]  # The user's width may lie between two of ours.
        wrong = ~(allowed[:, rows, result] & (result >= 0) | allowed.all(axis=2))
        fits = np.flatnonzero(wrong.sum(axis=1) == wrong.sum(axis=1).min())
        best = fits[len(fits) // 2]
        return float(widths[best]), wrong[best], F[best]


def _doubled_rounds(A: Floats, B: Floats, Y: Floats, reading: Reading) -> Iterator[tuple[Floats, Mask]]:
    """F after 1, 2, 4, ... rounds, and on which graphs a run may stop before the next doubling."""
    tol, most = reading.get("tol") or _LOOSEST_TOL, reading.get("max_iter") or np.inf
    power, added = A, np.broadcast_to(B, (len(A), *B.shape))
    F = power @ Y + added
    for doubling in range(1, _DOUBLINGS):
        power, added = power @ power, added + power @ added
        power[power < 1e-150] = 0  # Arithmetic on numbers that underflow is slow.
        before, F = F, power @ Y + added
        yield before, (abs(A @ F + B - F).max(axis=(1, 2)) < tol) | (2**doubling > most)
    for _ in range(_DOUBLINGS):
        power, added = power @ power, added + power @ added
        power[power < 1e-150] = 0
    yield power @ Y + added, np.ones(len(A), bool)


def _too_few_rounds(A: Floats, B: Floats, Y: Floats, reading: Reading) -> Iterator[tuple[Floats, Mask]]:
    """F where a run stops that counts its rounds, or that takes a large change for none."""
    amount, F, goes_on = reading["amount"], np.broadcast_to(Y, (len(A), *Y.shape)), np.ones(len(A), bool)
    for t in range(1, _ROUNDS_TO_FOLLOW):
        before, F = F, A @ F + B
        stops = goes_on & (abs(F - before).max(axis=(1, 2)) < amount if amount < 1 else t == amount)
        if stops.any():
            yield from [(before, stops)] * (amount < 1) + [(F, stops)]
        if not (goes_on := goes_on & ~stops).any():
            return


def _graphs(scene: Scene, reading: Reading, widths: Floats) -> Floats:
    """(13.11) at each width."""
    squared, mistake, sigma = _squared(scene), str(reading.get("mistake")), widths[:, None, None]
    below = {"no 2 in the width": sigma**2, "width not squared": 2 * sigma}.get(mistake, 2 * sigma**2)
    W = np.exp(-(np.sqrt(squared) if mistake == "distance not squared" else squared) / below)
    W[W < 1e-300] = 0
    if reading["graph"] != "full":
        W *= squared.argsort(axis=1).argsort(axis=1) < reading["n_neighbors"]
        W = _JOININGS[reading["joining"]](W, W.transpose(0, 2, 1))
    return W + np.eye(len(scene)) if mistake == "diagonal kept" else W


def _has_tied_neighbors(scene: Scene, reading: Reading) -> bool:
    """Then the nearest neighbors, and so the graph, are a matter of choice."""
    if reading["graph"] == "full":
        return False
    ranked, k = np.sort(_squared(scene), axis=1), reading["n_neighbors"]
    return not ranked.all() or (k < len(scene) - 1 and bool(np.isclose(ranked[:, k - 1], ranked[:, k]).any()))


def _squared(scene: Scene) -> Floats:
    return cdist(scene.points, scene.points, "sqeuclidean") + np.diag(np.full(len(scene), np.inf))


def degrees(W: Floats) -> Floats:
    return np.where(W.any(axis=2, keepdims=True), W.sum(axis=2, keepdims=True), 1)


def _one_hot(scene: Scene) -> Floats:
    return 1.0 * (scene.labels[:, None] == np.arange(len(scene.classes)))
