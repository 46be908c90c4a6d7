"""Semi-supervised naive Bayes on discrete features or word counts (exercise 13.2)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import Tags

from ssl_core.algorithms.generative.em import EMClassifier
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.algorithms.generative.naive_bayes import narration
from ssl_core.algorithms.generative.naive_bayes.binning import Binning, Histograms, checked_mask, usual_bins
from ssl_core.algorithms.generative.naive_bayes.inside import WORDS
from ssl_core.algorithms.generative.naive_bayes.word_counts import WordShares, smoothing_for
from ssl_core.algorithms.generative.narration import still_rising
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO, is_auto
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
    model : {"auto", "binned", "multinomial"}, default="auto"
        "auto" is "multinomial" for a sparse `X`, and otherwise "binned".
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
    inside = (*EMClassifier.inside, WORDS)
    _counts_words = True

    bins: int | str | None = AUTO
    smoothing: float | str | None = AUTO
    tol: float = 1e-4
    max_iter: int = 300
    model: str | None = AUTO

    def _steps(self, X: Floats, codes: Ints, categorical: Any = None) -> Steps:
        N, LL = len(self.classes_), {}
        gamma = (codes[:, None] == np.arange(N)).astype(float)
        beta: Histograms | WordShares
        if self.model_ == "multinomial":
            tell: narration.Narrator = narration.WordNarrator(codes)
            counts: Any = X
            beta = WordShares.of(gamma.T @ counts, self.smoothing_)  # 12
        else:
            tell, bins = narration.BinNarrator(codes), None if "bins" in self.chosen_ else self.bins_
            binning = Binning.of(X, checked_mask(categorical, X), bins, N)  # 1
            counts = binning.indicators(X)
            beta = Histograms.first(binning, gamma.T @ counts, gamma.sum(axis=0), self.smoothing_)  # 2
        model, by_column = Mixture(gamma.sum(axis=0) / gamma.sum(), np.eye(N), beta), counts.T
        p, LL[0] = model.joint(counts, codes)
        yield from tell.start(model, LL[0])
        for t in range(1, self.max_iter + 1):  # 3
            gamma = p / p.sum(axis=1, keepdims=True)  # 4 to 6, 13
            yield from tell.expect(t, gamma)
            m = gamma.sum(axis=0)
            beta = beta.recounted((by_column @ gamma).T, m)  # 8, 14
            alpha = m / m.sum()  # 9
            model = Mixture(alpha, np.eye(N), beta)
            p, LL[t] = model.joint(counts, codes)
            yield from tell.maximize(t, model, LL[t])
            if LL[t] - LL[t - 1] <= self.tol * len(codes):  # 10
                break
        else:
            self._warn_unconverged(*still_rising(t))
        y_hat = np.where(codes >= 0, codes, p.argmax(axis=1))  # 11
        self._keep_model(model, LL)
        yield lambda: tell.result(t, p, y_hat, self.converged_)
        return y_hat

    def fit(self, X: Any, y: Any = None, *, categorical: Any = None, **others: Any) -> Self:
        return super().fit(X, y, categorical=categorical, **others)

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        if self._choose("model", lambda: "multinomial" if issparse(X) else "binned") == "multinomial":
            points, n_classes = self._all_points(X), len(self.classes_)
            self.smoothing_ = float(self._choose("smoothing", lambda: smoothing_for(points, n_classes)))
        else:
            self.smoothing_ = float(self._choose("smoothing", lambda: (codes >= 0).mean()))
            self.bins_ = self._choose("bins", lambda: usual_bins(len(X), len(self.classes_)))

    def _keep(self, result: Ints) -> None:
        super()._keep(result)
        beta = self._field.densities
        if self.model_ == "multinomial":
            self.feature_log_prob_ = beta.log_shares
        else:
            self.bin_edges_, self.histograms_ = beta.binning.edges, beta.by_column()

    def _takes_sparse(self) -> bool:
        return self.model != "binned"

    def _sparse_refusal(self) -> Text:
        return narration.USE_MULTINOMIAL

    def _as_points(self, X: Any, reset: bool) -> Any:
        X = super()._as_points(X, reset)
        model = self.model if reset else self.model_
        if model == "binned" and issparse(X):
            return X.toarray()
        if (model == "multinomial" or (is_auto(model) and issparse(X))) and X.min() < 0:
            raise narration.negative_counts()
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.classifier_tags.poor_score = self.model == "multinomial"
        return tags
