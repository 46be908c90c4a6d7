"""What the graph methods show is computed again here, from the points alone and with dense matrices."""

import re
from functools import cache, cached_property
from string import Formatter, Template

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from sklearn.svm import SVC

from ssl_core import TSVM, HarmonicFunction, LabelPropagation, record
from ssl_core.params import fixed
from ssl_core.runs.labels_only import LabelsOnly
from ssl_core.text import Text, short_number

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")

MOONS = make_moons(70, noise=0.15, random_state=1)
BLOBS = make_blobs(66, centers=[[0, 0], [3, 0], [0, 3]], random_state=2)
ISLAND = np.vstack([MOONS[0], MOONS[0][:8] / 10 + 9]), np.append(MOONS[1], [0] * 8)
ALPHA = 0.99  # The default in the plane.
NEW_POINTS = np.array([[0.4, 0.3], [1.2, -0.1]])
SETTINGS = {
    "moons": (MOONS, {"n_neighbors": 5}),
    "three classes": (BLOBS, {"n_neighbors": 6, "induction": "rebuild"}),
    "full graph": (MOONS, {"graph": "full", "sigma": 0.3, "tol": 0.01}),
    "island": (ISLAND, {"n_neighbors": 5, "max_iter": 3}),
    "retrained": (MOONS, {"n_neighbors": 5, "induction": "retrain", "tol": 0.01}),
}
ALGORITHMS = (LabelPropagation, HarmonicFunction)


class Case:
    """A recorded run, beside the book's matrices for the same points."""

    def __init__(self, algorithm, X, y, params):
        self.model, self.X, self.y = algorithm(**params), X, y
        self.is_harmonic, self.free = algorithm is HarmonicFunction, y < 0
        self.Y = np.equal.outer(y, range(y.max() + 1)).astype(float)
        distances = cdist(X, X) + np.diag([np.inf] * len(X))
        kth = np.sort(distances)[:, [self.model.n_neighbors - 1]]
        self.sigma = fixed(self.model.sigma) or distances[distances <= kth].mean()
        joined = (distances <= kth) | (distances <= kth).T | (self.model.graph == "full")
        self.W = np.exp(-(distances**2) / (2 * self.sigma**2)) * joined
        self.d = self.W.sum(axis=1)
        self.S = self.W / np.sqrt(np.outer(self.d, self.d))
        self.hops = shortest_path((self.W > 0) * 1.0)[~self.free].min(axis=0)
        self.reachable = np.isfinite(self.hops)

    @cached_property
    def log(self):
        return record(self.model, self.X, self.y, new_points=NEW_POINTS)

    def after(self, t):
        F = np.where(self.free[:, None], 1 / self.Y.shape[1], self.Y) if self.is_harmonic else self.Y
        for _ in range(t):
            if self.is_harmonic:
                F = np.where(self.free[:, None], self.W @ F / self.d[:, None], self.Y)
            else:
                F = ALPHA * self.S @ F + (1 - ALPHA) * self.Y
        return F

    def limit(self):
        if not self.is_harmonic:
            return (1 - ALPHA) * np.linalg.solve(np.eye(len(self.X)) - ALPHA * self.S, self.Y)
        f, u = self.after(0), self.free & self.reachable
        f[u] = np.linalg.solve((np.diag(self.d) - self.W)[u][:, u], self.W[u] @ self.Y)
        return f

    def state(self, index):
        """The scores at a step, and the points that a label has reached by then."""
        for frame in self.log[index::-1]:
            if frame.key in ("limit", "solve"):
                return self.limit(), self.reachable
            if "t" in frame.say:
                return self.after(frame.say["t"]), self.hops <= frame.say["t"]
        return self.after(0), ~self.free

    def labels(self, index):
        F, reached = self.state(index)
        return np.where(self.free, np.where(reached, F.argmax(axis=1), -1), self.y)

    def energy(self, index):
        f = self.state(index)[0]
        return (self.W * cdist(f, f, "sqeuclidean")).sum()

    def change(self, t):
        now, before = self.after(t)[self.reachable], self.after(t - 1)[self.reachable]
        return (np.abs(now - before).max(axis=1) / np.maximum(now.sum(axis=1), before.sum(axis=1))).max()


@cache
def case_of(algorithm, name):
    (X, truth), params = SETTINGS[name]
    y = np.full(len(X), -1)
    for label in set(truth):
        y[np.flatnonzero(truth == label)[:2]] = label
    return Case(algorithm, X, y, params)


every_case = pytest.mark.parametrize(("algorithm", "name"), [(a, name) for a in ALGORITHMS for name in SETTINGS])


# Each of these checks what a kind of step draws, and returns the right values for the numbers that it shows.


def points(case, frame):
    return {"n": len(case.X), "labeled": (~case.free).sum()}


def graph(case, frame):
    assert frame.edges.weights == pytest.approx(case.W[tuple(frame.edges.pairs.T)])
    n, drawn = np.count_nonzero(case.W) // 2, len(frame.edges.pairs)
    assert frame.edges.weights.min() == pytest.approx(np.sort(np.triu(case.W).ravel())[-drawn])
    assert drawn == n or "heaviest" in frame.sentence
    return {"sigma": case.sigma, "k": case.model.n_neighbors}


def start(case, frame):
    assert np.array_equal(frame.labels, case.y)
    return {}


def propagation_round(case, frame):
    reached, reached_before = case.state(frame.index)[1], case.state(frame.index - 1)[1]
    labels = case.labels(frame.index)
    assert np.array_equal(frame.labels, labels) and frame.metrics["reached"] == reached.sum()
    values = {
        "alpha": ALPHA,
        "new": (reached & ~reached_before).sum(),
        "n": (labels != case.labels(frame.index - 1)).sum(),
    }
    assert (case.reachable & ~reached).any() == (frame.key == "spread")
    assert ("no point changes" in frame.sentence) == (frame.key in ("settle", "limit") and not values["n"])
    if frame.key in ("spread", "arrive"):
        assert np.array_equal(frame.ring.mask, reached & ~reached_before)
    if frame.key in ("settle", "converged"):
        assert (case.change(frame.say["t"]) <= case.model.tol) == (frame.key == "converged")
    return values


def harmonic_round(case, frame):
    assert np.array_equal(frame.labels, case.labels(frame.index))
    assert frame.metrics["energy"] == pytest.approx(case.energy(frame.index))
    return {"labeled": (~case.free).sum()}


def verdict(case, frame):
    labels = case.labels(frame.index)
    assert np.array_equal(frame.labels[case.reachable], labels[case.reachable])
    assert np.array_equal(frame.unreached, ~case.reachable)
    return {"n": (~case.reachable).sum()}


def new_point(frame, scores):
    number = len(frame.new_points.labels)
    assert frame.new_points.labels[-1] == scores.argmax()
    return {"number": number, "c": scores.argmax(), "share": scores.max() / scores.sum()}


def vote(case, frame):
    F, known = case.state(frame.index)[0], np.flatnonzero(case.reachable)
    distances = np.linalg.norm(case.X - NEW_POINTS[frame.say["number"] - 1], axis=1)
    voters = known[np.argsort(distances[known])][: case.model.n_neighbors if case.model.graph == "knn" else None]
    weights = np.exp(-(distances[voters] ** 2) / (2 * case.sigma**2))
    ballots = [F[j] / F[j].sum() if case.free[j] else case.Y[j] for j in voters]
    assert frame.new_points.voters[0] == voters[0]
    assert frame.new_points.votes[0] == pytest.approx(weights[0] / sum(weights))
    return new_point(frame, weights @ ballots)


def rebuild(case, frame):
    params = case.model.get_params() | {"sigma": case.sigma}
    larger = Case(type(case.model), np.vstack([case.X, NEW_POINTS]), np.append(case.y, [-1, -1]), params)
    return new_point(frame, larger.limit()[len(case.X) + frame.say["number"] - 1])


def retrain(case, frame):
    svm = SVC(C=10, gamma=0.5 / (2 * case.sigma) ** 2).fit(case.X, case.labels(frame.index))
    score = svm.decision_function(NEW_POINTS)[frame.say["number"] - 1]
    return {"number": len(frame.new_points.labels), "c": int(score > 0)}


WEIGHT = r"W_{ij}=\exp\left(-\frac{\|x_i-x_j\|^2}{2\sigma^2}\right)\mathbb{I}(i\sim j),\quad \sigma=$sigma"
UPDATE = r"F(t+1)=\alpha SF(t)+(1-\alpha)Y,\quad \alpha=$alpha"
BUILD, NEW = ["build the graph"], ["classify the new points"]
ROUND = ["repeat", "F = α S F", "t = t + 1"]
SHARED = {
    "points": (points, "", BUILD),
    "graph": (graph, WEIGHT, BUILD),
    "rebuild": (rebuild, "", NEW),
    "retrain": (retrain, "", NEW),
}
# For each kind of step: its check, the formula that the check computes, and how its pseudocode lines begin.
KINDS = {
    LabelPropagation: SHARED
    | {
        "start": (start, r"F(0)=Y,\quad S=D^{-1/2}WD^{-1/2}", ["S = D", "F = Y", "t = 0"]),
        "spread": (propagation_round, UPDATE, ROUND),
        "arrive": (propagation_round, UPDATE, ROUND),
        "settle": (propagation_round, UPDATE, ["F = α S F", "t = t + 1", "until F stops"]),
        "converged": (propagation_round, UPDATE, ["until F stops"]),
        "limit": (propagation_round, r"F^*=(1-\alpha)(I-\alpha S)^{-1}Y", ["until F stops"]),
        "verdict": (verdict, "", ["for each unlabeled", "take its highest", "end"]),
        "vote": (vote, r"F(x)\propto\sum_{j\in L}W_{xj}Y_j+\sum_{j\in U}W_{xj}\frac{F_j}{\|F_j\|_1}", NEW),
    },
    HarmonicFunction: SHARED
    | {
        "clamp": (harmonic_round, "", ["clamp each", "start the others"]),
        "relax": (
            harmonic_round,
            "",
            ["repeat", "for each unlabeled", "f = its neighbors' weighted mean", "until f stops"],
        ),
        "solve": (harmonic_round, "", ["or at once"]),
        "verdict": (verdict, "", ["take the class with the highest"]),
        "vote": (vote, r"f(x)\propto\sum_j W_{xj}\,f_j", NEW),
    },
}
LINES = {algorithm: {key: kind[2] for key, kind in kinds.items()} for algorithm, kinds in KINDS.items()} | {
    LabelsOnly: {"fit": ["set the unlabeled points aside", "fit the model"], "predict": ["predict the others"]}
}


LINES[HarmonicFunction]["weigh"] = ["take the class with the highest"]


def shown_values(template, values):
    """Each value that a sentence shows, with those of the sentences inside it."""
    for name in filter(None, (part[1] for part in Formatter().parse(template))):
        value = values[name]
        if isinstance(value, Text):
            yield from shown_values(value.template, value.values)
        else:
            yield name, by_class(value) if isinstance(value, list) else value


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_formula_has_a_check_that_some_run_reaches(algorithm):
    checked = {key: formula for key, (_, formula, _) in KINDS[algorithm].items()}
    # The step of a precomputed graph has no formula, and test_given_graph.py checks its number.
    # The plane has no "weigh" step. Its formula is checked in test_graph_methods.py, and its number with the defaults.
    formulas = {key: kind.formula for key, kind in algorithm.guide.steps.items() if key != "weigh"}
    assert checked | {"given graph": ""} == formulas
    assert {frame.key for name in SETTINGS for frame in case_of(algorithm, name).log} == set(checked)


@every_case
def test_every_number_of_a_sentence_or_formula_comes_from_the_points(algorithm, name):
    case = case_of(algorithm, name)
    for frame in case.log:
        # Every other value is computed for round t, so a wrong t would show in them.
        right = KINDS[algorithm][frame.key][0](case, frame) | {"t": frame.say.get("t")}
        in_formula = [(key, frame.say[key]) for key in Template(frame.kind.formula).get_identifiers()]
        for key, value in [*shown_values(frame.kind.sentence, frame.say), *in_formula]:
            expected = pytest.approx(right[key]) if isinstance(right[key], float) else right[key]
            assert value == expected, (frame.index, frame.key, key)


@pytest.mark.parametrize("name", ["moons", "full graph", "island"])
def test_the_energy_of_two_classes_is_13_12_with_labels_of_plus_and_minus_one(name):
    case = case_of(HarmonicFunction, name)
    for index, energy in zip(*case.log.series("energy"), strict=True):
        f = case.state(index)[0] @ [1, -1]
        assert set(f[~case.free]) == {1, -1}
        assert energy == pytest.approx(f @ (np.diag(case.d) - case.W) @ f)


def by_class(texts):
    return [score for _, score in sorted((text.values["c"], text.values["score"]) for text in texts)]


@every_case
def test_the_numbers_of_why_come_from_the_points(algorithm, name):
    case = case_of(algorithm, name)
    log, watched = case.log, {int(np.argmin(case.hops)), int(np.argmax(case.hops)), 30}
    assert not re.search(r"\d", str(algorithm.explain(log, 0, 30)[0]))
    for frame, point in ((frame, point) for frame in log[1:] for point in watched):
        *about_scores, about_edges = algorithm.explain(log, frame.index, point)
        heaviest, said = np.argsort(-case.W[point])[:3], [text.values for text in about_edges.values["edges"]]
        assert [(edge["j"], edge.get("c", -1)) for edge in said] == [(j, frame.labels[j]) for j in heaviest]
        assert [edge["weight"] for edge in said] == pytest.approx(case.W[point, heaviest])
        if frame.key == "graph" or (case.is_harmonic and not case.free[point]):
            assert not about_scores
            continue
        (F, reached), (text,) = case.state(frame.index), about_scores
        if case.is_harmonic and not frame.unreached[point]:
            assert by_class(text.values["values"]) == pytest.approx(F[point])
            assert ("weighted average" in str(text)) == reached[point]
            if reached[point] and F.shape[1] == 2:
                assert text.values["f"] == pytest.approx(F[point] @ [-1, 1], abs=1e-9)
        elif reached[point]:
            assert text.values["total"] == short_number(F[point].sum())
            assert by_class(text.values["shares"]) == pytest.approx(F[point] / F[point].sum())
        elif case.reachable[point]:
            assert text.values == {"n": case.hops[point]}
        else:
            assert str(text).startswith("No path leads here")


@pytest.mark.parametrize("algorithm", LINES)
def test_every_kind_of_step_lights_its_own_pseudocode_lines(algorithm):
    guide = algorithm.guide
    assert set(LINES[algorithm]) == set(guide.steps) - {"given graph"}
    for key, beginnings in LINES[algorithm].items():
        lit = [guide.pseudocode[line - 1].strip() for line in guide.steps[key].lines]
        assert len(lit) == len(beginnings) and all(map(str.startswith, lit, beginnings)), (key, lit)


def test_the_baseline_counts_its_points():
    case = case_of(LabelPropagation, "moons")
    log = record(LabelsOnly(TSVM()), case.X, case.y)
    assert [frame.key for frame in log] == ["fit", "predict"]
    assert log[0].say == {"labeled": 4, "unlabeled": 66}
