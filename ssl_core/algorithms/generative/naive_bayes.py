"""Semi-supervised naive Bayes on discrete features (exercise 13.2)."""

from typing import Any, Self

import numpy as np

from ssl_core.algorithms.generative import naive_bayes_narration as narration
from ssl_core.algorithms.generative.binning import FIRST_BLUR, Binning, Histograms
from ssl_core.algorithms.generative.em import EMClassifier
from ssl_core.arrays import Floats, Ints
from ssl_core.solvers.mixture import Mixture
from ssl_core.steps import Steps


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
    tol, max_iter
        As for `GaussianMixtureEM`, but `tol` is 1e-4 by default.

    Attributes
    ----------
    transduction_, weights_, n_iter_
        As for `GaussianMixtureEM`.
    bin_edges_ : list of ndarray of shape (bins + 1,)
    histograms_ : list of ndarray of shape (n_classes, bins)
        For each column, p(bin | class).
    smoothing_ : float
        The smoothing that was used.
    log_likelihoods_ : ndarray of shape (n_iter_,)
        After each round, with the smoothing's penalty. It never falls.
        The penalty is `smoothing_` times the sum, over all bars, of ln (a flat histogram's bar / this bar).
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)

    def __init__(
        self, bins: int | None = None, smoothing: float | None = None, tol: float = 1e-4, max_iter: int = 300
    ) -> None:
        self.bins = bins
        self.smoothing = smoothing
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any = None, *, categorical: Any = None) -> Self:  # type: ignore[override]
        return super().fit(X, y, categorical=categorical)

    def _steps(self, X: Floats, codes: Ints, categorical: Any = None) -> Steps:
        N = len(self.classes_)
        self.smoothing_ = float(self.smoothing or (codes >= 0).mean())
        binning = Binning.of(X, narration.checked_mask(categorical, X), self.bins, N)  # 1
        in_bin = binning.indicators(X)
        by_bin = in_bin.T
        gamma = (codes[:, None] == np.arange(N)).astype(float)
        l_i = gamma.sum(axis=0)
        model = self._smoothed(binning, binning.blurred((by_bin @ gamma).T, FIRST_BLUR / np.sqrt(l_i)), l_i)  # 2
        gamma, LL = model.expect(in_bin, codes)  # 4-6
        tell, history = narration.Narrator(codes, model, LL), [LL]
        yield lambda: tell.bins()
        yield lambda: tell.start()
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
