"""Every number that the two kinds of k-means show comes out of the formula beside it."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ssl_core import ConstrainedKMeans, SeededKMeans
from ssl_core.scenes.builtin import builtin
from tests.core.formulas.audit import NAMES, Audit, Run, assert_says, each_run
from tests.core.formulas.other_points import RunOn

NEAREST = r"r=\arg\min_j\|x_{$number}-\mu_j\|"
NEAREST_LEFT = r"r=\arg\min_{j\in K}\|x_{$number}-\mu_j\|"


def melons(**params):
    scene = builtin("watermelon")
    model = ConstrainedKMeans(init=scene.points[[5, 11, 26]], **params)
    return RunOn(
        model, scene.points, must_link=[(3, 24), (11, 19), (13, 16)], cannot_link=[(1, 20), (12, 22), (18, 22)]
    )


def random_links(seed, n_points, n_links):
    """Links that some clustering keeps, though the points do not favor it."""
    random = np.random.default_rng(seed)
    X, hidden = random.normal(size=(n_points, 2)) * [3, 1] + 5, random.integers(3, size=n_points)
    pairs = np.array([random.choice(n_points, 2, replace=False) for _ in range(n_links)])
    same = hidden[pairs[:, 0]] == hidden[pairs[:, 1]]
    return RunOn(ConstrainedKMeans(3), X, must_link=pairs[same], cannot_link=pairs[~same])


SEEDED = Audit(
    SeededKMeans,
    singly=lambda: Run(SeededKMeans(), classes=3),
    batches=lambda: Run(SeededKMeans(), each=40),
    stopped=lambda: Run(SeededKMeans(max_iter=1)),
)
LINKED = Audit(
    ConstrainedKMeans,
    melons=melons,
    stopped=lambda: melons(max_iter=1),
    few_links=lambda: random_links(0, 60, 5),
    many_links=lambda: random_links(0, 70, 60),
    cycle=lambda: random_links(4, 12, 12),
    dead_end=lambda: RunOn(
        ConstrainedKMeans(init=[[0, 0], [4, 0]]), [[0, 0], [4, 0], [1, 3], [5, 1]], cannot_link=[(0, 2), (1, 2)]
    ),
    empty=lambda: RunOn(ConstrainedKMeans(init=[[0, 0], [50, 0]]), [[0, 0], [1, 0], [1, 3], [0, 1]]),
)


def distances(run, frame):
    return cdist(run.X, frame.centers.positions)


def inertia(run, frame):
    return (distances(run, frame)[np.arange(len(run.X)), frame.labels] ** 2).sum()


def averages(run, labels):
    return np.array([run.X[labels == c].mean(axis=0) for c in range(labels.max() + 1)])


def newly_placed(run, frame):
    return np.flatnonzero((frame.labels >= 0) & (run.before(frame).labels < 0))


def passes(run, frame):
    return {"t": len(run.so_far(frame, "clear"))}


def held(run, frame):
    return frame.labels != distances(run, frame).argmin(axis=1)


def together(run):
    """Which two points must share a cluster, and which two may not, by what the links imply."""
    must, cannot = np.eye(len(run.X), dtype=bool), np.zeros((len(run.X),) * 2, dtype=bool)
    for table, name in ((must, "must_link"), (cannot, "cannot_link")):
        for a, b in run.links.get(name, ()):
            table[a, b] = table[b, a] = True
    must = np.linalg.matrix_power(must, len(must))
    return must, must @ cannot @ must


def blockers(run, labels, point, cluster):
    """The placed points whose links keep `point` out of `cluster`."""
    if not hasattr(run, "tables"):
        run.tables = together(run)
    must, cannot = run.tables
    return np.flatnonzero((labels >= 0) & np.where(labels == cluster, cannot[point], must[point]))


def points_in(words):
    return [int(number) - 1 for number in re.findall(r"x(\d+)", words)]


@SEEDED.step("start", formula=r"\mu_j=\frac{1}{|S_j|}\sum_{x\in S_j}x")
def average_the_seeds(run, frame):
    assert frame.centers.positions == pytest.approx(averages(run, run.given))
    return {}


@LINKED.step("start")
def choose_the_first_means(run, frame):
    rows = points_in(frame.sentence)
    if "at random" in frame.sentence:
        assert np.array_equal(run.X[frame.focus.points], frame.centers.positions)
    if rows:
        assert np.array_equal(run.X[rows], frame.centers.positions)
    counts = [int(count) for count in re.findall(r" (\d+) ", frame.sentence)]
    return {"what": lambda _: counts == [len(frame.centers.positions)] or len(rows) == len(frame.centers.positions)}


@SEEDED.step("clear")
@LINKED.step("clear")
def begin_a_pass(run, frame):
    assert np.array_equal(frame.labels, run.given)
    return passes(run, frame)


@SEEDED.step("place", formula=NEAREST)
@LINKED.step("place", formula=NEAREST)
@LINKED.step("allowed", "settle", formula=NEAREST_LEFT)
def place_a_point(run, frame):
    (i,) = newly_placed(run, frame)
    by_nearness, c = distances(run, frame)[i].argsort(), frame.labels[i]
    if frame.key == "place":
        assert c == by_nearness[0]
    else:
        assert c == next(r for r in by_nearness if not len(blockers(run, run.before(frame).labels, i, r)))
        assert (c == by_nearness[0]) == (frame.key == "allowed")
    return {"i": i, "number": i + 1, "c": c}


@LINKED.step("refuse")
def refuse_a_cluster(run, frame):
    i = frame.labels.argmin()
    tried = [step for step in run.frames[run.so_far(frame, "clear")[-1].index : frame.index] if step.key == "refuse"]
    c = distances(run, frame)[i].argsort()[sum(step.labels.argmin() == i for step in tried)]

    def names_a_blocker(why):
        words = why.render(class_names=NAMES)
        partner = points_in(words)[0]
        where = "there" if frame.labels[partner] == c else f"in cluster {NAMES[frame.labels[partner]]}"
        return partner in blockers(run, frame.labels, i, c) and where in words

    return {"i": i, "c": c, "why": names_a_blocker}


@SEEDED.step("batch")
def place_several_points(run, frame):
    assert not held(run, frame)[newly_placed(run, frame)].any()
    return {"n": len(newly_placed(run, frame))}


@LINKED.step("batch", "held batch")
def place_a_range_of_points(run, frame):
    rows = np.arange(frame.say["first"], frame.say["last"] + 1)
    assert (frame.labels[: rows[-1] + 1] >= 0).all() and rows[0] <= min(newly_placed(run, frame), default=rows[0])
    assert held(run, frame)[rows].any() == (frame.key == "held batch")
    return {"first": rows[0], "last": rows[-1], "held": held(run, frame)[rows].sum()}


@LINKED.step("dead end")
def meet_a_dead_end(run, frame):
    i = frame.labels.argmin()
    each = [blockers(run, frame.labels, i, c) for c in distances(run, frame)[i].argsort()]
    assert all(j in some for j, some in zip(frame.focus.points[1:], each, strict=True))
    return {"i": i}


@LINKED.step("search")
def search_for_a_way_out(run, frame):
    before = run.before(frame).labels
    assert not any(len(blockers(run, frame.labels, i, c)) for i, c in enumerate(frame.labels) if c >= 0)
    moved = np.flatnonzero((before >= 0) & (before != frame.labels))
    return {"i": before.argmin(), "c": frame.labels[before.argmin()], "moved": moved[:9].tolist()}


@SEEDED.step("placed")
@LINKED.step("placed", "placed held")
def end_a_pass(run, frame):
    changes = "every point now has a cluster"
    if moves := run.so_far(frame, "move"):
        n = (frame.labels != moves[-1].labels).sum()
        changes = f"{n or 'no'} {'points have' if n > 1 else 'point has'} changed cluster"
    n_held = held(run, frame)[run.unlabeled].sum()
    assert (n_held > 0) == (frame.key == "placed held")
    assert not n_held or np.array_equal(frame.focus.points, np.flatnonzero(held(run, frame)))
    return passes(run, frame) | {"changes": changes, "held": n_held, "inertia": inertia(run, frame)}


@LINKED.step("reseed")
def refill_an_empty_cluster(run, frame):
    before = run.before(frame).labels
    (c,) = set(frame.labels) - set(before)
    worst = distances(run, frame)[np.arange(len(before)), before].argmax()
    assert frame.labels[worst] == c
    return {"c": c, "rows": np.flatnonzero(frame.labels != before).tolist()}


@SEEDED.step("move", formula=r"\mu_j=\frac{1}{|C_j|}\sum_{x\in C_j}x")
@LINKED.step("move", formula=r"\mu_j=\frac{1}{|C_j|}\sum_{x\in C_j}x")
def move_the_means(run, frame):
    assert frame.centers.positions == pytest.approx(averages(run, frame.labels))
    return {"inertia": inertia(run, frame)}


@SEEDED.step("done", "stopped")
@LINKED.step("done", "stopped", "cycle")
def give_the_result(run, frame):
    assert frame.centers.positions == pytest.approx(averages(run, frame.labels))
    alike = [passes(run, move)["t"] for move in run.so_far(frame, "move") if np.array_equal(move.labels, frame.labels)]
    return passes(run, frame) | {"earlier": alike[0]}


@each_run(SEEDED, LINKED)
def test_every_step_says_what_the_points_give(audit, name):
    audit.assert_true(name)


@pytest.mark.parametrize("audit", [SEEDED, LINKED], ids=lambda audit: audit.guide.name)
def test_no_formula_or_number_lacks_a_check(audit):
    audit.assert_complete()


@pytest.mark.parametrize(("audit", "name"), [(SEEDED, "singly"), (LINKED, "melons"), (LINKED, "many_links")])
def test_why_gives_the_distances_and_blames_a_link_only_where_one_is_at_work(audit, name):
    run = audit.run(name)
    for frame in run.so_far(run.frames[-1], "placed", "placed held")[:3]:
        for point, to_means in enumerate(distances(run, frame)):
            reason, listed = run.why(frame, point).split("Its distances")
            assert_says(listed, np.sort(to_means))
            assert re.findall(r"cluster (\w)", listed) == list(NAMES[to_means.argsort()])
            assert set(points_in(reason)[:1]) == {point}
            if "could not join" in reason:
                assert f"could not join cluster {NAMES[to_means.argmin()]}" in reason and held(run, frame)[point]
            else:
                assert f"cluster {NAMES[frame.labels[point]]}" in reason
                assert "nearest at its turn" not in reason or not held(run, frame)[point]
