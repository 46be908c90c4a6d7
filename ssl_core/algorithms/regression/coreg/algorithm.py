"""COREG: two nearest-neighbor regressors label points for each other."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state

from ssl_core.algorithms.regression.coreg import inside as views
from ssl_core.algorithms.regression.coreg import narration
from ssl_core.algorithms.regression.coreg.tryouts import Tryout, try_each
from ssl_core.arrays import Floats, Ints, in_mixed_units
from ssl_core.params import AUTO, is_auto
from ssl_core.recording import Recording
from ssl_core.regressor import Regressor
from ssl_core.solvers.neighbor_means import NeighborMean, Regressors
from ssl_core.text import Text

_ROUNDING = 1e-12
"""A gain below this share of the labels' variance is only rounding error."""


@dataclass(eq=False, repr=False)
class COREG(Regressor):
    """Co-training for regression (Zhou and Li 2005). NaN in `y` marks an unlabeled point.

    Parameters
    ----------
    k1, k2 : int
        How many neighbors each regressor averages.
    p1, p2 : float
        The order of each regressor's Minkowski distance.
    pool_size : int
        How many unlabeled points are drawn for each round.
    max_iter : int
        The most rounds. With 0, the two regressors learn from the labels alone.
    random_state : int, RandomState or None
    standardize : bool or "auto"
        Whether distances count each feature in its standard deviations. "auto" does so if the columns are in very
        different units. In a scene, the scene's own setting decides.

    Attributes
    ----------
    transduction_ : array of shape (n_points,)
        Each point's given value, or else its prediction.
    n_iter_ : int
        The rounds that were begun.
    """

    guide = narration.GUIDE
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    k1: int = 3
    k2: int = 3
    p1: float = 2.0
    p2: float = 5.0
    pool_size: int = 100
    max_iter: int = 100
    random_state: Any = 0
    standardize: bool | str | None = AUTO

    def _steps(self, X: Floats, y: Any) -> Any:
        random, L, U = check_random_state(self.random_state), np.flatnonzero(~np.isnan(y)), np.flatnonzero(np.isnan(y))
        tell, least = narration.Narrator(X, len(L)), _ROUNDING * y[L].var()
        if len(L) <= min(self.k1, self.k2):
            self._warn(narration.too_few_labels(min(self.k1, self.k2)))
        h = [NeighborMean(k, p, L, y[L], self._units) for k, p in ((self.k1, self.p1), (self.k2, self.p2))]  # 1
        yield lambda: tell.start(h)
        t, ran_dry = 0, False
        while t < self.max_iter and not ran_dry:  # 2
            t += 1
            pool = np.sort(random.permutation(U)[: self.pool_size])  # 3
            picks: list[Tryout] = []
            for j in (0, 1):  # 4
                if len(pool) == 0:
                    break
                tryout = try_each(h[j], j, X, pool, least)  # 5, 6, 7
                if tryout.is_picked:
                    picks.append(tryout)
                    pool, U = pool[pool != tryout.point], U[np.not_equal(U, tryout.point)]
                yield lambda: tell.pick(tryout, picks)
            for pick in picks:  # 8
                h[1 - pick.by] = h[1 - pick.by].taught(pick.point, pick.value)
            if not (ran_dry := not picks):  # 9
                yield lambda: tell.teach(t, h, picks)
        self._model, self.n_iter_ = Regressors(h, len(L)), t
        result = self._filled(X, y)  # 10
        yield lambda: tell.end(t, result, ran_dry, len(U))
        return result

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        if not (is_auto(self.standardize) or isinstance(self.standardize, bool | np.bool_)):
            raise narration.bad_standardize(self.standardize)
        self._units: Floats | float = 1.0
        if self._choose("standardize", lambda: in_mixed_units(X)):
            spreads = X.std(axis=0)
            self._units = np.where((np.ptp(X, axis=0) > 0) & (spreads > 0), spreads, 1)

    def counterpart(self) -> Any:
        return clone(self).set_params(max_iter=0)

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        return [*narration.history_of(log, index, point), *super().explain(log, index, point)]
