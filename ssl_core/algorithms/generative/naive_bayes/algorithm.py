"""Semi-supervised naive Bayes on discrete features or word counts (exercise 13.2)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from ssl_core.algorithms.generative.em import EMClassifier
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.algorithms.generative.naive_bayes import narration
from ssl_core.algorithms.generative.naive_bayes.binning import FIRST_BLUR, Binning, Histograms, usual_bins
from ssl_core.algorithms.generative.naive_bayes.word_counts import WordShares, smoothing_for
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO
from ssl_core.steps import Steps
from ssl_core.text import Text


@dataclass(eq=False, repr=False)
class NaiveBayesEM(EMClassifier):
    """Naive Bayes on discrete or binned features, fitted to labeled and unlabeled points by EM.

    `fit(X, y, categorical=mask)` marks the columns that hold category numbers. Those are counted as they are, and a
    category that the fit did not see is ignored by `predict`. Other columns are cut into bins of equal width, or get
    a bin per value if they have no more values than bins. The first model blurs each label over nearby bins, since
    a lone label would otherwise say nothing of the points just beside it.

    Parameters
    ----------
    bins : int or "auto", default="auto"
        Bins per numeric column. "auto" is the cube root of the number of points (at least one per class, at most 12),
        or a bin per value for a column of up to 12 values that occur four times each on average.
    smoothing : float or "auto", default="auto"
        Added to every count; 1 is the Laplacian correction. "auto" is the share of the points that have a label,
        since a prior that outweighs the few labels lets one class swallow another.
    tol, max_iter
        As for `GaussianMixtureEM`, but `tol` is 1e-4 by default.
    model : {"binned", "multinomial"}, default="binned"
        With "multinomial" (Nigam et al. 2000), `X` holds counts of words, dense or sparse. There are no bins, and
        "auto" smoothing is the least of 1, 5% of a word's mean count in a class, and the square of the mean entry
        that is not 0. Each M step is scikit-learn's `MultinomialNB` with γ as the weights.

    Attributes
    ----------
    transduction_, weights_, n_iter_
        As for `GaussianMixtureEM`.
    bin_edges_ : list of ndarray of shape (bins + 1,)
    histograms_ : list of ndarray of shape (n_classes, bins)
        For each column, p(bin | class).
    feature_log_prob_ : ndarray of shape (n_classes, n_features)
        In the multinomial model, ln p(word | class), in place of the two above.
    smoothing_ : float
        The smoothing that was used.
    log_likelihoods_ : ndarray of shape (n_iter_,)
        After each round, with the smoothing's penalty. It never falls.
        The penalty is `smoothing_` times the sum, over all bars, of ln (a flat histogram's bar / this bar).
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)

    bins: int | str | None = AUTO
    smoothing: float | str | None = AUTO
    tol: float = 1e-4
    max_iter: int = 300
    model: str = "binned"

    def fit(self, X: Any, y: Any = None, *, categorical: Any = None, **others: Any) -> Self:
        return super().fit(X, y, categorical=categorical, **others)

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        if self.model == "multinomial":
            points, n_classes = self._all_points(X), len(self.classes_)
            self.smoothing_ = float(self._choose("smoothing", lambda: smoothing_for(points, n_classes)))
        else:
            self.smoothing_ = float(self._choose("smoothing", lambda: (codes >= 0).mean()))
            self.bins_ = self._choose("bins", lambda: usual_bins(len(X), len(self.classes_)))

    def _steps(self, X: Floats, codes: Ints, categorical: Any = None) -> Steps:
        return self._on_words(X, codes) if self.model == "multinomial" else self._on_bins(X, codes, categorical)

    def _on_words(self, X: Any, codes: Ints) -> Steps:
        N = len(self.classes_)

        def counted(gamma: Floats) -> Mixture:
            return Mixture(gamma.sum(axis=0) / gamma.sum(), np.eye(N), WordShares.of(gamma.T @ X, self.smoothing_))

        model = counted((codes[:, None] == np.arange(N)).astype(float))  # 12
        gamma, LL = model.expect(X, codes)  # 4, 5, 13
        tell, history = narration.WordNarrator(codes, model, LL), [LL]
        yield lambda: tell.start("start words")
        while self._is_rising(history, len(codes)):  # 3, 10
            yield from tell.expect(gamma)
            model = counted(gamma)  # 7, 14, 9
            gamma, LL = model.expect(X, codes)  # 4, 5, 13
            history.append(LL)
            yield from tell.maximize(model, LL, "maximize words")
        self.feature_log_prob_ = model.densities.log_shares
        return (yield from self._finish(tell, model, gamma, history))  # 11

    def _on_bins(self, X: Floats, codes: Ints, categorical: Any) -> Steps:
        N = len(self.classes_)
        bins = None if "bins" in self.chosen_ else self.bins_
        binning = Binning.of(X, narration.checked_mask(categorical, X), bins, N)  # 1
        in_bin = binning.indicators(X)
        by_bin = in_bin.T
        gamma = (codes[:, None] == np.arange(N)).astype(float)
        l_i = gamma.sum(axis=0)
        model = self._smoothed(binning, binning.blurred((by_bin @ gamma).T, FIRST_BLUR / np.sqrt(l_i)), l_i)  # 2
        gamma, LL = model.expect(in_bin, codes)  # 4-6
        tell, history = narration.Narrator(codes, model, LL), [LL]
        yield tell.bins
        yield tell.start
        while self._is_rising(history, len(X)):  # 3, 10
            yield from tell.expect(gamma)
            model = self._smoothed(binning, (by_bin @ gamma).T, gamma.sum(axis=0))  # 7-9
            gamma, LL = model.expect(in_bin, codes)  # 4-6
            history.append(LL)
            yield from tell.maximize(model, LL)
        self.bin_edges_, self.histograms_ = binning.edges, model.densities.by_column()
        return (yield from self._finish(tell, model, gamma, history))  # 11

    def _smoothed(self, binning: Binning, counts: Floats, totals: Floats) -> Mixture:
        smoothing, n_bins = self.smoothing_, binning.sizes.repeat(binning.sizes)
        log_beta = np.log(counts + smoothing) - np.log(totals[:, None] + smoothing * n_bins)
        return Mixture(totals / totals.sum(), np.eye(len(totals)), Histograms(binning, log_beta, smoothing))

    def _takes_sparse(self) -> bool:
        return self.model == "multinomial"

    def _sparse_refusal(self) -> Text:
        return narration.USE_MULTINOMIAL

    def _as_points(self, X: Any, reset: bool) -> Any:
        X = super()._as_points(X, reset)
        if self.model == "multinomial" and X.min() < 0:
            raise narration.negative_counts()
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.classifier_tags.poor_score = self.model == "multinomial"
        return tags
