"""Co-training, figure 13.6."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.utils import check_random_state

from ssl_core.algorithms.disagreement.co_training import inside as co_training_inside
from ssl_core.algorithms.disagreement.co_training import narration
from ssl_core.algorithms.disagreement.co_training.feature_groups import FeatureGroups, columns_of
from ssl_core.algorithms.disagreement.co_training.learners import (
    Neighbors,
    TwoLearners,
    by_parameters,
    by_views_or_algorithms,
    why_no_views,
)
from ssl_core.algorithms.disagreement.committee import Member, Product
from ssl_core.algorithms.disagreement.narration import MOST_POINTS_IF_SLOW, SLOW_LEARNERS, USE_FASTER
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.params import AUTO, is_auto
from ssl_core.solvers.learners import fit_learner, make_learner
from ssl_core.steps import Step, Steps
from ssl_core.text import Text

_MOST_AUTOMATIC_PICKS = 50
_ROUNDS_IN_POOL = 5


@dataclass(eq=False, repr=False)
class CoTraining(Classifier):
    """Two learners that label points for each other. They predict together, by the product of their confidences.

    Parameters
    ----------
    differ_by : {"auto", "views", "sufficient-views", "algorithms", "parameters"}, default="auto"
        With "views" each learner sees some of the features: one each of two, or the groups from `split_views`. If
        fewer than two features vary, the learners differ by algorithm instead. With "algorithms" they are `estimator`
        and `second_estimator`. With "parameters" both are nearest neighbors, under distances of two orders.
        "sufficient-views" is "views", but "algorithms" where an axis or a found view plainly cannot tell the classes
        apart. "auto" is "algorithms", since a table's columns seldom make two views that each suffice. But it is
        "sufficient-views" with given `views`, in the plane, and on more than 20,000 dense points.
    estimator, second_estimator : str or classifier, default="naive-bayes" and "knn"
        "logistic", "linear-svm", "rbf-svm", "knn", "naive-bayes", "tree", or any scikit-learn classifier.
    views : pair of sequences of int, str or "auto", default="auto"
        Each learner's columns, from 0, when they differ by views. Or, as on the command line, a string that counts
        from 1, such as "1-3+7/4-6". Sparse data needs `views`, unless the learners differ by algorithm.
    max_iter : int, default=10
        The rounds, T. The run ends sooner if the pool runs dry.
    pool_size : int or "auto", default="auto"
        s. "auto" is five rounds' picks.
    n_positive, n_negative : int or "auto", default="auto"
        How many points a learner picks per round: n of the first class, and p of each other class, from among those
        that it predicts to be so. "auto" uses about half the unlabeled points in T rounds, but is at most 50.
    first_order, second_order : float, default=1 and 5
        The Minkowski orders, when the learners differ by parameters.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given label, or else the prediction.
    estimators_ : list of two classifiers
        They predict indexes into `classes_`, each from its columns in `views_`.
    differ_by_ : str
        What "auto" came to: "views" or "algorithms".
    views_ : list of two ndarrays
    taught_by_ : ndarray of shape (n_samples,)
        The learner, 0 or 1, that labeled each point for the other; -1 if neither did.
    n_iter_ : int
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = co_training_inside.VIEWS
    _view_names = ()  # type: Sequence[str]

    differ_by: str | None = AUTO
    estimator: Any = "naive-bayes"
    second_estimator: Any = "knn"
    views: Any = AUTO
    max_iter: int = 10
    pool_size: int | str | None = AUTO
    n_positive: int | str | None = AUTO
    n_negative: int | str | None = AUTO
    first_order: float = 1.0
    second_order: float = 5.0
    random_state: Any = 0

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        random, tell = check_random_state(self.random_state), narration.Narrator(X, codes)
        D_u = random.permutation(np.flatnonzero(codes < 0))
        quotas = self._quotas
        D_s, D_u = np.split(D_u, [self._pool_size])  # 1, 2
        yield lambda: tell.pool(D_s)
        difference, learners, views, _ = self._two_learners(X, codes, random.randint(2**31 - 1))
        D_l, y_hat, h = [np.flatnonzero(codes >= 0)] * 2, codes.copy(), {}  # 3-5
        yield from tell.learners(difference, learners, views, self._view_names)
        self.taught_by_ = np.full(len(codes), -1)
        for t in range(1, self.max_iter + 1):  # 6
            picks = [D_s[:0]] * 2
            for j in (0, 1):  # 7
                model = fit_learner(clone(learners[j]), X[D_l[j]][:, views[j]], y_hat[D_l[j]])  # 8
                h[j] = Member(model, views[j])
                yield from tell.train(t, j, h[j])
                if len(D_s) == 0:
                    yield lambda: tell.pick_none(j)
                    continue
                beliefs = h[j].scores(X[D_s])
                best = surest(beliefs, quotas)  # 9
                picks[j], D_s = D_s[best], np.delete(D_s, best)  # 12
                y_hat[picks[j]], self.taught_by_[picks[j]] = beliefs[best].argmax(axis=1), j  # 10, 11
                yield from tell.pick(t, j, picks[j], beliefs[best], y_hat, D_s)
            if not any(map(len, picks)):  # 14
                yield Step("unchanged")
                break  # 15
            D_l = [np.concatenate([D_l[j], picks[1 - j]]) for j in (0, 1)]  # 17, 18
            yield lambda: tell.teach(t, picks, D_l)
            drawn, D_u = np.split(D_u, [2 * sum(quotas)])  # 20
            D_s = np.concatenate([D_s, drawn])
            if len(drawn):
                yield lambda: tell.refill(drawn, D_s)
        self._field = Product([h[0], h[1]])
        self.estimators_, self.views_, self.n_iter_ = [h[0].model, h[1].model], views, t
        scores = self._field.scores(X)
        y_hat = np.where(codes >= 0, codes, scores.argmax(axis=1))
        yield lambda: tell.done(t, self._field, scores, y_hat)
        return y_hat

    def predict_proba(self, X: Any) -> Floats:
        """The two learners' confidences, multiplied and scaled to sum to 1."""
        X = self._check_new(X)
        return self._field.scores(X)

    def counterpart(self) -> Any:
        return Neighbors(self.first_order) if self.differ_by == "parameters" else make_learner(self.estimator)

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        n_classes, n_unlabeled = len(self.classes_), int((codes < 0).sum())
        picks = min(max(ceil(n_unlabeled / (4 * n_classes * self.max_iter)), 1), _MOST_AUTOMATIC_PICKS)
        n, p = self._choose("n_negative", lambda: picks), self._choose("n_positive", lambda: picks)
        self._quotas = [n] + [p] * (n_classes - 1)
        self._pool_size = self._choose("pool_size", lambda: _ROUNDS_IN_POOL * 2 * sum(self._quotas))
        is_table = issparse(X) or (X.shape[1] > 2 and len(X) <= MOST_POINTS_IF_SLOW)
        usual = "algorithms" if is_table and is_auto(self.views) else "sufficient-views"
        self._wanted = usual if is_auto(self.differ_by) else self.differ_by

    def _two_learners(self, X: Floats, codes: Ints, seed: int) -> TwoLearners:
        """What "auto" comes to can depend on the search for views, so it is chosen here."""
        if self.differ_by == "parameters":
            two = by_parameters(X, self.first_order, self.second_order)
        else:
            first, second = (make_learner(one, seed) for one in (self.estimator, self.second_estimator))
            two = by_views_or_algorithms(X, codes, self._wanted, columns_of(self.views, X.shape[1]), first, second)
        if two.has_blind_view:
            self._warn(narration.BLIND_VIEW, narration.use_algorithms(len(X) > MOST_POINTS_IF_SLOW))
        has_views = two.key.startswith("views")
        self._choose("differ_by", lambda: "views" if has_views else "algorithms")
        if has_views:
            self._choose("views", lambda: FeatureGroups.typed(two.views))
        return two

    def _check(self, X: Floats, codes: Ints) -> None:
        if self.differ_by == "parameters":
            self._refuse_above(MOST_POINTS_IF_SLOW, X, narration.USE_VIEWS)
        elif self.estimator in SLOW_LEARNERS or (
            self.second_estimator in SLOW_LEARNERS and self._has_no_views(X, codes)
        ):
            self._refuse_above(MOST_POINTS_IF_SLOW, X, USE_FASTER)
        columns_of(self.views, X.shape[1])

    def _has_no_views(self, X: Floats, codes: Ints) -> bool:
        return why_no_views(X, codes, self._wanted, not is_auto(self.views)) is not None

    def _take_views(self, views: Sequence[range], names: Sequence[str]) -> None:
        """Those that the data comes with, unless the user has chosen otherwise."""
        if is_auto(self.views) and self.differ_by not in ("algorithms", "parameters"):
            self.views = "/".join(f"{view.start + 1}-{view.stop}" for view in views)
            self._view_names = names

    def _sparse_refusal(self) -> Text:
        return narration.SPARSE_NEEDS_VIEWS

    def _takes_sparse(self) -> bool:
        if self.differ_by == "parameters":
            return False
        return is_auto(self.differ_by) or self.differ_by == "algorithms" or not is_auto(self.views)


def surest(beliefs: Floats, quotas: Sequence[int]) -> Ints:
    """For each class, the rows that are most confidently of that class, up to its quota."""
    predicted, by_confidence = beliefs.argmax(axis=1), np.argsort(-beliefs.max(axis=1), kind="stable")
    return np.concatenate([by_confidence[predicted[by_confidence] == c][:quota] for c, quota in enumerate(quotas)])
