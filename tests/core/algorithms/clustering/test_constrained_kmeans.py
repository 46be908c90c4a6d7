"""Constrained and seeded k-means against the book, scikit-learn and brute force."""

from itertools import combinations, product

import numpy as np
import pytest
from sklearn.cluster import KMeans

from ssl_core import ConstrainedKMeans, SeededKMeans, record
from ssl_core.algorithms.clustering.constrained_kmeans import links as links_module
from ssl_core.estimator import FitWarning
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.steps import Tie

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
quiet = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")

MELONS = builtin("watermelon")
MELON_LINKS = {"must_link": MELONS.must_link, "cannot_link": MELONS.cannot_link}
LAST_NINE = set(range(22, 31))


def column(*values):
    return np.array(values, dtype=float)[:, None]


def clusters(labels):
    return [set(np.flatnonzero(labels == label) + 1) for label in np.unique(labels)]


def keeps(labels, must, cannot):
    return all(labels[a] == labels[b] for a, b in must) and all(labels[a] != labels[b] for a, b in cannot)


def reasons(log, index, point):
    return " ".join(text.render(class_names=log.class_names) for text in log.algorithm.explain(log, index, point))


def first(log, key):
    return next(frame for frame in log if frame.key == key)


def test_the_books_constrained_watermelons():
    model = ConstrainedKMeans(init=MELONS.points[[5, 11, 26]]).fit(MELONS.points, **MELON_LINKS)
    assert model.n_iter_ == 5 and model.converged_
    assert sorted(clusters(model.labels_), key=min) == [
        {1, 2, 4} | LAST_NINE,
        {3, 5, 7, 9, 13, 14, 16, 17, 21},
        {6, 8, 10, 11, 12, 15, 18, 19, 20},
    ]


def test_the_books_seeded_watermelons():
    y = [MELONS.classes[label] if label >= 0 else None for label in MELONS.labels]
    model = SeededKMeans().fit(MELONS.points, y)
    assert model.n_iter_ == 4 and list(np.unique(model.labels_)) == ["A", "B", "C"]
    assert clusters(model.labels_) == [
        {1, 2, 4} | LAST_NINE,
        {6, 7, 8, 10, 11, 12, 15, 18, 19, 20},
        {3, 5, 9, 13, 14, 16, 17, 21},
    ]
    assert list(model.predict([[0.7, 0.45], [0.3, 0.2], [0.65, 0.1]])) == ["A", "B", "C"]


def test_a_seed_stays_though_another_mean_is_nearer():
    log = record(SeededKMeans(), column(0, 1, 9, 10, 11, 0.5), [0, 0, 0, 1, -1, -1])
    assert list(log[-1].labels) == [0, 0, 0, 1, 1, 0]
    assert "is a seed" in reasons(log, len(log) - 1, 2)


def test_the_counterpart_is_the_nearest_class_mean():
    model = ConstrainedKMeans().counterpart().fit(column(0, 4, 10), [0, 0, 1])
    assert list(model.predict(column(5.9, 6.1))) == [0, 1]


@pytest.mark.parametrize("features", [2, 30])
def test_without_links_it_is_scikit_learns_k_means(features):
    X = np.random.default_rng(0).normal(size=(200, features))
    ours, theirs = ConstrainedKMeans(init=X[:4]).fit(X), KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    assert np.array_equal(ours.labels_, theirs.labels_) and np.array_equal(ours.predict(X), theirs.labels_)
    assert ours.cluster_centers_ == pytest.approx(theirs.cluster_centers_)


def test_a_refusal_shows_the_cluster_and_the_link():
    log = record(ConstrainedKMeans(init=column(0, 10)), column(0, 1, 10), cannot_link=[(0, 1)])
    frame = first(log, "refuse")
    assert frame.sentence == "x2 cannot join cluster 1: it has a cannot-link to x1, which is already there."
    assert [vars(tie) for tie in frame.focus.ties] == [
        vars(Tie(1, 0, True, "refused")),
        vars(Tie(1, 0, False, "refused")),
    ]
    assert list(frame.labels) == [0, -1, -1] and list(log[frame.index + 1].labels) == [0, 1, -1]
    assert "cannot-link to x1" in reasons(log, len(log) - 1, 1)


def test_links_extend_over_must_link_groups():
    # x2 is refused on behalf of x4, which has not been placed yet.
    X, must, cannot = column(0, 1, 10, 2, 3), [(1, 4), (4, 3)], [(0, 3)]
    log = record(ConstrainedKMeans(init=column(0, 10)), X, must_link=must, cannot_link=cannot)
    refusals = [frame for frame in log if frame.key == "refuse"][:3]
    assert [(frame.say["i"] + 1, frame.sentence.split(": ")[1]) for frame in refusals] == [
        (2, "x1 is there, and must-links extend the cannot-link x4–x1 to the two."),
        (4, "a chain of must-links ties it to x2, which is in cluster 2."),
        (5, "it has a must-link to x4, which is in cluster 2."),
    ]
    lit = [[(tie.point, tie.other) for tie in frame.focus.ties if not tie.to_center] for frame in refusals]
    assert lit == [[(1, 4), (4, 3), (3, 0)], [(3, 4), (4, 1)], [(4, 3)]]


def test_a_dead_end_is_shown_and_then_left():
    log = record(ConstrainedKMeans(init=column(0, 10)), column(0, 10, 5), cannot_link=[(0, 2), (1, 2)])
    stuck = first(log, "dead end")
    assert list(stuck.labels) == [0, 1, -1] and log[stuck.index + 1].key == "search"
    assert sorted(clusters(log[-1].labels), key=min) == [{1, 2}, {3}]
    assert "search" in reasons(log, stuck.index + 1, 2)


@pytest.mark.parametrize("seed", range(6))
def test_satisfiable_links_are_satisfied_from_any_first_means(seed):
    model = ConstrainedKMeans(2, random_state=seed).fit(column(0, 10, 5), cannot_link=[(0, 2), (1, 2)])
    assert sorted(clusters(model.labels_), key=min) == [{1, 2}, {3}]


def test_the_links_of_an_erased_point_do_not_slide_to_others():
    scene = MELONS.without_points(np.arange(30) == 1)  # x2 had a cannot-link to x21.
    log = run_to_end(scene).log
    refused = {tuple(log.X[frame.focus.points].ravel()) for frame in log if frame.key == "refuse"}
    assert refused == {tuple(MELONS.points[pair].ravel()) for pair in ([19, 11], [22, 12])}


def test_without_recovery_the_last_step_is_the_dead_end():
    model, keys = ConstrainedKMeans(init=column(0, 10), recover=False), []
    with pytest.raises(ValueError, match="refuses x3, because of where x1, x2 went"):
        for step in model.iter_fit(column(0, 10, 5), cannot_link=[(0, 2), (1, 2)]):
            keys.append(step.key)
    assert keys[-3:] == ["refuse", "refuse", "dead end"]


def test_impossible_cannot_links_name_only_the_points_at_fault():
    cannot = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (5, 2)]  # A triangle, and a harmless square.
    with pytest.raises(ValueError, match=r"among x1, x2, x3\."):
        ConstrainedKMeans(2).fit(column(*range(6)), cannot_link=cannot)


def test_a_search_that_runs_out_says_so(monkeypatch):
    monkeypatch.setattr(links_module, "_SEARCH_BUDGET", 0)
    wheel = [(i, (i + 1) % 5) for i in range(5)] + [(i, 5) for i in range(5)]
    # Forced choices need no budget, so this one is still proved impossible.
    with pytest.raises(ValueError, match="No way"):
        ConstrainedKMeans(3).fit(column(*range(6)), cannot_link=wheel)
    pairs = np.array(list(combinations(range(30), 2)))
    with pytest.raises(ValueError, match="long search"):
        ConstrainedKMeans(5).fit(column(*range(30)), cannot_link=pairs[np.random.default_rng(0).random(435) < 0.45])


def test_a_cannot_link_within_a_must_link_chain_names_the_chain_at_once():
    with pytest.raises(ValueError, match="must-links join them: x1, x2, x3"):
        ConstrainedKMeans().iter_fit(column(0, 1, 2), must_link=[(0, 1), (1, 2)], cannot_link=[(0, 2)])


def test_long_chains_of_links():
    X, chain = column(*range(1300)), [(i, i + 1) for i in range(1200)]
    labels = ConstrainedKMeans().fit(X, must_link=chain).labels_
    assert keeps(labels, chain, []) and len(set(labels)) == 2
    with pytest.warns(FitWarning, match="1 cluster is empty"):
        assert len(set(ConstrainedKMeans().fit(X[:1201], must_link=chain).labels_)) == 1


@quiet
def test_a_long_ring_of_cannot_links_is_solved_if_even_and_refused_if_odd():
    def ring(n):
        order = np.random.default_rng(0).permutation(n)
        return np.column_stack([order, np.roll(order, 1)])

    assert keeps(ConstrainedKMeans().fit(column(*range(1200)), cannot_link=ring(1200)).labels_, [], ring(1200))
    with pytest.raises(ValueError, match="No way"):
        ConstrainedKMeans().fit(column(*range(1201)), cannot_link=ring(1201))


def test_a_cycle_stops_keeps_every_link_and_says_so():
    model, must, cannot = ConstrainedKMeans(init=column(2, 6)), [(1, 3)], [(0, 2)]
    with pytest.warns(FitWarning, match="cycle"):
        log = record(model, column(6, 8, 12, 2, 1), must_link=must, cannot_link=cannot)
    assert not model.converged_ and model.n_iter_ < 10 and keeps(model.labels_, must, cannot)
    assert "cycle" in log[-1].sentence


def test_a_mean_that_attracts_no_point_is_reseeded_in_a_step():
    model = ConstrainedKMeans(init=column(0, 100))
    log = record(model, column(0, 1, 8, 9), must_link=[(2, 3)])
    frame = first(log, "reseed")
    assert list(frame.focus.points) == [2, 3] and "refill" in reasons(log, frame.index, 3)
    assert model.cluster_centers_.ravel() == pytest.approx([0.5, 8.5])


@pytest.mark.parametrize("model", [ConstrainedKMeans(3, max_iter=1), SeededKMeans(max_iter=1)])
def test_the_limit_on_passes_is_reported(model):
    with pytest.warns(FitWarning, match="still moving"):
        log = record(model, MELONS.points, MELONS.labels)
    assert not model.converged_ and log[-1].key == "stopped"


@quiet
def test_it_succeeds_exactly_when_brute_force_does():
    random, outcomes = np.random.default_rng(0), []
    for _ in range(150):
        n, k = 7, int(random.integers(2, 4))
        pairs = random.permutation(list(combinations(range(n), 2)))
        must, cannot = pairs[: random.integers(3)], pairs[-random.integers(2, 5 * k) :]
        every = np.array(list(product(range(k), repeat=n))).T
        possible = (
            (every[must[:, 0]] == every[must[:, 1]]).all(0) & (every[cannot[:, 0]] != every[cannot[:, 1]]).all(0)
        ).any()
        X = random.normal(size=(n, 2))
        if possible:
            log = record(ConstrainedKMeans(k), X, must_link=must, cannot_link=cannot)
            assert keeps(log[-1].labels, must, cannot)
            outcomes.append("searched" if any(entry.key == "search" for entry in log.entries) else "direct")
            links = {frozenset(pair) for pair in [*must.tolist(), *cannot.tolist()]}
            ties = [tie for frame in log if frame.focus for tie in frame.focus.ties if not tie.to_center]
            assert all({tie.point, tie.other} in links for tie in ties)
            assert all(reasons(log, int(random.integers(len(log))), point) for point in range(n))
        else:
            with pytest.raises(ValueError, match="No way|must-links join"):
                ConstrainedKMeans(k).fit(X, must_link=must, cannot_link=cannot)
            outcomes.append("refused")
    assert min(outcomes.count(kind) for kind in ("searched", "direct", "refused")) >= 10


@quiet
@pytest.mark.parametrize("n_links", [8, 600])
def test_many_points_are_batched_and_a_few_linked_ones_stand_alone(n_links):
    scene = builtin("blobs", points=400, noise=3.0)
    pairs = np.random.default_rng(1).integers(400, size=(n_links, 2))
    same = scene.truth[pairs[:, 0]] == scene.truth[pairs[:, 1]]
    model = ConstrainedKMeans(3)
    log = record(model, scene.points, must_link=pairs[same], cannot_link=pairs[~same])
    assert keeps(model.labels_, pairs[same], pairs[~same]) and len(log) < 60 * model.n_iter_
    alone = {entry.say["i"] for entry in log.entries if entry.key in ("allowed", "settle")}
    assert alone == set(pairs.ravel()) if n_links == 8 else len(alone) <= 3
    held = np.flatnonzero(model.labels_ != model.predict(scene.points))
    assert len(held) and all("nearest at its turn" not in reasons(log, len(log) - 1, point) for point in held[:5])


@pytest.mark.parametrize(
    ("params", "inputs", "message"),
    [
        ({}, {"must_link": [(0, 3)]}, "row 3"),
        ({}, {"cannot_link": [(-1, 0)]}, "row -1|row −1"),
        ({}, {"must_link": [0, 1]}, "pairs"),
        ({}, {"must_link": [(0, 1), (2,)]}, "pairs"),
        ({}, {"must_link": [(0, 0.5)]}, "pairs"),
        ({}, {"cannot_link": [(1, 1)]}, "itself"),
        ({"n_clusters": 4}, {}, "too few"),
        ({"n_clusters": 3, "init": [[0], [1]]}, {}, "as many means"),
        ({"init": [[0, 1], [1, 2]]}, {}, "1 column"),
        ({"init": "random"}, {}, "init"),
        ({"init": [[0], [np.nan]]}, {}, "NaN"),
    ],
)
def test_bad_input_is_refused_before_the_first_step(params, inputs, message):
    with pytest.raises(ValueError, match=message):
        ConstrainedKMeans(**params).iter_fit(column(0, 1, 2), **inputs)
