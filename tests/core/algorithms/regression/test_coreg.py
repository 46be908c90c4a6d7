"""COREG against a brute-force version that refits scikit-learn's regressor for every guess."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from ssl_core import COREG, record
from ssl_core.algorithms.regression.coreg.tryouts import Tryout
from ssl_core.estimator import FitWarning
from ssl_core.inside import Moment
from ssl_core.panes import Dots


def data(seed, n_features, n=26, n_labeled=10):
    random = np.random.default_rng(seed)
    X = random.uniform(-3, 3, (n, n_features))
    return X, np.where(np.arange(n) < n_labeled, np.sin(X).sum(axis=1), np.nan)


def brute_force(X, y, settings, pool_size, rounds, seed):
    """Each tryout's pool and gains, each pick, and the two fitted regressors."""
    random, U = np.random.RandomState(seed), np.flatnonzero(np.isnan(y)).tolist()
    L = [{i: y[i] for i in np.flatnonzero(~np.isnan(y))} for _ in settings]

    def fitted(j, known):
        k, p = settings[j]
        return KNeighborsRegressor(k, p=p, algorithm="kd_tree").fit(X[list(known)], list(known.values()))

    tryouts, picks = [], []
    for _ in range(rounds):
        pool, new = sorted(random.permutation(U)[:pool_size]), []
        for j in (0, 1):
            h, gains = fitted(j, L[j]), []
            guesses, omegas = h.predict(X[pool]), np.array(list(L[j]))[h.kneighbors(X[pool])[1]]
            for u, guess, omega in zip(pool, guesses, omegas, strict=True):
                values = np.array([L[j][i] for i in omega])
                before, after = (np.sum((values - m.predict(X[omega])) ** 2) for m in (h, fitted(j, L[j] | {u: guess})))
                gains.append(round(before - after, 11))
            tryouts.append((list(pool), gains))
            if max(gains) > 0:
                best = int(np.argmax(gains))
                new.append((j, pool.pop(best), guesses[best]))
                U.remove(new[-1][1])
        for j, u, guess in new:
            L[1 - j][u] = guess
        picks += new
        if not new:
            break
    return tryouts, picks, [fitted(j, L[j]) for j in (0, 1)]


@pytest.mark.parametrize(
    ("n_features", "settings", "pool_size"),
    [(1, [(3, 2), (3, 5)], 100), (2, [(3, 2), (3, 5)], 8), (4, [(2, 1), (5, 3)], 8)],
)
def test_every_gain_pick_and_prediction_is_that_of_brute_force(n_features, settings, pool_size):
    X, y = data(n_features, n_features)
    (k1, p1), (k2, p2) = settings
    model = COREG(k1, k2, p1, p2, pool_size, max_iter=5, random_state=7)
    found = [tryout for _, tryout in record(model, X, y).stated(Tryout)]
    tryouts, picks, regressors = brute_force(X, y, settings, pool_size, 5, 7)
    assert len(picks) >= 3
    for own, (pool, gains) in zip(found, tryouts, strict=True):
        assert own.pool.tolist() == pool and own.gains == pytest.approx(gains, abs=1e-9)
    assert np.allclose([(own.by, own.point, own.value) for own in found if own.is_picked], picks)
    fresh = data(99, n_features)[0]
    assert model.predict(fresh) == pytest.approx(np.mean([h.predict(fresh) for h in regressors], axis=0))
    assert model.transduction_ == pytest.approx(np.where(np.isnan(y), model.predict(X), y))


def test_the_counterpart_is_the_same_two_regressors_on_the_labels():
    X, y = data(0, 3)
    alone = [KNeighborsRegressor(3, p=p).fit(X[:10], y[:10]).predict(X) for p in (2, 5)]
    assert COREG().counterpart().fit(X, y).predict(X) == pytest.approx(np.mean(alone, axis=0))


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-80, 1e-30), (1e90, 1e90)])
def test_units_change_no_pick(x_unit, y_unit):
    X, y = data(1, 2)
    assert COREG().fit(X * x_unit, y * y_unit).transduction_ / y_unit == pytest.approx(COREG().fit(X, y).transduction_)


def test_minus_one_is_a_value_and_score_counts_labeled_rows_only():
    model = COREG(k1=1, k2=1).fit([[0], [1], [0.1]], [-1, 5, np.nan])
    assert model.transduction_.tolist() == [-1, 5, -1] and model.score([[0], [1], [9]], [-1, 5, np.nan]) == 1
    assert np.isfinite(model.predict([[1e99]])).all()


def test_too_few_labels_give_their_mean_and_a_warning():
    with pytest.warns(FitWarning, match="flat"):
        assert COREG().fit([[0], [1], [5]], [1, 2, np.nan]).transduction_[2] == 1.5
    with pytest.warns(FitWarning, match="more than 3"):
        assert COREG().fit([[0], [1], [2], [5]], [1, 2, 6, np.nan]).predict([[-9], [9]]).tolist() == [3, 3]


@pytest.mark.parametrize(("k2", "words"), [(3, "the 3 nearest of the 5"), (9, "the 3 or 5 nearest of the 5")])
def test_the_first_sentence_says_how_many_neighbors_are_averaged(k2, words):
    assert words in str(record(COREG(k2=k2), np.arange(6.0)[:, None], [1, 2, 3, 4, 5, np.nan])[0].sentence)


@pytest.mark.parametrize("X", [np.zeros((8, 2)), np.arange(8.0)[:, None] // 2])
def test_points_in_one_place_get_values_between_the_labels(X):
    values = COREG().fit(X, [1, 2, 3, 4, *[np.nan] * 4]).transduction_
    assert ((values >= 1) & (values <= 4)).all()


@pytest.mark.parametrize(
    ("y", "message"),
    [([np.nan] * 2, "Label a few"), (["cat", "dog"], "hold numbers"), ([1, np.inf], "infinity"), ([1], "2 rows")],
)
def test_a_bad_target_is_refused(y, message):
    with pytest.raises(ValueError, match=message):
        COREG().fit([[0], [1]], y)


@pytest.mark.parametrize("n_features", [1, 3])
def test_the_view_and_the_objective_show_the_gains_and_why_tells_the_prediction(n_features):
    X, y = data(2, n_features)
    model = COREG(max_iter=3)
    log = record(model, X, y)
    for frame in log:
        moment = Moment(log, frame, np.c_[X[:, 0], X[:, -1]], np.full(len(X), -1))
        pane, terms = COREG.inside[0].show(moment), COREG.objective(moment).terms
        if frame.key == "pick":
            (dots,) = (part for part in pane.parts if isinstance(part, Dots))
            assert dots.points[dots.ys.argmax()] == frame.say["u"]
            assert sum(term.value for term in terms) == pytest.approx(dots.ys.max())
    picked = log[1].say["u"]
    first, *_, last = COREG.explain(log, len(log) - 1, picked)
    assert "At step 2, regressor 1 picked it" in str(first)
    assert last.values["y"] == pytest.approx(model.predict(X[[picked]])[0])
