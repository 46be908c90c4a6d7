"""What the generative estimators share: what to keep, the choice of covariance, and the limits."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from scipy.sparse import issparse

from ssl_core.algorithms.generative import inside as generative_inside
from ssl_core.algorithms.generative import narration
from ssl_core.algorithms.generative.covariance import diagonal_if_possible, was_misled
from ssl_core.algorithms.generative.gaussians import MOST_FULL, GaussianFitter
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.inside import InsideView
from ssl_core.params import is_auto

_MOST_VALUES = 50_000_000


class EMClassifier(Classifier):
    inside: ClassVar[Sequence[InsideView]] = generative_inside.VIEWS
    objective = staticmethod(generative_inside.objective)

    _field: Mixture
    _among: Floats | None = None

    def predict_proba(self, X: Any) -> Floats:
        """p(y | x) for each class in `classes_`."""
        X = self._check_new(X)
        return self._field.scores(X)

    def _counterpart_among(self, X: Floats) -> Any:
        """With the same covariances or smoothing of words, so that a difference in these is no gain."""
        model = self.counterpart()
        model._among = X
        return model

    def _all_points(self, X: Floats) -> Floats:
        return X if self._among is None else self._among

    def _check(self, X: Floats, codes: Ints) -> None:
        if not issparse(X):
            self._refuse_above(_MOST_VALUES // X.shape[1], X, narration.USE_LESS)

    def _keep_model(self, model: Mixture, LL: dict[int, float]) -> None:
        """`LL` holds the log-likelihood of the first model, at 0, and that of each round."""
        self._field, self.weights_ = model, model.weights
        self.log_likelihoods_, self.n_iter_ = np.array(list(LL.values())[1:]), len(LL) - 1


class GaussianEM(EMClassifier):
    covariance: str | None
    prior: float | str | None
    covariance_: str

    def _n_gaussians(self) -> int:
        raise NotImplementedError

    def _supported_covariance(self, X: Floats, codes: Ints) -> str:
        raise NotImplementedError

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self._choose("covariance", lambda: self._supported_covariance(self._all_points(X), codes))

    def _fitter(self, X: Floats, codes: Ints) -> GaussianFitter:
        strength: Any = None if is_auto(self.prior) else self.prior
        gaussians = GaussianFitter(X, codes, self._n_gaussians(), self.covariance_, strength)
        self._choose("prior", lambda: gaussians.strength)
        return gaussians

    def _check(self, X: Floats, codes: Ints) -> None:
        super()._check(X, codes)
        if self.covariance == "full" and X.shape[1] > MOST_FULL:
            raise narration.too_wide(X.shape[1])

    def _diagnose(self, X: Floats, codes: Ints, first: Mixture, y_hat: Ints) -> None:
        if self.covariance_ == "full" and was_misled(X, codes, first, y_hat):
            self._warn(*narration.misled(diagonal_if_possible(X)))

    def _keep(self, result: Ints) -> None:
        super()._keep(result)
        gaussians = self._field.densities
        self.means_, self.covariances_ = gaussians.data_means(), gaussians.data_covariances()
