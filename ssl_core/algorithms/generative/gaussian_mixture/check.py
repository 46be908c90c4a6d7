"""(13.5) to (13.8) leave open the start, when to stop, and a small regularizer."""

from collections.abc import Iterator, Sequence

import numpy as np

from ssl_core.algorithms.check import Figure, Mistake, Parting, Reading, by_class, contrast, with_reason
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_MOST_ROUNDS = 200
_SETTLED = 1e-4
"""The largest change of a γ in the last round."""
_NEAR_TIE = 0.25
"""Classes whose ln γ are this close may change places through a regularizer, or a stop a little sooner."""
_ENOUGH_ROUNDS = 10

_MISTAKES = (
    Mistake("no mixing weights", Text("all classes weigh the same, as when (13.5) lacks αi")),
    Mistake("no determinant", Text("the density in (13.5) lacks the factor 1 / |Σ|^1/2^")),
    Mistake("no half", Text("the density in (13.5) lacks the 1/2 in its exponent")),
    Mistake("hard", Text("each point counts for its likeliest class alone, in place of the shares γ of (13.5)")),
    Mistake(
        "labels not held",
        Text("labeled points get their γ from (13.5), but (13.6) to (13.8) count each for its own class"),
    ),
    Mistake("labels left out", Text("(13.6) to (13.8) leave out the labeled points")),
    Mistake(
        "labels only",
        Text("the model comes from the labeled points alone, without the sums over γ in (13.6) to (13.8)"),
    ),
    Mistake(
        "covariance over m", Text("(13.7) divides by the number of all points, in place of the class's share of them")
    ),
    Mistake("diagonal", Text("(13.7) keeps only the diagonal of each covariance")),
    Mistake("weights without labels", Text("(13.8) leaves out the number of labeled points, li")),
    Mistake("weights stay", Text("(13.8) is missing, so each αi stays the class's share of the labels")),
    Mistake("stops early", Text("the rounds end long before (13.6) to (13.8) have converged"), amounts=(1, 2)),
)


class MixtureFigure(Figure):
    """The scenes have so many labels that EM comes to the same end from any start, and soon."""

    spellings = {"max_iter": ("niter", "iters", "iterations", "maxiters", "rounds", "epochs")}
    seeds = (1, 12, 13, 26, 40, 47, 56, 67, 102, 105)
    mistakes = _MISTAKES

    def scenes(self) -> list[Scene]:
        return [_scene(seed) for seed in self.seeds]

    def allows(self, scene: Scene, reading: Reading, result: Ints) -> bool:
        return any(not _wrong(scene, ln_p, result).any() for ln_p, _ in _ends(scene, reading, result))

    def doubt(self) -> Text | None:
        if self.stated.get("max_iter", np.inf) < _ENOUGH_ROUNDS:
            return Text("After so few rounds, the result still depends on the start. Allow more.")
        return None

    def is_guess(self, reading: Reading) -> bool:
        return self.doubt() is not None

    def parting(self, scene: Scene, reading: Reading, steps: Sequence[Ints]) -> Parting:
        """Earlier steps depend on the start, so only the last can be judged."""
        result, (ln_p, alpha) = steps[-1], next(_ends(scene, reading, steps[-1]))
        gamma = _shares(ln_p)
        i = int(np.where(_wrong(scene, ln_p, result), gamma.max(axis=1), 0).argmax())
        parting = contrast(len(steps) - 1, result, gamma.argmax(axis=1), np.arange(len(scene)) == i, is_end=True)
        why = Text(
            "Where (13.6) to (13.8) converge, α is {alpha}, and by (13.5) its γ is {gamma}.",
            alpha=by_class(alpha),
            gamma=by_class(gamma[i]),
        )
        return with_reason(parting, why)._replace(when="by")

    def our_settings(self, scene: Scene, reading: Reading, result: Ints) -> Reading:
        return {"prior": 0.0, "covariance": reading.get("covariance", "full")}


def _scene(seed: int) -> Scene:
    """Unequal, slanted classes that overlap. Their labels lie to one side, and do not tell their sizes."""
    random, k = np.random.default_rng(seed), 2 + (seed % 4 == 3)
    size = 60 + 12 * (seed % 11)
    truth = random.permutation(np.repeat(np.arange(k), random.permutation([2 * size // 3, size // 4, size // 3][:k])))
    points, labels = np.empty((len(truth), 2)), np.full(len(truth), -1)
    angle = random.uniform(0, 2 * np.pi)
    for c in range(k):
        rows, turn = np.flatnonzero(truth == c), angle + 2 * np.pi * c / k
        noise = random.normal(size=(len(rows), 2))
        shape = random.uniform((2.5, 1.2), (4.5, 2))[:, None] * np.linalg.qr(random.normal(size=(2, 2)))[0]
        points[rows] = noise @ shape + 2.5 * np.array([np.cos(turn), np.sin(turn)])
        leaning = noise[:, seed % 2] + 1.5 * random.normal(size=len(rows))
        labels[rows[leaning.argsort()[: min(len(rows) - 3, size // (6, 9, 7)[c])]]] = c
    return Scene(points.round(3), labels, truth, classes=tuple("ABC"[:k]), title="overlap")


def _wrong(scene: Scene, ln_p: Floats, result: Ints) -> Mask:
    """A labeled point may come back with its label or with the model's guess."""
    is_likeliest = (ln_p[np.arange(len(scene)), result] > ln_p.max(axis=1) - _NEAR_TIE) & (result >= 0)
    return ~is_likeliest & (scene.labels < 0)


def _ends(scene: Scene, reading: Reading, result: Ints) -> Iterator[tuple[Floats, Floats]]:
    """ln αi p(x | μi, Σi) and α at the end of EM, started from the labels and then from the user's result."""
    mistake, classes = reading.get("mistake"), np.arange(len(scene.classes))
    given, Dl = 1.0 * (scene.labels[:, None] == classes), scene.labels[:, None] >= 0
    rounds = {"labels only": 0, "stops early": reading.get("amount")}.get(str(mistake), _MOST_ROUNDS)
    for gamma in [given, np.where(Dl, given, result[:, None] == classes)][: 1 + (rounds == _MOST_ROUNDS)]:
        ln_p, alpha = _fitted(scene, gamma, reading)
        for t in range(rounds or 0):
            before, gamma = (
                gamma,
                1.0 * (ln_p.argmax(axis=1)[:, None] == classes) if mistake == "hard" else _shares(ln_p),
            )
            if mistake != "labels not held":
                gamma = np.where(Dl, given * (mistake != "labels left out"), gamma)
            ln_p, alpha = _fitted(scene, gamma, reading)
            # Without the labels EM creeps, and the user's may stop anywhere on the way.
            if mistake in ("labels not held", "labels left out") and t >= _ENOUGH_ROUNDS - 1:
                yield ln_p, alpha
            if abs(gamma - before).max() < _SETTLED:
                break
        yield ln_p, alpha


def _fitted(scene: Scene, gamma: Floats, reading: Reading) -> tuple[Floats, Floats]:
    """(13.6) to (13.8), and the numerator of (13.5) as its logarithm."""
    X, mistake, totals = scene.points, reading.get("mistake"), gamma.sum(axis=0) + 1e-12
    offsets = X - (gamma.T @ X / totals[:, None])[:, None]
    scatter = (offsets * gamma.T[:, :, None]).transpose(0, 2, 1) @ offsets
    Sigma = scatter / (len(X) if mistake == "covariance over m" else totals[:, None, None]) + 1e-6 * np.eye(2)
    if mistake == "diagonal" or reading.get("covariance") == "diagonal":
        Sigma *= np.eye(2)
    elif reading.get("covariance") == "round":
        Sigma = np.trace(Sigma, axis1=1, axis2=2)[:, None, None] / 2 * np.eye(2)
    match mistake:
        case "no mixing weights":
            totals = np.ones(len(totals))
        case "weights stay":
            totals = gamma[scene.labels >= 0].sum(axis=0)
        case "weights without labels" if gamma[scene.labels < 0].any():
            totals = gamma[scene.labels < 0].sum(axis=0) + 1e-12
    alpha = totals / totals.sum()
    squared = (offsets @ np.linalg.inv(Sigma) * offsets).sum(axis=2).T * (2 if mistake == "no half" else 1)
    return np.log(alpha) - (squared + np.log(np.linalg.det(Sigma)) * (mistake != "no determinant")) / 2, alpha


def _shares(ln_p: Floats) -> Floats:
    p = np.exp(ln_p - ln_p.max(axis=1, keepdims=True))
    return p / p.sum(axis=1, keepdims=True)
