"""meanS3VM by alternating optimization (Li, Kwok and Zhou 2009)."""

from collections.abc import Generator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.means3vm_guide import GUIDE
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import Classifier
from ssl_core.fields import KernelField, LinearField, squared_distances
from ssl_core.solvers.label_means import push_means_apart
from ssl_core.solvers.svm import MOST_KERNEL_POINTS, Svm, default_gamma
from ssl_core.steps import CLEAR, Centers, Event, Step, Steps
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_MOST_LABELED = 2000
_MOST_ROUNDS = 200


class _Kernel:
    """Functions f = Σ a k(x, ·) + b on fixed points. The linear kernel sees them with a total variance of 1."""

    def __init__(self, X: Floats, kernel: str, gamma: float | None) -> None:
        self._X = X.copy()
        self.gamma = (gamma or default_gamma(X)) if kernel == "rbf" else None
        self._origin = X[0] + (X - X[0]).mean(axis=0)
        self.unit = 1.0 if self.gamma else default_gamma(X) ** -0.5
        self.points = (X - self._origin) / self.unit
        self._matrix = np.exp(-np.minimum(self.gamma * squared_distances(X, X), 100)) if self.gamma else None

    def in_words(self) -> dict[str, Any]:
        """What the formulas multiply |w|² by, so that they hold on the points as they are shown, and why."""
        if self.gamma:
            return {"scale": 1, "units": Text("|w| is measured in the kernel's feature space.")}
        scale = self.unit**2
        return {"scale": scale, "units": Text("|w|^2^ is weighed by the total variance, {scale}.", scale=scale)}

    def among(self, rows: Ints) -> Floats:
        return self.points[rows] @ self.points[rows].T if self._matrix is None else self._matrix[np.ix_(rows, rows)]

    def times(self, a: Floats) -> Floats:
        return self.points @ (self.points.T @ a) if self._matrix is None else self._matrix @ a

    def field(self, a: Floats, bias: Floats | float) -> LinearField | KernelField:
        if self.gamma:
            return KernelField(self._X, a, bias, self.gamma)
        weights = self.points.T @ a / self.unit
        return LinearField(weights, bias - self._origin @ weights)


class MeanS3VM(Classifier):
    """A semi-supervised SVM that sees the unlabeled points only through two estimated class means.

    It minimizes ½|w|² + C1 Σ hinge − C2 ρ subject to f(m⁺) ≥ ρ and f(m⁻) ≤ −ρ, alternating between the model and the
    split of the unlabeled points into parts of fixed sizes, whose means in feature space are m⁺ and m⁻. This agrees
    with the abstract of Li, Kwok and Zhou (2009), but has not been checked against their equations. More than two
    classes are fitted one against the rest.

    Parameters
    ----------
    c_labeled : float, default=10.0
        C1, the cost of the labeled points' slack.
    c_means : float, default=10.0
        C2, the reward for the margin between the means.
    kernel : {"linear", "rbf"}, default="linear"
        With the linear kernel |w|² is multiplied by the total variance, so the costs mean the same at any scale.
    gamma : float, optional
        The RBF kernel is exp(−γ d²). By default γ is one over the total variance.
    positive_share : float, optional
        With two classes, the share of the unlabeled points in the second. By default, its share of the labels.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of every point.
    """

    guide = GUIDE

    def __init__(
        self,
        c_labeled: float = 10.0,
        c_means: float = 10.0,
        kernel: str = "linear",
        gamma: float | None = None,
        positive_share: float | None = None,
    ) -> None:
        self.c_labeled = c_labeled
        self.c_means = c_means
        self.kernel = kernel
        self.gamma = gamma
        self.positive_share = positive_share

    def _check(self, X: Floats, codes: Ints) -> None:
        sides.check_share(self.positive_share, len(self.classes_))
        if self.kernel == "rbf":
            self._refuse_above(MOST_KERNEL_POINTS, X, Text("The linear kernel takes far more."))
        if (codes >= 0).sum() > _MOST_LABELED:
            raise InputError(
                "meanS3VM takes at most {limit} labeled points, and there are {n}. TSVM takes more.",
                limit=_MOST_LABELED,
                n=(codes >= 0).sum(),
            )

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        kernel, n_classes = _Kernel(X, self.kernel, self.gamma), len(self.classes_)
        fits = []
        for c, y in zip(sides.positive_classes(n_classes), sides.targets(codes, n_classes).T, strict=True):
            fits.append((yield from self._separate(X, codes, kernel, y, sides.pair(c, n_classes))))
        a, bias, supervised = (np.stack(parts, axis=-1) for parts in zip(*fits, strict=True))
        self._field = kernel.field(a, bias)
        f = kernel.times(a) + bias
        labels = sides.winners(codes, f)
        yield lambda: Step(
            "done",
            {"changed": (labels != sides.winners(codes, supervised)).sum()},
            labels=labels,
            confidence=sides.leads(f),
            field=self._field,
            centers=None if n_classes == 2 else CLEAR,
        )
        return labels

    def _separate(
        self, X: Floats, codes: Ints, kernel: _Kernel, y: Floats, pair: tuple[int, int]
    ) -> Generator[Event, None, tuple[Floats, float, Floats]]:
        """One class against the other side: the coefficients, the bias, and the supervised SVM's scores."""
        labeled, unlabeled = np.flatnonzero(y), np.flatnonzero(y == 0)
        among_labeled, svm = kernel.among(labeled), Svm(kernel.points[labeled], kernel.gamma)
        scores, a = svm.solve(y[labeled], np.full(len(labeled), self.c_labeled)), np.zeros(len(y))
        a[labeled] = svm.duals()
        bias = float(np.mean(scores - among_labeled @ a[labeled]))
        f = supervised = kernel.times(a) + bias
        say, settled = {"c": pair[1], "labeled": len(labeled), **kernel.in_words()}, svm.converged

        def field() -> LinearField | KernelField:
            return replace(kernel.field(a, bias), classes=pair)

        def show_parts(key: str, **say: int) -> Step:
            means = CLEAR if kernel.gamma else Centers(averages.T @ X, pair[::-1], joined=True)
            return Step(key, say, labels=sides.as_labels(codes, top, pair), centers=means)

        yield lambda: Step("start", say, labels=codes, field=field(), centers=CLEAR)
        if len(unlabeled) < 2:
            return a, bias, supervised

        share = self.positive_share or np.mean(y[labeled] > 0)
        n_top = int(np.clip(round(share * len(unlabeled)), 1, len(unlabeled) - 1))
        seen: set[bytes] = set()
        top: Mask = np.zeros(len(y), dtype=bool)
        for _ in range(_MOST_ROUNDS):
            before, top = top, np.zeros(len(y), dtype=bool)
            top[unlabeled[np.argpartition(-f[unlabeled], n_top)[:n_top]]] = True
            if (parts := np.packbits(top).tobytes()) in seen:
                yield Step("repeat")
                break
            averages = np.column_stack([top / n_top, ((y == 0) & ~top) / (len(unlabeled) - n_top)])
            if seen:
                yield lambda: show_parts("resplit", pairs=int((top & ~before).sum()))
            else:
                yield lambda: show_parts("split", c=pair[1], top=n_top, bottom=len(unlabeled) - n_top)
            seen.add(parts)

            to_means = kernel.times(averages)
            gram = np.block([[among_labeled, to_means[labeled]], [to_means[labeled].T, averages.T @ to_means]])
            fit = push_means_apart(gram, y[labeled], self.c_labeled, self.c_means)
            a, bias, settled = averages @ fit.duals[-2:], fit.bias, fit.converged
            a[labeled] = fit.duals[:-2]
            f = kernel.times(a) + bias
            yield lambda: Step(
                "push",
                {"rho": fit.rho, "objective": fit.objective, **kernel.in_words()},
                field=field(),
                metrics={"objective": fit.objective, "gap": f @ averages @ [1, -1] * kernel.unit / (fit.norm or 1.0)},
            )
        else:
            settled = False
        if not settled:
            self.converged_ = False
            self._warn(Text("The means did not settle. Try lower costs."))
        return a, bias, supervised

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        frame = log[index]
        assert frame.field is not None
        scores = frame.field.scores(log.X)
        if frame.key == "done" and scores.shape[1] > 2:
            return [sides.verdict(scores[point])]
        c, f = (frame.field.classes or (0, 1))[1], scores[:, 1]
        if frame.key == "done":
            reasons = [sides.verdict(scores[point])]
        else:
            reasons = [Text("Its score for class {c:class} is f = {f}.", c=c, f=float(f[point]))]
        splits = [entry.say for entry in log.entries[: index + 1] if entry.key == "split" and entry.say["c"] == c]
        if splits and log.given[point] < 0:
            reasons.append(
                Text(
                    "That ranks {rank} among the unlabeled points; a split gives the top {top} to the mean of "
                    "{c:class}.",
                    rank=1 + (f[log.given < 0] > f[point]).sum(),
                    top=splits[0]["top"],
                    c=c,
                )
            )
        return reasons
