"""Semi-supervised naive Bayes on discrete features (exercise 13.2)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ssl_core.algorithms.generative.binning import Binning
from ssl_core.algorithms.generative.em import LIKELIHOOD_CHART, STOPPING, EMClassifier, Mixture, shared_steps
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.params import Number
from ssl_core.recording import Recording
from ssl_core.steps import Cells, Step, Steps
from ssl_core.text import InputError, Text

_FIRST_BLUR = 0.2


@dataclass(frozen=True, eq=False)
class Histograms:
    """ln β, of shape (classes, all columns' bins)."""

    binning: Binning
    log_shares: Floats
    penalty: float

    def prepare(self, X: Floats) -> csr_array:
        return self.binning.indicators(X)

    def log_densities(self, indicators: csr_array) -> Floats:
        return indicators @ self.log_shares.T

    def by_column(self) -> list[Floats]:
        return self.binning.by_column(np.exp(self.log_shares))


def _categorical_mask(categorical: Any, X: Floats) -> Mask:
    mask = np.zeros(X.shape[1], bool) if categorical is None else np.asarray(categorical)
    if mask.dtype != bool or mask.shape != (X.shape[1],):
        raise InputError("categorical must hold True or False for each of the {n} columns.", n=X.shape[1])
    for column in np.flatnonzero(mask):
        if (X[:, column] % 1).any():
            raise InputError("Column {n} is marked categorical, so it must hold whole numbers.", n=column + 1)
    return mask


class NaiveBayesEM(EMClassifier):
    """Naive Bayes on discrete or binned features, fitted to labeled and unlabeled points by EM.

    `fit(X, y, categorical=mask)` marks the columns that hold category numbers. Those are counted as they are, and a
    category that the fit did not see is ignored by `predict`. Other columns are cut into bins of equal width, or get
    a bin per value if they have no more values than bins. The first model blurs each label over nearby bins, since
    a lone label would otherwise say nothing of the points just beside it.

    Parameters
    ----------
    bins : int or None, default=None
        Bins per numeric column. None is the cube root of the number of points (at least one per class, at most 12),
        or a bin per value for a column of up to 12 values that occur four times each on average.
    smoothing : float or None, default=None
        Added to every count; 1 is the Laplacian correction. None is the share of the points that have a label, since
        a prior that outweighs the few labels lets one class swallow another.
    tol : float, default=1e-4
        Stop when a round gains no more than this much log-likelihood per point.
    max_iter : int, default=300
        The most rounds.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given label, or else the likeliest class.
    weights_ : ndarray of shape (n_classes,)
    bin_edges_ : list of ndarray of shape (bins + 1,)
    histograms_ : list of ndarray of shape (n_classes, bins)
        For each column, p(bin | class).
    smoothing_ : float
        The smoothing that was used.
    log_likelihoods_ : ndarray of shape (n_iter_,)
        After each round, with the smoothing's penalty. It never falls.
        The penalty is `smoothing_` times the sum, over all bars, of ln (a flat histogram's bar / this bar).
    n_iter_ : int
    """

    guide = Guide(
        name="naive-bayes",
        title="Naive Bayes EM",
        family=Family.GENERATIVE,
        summary="Each class has a histogram per feature. EM guesses the missing labels softly, then counts again.",
        assumption="Within a class, the features are independent.",
        fails="When features depend on each other within a class, EM explains that instead of the classes. "
        "With only two features, many histograms fit equally well, and the classes can drift.",
        limits="Up to 50 million values (points × features).",
        citation="Nigam, McCallum, Thrun and Mitchell 2000; exercise 13.2",
        baseline="naive Bayes",
        example=Example("two-views", {"points": 200}),
        pseudocode=(
            "cut each numeric feature into bins",
            "count the labels, blurred over near bins",
            "repeat",
            "  E: for each point x~j~ and class i",
            "    labeled: γ~ji~ = 1 for its class, else 0",
            "    unlabeled: γ~ji~ ∝ α~i~ Π~f~ β~if~(bin of x~j~)",
            "  M: for each class i",
            "    β~if~ = its γ-weighted bars, smoothed",
            "    α~i~ = its share of all γ",
            "until LL stops rising",
            "give each point its likeliest class",
        ),
        steps={
            "bins": StepKind(
                "bins",
                (1,),
                "The model sees only the bin or category that a point has in each feature: "
                "{bins} in all, over {features} {features:feature|features}.",
                Level.ROUND,
            ),
            "start": StepKind(
                "first model",
                (2,),
                "Count the {labeled} labels, each blurred over nearby bins with weights w, then smooth the bars. "
                "The penalized log-likelihood LL is {ll:,.1f}.",
                Level.ROUND,
                notable=True,
                formula=r"\beta_{if}(k)\propto $smoothing+\sum_{y_j=i}w_{jf}(k),\quad\sum_k w_{jf}(k)=1",
            ),
            "maximize": StepKind(
                "M step",
                (7, 8, 9),
                "M step {round}: count again, each point by its γ. "
                "Bars change by up to {change:.2g}; LL goes from {before:,.2f} to {ll:,.2f}.",
                Level.ROUND,
                formula=r"\beta_{if}(k)\propto $smoothing+\sum_{x_{jf}=k}\gamma_{ji}",
            ),
            **shared_steps(expect=(4, 5, 6), expect_labeled=(4, 5), end=(10, 11)),
        },
        params=(
            Number(
                "bins",
                "Bins",
                "How many bins each numeric feature is cut into. Automatic takes more as there are more points.",
                slider=(2, 20),
                integer=True,
                auto=True,
                at_least=2,
                at_most=1000,
            ),
            Number(
                "smoothing",
                "Smoothing",
                "Added to every count, so that an empty bin rules no class out. Automatic is the labeled share.",
                slider=(0.001, 10),
                auto=True,
                log=True,
                above=0,
                at_most=1e6,  # Past this, rounding in the penalty makes the likelihood dip.
            ),
            *STOPPING,
        ),
        charts=(LIKELIHOOD_CHART,),
        inputs=("categorical",),
    )

    def __init__(
        self, bins: int | None = None, smoothing: float | None = None, tol: float = 1e-4, max_iter: int = 300
    ) -> None:
        self.bins = bins
        self.smoothing = smoothing
        self.tol = tol
        self.max_iter = max_iter

    def _steps(self, X: Floats, codes: Ints, categorical: Any = None) -> Steps:
        n_classes = len(self.classes_)
        binning = Binning.of(X, _categorical_mask(categorical, X), self.bins, n_classes)
        indicators, sizes = binning.indicators(X), binning.sizes
        self.smoothing_ = smoothing = float(self.smoothing or (codes >= 0).mean())
        by_bin, column_size = indicators.T, np.repeat(sizes, sizes)
        empty = Cells(binning.edges, [np.zeros((n_classes, size)) for size in sizes]) if len(sizes) == 2 else None
        yield Step("bins", {"bins": sizes.sum(), "features": len(sizes)}, cells=empty)

        def model_of(counts: Floats, totals: Floats) -> Mixture:
            log_shares = np.log(counts + smoothing) - np.log(totals[:, None] + smoothing * column_size)
            # Smoothing is the MAP estimate under this penalty, which is zero for flat histograms.
            penalty = smoothing * (log_shares + np.log(column_size)).sum()
            return Mixture(totals / totals.sum(), np.eye(n_classes), Histograms(binning, log_shares, penalty))

        def maximize(gamma: Floats, _: Mixture) -> Mixture:
            return model_of((by_bin @ gamma).T, gamma.sum(axis=0))

        # Counts do not know that bins have neighbors, so a lone label would say nothing of the point just beside it.
        labels_alone = (codes[:, None] == np.arange(n_classes)).astype(float)
        n_labels = labels_alone.sum(axis=0)
        first = model_of(binning.blurred((by_bin @ labels_alone).T, _FIRST_BLUR / np.sqrt(n_labels)), n_labels)
        return (yield from self._climb(indicators, codes, first, maximize))

    def _keep(self, result: Ints) -> None:
        super()._keep(result)
        self.bin_edges_ = self._field.densities.binning.edges
        self.histograms_ = self._field.densities.by_column()

    def _marks(self, model: Mixture) -> dict[str, Any]:
        edges = model.densities.binning.edges
        return {"cells": Cells(edges, model.densities.by_column())} if len(edges) == 2 else {}

    def _first_facts(self, model: Mixture, n_labeled: int) -> dict[str, Any]:
        return {"smoothing": self.smoothing_}

    def _facts(self, model: Mixture, before: Mixture) -> dict[str, Any]:
        change = np.abs(np.exp(model.densities.log_shares) - np.exp(before.densities.log_shares)).max()
        return {"change": change, "smoothing": self.smoothing_}

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        reasons = super().explain(log, index, point)
        if log[index].key in ("start", "expect first"):
            blur = Text(
                "These first bars blur each label by a bell curve, whose deviation is {blur:.0%} of the range over "
                "the root of its class's label count. Categories get the Laplacian correction instead.",
                blur=_FIRST_BLUR,
            )
            reasons.append(blur)
        return reasons

    @staticmethod
    def _evidence(model: Mixture, x: Floats, given: int) -> list[Text]:
        best, second = np.argsort(-model.scores(x)[0], kind="stable")[:2]
        logs = model.densities.log_shares[:, model.densities.prepare(x).indices]

        def compared(values: Floats) -> list[Text]:
            return [Text("{value} for {c:class}", value=values[c], c=c) for c in (best, second)]

        bars = [
            Text("The bars β of its bin in feature {f}: {values}.", f=f + 1, values=compared(np.exp(logs[:, f])))
            for f in np.argsort(-np.abs(logs[best] - logs[second]), kind="stable")[:3]
        ]
        return [Text("The weights α, which the bars multiply: {values}.", values=compared(model.weights)), *bars]
