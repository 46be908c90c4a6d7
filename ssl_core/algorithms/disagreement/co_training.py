"""Co-training, figure 13.6."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state

from ssl_core.algorithms.disagreement.co_training_guide import GUIDE
from ssl_core.algorithms.disagreement.committee import (
    MOST_POINTS_IF_QUADRATIC,
    NAMES,
    CommitteeClassifier,
    Member,
    Product,
    opinions,
)
from ssl_core.algorithms.disagreement.views import blind_axis, has_blind_view, split_views
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.recording import Recording
from ssl_core.solvers.gaussians import Units
from ssl_core.solvers.learners import LEARNERS, NamedLearner, fit_learner, make_learner
from ssl_core.steps import CLEAR, Boundaries, Focus, Ring, Step, Steps
from ssl_core.text import InputError, Text

_MOST_AUTOMATIC_PICKS = 50
_ROUNDS_IN_POOL = 5


class _Neighbors(NamedLearner):
    """Nearest neighbors under the Minkowski distance of one order."""

    name, random_state = "knn", 0

    def __init__(self, order: float = 2) -> None:
        self.order = order

    def _new_model(self, n_points: int) -> Any:
        return super()._new_model(n_points).set_params(p=self.order)


class _Pair(NamedTuple):
    """The two learners before training, and the step that introduces them."""

    learners: Sequence[Any]
    views: Sequence[Ints]
    names: Sequence[Text]
    key: str
    say: dict[str, Any]


def surest(beliefs: Floats, quotas: Sequence[int]) -> Ints:
    """For each class, the rows that are most confidently of that class, up to its quota."""
    predicted, by_confidence = beliefs.argmax(axis=1), np.argsort(-beliefs.max(axis=1), kind="stable")
    return np.concatenate([by_confidence[predicted[by_confidence] == c][:quota] for c, quota in enumerate(quotas)])


def _pool_ring(pool: Ints, n_points: int) -> Ring:
    return Ring(Text("pool"), np.bincount(pool, minlength=n_points) > 0)


def _roles(j: int) -> dict[str, Any]:
    return {"j": j + 1, "h": NAMES[j], "other": NAMES[1 - j]}


def _lesson(points: Ints, teachers: Ints) -> Focus:
    """Who teaches these points to whom."""
    notes = [Text("{h} → {other}", **_roles(j)) for j in (0, 1)]
    return Focus(points, [notes[j] for j in teachers])


class CoTraining(CommitteeClassifier):
    """Two learners that label points for each other. They predict together, by the product of their confidences.

    Parameters
    ----------
    differ_by : {"auto", "views", "algorithms", "parameters"}, default="auto"
        With "views" each learner sees some of the features: one each of two, or the groups from `split_views`. If
        fewer than two features vary, the learners differ by algorithm instead. With "algorithms" they are `estimator`
        and `second_estimator`. With "parameters" both are nearest neighbors, under distances of two orders.
        "auto" is "views", but "algorithms" where an axis or a found view plainly cannot tell the classes apart.
    estimator, second_estimator : str or classifier, default="naive-bayes" and "knn"
        "logistic", "linear-svm", "rbf-svm", "knn", "naive-bayes", "tree", or any scikit-learn classifier.
    views : pair of sequences of int, or None, default=None
        Each learner's columns, from 0, when they differ by views.
    max_iter : int, default=10
        The rounds, T. The run ends sooner if the pool runs dry.
    pool_size : int or None, default=None
        s. None is five rounds' picks.
    n_positive, n_negative : int or None, default=None
        How many points a learner picks per round: n of the first class, and p of each other class, from among those
        that it predicts to be so. None uses about half the unlabeled points in T rounds, but is at most 50.
    first_order, second_order : float, default=1 and 5
        The Minkowski orders, when the learners differ by parameters.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given label, or else the prediction.
    estimators_ : list of two classifiers
        They predict indexes into `classes_`, each from its columns in `views_`.
    views_ : list of two ndarrays
    taught_by_ : ndarray of shape (n_samples,)
        The learner, 0 or 1, that labeled each point for the other; -1 if neither did.
    n_iter_ : int
    """

    guide = GUIDE

    def __init__(
        self,
        differ_by: str = "auto",
        estimator: Any = "naive-bayes",
        second_estimator: Any = "knn",
        views: Any = None,
        max_iter: int = 10,
        pool_size: int | None = None,
        n_positive: int | None = None,
        n_negative: int | None = None,
        first_order: float = 1.0,
        second_order: float = 5.0,
        random_state: Any = 0,
    ) -> None:
        self.differ_by = differ_by
        self.estimator = estimator
        self.second_estimator = second_estimator
        self.views = views
        self.max_iter = max_iter
        self.pool_size = pool_size
        self.n_positive = n_positive
        self.n_negative = n_negative
        self.first_order = first_order
        self.second_order = second_order
        self.random_state = random_state

    def predict_proba(self, X: Any) -> Floats:
        """The two learners' confidences, multiplied and scaled to sum to 1."""
        X = self._check_new(X)
        return self._field.scores(X)

    def counterpart(self) -> Any:
        return _Neighbors(self.first_order) if self.differ_by == "parameters" else make_learner(self.estimator)

    def _check(self, X: Floats, codes: Ints) -> None:
        if self.differ_by == "parameters":
            self._refuse_above(MOST_POINTS_IF_QUADRATIC, X, Text("Let the learners differ by views."))
        else:
            uses_both = self._by_algorithms(X) or self._blind_axis(X, codes) is not None
            self._refuse_slow([self.estimator, self.second_estimator][: 1 + uses_both], X)
        if self.views is not None and not _are_views(self.views, X.shape[1]):
            raise InputError("views must be two lists of column numbers from 0 to {last}.", last=X.shape[1] - 1)

    def _by_algorithms(self, X: Floats) -> bool:
        return self.differ_by == "algorithms" or (self.views is None and Units.of(X).varying.sum() < 2)

    def _blind_axis(self, X: Floats, codes: Ints) -> int | None:
        return blind_axis(X, codes) if self.differ_by == "auto" and self.views is None else None

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        random = check_random_state(self.random_state)
        unlabeled = random.permutation(np.flatnonzero(codes < 0))
        quotas = self._quotas(len(unlabeled))
        pool, waiting = np.split(unlabeled, [self.pool_size or _ROUNDS_IN_POOL * 2 * sum(quotas)])
        yield lambda: Step("pool", {"pool": len(pool), "unlabeled": len(unlabeled)}, ring=_pool_ring(pool, len(X)))

        pair = self._pair(X, codes, random.randint(2**31 - 1))
        labels, sureness, taught_by = codes.copy(), np.ones(len(X)), np.full(len(X), -1)
        training = [np.flatnonzero(codes >= 0)] * 2
        n_labeled = len(training[0])
        yield Step(pair.key, pair.say | {"labeled": n_labeled})

        members: dict[int, Member] = {}
        predictions: dict[int, Callable[[], Ints]] = {}  # Made only if a step is shown.
        disputes: list[int] = []

        def trained(number: int, j: int) -> Step:
            boundaries = Boundaries(list(members.values()), pair.names[: len(members)], j, show_disagreement=True)
            if len(members) == 1:
                return Step("train first", {"size": n_labeled}, boundaries=boundaries)
            disputes.append(int((predictions[0]() != predictions[1]()).sum()))
            size = len(training[j])
            say = _roles(j) | {"round": number, "size": size, "taught": size - n_labeled}
            metrics = {"disputed": disputes[-1]}
            return Step(
                "train" if number > 1 else "train second", say | metrics, boundaries=boundaries, metrics=metrics
            )

        def picked(number: int, j: int, points: Ints) -> Step:
            counts = [Text("{n} as {c:class}", n=n, c=c) for c, n in enumerate(np.bincount(labels[points])) if n]
            least = min(floor(1000 * sureness[points].min()), 999) / 1000  # "At least" must survive the rounding.
            say = _roles(j) | {"round": number, "counts": counts, "least": least}
            marks: dict[str, Any] = {"labels": labels, "confidence": sureness, "ring": _pool_ring(pool, len(X))}
            return Step("pick", say, focus=_lesson(points, taught_by[points]), **marks)

        for number in range(1, self.max_iter + 1):
            picks = [pool[:0]] * 2
            for j, (learner, view) in enumerate(zip(pair.learners, pair.views, strict=True)):
                model = fit_learner(clone(learner), X[np.ix_(training[j], view)], labels[training[j]])
                members[j] = Member(model, view)
                predictions[j] = cache(partial(members[j].predict, X))
                yield lambda: trained(number, j)
                if len(pool) == 0:
                    yield Step("pick none", _roles(j))
                    continue
                beliefs = members[j].scores(X[pool])
                places = surest(beliefs, quotas)
                picks[j], pool = pool[places], np.delete(pool, places)
                labels[picks[j]], sureness[picks[j]] = beliefs[places].argmax(axis=1), beliefs[places].max(axis=1)
                taught_by[picks[j]] = j
                yield lambda: picked(number, j, picks[j])
            both = np.concatenate(picks)
            if len(both) == 0:
                yield Step("unchanged")
                break
            training = [np.concatenate([training[j], picks[1 - j]]) for j in (0, 1)]
            sizes = {"size1": len(training[0]), "size2": len(training[1])}
            yield lambda: Step(
                "teach",
                {"round": number, "first": len(picks[0]), "second": len(picks[1])} | sizes,
                boundaries=Boundaries(list(members.values()), pair.names, show_disagreement=True),
                focus=_lesson(both, taught_by[both]),
            )
            drawn, waiting = np.split(waiting, [2 * sum(quotas)])
            pool = np.concatenate([pool, drawn])
            if len(drawn):
                say = {"drawn": len(drawn), "pool": len(pool), "left": len(waiting)}
                yield lambda: Step("refill", say, ring=_pool_ring(pool, len(X)))

        self._field = Product(list(members.values()))
        self.estimators_, self.views_ = [member.model for member in members.values()], list(pair.views)
        self.taught_by_, self.n_iter_ = taught_by, number
        scores = self._field.scores(X)
        result = np.where(codes >= 0, codes, scores.argmax(axis=1))
        yield lambda: Step(
            "done",
            {"round": number, "disputed": disputes[-1], "at_first": disputes[0]},
            labels=result,
            confidence=lead(scores),
            field=self._field,
            boundaries=Boundaries(list(members.values()), pair.names),
            ring=CLEAR,
        )
        return result

    def _quotas(self, n_unlabeled: int) -> list[int]:
        """One learner's picks per round, for each class."""
        n_classes = len(self.classes_)
        automatic = min(max(ceil(n_unlabeled / (4 * n_classes * self.max_iter)), 1), _MOST_AUTOMATIC_PICKS)
        return [self.n_negative or automatic] + [self.n_positive or automatic] * (n_classes - 1)

    def _pair(self, X: Floats, codes: Ints, seed: int) -> _Pair:
        if self.differ_by == "parameters":
            everything = [np.arange(X.shape[1])] * 2
            orders = (self.first_order, self.second_order)
            names = [Text("{h}: order {order}", h=NAMES[j], order=order) for j, order in enumerate(orders)]
            say: dict[str, Any] = {"first": orders[0], "second": orders[1]}
            return _Pair([_Neighbors(order) for order in orders], everything, names, "parameters", say)

        if self.differ_by == "algorithms":
            return self._two_algorithms("algorithms", X, seed)
        if self._by_algorithms(X):
            return self._two_algorithms("one view", X, seed)
        if (blind := self._blind_axis(X, codes)) is not None:
            return self._two_algorithms("blind view", X, seed, axis="xy"[blind])

        views = split_views(X, codes) if self.views is None else [np.array(view) for view in self.views]
        if self.views is None and X.shape[1] > 2 and has_blind_view(X, codes, views):
            if self.differ_by == "auto" and len(X) <= MOST_POINTS_IF_QUADRATIC:
                return self._two_algorithms("blind view found", X, seed)
            self._warn(
                Text(
                    "One of the two views found cannot tell the classes apart, so its learner may teach mistakes. "
                    "Let the learners differ by algorithm."
                )
            )
        first, second = ((view + 1).tolist() for view in views)
        learners = [make_learner(self.estimator, seed)] * 2
        if X.shape[1] == 2 and (first, second) == ([1], [2]):
            return _Pair(learners, views, [Text("h~1~: sees x"), Text("h~2~: sees y")], "axes", {})
        names = [Text("{h}: view {j}", **_roles(j)) for j in (0, 1)]
        say = {"first": first, "second": second, "n1": len(first), "n2": len(second)}
        return _Pair(learners, views, names, "views found" if self.views is None else "views", say)

    def _two_algorithms(self, key: str, X: Floats, seed: int, **say: Any) -> _Pair:
        chosen = (self.estimator, self.second_estimator)
        titles = [Text(LEARNERS[one]) if isinstance(one, str) else type(one).__name__ for one in chosen]
        names = [Text("{h}: {learner}", h=NAMES[j], learner=title) for j, title in enumerate(titles)]
        say |= {"first": titles[0], "second": titles[1]}
        return _Pair([make_learner(one, seed) for one in chosen], [np.arange(X.shape[1])] * 2, names, key, say)

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        frame, x = log[index], log.X[[point]]
        reasons = [_story(log, frame.index, point)]
        if frame.boundaries is not None:
            reasons.append(opinions(frame.boundaries, x))
        if frame.field is not None:
            together = frame.field.scores(x)[0]
            reasons.append(
                Text(
                    "Multiplied and scaled to sum to 1, that is {belief:.1%} for {c:class}.",
                    belief=together.max(),
                    c=together.argmax(),
                )
            )
        return reasons


def _are_views(views: Any, n_features: int) -> bool:
    if not isinstance(views, list | tuple | np.ndarray) or len(views) != 2:
        return False
    return all(
        view.ndim == 1 and view.dtype.kind in "iu" and len(view) > 0 and 0 <= view.min() <= view.max() < n_features
        for view in map(np.asarray, views)
    )


def _story(log: Recording, index: int, point: int) -> Text:
    if log.given[point] >= 0:
        return Text("Its label is given, and both learners train on it.")
    for step, entry in enumerate(log.entries[: index + 1]):
        if entry.key == "pick" and point in entry.marks["focus"].points:
            boundaries = log[step].boundaries
            assert boundaries is not None
            beliefs = boundaries.fields[entry.say["j"] - 1].scores(log.X[[point]])[0]
            return Text(
                "In round {round}, {h} was {belief:.1%} sure of {c:class}, and labeled it for {other}.",
                belief=beliefs.max(),
                c=beliefs.argmax(),
                **entry.say,
            )
    ring = log[index].ring
    if ring is None:
        return Text("Neither learner picked it, so neither trained on it.")
    if ring.mask[point]:
        return Text("It waits in the pool: neither learner has picked it.")
    return Text("It is not in the pool, and neither learner has picked it.")
