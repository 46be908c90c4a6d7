"""Each lesson's moral is true of its runs, and every number and point that it quotes is the run's own."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.svm import SVC
from sslviz.models.lessons import lesson_files
from sslviz.package import ASSETS

from ssl_core import TSVM, SelfTraining, UncertaintySampling
from ssl_core.lessons.files import load_lesson
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Setup
from ssl_core.teaching.run_panes import inside_views
from ssl_core.teaching.stops import page_stops
from ssl_core.text import InputError

A, B = 0, 1
COURSE = "chapter-13"
NAMES = [name for name in lesson_files() if name != COURSE]


def numbers(words):
    """Such as 12, 0.18, 84.9% and x7, but not the 4 of S4VM."""
    return re.findall(r"(?<![A-Za-z\d.])x?\d+(?:\.\d+)?%?", words)


def quotes(words, *values):
    """Whether the words hold exactly these numbers, in this order."""
    return numbers(words) == [str(value) for value in values]


def point(row):
    return f"x{row + 1}"


def accuracy(log, step=-1):
    return log[step].metrics[ACCURACY]


def percent(log, step=-1):
    return f"{accuracy(log, step):.1%}"


def frames(log, key):
    return [frame for frame in log if frame.key == key]


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label) + 1) for label in set(labels)}


def decision(frame, X):
    scores = frame.field.scores(X)
    return scores[:, B] - scores[:, A]


def pieces(frame):
    pairs, n = frame.edges.pairs, len(frame.labels)
    return connected_components(coo_array((np.ones(len(pairs)), pairs.T), shape=(n, n)), directed=False)[0]


class Played:
    """A scene with the logs of its runs."""

    def __init__(self, scene):
        self.scene, self.notes, self.X, self.truth = scene, scene.notes, scene.points, scene.truth
        self.runs = [run_to_end(scene, setup) for setup in scene.setups]
        self.logs = [run.log for run in self.runs]
        self.log, self.unlabeled = self.logs[-1], scene.labels < 0

    def asked(self, number=0):
        """A question, the frame on which it pauses, and the frame that answers it."""
        question = self.scene.questions[number]
        return question, self.log[question.step], self.log[question.step + 1]

    def wrong(self, frame):
        return (frame.labels != self.truth) & (frame.labels >= 0) & (self.truth >= 0)

    def crossings(self, frame):
        ends = self.truth[frame.edges.pairs]
        return (ends[:, 0] != ends[:, 1]).sum()

    def rerun(self, **params):
        setup = self.scene.setups[-1]
        return run_to_end(self.scene, Setup(setup.algorithm, {**setup.params, **params})).log

    def has_data_of(self, other):
        return np.array_equal(self.X, other.X) and np.array_equal(self.scene.labels, other.scene.labels)


@cache
def lesson(name):
    return load_lesson(lesson_files()[name])


@cache
def played(name):
    return [Played(scene) for scene in lesson(name).scenes if len(scene)]


def phrases(name):
    yield from (lesson(name).title, lesson(name).summary)
    for scene in lesson(name).scenes:
        yield from (scene.title, scene.notes, *[scene.slide] * bool(scene.slide))
        for question in scene.questions:
            yield from question.words


@cache
def glyphs():
    return {chr(code) for path in (ASSETS / "fonts").glob("*-Regular.*") for code in TTFont(path).getBestCmap()}


def other_squares(count):
    """More samples like the touching squares of two lessons: points, labels and truth."""
    for seed in range(100, 100 + count):
        scene = builtin("overlap", points=60, seed=seed, labeled=3)
        yield 4 * scene.points, scene.labels, scene.truth


def test_the_course_comes_first_and_the_lessons_follow_in_order():
    assert [int(path.name[:2]) for path in lesson_files().values()] == list(range(len(NAMES) + 1))
    assert list(lesson_files()) == [COURSE, *NAMES]


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_fits_the_projector(name):
    scenes = lesson(name).scenes
    assert len(lesson(name).title) < 45 and 2 <= len(scenes) <= 4
    assert any(len(scene.setups) == 1 for scene in scenes), "only a single run shows its pseudocode"
    assert any(scene.questions for scene in scenes)
    for scene in scenes:
        assert len(scene.title) <= 70
        assert all(max(len(question.prompt), len(question.answer)) <= 140 for question in scene.questions)


@pytest.mark.parametrize("name", NAMES)
def test_runs_take_few_clicks_and_hold_their_questions(name):
    for one in played(name):
        length = max(map(len, one.logs))
        assert 2 <= len(page_stops(one.scene, 0, one.logs)) <= 12 and one.scene.stops[-1] == length - 1
        assert all(run.outcome.converged for run in one.runs)
        # An answer takes the step after its question, and the last step is left to the scene's title.
        taken = [question.step + offset for question in one.scene.questions for offset in (0, 1)]
        assert len(set(taken)) == len(taken) and all(0 <= step < length - 1 for step in taken)


@pytest.mark.parametrize("name", lesson_files())
def test_stops_questions_and_panes_belong_to_their_runs(name):
    for one in played(name):
        scene = one.scene
        assert scene.fitting_stops == scene.stops and not scene.stale_questions
        assert all(step < max(map(len, one.logs)) for step in scene.stops)
        views = {f"inside:{view.name}" for log in one.logs for view in inside_views(log.algorithm, scene)}
        assert {pane for pane in scene.panes if pane.startswith("inside:")} <= views


def test_the_two_curves_and_the_landscape_are_shown_where_they_are_the_moral():
    assert "inside:accuracy" in lesson("em-right-and-wrong").scenes[1].panes
    assert "inside:landscape" in lesson("tsvm-swaps").scenes[1].panes


@pytest.mark.parametrize("name", lesson_files())
def test_every_phrase_has_chinese_with_glyphs_and_the_same_numbers(name):
    chinese = lesson(name).translations["zh"]
    assert set(chinese) == set(phrases(name))
    for english, words in chinese.items():
        assert english and re.search("[一-鿿]", words)
        assert set(english + words) <= glyphs() | {"\n"}
        assert sorted(numbers(words)) == sorted(numbers(english))


def test_unlabeled_points_help_when_clusters_are_classes_and_hurt_otherwise():
    helps, hurts = played("cluster-assumption")
    question, before, fit = helps.asked()
    assert before.field is None and fit.key == "fit"
    assert decision(fit, helps.X[~helps.unlabeled].mean(axis=0, keepdims=True)) == pytest.approx(0, abs=1e-6)
    misplaced = (decision(fit, helps.X) > 0) != helps.truth
    assert set(helps.truth[misplaced]) == {A, B} and quotes(question.answer, misplaced.sum())
    guess = frames(helps.log, "label")[0].index
    assert accuracy(helps.log, guess) < 0.85 and accuracy(helps.log) == 1
    assert quotes(helps.notes, percent(helps.log, guess), percent(helps.log))

    alone, tsvm = hurts.logs
    assert hurts.has_data_of(helps) and np.array_equal(hurts.truth, hurts.X[:, 1] > 0)
    assert np.array_equal(tsvm[-1].labels, helps.log[-1].labels)
    assert accuracy(tsvm) < accuracy(alone) - 0.1 and quotes(hurts.notes, percent(alone), percent(tsvm))


def test_labels_follow_the_moons_and_not_the_straight_line():
    spread, compared = played("manifold-assumption")
    _, before, arrived = spread.asked()
    assert arrived.key == "arrive" and spread.crossings(arrived) == 0
    assert quotes(spread.notes, arrived.say["t"])
    nearest, propagated = compared.logs
    last = before.labels < 0
    assert set(spread.truth[last]) == {A, B} and compared.wrong(nearest[-1])[last].all()
    assert np.array_equal(arrived.labels, spread.truth)
    assert compared.has_data_of(spread) and accuracy(nearest) < 0.7 and accuracy(propagated) == 1
    assert quotes(compared.notes, percent(nearest), percent(propagated))


def test_only_the_inductive_run_leaves_a_rule_for_new_points():
    transductive, inductive, _ = played("three-settings")
    _, before, rebuilt = transductive.asked()
    assert all(frame.field is None for frame in transductive.log) and np.array_equal(before.labels, transductive.truth)
    assert before.new_points is None and rebuilt.key == "rebuild" and list(rebuilt.new_points.labels) == [A]
    assert inductive.has_data_of(transductive)
    rule = frames(inductive.log, "verdict")[0].field
    assert rule.scores(inductive.scene.new_points).argmax(axis=1).tolist() == [A, B]
    assert list(inductive.log[-1].new_points.labels) == list(transductive.log[-1].new_points.labels) == [A, B]


def test_chosen_questions_beat_random_ones():
    active = played("three-settings")[2]
    question, fit, ask = active.asked()
    closest = np.where(active.unlabeled, np.abs(decision(fit, active.X)), np.inf).argmin()
    assert ask.key == "ask" and ask.say["i"] == closest and quotes(question.answer, point(closest))
    random = active.log[-1].say["random"]
    assert len(frames(active.log, "ask")) == 5 and accuracy(active.log) > random + 0.05
    assert quotes(active.notes, percent(active.log, fit.index), percent(active.log), f"{random:.1%}")


def test_chosen_questions_also_win_on_average():
    leads = []
    for X, y, truth in other_squares(20):
        chosen = UncertaintySampling(budget=5).fit(X, y, oracle=truth).transduction_
        told = np.random.default_rng(len(leads)).choice(np.flatnonzero(y < 0), 5, replace=False)
        y[told] = truth[told]
        at_random = UncertaintySampling().fit(X, y).transduction_
        leads.append((chosen == truth).mean() - (at_random == truth).mean())
    assert np.mean(leads) > 0.02


def test_tsvm_swaps_the_pair_of_largest_slacks():
    swapping, _ = played("tsvm-swaps")
    assert [question.step + 1 for question in swapping.scene.questions] == [
        frame.index for frame in frames(swapping.log, "pair")[:2]
    ]
    for number in range(2):
        question, before, pair = swapping.asked(number)
        slacks = np.maximum(1 - (2 * before.labels - 1) * decision(before, swapping.X), 0) * swapping.unlabeled
        worst = [np.where(before.labels == side, slacks, 0).argmax() for side in (B, A)]
        assert set(worst) == set(pair.focus.points) and (slacks[worst] > 1).all()
        assert quotes(question.answer, *map(point, worst))
    objective = np.inf
    for frame in swapping.log:
        if frame.key in ("solve", "refit"):
            assert frame.key == "solve" or float(frame.metrics["objective"]) < objective
            assert frame.labels.sum() == swapping.truth.sum()
            objective = float(frame.metrics["objective"])
    assert accuracy(swapping.log) == 1
    assert quotes(swapping.notes, len(frames(swapping.log, "swap")), percent(swapping.log))


def test_tsvm_can_stop_short_of_a_better_optimum():
    _, stuck = played("tsvm-swaps")
    last = frames(stuck.log, "solve")[-1]
    costs = np.where(stuck.unlabeled, last.say["cu"], 1)
    svm = SVC(kernel="linear").fit(stuck.X, stuck.truth, sample_weight=costs)
    slacks = np.maximum(1 - (2 * stuck.truth - 1) * svm.decision_function(stuck.X), 0)
    assert (svm.coef_**2).sum() / 2 + costs @ slacks < float(last.metrics["objective"]) / 2
    assert last.labels.sum() == stuck.truth.sum(), "the class counts are not to blame"
    assert not frames(stuck.log, "swap") and accuracy(stuck.log) < 0.8
    assert quotes(stuck.notes, 2, percent(stuck.log))


def test_the_right_share_mends_what_balanced_costs_cannot():
    plain, balanced, shared = played("unequal-classes")
    assert balanced.has_data_of(plain) and shared.has_data_of(plain)
    unlabeled = plain.unlabeled
    question, _, guess = plain.asked()
    small, given = plain.truth[unlabeled].sum(), guess.labels[unlabeled].sum()
    assert guess.key == "label" and given > 1.5 * small
    assert quotes(question.prompt, small) and quotes(question.answer, given)
    assert quotes(plain.notes, given, small, percent(plain.log))
    assert frames(balanced.log, "solve balanced")
    for log in (plain.log, *balanced.logs):
        assert log[-1].labels[unlabeled].sum() == given and accuracy(log) < 0.9
    assert quotes(balanced.notes, given, *map(percent, balanced.logs))

    question, _, guess = shared.asked()
    share = f"{small / unlabeled.sum():.0%}"
    assert share == f"{shared.scene.setups[0].params['positive_share']:.0%}"
    assert guess.key == "label by share" and np.array_equal(guess.labels, shared.truth)
    assert quotes(question.prompt, share) and quotes(question.answer, small)
    assert accuracy(shared.log) == 1 and quotes(shared.notes, share, percent(shared.log))
    assert accuracy(shared.rerun(positive_share=None)) < accuracy(plain.log)


def test_self_training_keeps_its_first_mistakes():
    alone, compared = played("self-training")
    question, guess, refit = alone.asked()
    mistakes = alone.wrong(guess)
    assert (guess.key, refit.key) == ("label all", "refit") and mistakes.sum() >= 10
    assert ((decision(refit, alone.X) > 0) != alone.truth)[mistakes].all()
    assert alone.wrong(alone.log[-1])[mistakes].all()
    assert alone.scene.shows_truth, "the mistakes are crossed only where the truth is shown"
    assert quotes(question.prompt, mistakes.sum()) and quotes(question.answer, mistakes.sum())
    assert quotes(alone.notes, mistakes.sum(), percent(alone.log, guess.index), percent(alone.log))
    at_once, ramp, tsvm = map(accuracy, compared.logs)
    assert compared.has_data_of(alone) and min(ramp, tsvm) > at_once + 0.15
    assert quotes(compared.notes, *map(percent, compared.logs))


@pytest.mark.filterwarnings("ignore:The first SVM gave")
def test_slow_trust_also_wins_on_average():
    models = SelfTraining(strategy="all"), SelfTraining(strategy="ramp", c_unlabeled=0.01), TSVM(c_unlabeled=0.01)
    right = [[model.fit(X, y).transduction_ == truth for model in models] for X, y, truth in other_squares(20)]
    at_once, ramp, tsvm = np.mean(right, axis=(0, 2))
    assert min(ramp, tsvm) > at_once + 0.03


def test_em_raises_the_likelihood_whether_or_not_the_model_is_right():
    right, wrong = played("em-right-and-wrong")
    assert wrong.has_data_of(right)
    for one in (right, wrong):
        assert all(frame.say["ll"] > frame.say["before"] for frame in frames(one.log, "maximize"))
        assert quotes(one.notes, percent(one.log, 1), percent(one.log))
    assert accuracy(right.log, 1) < 0.95 and accuracy(right.log) == 1
    assert accuracy(wrong.log) < accuracy(wrong.log, 1) - 0.2
    for band in (A, B):
        assert 0.3 < wrong.log[-1].labels[wrong.truth == band].mean() < 0.7, "the circles cut across the bands"

    question, _, refit = right.asked()
    assert refit.key == "maximize" and quotes(question.answer, round(refit.say["ll"] - refit.say["before"]))
    question, refit, shared = wrong.asked()
    assert (refit.key, shared.key) == ("maximize", "expect")
    assert accuracy(wrong.log, shared.index) < accuracy(wrong.log, refit.index)
    assert quotes(question.answer, percent(wrong.log, refit.index), percent(wrong.log, shared.index))


def test_a_graph_can_be_too_sparse_or_too_dense():
    compared = played("graph-and-bridge")[0]
    few, right, many = (setup.params["n_neighbors"] for setup in compared.scene.setups)
    question, before, _ = compared.asked()
    sparse, good, dense = (log[question.step + 1] for log in compared.logs)
    assert before.edges is None and quotes(question.prompt, few, right, many)
    assert pieces(sparse) > 5 and pieces(good) == 2 and compared.crossings(good) == 0 < compared.crossings(dense)
    assert quotes(question.answer, right, few, many)
    sparse, good, dense = compared.logs
    assert max(accuracy(sparse), accuracy(dense)) < 0.85 and accuracy(good) == 1
    assert quotes(compared.notes, few, sparse[-1].unreached.sum(), right, percent(good), many, percent(dense))


def test_one_point_bridges_the_gap():
    _, apart, bridged = played("graph-and-bridge")
    bridge = len(apart.X)
    assert np.array_equal(bridged.X[:-1], apart.X) and bridged.scene.setups == apart.scene.setups
    assert np.array_equal(bridged.scene.labels, [*apart.scene.labels, -1])
    assert pieces(apart.log[-1]) == 2 and accuracy(apart.log) == 1 and quotes(apart.notes, percent(apart.log))
    question, before, after = bridged.asked()
    assert before.labels[bridge] == B and not bridged.wrong(before).any()
    assert set(bridged.truth[bridged.wrong(after)]) == {A} and quotes(question.answer, bridged.wrong(after).sum())
    lost = bridged.wrong(bridged.log[-1])
    assert pieces(after) == 1 and lost.sum() >= 10 and set(bridged.truth[lost]) == {A}
    assert quotes(bridged.notes, point(bridge), lost.sum(), percent(bridged.log))


def test_co_training_needs_two_views_that_each_suffice():
    good, bad, _ = played("co-training")
    question, before, pick = good.asked()
    pool = np.flatnonzero(before.ring.mask)
    by_x = pool[good.X[pool, 0].argsort()]
    assert pick.key == "pick" and set(pick.focus.points) == {*by_x[:2], *by_x[-2:]} and quotes(question.answer, 4)
    end, alone = good.log[-1].say, run_to_end(good.scene, Setup("co-training", supervised=True)).log
    assert end["disputed"] < end["at_first"] / 5 and accuracy(good.log) > accuracy(alone) + 0.1
    assert quotes(good.notes, end["at_first"], end["disputed"], percent(good.log), percent(alone))

    alone, together = bad.logs
    assert np.array_equal(bad.truth, bad.X[:, 0] > 0) and abs(np.corrcoef(bad.truth, bad.X[:, 1])[0, 1]) < 0.25
    from_y = [bad.wrong(frame)[frame.focus.points] for frame in frames(together, "pick") if frame.say["j"] == 2]
    assert np.concatenate(from_y).mean() >= 0.25
    assert accuracy(together) < accuracy(alone) - 0.15
    sees_x, sees_y = (field.scores(bad.X).argmax(axis=1) == bad.truth for field in together[-1].boundaries.fields)
    assert sees_x.all() and accuracy(alone) == 1 and sees_y.mean() < 0.65, "the product is to blame, not the teaching"
    assert quotes(bad.notes, f"{sees_x.mean():.1%}", percent(together), 13.6)


def test_co_training_also_helps_when_each_view_is_a_plane():
    planes = played("co-training")[2]
    alone = run_to_end(planes.scene, replace(planes.scene.setups[0], supervised=True)).log
    assert planes.X.shape[1] == 4 and accuracy(planes.log) > accuracy(alone) + 0.05
    assert quotes(planes.notes, percent(planes.log), percent(alone))


def test_s4vm_holds_where_tsvm_picks_the_wrong_gap():
    gamble, safe, _ = played("safe-s4vm")
    alone, tsvm = gamble.logs
    upright, level = safe.X[:, 0] > 0, safe.X[:, 1] < 0
    assert safe.has_data_of(gamble) and np.array_equal(gamble.truth, level)
    assert np.array_equal(tsvm[-1].labels, upright) and accuracy(tsvm) < accuracy(alone) - 0.15
    assert quotes(gamble.notes, percent(tsvm), percent(alone))
    assert {tuple(frame.labels) for frame in frames(safe.log, "candidate")} == {tuple(upright), tuple(level)}
    question, last_bet, weighed = safe.asked()
    assert last_bet.key == "candidate" and safe.log[weighed.index + 1].key == "keep"
    assert np.array_equal(safe.log[-1].labels, alone[-1].labels)
    assert quotes(question.answer, percent(alone)) and quotes(safe.notes, percent(safe.log))


def test_s4vm_is_not_safe_without_the_truth_among_its_candidates():
    unsafe = played("safe-s4vm")[2]
    candidates = frames(unsafe.log, "candidate")
    assert accuracy(unsafe.log, 0) == 1 and candidates and all(unsafe.wrong(frame).any() for frame in candidates)
    question, _, chosen = unsafe.asked()
    assert chosen.key == "choose" and quotes(question.answer, unsafe.wrong(chosen).sum())
    share = round(unsafe.truth[unsafe.unlabeled].mean(), 2)
    told = unsafe.rerun(positive_share=share)
    assert accuracy(unsafe.log) < 0.9 and accuracy(told) == 1
    assert quotes(unsafe.notes, percent(unsafe.log), share, percent(told))


def test_the_watermelons_end_as_in_the_book():
    linked, seeded = played("watermelons")
    sweet, light, dense = {1, 2, 4, *range(22, 31)}, {6, 8, 10, 11, 12, 15, 18, 19, 20}, {3, 5, 9, 13, 14, 16, 17, 21}
    assert np.array_equal(linked.X, builtin("watermelon").points) and np.array_equal(seeded.X, linked.X)
    assert groups(linked.log[-1].labels) == set(map(frozenset, (sweet, light, dense | {7})))
    assert groups(seeded.log[-1].labels) == set(map(frozenset, (sweet, light | {7}, dense)))
    end = linked.log[-1]
    assert quotes(linked.notes, *map(point, linked.scene.first_means), end.say["t"], *np.bincount(end.labels))
    end = seeded.log[-1]
    assert quotes(seeded.notes, end.say["t"], *np.bincount(end.labels), "x7")


def test_the_watermelon_questions_name_the_right_melons():
    linked, seeded = played("watermelons")
    for number, links in enumerate((linked.scene.must_link, linked.scene.cannot_link)):
        question, refusal, joined = linked.asked(number)
        melon, partner = refusal.focus.points
        nearest, second, _ = np.linalg.norm(refusal.centers.positions - linked.X[melon], axis=1).argsort()
        assert refusal.key == "refuse" and refusal.say["c"] == nearest and {melon, partner} in map(set, links)
        assert joined.labels[melon] == second and f"cluster {second + 1}" in question.answer.lower()
        assert set(re.findall(r"x\d+", question.answer)) <= {point(partner)}

    question, moved, _ = seeded.asked()
    first, second = frames(seeded.log, "placed")[:2]
    (melon,) = np.flatnonzero(first.labels != second.labels)
    assert moved.key == "move" and first.index < moved.index < second.index
    for words, frame in ((question.prompt, first), (question.answer, second)):
        assert quotes(words, point(melon)) and f"cluster {seeded.scene.classes[frame.labels[melon]]}" in words


@pytest.mark.parametrize("name", lesson_files())
def test_a_question_about_a_point_is_not_asked_while_another_is_ringed(name):
    for scene in lesson(name).scenes:
        for question in scene.questions:
            if named := re.search(r"x(\d+)", question.prompt):
                focus = run_to_end(scene, scene.setups[-1]).log[question.step].focus
                assert focus is None or focus.points[0] == int(named[1]) - 1


def test_a_dead_end_comes_from_the_order_and_not_from_the_links():
    stuck, reordered = played("dead-end")
    assert {frozenset(pair) for pair in stuck.scene.cannot_link} == {frozenset((0, 2)), frozenset((1, 2))}
    assert quotes(stuck.notes, "x3", "x1", "x2")
    question, before, refusal = stuck.asked(0)
    assert refusal.key == "refuse" and refusal.say["i"] == 2 and quotes(question.prompt, "x3", "x1", "x2")
    assert quotes(question.answer, "x1", before.labels[0] + 1, "x2", before.labels[1] + 1)
    question, dead_end, search = stuck.asked(1)
    assert (dead_end.key, search.key) == ("dead end", "search")
    assert search.labels[0] == search.labels[1] != search.labels[2] and quotes(question.answer, "x1", "x2", "x3")
    assert len(frames(stuck.log, "search")) == len(frames(stuck.log, "clear"))
    with pytest.raises(InputError, match="Dead end"):
        stuck.rerun(recover=False)

    order = np.array([2, 1, 0, *range(3, len(stuck.X))])
    assert np.array_equal(reordered.X, stuck.X[order]) and quotes(reordered.notes, "x1", "x3")
    assert np.array_equal(order[reordered.scene.cannot_link], stuck.scene.cannot_link)
    assert not frames(reordered.log, "dead end")
    assert np.array_equal(reordered.log[-1].labels, stuck.log[-1].labels[order])
