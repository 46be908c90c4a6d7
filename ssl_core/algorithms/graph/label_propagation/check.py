"""Figure 13.5 leaves open the graph, its width, ties, and when F has converged."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from ssl_core.algorithms.check import Course, Figure, Parting, Reading, first_parting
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
        return 0.99, 0.9, 0.8, 0.5

    def _update(self, W: Floats, Y: Floats, alpha: float) -> tuple[Floats, Floats]:
        """A and B of the round F = A F + B, for a stack of graphs."""
        roots = np.sqrt(degrees(W))
        return alpha * W / roots / roots.transpose(0, 2, 1), (1 - alpha) * Y

    def allows(self, scene: Scene, reading: Reading, result: Ints) -> bool:
        return not self._best_fit(scene, reading, result)[1].any()

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        """D has no inverse root where a point has no edge."""
        return len(widths := self._widths(reading)) == 1 and not _graphs(scene, reading, widths).any(axis=2).all()

    def parting(self, scene: Scene, reading: Reading, steps: Sequence[Ints]) -> Parting:
        width, wrong, limit = self._best_fit(scene, reading, steps[-1])
        Y = _one_hot(scene)
        A, B = self._update(_graphs(scene, reading, np.array([width])), Y, reading["alpha"])
        course, F = Course(ends=[np.where(wrong, limit, steps[-1])]), Y
        for _ in range(_ROUNDS_TO_FOLLOW):
            # A row of zeros has its largest entry in the first column, and a step may show it so.
            course.moves.append((np.where(scene.labels >= 0, scene.labels, F.argmax(axis=1)), F.argmax(axis=1)))
            F = A[0] @ F + B
        return first_parting(steps, course)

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

    def _best_fit(self, scene: Scene, reading: Reading, result: Ints) -> tuple[float, Mask, Ints]:
        """The width that explains most of `result`, the points that it does not explain, and the limit's classes."""
        widths, Y, rows = self._widths(reading), _one_hot(scene), np.arange(len(scene))
        A, B = self._update(_graphs(scene, reading, widths), Y, reading["alpha"])
        allowed = np.broadcast_to(Y > 0, (len(widths), *Y.shape)).copy()
        for F, may_stop in _doubled_rounds(A, B, Y, reading):
            top = F.max(axis=2, keepdims=True)
            allowed |= may_stop[:, None, None] & (top * (1 - _TIE) - _LOST_IN_ROUNDING <= F)
        allowed[:-1] |= allowed[1:]  # The user's width may lie between two of ours.
        wrong = ~(allowed[:, rows, result] & (result >= 0) | allowed.all(axis=2))
        wrong &= not _has_tied_neighbors(scene, reading)
        fits = np.flatnonzero(wrong.sum(axis=1) == wrong.sum(axis=1).min())
        best = fits[len(fits) // 2]
        return float(widths[best]), wrong[best], F[best].argmax(axis=1)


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


def _graphs(scene: Scene, reading: Reading, widths: Floats) -> Floats:
    """(13.11) at each width."""
    squared = _squared(scene)
    W = np.exp(-squared / (2 * widths[:, None, None] ** 2))
    W[W < 1e-300] = 0
    if reading["graph"] == "full":
        return W
    W *= squared.argsort(axis=1).argsort(axis=1) < reading["n_neighbors"]
    return _JOININGS[reading["joining"]](W, W.transpose(0, 2, 1))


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
