"""The numbers that these two lessons quote are their runs' own."""

from collections import Counter

import numpy as np

from tests.core.lessons.test_lessons import Played, accuracy, percent, played, quotes


def mean_over_draws(scene, per_class):
    draws = [Played(scene.with_labels_kept(per_class, seed)).logs for seed in range(10)]
    return [f"{np.mean([accuracy(log) for log in logs]):.0%}" for logs in zip(*draws, strict=True)]


def test_labels_spread_among_digits():
    spread, compared, mistakes = played("digits-spread")
    assert quotes(spread.notes, len(spread.X), percent(spread.log))
    assert quotes(compared.notes, *map(percent, compared.logs), *mean_over_draws(compared.scene, 1))
    wrong = mistakes.wrong(last := mistakes.log[-1])
    (pair, count), *_ = Counter(zip(mistakes.truth[wrong], last.labels[wrong], strict=True)).most_common()
    assert quotes(mistakes.notes, wrong.sum(), *pair, count)


def test_words_and_edges_together_beat_either_alone():
    pages = words, edges, both = played("words-and-edges")
    assert accuracy(words.log) < accuracy(edges.log) < accuracy(both.log)
    assert quotes(words.notes, len(words.X), (words.scene.labels == 0).sum(), percent(words.log))
    assert quotes(edges.notes, percent(edges.log), len(edges.scene.edges.pairs), edges.crossings(edges.log[-1]))
    assert quotes(both.notes, percent(both.log), *(mean_over_draws(page.scene, 2)[0] for page in pages))
