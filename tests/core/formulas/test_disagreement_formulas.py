"""Every number that co-training and tri-training show comes out of the formula beside it."""

from fractions import Fraction
from math import ceil, floor

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB

from ssl_core import CoTraining, TriTraining
from tests.core.formulas.audit import NAMES, Audit, Run, assert_says, each_run
from tests.core.formulas.other_points import RunOn

SETUPS = ("axes", "views", "views found", "one view", "blind view", "blind view found", "algorithms", "parameters")


def beliefs(run, frame):
    """Each drawn learner's confidences: shape (learners, points, classes)."""
    return np.array([field.scores(run.X) for field in frame.boundaries.fields])


def votes(run, frame):
    return beliefs(run, frame).argmax(axis=2)


def reads(*words):
    return lambda shown: [text.render(class_names=NAMES) for text in shown] == list(words)


def columns_run(model, shifts):
    """Two classes whose means are `shifts` apart, in noise that ties columns 1 and 2, and 3 and 4."""
    random, truth = np.random.default_rng(0), np.arange(60) % 2
    noise = np.repeat(random.normal(size=(60, 2)), 2, axis=1) + random.normal(0, 0.3, (60, 4))
    X = noise[:, : len(shifts)] + np.outer(truth, shifts)
    return RunOn(model, X, np.where(np.arange(60) < 16, truth, -1))


def reading(*names):
    """As a scene with two columns of text sets it up."""
    model = CoTraining(estimator=GaussianNB(), max_iter=2)
    model._take_views([range(2), range(2, 4)], names)
    return model.set_params(views=([0, 1], [2, 3]))  # The same, in the form that the checks read.


CO = Audit(
    CoTraining,
    axes=lambda: Run(CoTraining("views", GaussianNB(), max_iter=3, pool_size=10, n_positive=2, n_negative=1)),
    dry_pool=lambda: Run(CoTraining("views", GaussianNB(), n_positive=3, n_negative=3), classes=3),
    given_views=lambda: Run(CoTraining(estimator=GaussianNB(), views=([1], [0, 1]), max_iter=2)),
    algorithms=lambda: Run(CoTraining("algorithms", max_iter=2)),
    parameters=lambda: Run(CoTraining("parameters", max_iter=2)),
    blind_axis=lambda: columns_run(CoTraining(max_iter=1), [0, 9]),
    one_view=lambda: columns_run(CoTraining(max_iter=1), [5]),
    found=lambda: columns_run(CoTraining("views", GaussianNB(), max_iter=2), [4, 4, 4, 4]),
    texts=lambda: columns_run(reading("title", "body"), [4, 4, 4, 4]),
    blind_found=lambda: columns_run(CoTraining("sufficient-views", max_iter=1), [9, 9, 0, 0]),
)


def rounds(run, frame):
    return (len(run.so_far(frame, "train first", "train second", "train")) + 1) // 2


def turn(run, frame):
    """The learner, 0 or 1, that was trained last."""
    return (len(run.so_far(frame, "train first", "train second", "train")) - 1) % 2


def roles(run, frame):
    j = turn(run, frame)
    return {"j": j + 1, "h": f"h{j + 1}", "other": f"h{2 - j}", "round": rounds(run, frame)}


def picks(run, frame, j):
    """The points that learner j has handed to the other by now, round by round."""
    handed = run.so_far(frame, "teach")
    steps = run.so_far(handed[-1], "pick") if handed else []
    return {rounds(run, step): list(step.focus.points) for step in steps if turn(run, step) == j}


def training_rows(run, frame, j):
    return [*np.flatnonzero(run.labeled), *(row for rows in picks(run, frame, 1 - j).values() for row in rows)]


def quotas(run):
    automatic = ceil(run.unlabeled.sum() / (4 * run.classes * run.model.max_iter))
    return [given_or(run.model.n_negative, automatic)] + [given_or(run.model.n_positive, automatic)] * (run.classes - 1)


def disputed(run, frame):
    first, second = votes(run, frame)
    return (first != second).sum()


@CO.step("pool")
def draw_the_pool(run, frame):
    assert run.unlabeled[frame.ring.mask].all()
    return {"pool": frame.ring.mask.sum()}


@CO.step("texts")
def name_the_columns_of_text(run, frame):
    assert frame.sentence.index("“title”") < frame.sentence.index("“body”")
    return {"first": "“title”", "second": "“body”"}


@CO.step(*SETUPS)
def introduce_the_learners(run, frame):
    if frame.key == "parameters":
        return {"first": run.model.first_order, "second": run.model.second_order}
    if frame.key in ("views", "views found"):
        first, second = (np.add(view, 1).tolist() for view in given_or(run.model.views, ([0, 1], [2, 3])))
        return {"first": first, "second": second, "n1": len(first), "n2": len(second)}
    learners = {"first": "Gaussian naive Bayes", "second": "Nearest neighbors"}
    return learners | {"axis": lambda axis: axis == "x"}


@CO.step("train first", "train second", "train")
def train_on_the_others_picks(run, frame):
    j = turn(run, frame)
    rows = training_rows(run, frame, j)
    if isinstance(run.model.estimator, GaussianNB):
        seen = run.X[:, given_or(run.model.views, np.split(np.arange(run.X.shape[1]), 2))[j]]
        assert beliefs(run, frame)[j] == pytest.approx(
            GaussianNB().fit(seen[rows], frame.labels[rows]).predict_proba(seen)
        )
    said = roles(run, frame)
    return said if frame.key == "train first" else said | {"disputed": disputed(run, frame)}


@CO.step("pick", formula=r"\hat y=\arg\max_c\,h_{$j}(c\mid x^{($j)})")
def pick_the_surest(run, frame):
    own, pool = beliefs(run, frame)[turn(run, frame)], run.before(frame).ring.mask
    picked, guess, sure = pool & ~frame.ring.mask, own.argmax(axis=1), own.max(axis=1)
    assert set(frame.focus.points) == set(np.flatnonzero(picked)) and (frame.labels == guess)[picked].all()
    counts = [min(quota, (pool & (guess == c)).sum()) for c, quota in enumerate(quotas(run))]
    for c, count in enumerate(counts):
        assert np.sort(sure[picked & (guess == c)])[::-1] == pytest.approx(
            np.sort(sure[pool & (guess == c)])[::-1][:count]
        )
    return roles(run, frame) | {"picked": picked.sum()}


@CO.step("pick none")
def find_the_pool_empty(run, frame):
    assert not frame.ring.mask.any()
    return roles(run, frame)


@CO.step("teach", formula=r"|D_1|=$size1,\quad|D_2|=$size2")
def teach_each_other(run, frame):
    now = rounds(run, frame)
    assert list(frame.focus.points) == [point for j in (0, 1) for point in picks(run, frame, j).get(now, [])]
    size1, size2 = (len(training_rows(run, frame, j)) for j in (0, 1))
    return {"round": now, "size1": size1, "size2": size2}


@CO.step("refill")
def refill_the_pool(run, frame):
    drawn, left = (frame.ring.mask & ~run.before(frame).ring.mask).sum(), ((frame.labels < 0) & ~frame.ring.mask).sum()
    assert drawn == min(2 * sum(quotas(run)), drawn + left)
    return {"drawn": drawn}


@CO.step("done", formula=r"h(c\mid x)\propto h_1(c\mid x)\,h_2(c\mid x)")
def multiply_the_confidences(run, frame):
    product = beliefs(run, frame).prod(axis=0)
    assert frame.field.scores(run.X) == pytest.approx(product / product.sum(axis=1, keepdims=True))
    assert np.array_equal(frame.labels, run.winners(product))
    at_first = disputed(run, run.so_far(frame, "train second")[0])
    return {"round": rounds(run, frame), "disputed": disputed(run, frame), "at_first": at_first}


def given_or(value, automatic):
    return automatic if value == "auto" else value


def tri_run(seed, labeled=8, classes=2, each=30, **params):
    return lambda: Run(TriTraining(RidgeClassifier(), **params), classes, seed, labeled, each)


TRI = Audit(
    TriTraining,
    alike=tri_run(0, labeled=1),
    stopped=tri_run(0, max_iter=1),
    three_classes=tri_run(0, classes=3),
    too_few=tri_run(0, each=8),
    too_noisy=tri_run(12),
)
ACCEPTS = ("accept", "accept some")


def pupil(run, frame):
    return (len(run.so_far(frame, "offer")) - 1) % 3


def offer_of(run, frame):
    """The teachers' error e on the labels, and the mask of L."""
    first, second = np.delete(votes(run, frame), pupil(run, frame), axis=0)
    agreed = run.labeled & (first == second)
    return Fraction(int((first != run.given)[agreed].sum()), int(agreed.sum())), run.unlabeled & (first == second)


def taken_rows(run, frame):
    return np.flatnonzero(offer_of(run, frame)[1]) if frame.key == "accept" else frame.focus.points


def tri_round(run, frame):
    return ceil(len(run.so_far(frame, "offer")) / 3)


def split(run, frame):
    return run.unlabeled & (np.ptp(votes(run, frame), axis=0) > 0)


def assert_trained(run, frame, i, rows, labels):
    assert np.array_equal(votes(run, frame)[i], clone(run.model.estimator).fit(run.X[rows], labels).predict(run.X))


@TRI.step("bootstrap")
def train_on_a_sample(run, frame):
    rows = np.repeat(frame.focus.points, [int(str(note).removeprefix("×")) for note in frame.focus.notes])
    assert run.labeled[rows].all() and len(rows) == run.labeled.sum()
    assert_trained(run, frame, frame.index, rows, run.given[rows])
    return {"h": f"h{frame.index + 1}"}


@TRI.step("start", "start alike")
def count_the_disputes(run, frame):
    assert np.array_equal(frame.labels < 0, split(run, frame))
    return {"disputed": split(run, frame).sum()}


@TRI.step("offer", formula=r"L=\{x:h_{$j}(x)=h_{$k}(x)\}")
def offer_where_two_agree(run, frame):
    i, (error, offered) = pupil(run, frame), offer_of(run, frame)
    j, k = sorted({1, 2, 3} - {i + 1})
    outvoted = offered & (votes(run, frame)[i] != votes(run, frame)[j - 1])
    assert np.array_equal(frame.ring.mask, outvoted) and np.array_equal(run.unlabeled & (frame.labels >= 0), offered)
    said = {"round": tri_round(run, frame), "h": f"h{i + 1}", "j": j, "k": k, "first": f"h{j}", "second": f"h{k}"}
    return said | {f"error {i + 1}": float(error), "offered": offered.sum()}


@TRI.step("no better", formula=r"e\geq e'")
@TRI.step("too few", formula=r"|L|\leq l'")
@TRI.step("accept", formula=r"e\,|L|<e'\,l'")
@TRI.step("accept some", formula=r"|L|=\left\lceil\frac{e'\,l'}{e}-1\right\rceil")
@TRI.step("too noisy", formula=r"l'\leq\frac{e}{e'-e}")
def judge_the_offer(run, frame):
    last_error, last_size = Fraction(1, 2), 0
    for verdict in run.so_far(frame, "too few", "too noisy", *ACCEPTS):
        if pupil(run, verdict) == pupil(run, frame):
            e = offer_of(run, verdict)[0]
            last_size = last_size or floor(e / (last_error - e) + 1)
            if verdict.key in ACCEPTS and verdict is not frame:
                last_error, last_size = e, len(taken_rows(run, verdict))
    e, offered = offer_of(run, frame)
    size, limit = int(offered.sum()), last_error * last_size
    taken = len(taken_rows(run, frame)) if frame.key in ACCEPTS else 0
    if e >= last_error:
        assert frame.key == "no better"
    elif size <= last_size:
        assert frame.key == "too few"
    elif e * size < limit:
        assert frame.key == "accept"
    elif last_size > e / (last_error - e):
        assert frame.key == "accept some" and offered[frame.focus.points].all()
        assert taken == ceil(limit / e - 1) and e * taken < limit <= e * (taken + 1)
    else:
        assert frame.key == "too noisy" and e * (last_size + 1) >= limit
    return {"h": f"h{pupil(run, frame) + 1}", "taken": taken}


@TRI.step("retrain")
def retrain_those_that_accepted(run, frame):
    accepted = [step for step in run.so_far(frame, *ACCEPTS) if tri_round(run, step) == tri_round(run, frame)]
    for step in accepted:
        rows = np.concatenate([np.flatnonzero(run.labeled), taken_rows(run, step)])
        assert_trained(run, frame, pupil(run, step), rows, step.labels[rows])
    learners = reads(*(f"h{pupil(run, step) + 1}" for step in accepted))
    return count_the_disputes(run, frame) | {"round": tri_round(run, frame), "learners": learners}


@TRI.step("vote", formula=r"h(x)=\arg\max_c\,|\{i:h_i(x)=c\}|")
@TRI.step("stopped")
def vote(run, frame):
    tally = np.eye(run.classes)[votes(run, frame)].sum(axis=0)
    assert (tally[np.arange(len(tally)), frame.labels] == tally.max(axis=1))[run.unlabeled].all()
    return {"round": tri_round(run, frame)}


@each_run(CO, TRI)
def test_every_step_says_what_the_points_give(audit, name):
    audit.assert_true(name)


@pytest.mark.parametrize("audit", [CO, TRI], ids=lambda audit: audit.guide.name)
def test_no_formula_or_number_lacks_a_check(audit):
    audit.assert_complete()


def opinions(run, frame, point):
    each = beliefs(run, frame)[:, point]
    return ", ".join(f"h{j + 1} says {NAMES[own.argmax()]} ({own.max():.1%})" for j, own in enumerate(each))


def test_why_tells_who_picked_a_point_and_what_the_product_is():
    run = CO.run("axes")
    end = run.frames[-1]
    for pick in run.so_far(end, "pick"):
        point, j = pick.focus.points[0], turn(run, pick)
        then, now = beliefs(run, pick)[j, point].max(), beliefs(run, end)[:, point]
        product = now.prod(axis=0) / now.prod(axis=0).sum()
        story = [rounds(run, pick), j + 1, 100 * then, 2 - j]
        assert_says(run.why(end, point), [*story, 1, 100 * now[0].max(), 2, 100 * now[1].max(), 1, 100 * product.max()])
        assert opinions(run, end, point) in run.why(end, point)


def test_why_tells_who_outvotes_whom():
    run = TRI.run("three_classes")
    frame, told = run.frames[3], set()
    for point in np.flatnonzero(run.unlabeled):
        own, words = votes(run, frame)[:, point], run.why(frame, point)
        most = np.bincount(own).argmax()
        tallies = {
            1: f"All three agree, so any two offer it as {NAMES[most]}.",
            2: f"outvote h{(own != most).argmax() + 1}, and offer it as {NAMES[most]}.",
            3: "No two agree",
        }
        assert opinions(run, frame, point) in words and tallies[len(set(own))] in words
        told.add(len(set(own)))
    assert told >= {1, 2}
