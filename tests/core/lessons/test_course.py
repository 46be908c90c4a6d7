"""The course fits two classes, and what it says about a scene is true of that scene's runs."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC
from sslviz.package import ASSETS

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.markup import pieces
from ssl_core.scenes.scene import Setup
from ssl_core.scenes.slides import blocks, clicks, picture_names
from ssl_core.teaching.practice import right_points
from ssl_core.teaching.stops import page_stops
from tests.core.lessons import test_lessons
from tests.core.lessons.test_lessons import COURSE, accuracy, decision, frames, lesson, percent, phrases, played, point

PAGES = lesson(COURSE).scenes


def page(title):
    (one,) = (one for one in played(COURSE) if title in one.scene.title)
    return one


def quotes(words, *values):
    """Formulas and the book's numbers do not count."""
    plain = "".join(piece.source for piece in pieces(words) if not piece.is_formula)
    return test_lessons.quotes(re.sub(r"\b13\.\d+(?![\d%])", "", plain), *values)


def labels_alone(one):
    return run_to_end(one.scene, Setup(one.scene.setups[-1].algorithm, supervised=True)).log


def is_as_in(one, name, number):
    """Whether a page has the runs of a lesson's scene, whose moral `test_lessons` checks."""
    return one.scene.run_key == lesson(name).scenes[number].run_key


def is_optional(scene):
    return scene.title.endswith("(optional)")


def test_what_the_chapter_does_not_teach_is_optional_in_both_languages():
    (summary,) = (place for place, scene in enumerate(PAGES) if "keep from the chapter" in scene.title)
    extras = [page("LDS").scene, page("meanS3VM").scene, *PAGES[summary + 1 :]]
    assert [scene.title for scene in PAGES if is_optional(scene)] == [scene.title for scene in extras]
    assert all(
        lesson(COURSE).in_language(scene.title, "zh").endswith("（选讲）") == is_optional(scene) for scene in PAGES
    )


def test_both_languages_show_the_same_figures_and_every_figure_is_shown():
    assert PAGES[0].title_page
    for scene in PAGES:
        names = picture_names(scene.slide)
        assert names == picture_names(lesson(COURSE).in_language(scene.slide, "zh")) and set(names) == set(scene.images)
    shown = {name for scene in PAGES for name in scene.images}
    assert shown == {f"figures/{path.name}" for path in (ASSETS / "lessons" / "figures").iterdir()}


def test_self_training_is_shown_before_another_page_names_it():
    alone = page("Self-training")
    first = next(scene for scene in PAGES if "self-training" in (scene.title + scene.slide + scene.notes).lower())
    assert first is alone.scene and is_as_in(alone, "self-training", 0)
    guessed = next(alone.wrong(frame) for frame in alone.log if alone.wrong(frame).any())
    assert alone.wrong(alone.log[-1])[guessed].all() and quotes(alone.notes, guessed.sum())


def test_each_class_takes_about_seventy_clicks_and_asks_the_students():
    (second,) = (place for place, scene in enumerate(PAGES) if "Second class" in scene.title)
    for pages in (PAGES[:second], PAGES[second:]):
        scenes = [scene for scene in pages if not is_optional(scene)]
        stops = [
            page_stops(scene, clicks(scene.slide), page(scene.title).logs if len(scene) else []) for scene in scenes
        ]
        assert 65 <= sum(map(len, stops)) <= 75
        assert {bool(question.points) for scene in scenes for question in scene.questions} == {True, False}


@pytest.mark.parametrize("scene", PAGES, ids=lambda scene: scene.title)
def test_a_page_has_notes_few_words_and_the_same_clicks_in_chinese(scene):
    words = sum(len(re.findall("[A-Za-z]+", piece.source)) for piece in pieces(scene.slide) if not piece.is_formula)
    assert scene.notes and len(scene.title) <= 70 and words <= (40 if len(scene) else 75)
    assert all(max(len(question.prompt), len(question.answer)) <= 140 for question in scene.questions)
    chinese = lesson(COURSE).in_language(scene.slide, "zh")
    assert [(b.kind, b.click) for b in blocks(chinese)] == [(b.kind, b.click) for b in blocks(scene.slide)]
    assert clicks(scene.slide) <= 4


def test_both_languages_have_the_same_formulas_in_their_sentences():
    for english in phrases(COURSE):
        both = english, lesson(COURSE).in_language(english, "zh")
        first, second = ({piece.source for piece in pieces(words) if piece.is_formula} for words in both)
        assert first == second


def test_the_manual_gives_the_pages_of_each_section():
    manual = (Path(__file__).parents[3] / "docs" / "teach.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|[ \d]+\| (13\.\d|After) .+? \| (\d+)–(\d+) \|", manual, re.M)
    listed = [section for section, first, last in rows for _ in range(int(first), int(last) + 1)]
    for section, scene in zip(listed, PAGES, strict=True):
        assert scene.title.startswith(f"§{section}") or "§" not in scene.title


def test_every_derivation_leads_to_a_live_scene_of_its_own_section():
    for place, scene in enumerate(PAGES):
        if scene.is_only_slide and "$$" in scene.slide:
            live = next(later for later in PAGES[place:] if len(later))
            assert live.title.split()[0] == scene.title.split()[0]


def test_the_melon_to_ask_about_is_nearest_to_the_boundary():
    field = page("A field of melons")
    question, fit, _ = field.asked()
    nearest = np.where(field.unlabeled, np.abs(decision(fit, field.X)), np.inf).argmin()
    assert right_points(field.log, question.step) == [nearest] and quotes(question.answer, point(nearest))
    assert len(frames(field.log, "ask")) == 5 and quotes(field.notes, percent(field.log, 1), percent(field.log))


def test_both_assumptions_beat_the_labels_alone():
    for title, name in (("The cluster assumption", "cluster"), ("The manifold assumption", "manifold")):
        one = page(title)
        assert is_as_in(one, f"{name}-assumption", 0) and accuracy(labels_alone(one)) < 0.85 < accuracy(one.log)
        assert quotes(one.notes, percent(labels_alone(one)), percent(one.log))


def test_em_helps_with_a_right_model_and_hurts_with_a_wrong_one():
    for number, title in enumerate(("EM: share the points", "the model must be right")):
        one = page(title)
        assert is_as_in(one, "em-right-and-wrong", number) and quotes(one.notes, percent(one.log, 1), percent(one.log))
        assert one.scene.questions[0].step == played("em-right-and-wrong")[number].scene.questions[0].step


def test_four_components_find_the_stripes_that_two_cannot():
    stripes = page("Another model")
    assert len(stripes.log[-1].gaussians.means) == 4 and quotes(stripes.notes, percent(stripes.log))
    assert accuracy(run_to_end(stripes.scene, Setup("gaussian-mixture")).log) < 0.8 < 0.95 < accuracy(stripes.log)


def test_the_margin_empties_as_the_boundary_finds_the_gap():
    terms = page("The three terms")
    first, last = (np.abs(decision(terms.log[step], terms.X)) < 0.99 for step in terms.scene.stops[-2:])
    assert first.mean() > 0.3 and last.mean() < 0.1


def test_the_pairs_to_click_are_those_that_swap():
    swaps = page("swap by swap")
    assert is_as_in(swaps, "tsvm-swaps", 0)
    for question, checked in zip(swaps.scene.questions, lesson("tsvm-swaps").scenes[0].questions, strict=True):
        assert (question.step, question.answer, question.points) == (checked.step, checked.answer, 2)
        assert set(re.findall(r"x\d+", question.answer)) == set(map(point, right_points(swaps.log, question.step)))
    assert quotes(swaps.notes, len(frames(swaps.log, "swap")), percent(swaps.log))
    stuck = page("can get stuck")
    assert is_as_in(stuck, "tsvm-swaps", 1) and quotes(stuck.notes, percent(stuck.log))


def test_the_true_share_mends_what_balanced_costs_cannot():
    balanced, shared = page("Unequal classes"), page("right class share")
    assert balanced.has_data_of(shared) and is_as_in(shared, "unequal-classes", 2)
    assert balanced.log[2].labels.sum() == balanced.log[-1].labels.sum() > balanced.truth.sum()
    assert accuracy(balanced.log) < 0.9 and quotes(balanced.notes, percent(balanced.log))
    assert quotes(shared.notes, f"{shared.truth[shared.unlabeled].mean():.0%}", percent(shared.log))


def test_the_faster_methods_beat_the_labels_alone():
    lds, means = page("LDS"), page("meanS3VM")
    svm = SVC(kernel="linear").fit(lds.X[~lds.unlabeled], lds.truth[~lds.unlabeled])
    assert svm.score(lds.X, lds.truth) < 0.9 < accuracy(lds.log) and quotes(lds.notes, percent(lds.log))
    assert accuracy(means.log) > accuracy(means.log, 1) + 0.1
    assert quotes(means.notes, len(frames(means.log, "push")), percent(means.log, 1), percent(means.log))


def test_color_fills_each_band_and_moves_one_edge_a_round():
    assert is_as_in(page("Color spreads"), "graph-and-bridge", 1)
    small = page("number by number")
    _, before, after = small.asked()
    middle, pairs = np.linalg.norm(small.X - small.X.mean(axis=0), axis=1).argmin(), before.edges.pairs
    assert small.unlabeled[pairs[(pairs == middle).any(axis=1)]].all()
    assert np.flatnonzero(after.labels < 0).tolist() == [middle] and small.log[after.index + 1].labels[middle] >= 0


def test_averaging_lowers_the_energy_on_the_same_eight_points():
    matrix, falling = page("A graph is a matrix"), page("The energy falls")
    assert falling.scene.run_key == matrix.scene.run_key and len(matrix.X) == 8
    energies = [frame.metrics["energy"] for frame in falling.log if "energy" in frame.metrics]
    assert len(energies) > 5 and (np.diff(energies) < 1e-12).all()
    assert falling.log[falling.scene.stops[-1]].key == "solve"


def test_a_graph_is_large_and_leaves_no_rule():
    drawbacks = page("Two drawbacks")
    assert is_as_in(drawbacks, "three-settings", 0) and quotes(drawbacks.notes, 8 * 100_000**2 // 10**9)


def test_learners_that_disagree_teach_each_other():
    views, three = page("Each learner teaches"), page("tri-training")
    question, before, _ = views.asked()
    pool = np.flatnonzero(before.ring.mask)
    by_x = pool[views.X[pool, 0].argsort()]
    assert set(right_points(views.log, question.step)) == {*by_x[:2], *by_x[-2:]}
    assert quotes(views.notes, views.log[-1].say["at_first"], views.log[-1].say["disputed"])
    assert accuracy(three.log) > accuracy(labels_alone(three))
    assert quotes(three.notes, percent(three.log), percent(labels_alone(three)))


def test_the_melons_are_the_books():
    linked, seeded = page("Links"), page("A few labels")
    assert is_as_in(linked, "watermelons", 0) and quotes(linked.notes, "4.0", linked.log[-1].say["t"])
    assert is_as_in(seeded, "watermelons", 1) and quotes(seeded.notes, seeded.log[-1].say["t"])
    assert set(linked.scene.questions) <= set(lesson("watermelons").scenes[0].questions)


def test_tsvm_falls_below_the_labels_alone_and_s4vm_does_not():
    gaps = page("Two gaps")
    tsvm, s4vm = gaps.logs
    assert np.array_equal(tsvm[-1].labels, gaps.X[:, 0] > 0) and np.array_equal(gaps.truth, gaps.X[:, 1] < 0)
    assert accuracy(tsvm) < accuracy(s4vm) == accuracy(labels_alone(gaps))
    assert quotes(gaps.notes, percent(tsvm), percent(s4vm))


def test_consistency_finds_the_moons_and_confidence_does_not():
    moons = page("confidence or consistency")
    confident, consistent = moons.logs
    first, second = (log[1].field.scores(moons.X) for log in moons.logs)
    assert np.array_equal(first, second) and accuracy(confident) < 0.95 and accuracy(consistent) > 0.97


def test_texts_digits_and_papers_are_as_in_their_lessons():
    texts, digits, papers = page("from texts"), page("among digits"), page("graph of papers")
    assert is_as_in(texts, "texts", 0) and texts.notes == lesson("texts").scenes[0].notes
    assert is_as_in(digits, "digits-spread", 1) and quotes(digits.notes, len(digits.X), *map(percent, digits.logs))
    assert is_as_in(papers, "words-and-edges", 2) and quotes(papers.notes, percent(papers.log))
