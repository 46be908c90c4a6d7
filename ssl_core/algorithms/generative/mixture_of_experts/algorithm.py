"""Miller and Uyar's mixture of experts (exercise 13.3): several Gaussians per class."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ssl_core.algorithms.generative import covariance
from ssl_core.algorithms.generative.em import GaussianEM
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.algorithms.generative.mixture_of_experts import narration
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import squared_distances
from ssl_core.params import AUTO
from ssl_core.solvers.gaussians import MOST_FULL_BY_DEFAULT, GaussianFitter
from ssl_core.steps import Steps

_FIRST_DOUBT = 0.2  # The part of a soft β that starts spread over all classes: EM never moves a β of 0.
_NO_WEIGHT = 1e-9
_NUDGE = 0.1
_TRIAL_ROUNDS = 6
_PASSES = 3
_DIRECTIONS = 4


@dataclass(eq=False, repr=False)
class MixtureOfExperts(GaussianEM):
    """A Gaussian mixture whose component i emits class y with probability β[i, y], fitted by EM.

    The Gaussians start on groups of each class's labels. The likeliest of a few groupings after six trial rounds is
    run from its beginning; the trials are not recorded.

    Parameters
    ----------
    components_per_class : int, default=2
        How many Gaussians start on each class's labels. With 1 and `variant="hard"` this is `GaussianMixtureEM`
        at the same `covariance` and `tol`.
    variant : {"hard", "em1", "em2"}, default="em1"
        "hard" ties each component to one class. "em1" (EM-I) learns β from the labeled points; "em2" (EM-II) also
        counts the unlabeled points by the current β, and so moves it more slowly.
    covariance : {"auto", "full", "diagonal", "round"}, default="auto"
        "auto" is "round" where a component has fewer points than a full covariance has numbers, or "diagonal" if the
        columns are in very different units. Otherwise it is "full" up to 64 features, and "diagonal" above.
    prior, tol, max_iter
        As for `GaussianMixtureEM`; the automatic prior counts the labels per component.
    random_state : int, RandomState or None, default=0
        Parts the components that start on the same label, and picks the groupings past two features.

    Attributes
    ----------
    class_shares_ : ndarray of shape (n_components, n_classes)
        β.
    transduction_, weights_, means_, covariances_, covariance_, prior_, log_likelihoods_, n_iter_
        As for `GaussianMixtureEM`, with a row per component.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)

    components_per_class: int = 2
    variant: str = "em1"
    covariance: str | None = AUTO
    prior: float | str | None = AUTO
    tol: float = 1e-4
    max_iter: int = 300
    random_state: Any = 0

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        gaussians = self._fitter(X, codes)
        model, groups = self._first_model(gaussians, codes)  # 1
        gamma, LL = model.expect(gaussians.Z, codes)  # 3-5
        tell, history = narration.Narrator(X, codes, model, LL), [LL]
        yield lambda: tell.start(gaussians, groups)
        while self._is_rising(history, len(X)):  # 2, 11
            yield from tell.expect(gamma)
            model = self._maximize(gaussians, gamma, model.shares, codes)  # 6-10
            gamma, LL = model.expect(gaussians.Z, codes)  # 3-5
            history.append(LL)
            yield from tell.maximize(model, LL, f"maximize {self.variant}")
        self.class_shares_ = model.shares
        return (yield from self._finish(tell, model, gamma, history))  # 12

    def _n_gaussians(self) -> int:
        return len(self.classes_) * self.components_per_class

    def _supported_covariance(self, X: Floats, codes: Ints) -> str:
        if covariance.too_few_points(X, self._n_gaussians()):
            return covariance.round_if_possible(X)
        return "full" if X.shape[1] <= MOST_FULL_BY_DEFAULT else covariance.diagonal_if_possible(X)

    def _maximize(self, gaussians: GaussianFitter, gamma: Floats, beta: Floats, codes: Ints) -> Mixture:
        if self.variant != "hard":  # 8
            counts = gamma[codes >= 0].T @ np.eye(beta.shape[1])[codes[codes >= 0]]  # 9
            if self.variant == "em2":
                counts += gamma[codes < 0].sum(axis=0)[:, None] * beta  # 10
            totals = counts.sum(axis=1, keepdims=True)
            beta = np.divide(counts, totals, out=beta.copy(), where=totals > _NO_WEIGHT)
        return Mixture(gamma.mean(axis=0), beta, gaussians.fit(gamma))  # 7

    def _first_model(self, gaussians: GaussianFitter, codes: Ints) -> tuple[Mixture, Floats]:
        """The model, and its grouping of the labeled points. EM seldom escapes a bad one, so a few are tried."""
        Z, n_classes, each = gaussians.Z, len(self.classes_), self.components_per_class
        random = check_random_state(self.random_state)
        beta = np.repeat(np.eye(n_classes), each, axis=0)
        if self.variant != "hard":
            beta = (1 - _FIRST_DOUBT) * beta + _FIRST_DOUBT / n_classes
        starts = {}
        for groups in groupings(Z[codes >= 0], codes[codes >= 0], each, random):
            gamma = np.zeros((len(Z), len(beta)))
            gamma[codes >= 0] = groups
            first = gaussians.fit(gamma, is_first=True)
            # Gaussians that start on one label are alike, and would stay so.
            alike = (groups % 1).max(axis=0) > 0
            means = first.means + alike[:, None] * random.normal(0, _NUDGE, first.means.shape)
            starts[Mixture(gamma.sum(axis=0) / gamma.sum(), beta, replace(first, means=means))] = groups

        def trial(model: Mixture) -> float:
            for _ in range(_TRIAL_ROUNDS):
                model = self._maximize(gaussians, model.expect(Z, codes)[0], model.shares, codes)
            return model.expect(Z, codes)[1]

        best = max(starts, key=trial) if len(starts) > 1 else next(iter(starts))
        return best, starts[best]


def groupings(Z: Floats, codes: Ints, per_class: int, random: np.random.RandomState) -> list[Floats]:
    """Distinct tables of weights (points, classes × per_class): by nearness, and by place along a few directions."""
    angles = np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS
    plane = Z if Z.shape[1] == 2 else Z @ random.normal(size=(Z.shape[1], 2))
    along = np.hsplit(plane @ np.array([np.cos(angles), np.sin(angles)]), _DIRECTIONS)
    found: dict[frozenset[bytes], Floats] = {}
    for seen in (Z, *along):
        weights = np.zeros((len(Z), codes.max() + 1, per_class))
        for c in range(codes.max() + 1):
            weights[codes == c, c] = _groups(seen[codes == c], per_class)
        table = weights.reshape(len(Z), -1)
        found.setdefault(frozenset(column.tobytes() for column in table.T), table)
    return list(found.values())


def _groups(Z: Floats, k: int) -> Floats:
    """Share points among k groups, none empty: k-means from far-apart starts. Groups that coincide split a point."""
    means = Z.mean(axis=0, keepdims=True)
    for found in range(k):
        farthest = Z[[squared_distances(Z, means).min(axis=1).argmax()]]
        means = np.vstack([means[:found], farthest])
    for _ in range(_PASSES):
        distances = squared_distances(Z, means)
        member = distances <= distances.min(axis=1, keepdims=True) + 1e-8
        member[distances.argmin(axis=0), np.arange(k)] |= ~member.any(axis=0)
        weights = member / member.sum(axis=1, keepdims=True)
        means = weights.T @ Z / weights.sum(axis=0)[:, None]
    return weights
