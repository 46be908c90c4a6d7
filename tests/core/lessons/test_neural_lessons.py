"""The morals of the neural lessons. Rounding differs between processors and training magnifies it, so the notes
give bounds and no exact figures."""

import numpy as np
from scipy.spatial.distance import cdist

from ssl_core.algorithms.neural.marks import Batch
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.scene import Setup
from tests.core.lessons.test_lessons import accuracy, played, quotes


def is_at_a_tip(one):
    """Each moon has one tip inside the other's hollow and one outside, all within 1.5 of the middle line."""
    return np.abs(one.X[:, 1]) < 1.5


def test_sure_guesses_include_the_wrong_ones_in_both_kinds_of_self_training():
    alone, compared, _, _ = played("old-ideas")
    _, before, picked = alone.asked()
    assert before.unsure is None and np.isin(np.flatnonzero(alone.wrong(before)), picked.unsure.points).mean() < 0.5
    assert len(picked.unsure.points) >= 5  # The class must see that the threshold leaves some out.
    assert quotes(compared.notes, "95%")
    for log in compared.logs:
        wrong = compared.wrong(log[-1])
        assert accuracy(log) < 0.95 and is_at_a_tip(compared)[wrong].all()
        halfway = log[len(log) // 2].field.scores(compared.X).argmax(axis=1)
        assert np.mean(halfway[wrong] != compared.truth[wrong]) > 0.7


def test_the_hat_loss_and_entropy_both_find_the_gap():
    gap = played("old-ideas")[2]
    alone, tsvm, entropy = gap.logs
    assert accuracy(alone) < 0.9 and accuracy(tsvm) == accuracy(entropy) == 1
    assert min(accuracy(gap.rerun(random_state=seed)) for seed in (1, 2, 3)) < 0.95


def test_a_graph_and_noise_both_follow_the_moons():
    moons = played("old-ideas")[3]
    assert quotes(moons.notes, "93%") and all(accuracy(log) > 0.93 for log in moons.logs)


def test_confidence_alone_makes_the_network_sure_and_leaves_it_wrong():
    sure = played("confidence-and-consistency")[0]
    assert quotes(sure.notes, "95%") and all(accuracy(log) < 0.95 for log in sure.logs)
    for log in sure.logs:
        assert np.mean(log[-1].get(Batch).predictions.max(axis=1) > 0.99) > 0.98
        assert is_at_a_tip(sure)[sure.wrong(log[-1])].all()


def test_consistency_finds_the_moons():
    _, shifted, noisy, _ = played("confidence-and-consistency")
    _, before, asked = shifted.asked()
    doubt = before.field.scores(shifted.X).min(axis=1)[asked.shifts.points]
    hurt = asked.shifts.pulls > 0.1
    assert before.shifts is None and accuracy(shifted.log, before.index) < 0.95
    assert hurt.any() and np.median(doubt[hurt]) > np.quantile(doubt[~hurt], 0.9)
    assert quotes(shifted.notes, "97%") and accuracy(shifted.log) > 0.97
    assert quotes(noisy.notes, "93%", 0.3) and all(accuracy(log) > 0.93 for log in noisy.logs)


def test_noise_that_is_wider_than_the_gap_does_harm():
    widths = played("confidence-and-consistency")[3]
    small, (right, wide) = widths.rerun(noise=0.01), widths.logs
    alone = run_to_end(widths.scene, Setup("pi-model", supervised=True)).log
    gap = cdist(widths.X[widths.truth == 0], widths.X[widths.truth == 1]).min()

    def last_noise(log):
        copies = log[-3].copies
        return (copies.places - widths.X[copies.points, None]).std()

    assert last_noise(small) < last_noise(right) < gap < last_noise(wide)
    assert accuracy(small) < 0.95 and accuracy(small) < accuracy(right) > 0.93
    assert quotes(widths.notes, right.params["noise"], int(wide.params["noise"]), "80%", small.params["noise"])
    assert accuracy(wide) < 0.8 < accuracy(alone)


def test_a_clicker_stops_on_the_copies_and_shifts_of_every_consistency_method():
    for one in [played("old-ideas")[3], *played("confidence-and-consistency")[1:]]:
        assert any(one.log[stop].copies or one.log[stop].shifts for stop in one.scene.fitting_stops)


def test_no_page_about_consistency_has_more_than_two_plots():
    assert [len(one.logs) for one in played("confidence-and-consistency")] == [2, 1, 2, 2]
