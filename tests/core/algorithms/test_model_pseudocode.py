"""Each kind of step of EM, co-training, tri-training and k-means lights the lines that say what it does."""

import pytest

from ssl_core import (
    ConstrainedKMeans,
    CoTraining,
    GaussianMixtureEM,
    MixtureOfExperts,
    NaiveBayesEM,
    SeededKMeans,
    TriTraining,
)

EM = {
    "expect first, expect": ["E: for each point", "labeled", "unlabeled: γ"],
    "expect labeled": ["E: for each point", "labeled"],
    "converged, stopped": ["until LL stops rising", "its likeliest class"],
}
REFIT = ["M: for each Gaussian", "refit α"]
MOVE = ["for each cluster", "its points' average", "end"]

# For each group of keys, some words of each line that they light, from the top.
LIT = {
    GaussianMixtureEM: EM
    | {
        "start": ["each class's labels"],
        "maximize": ["M: for each class", "weighted mean", "weighted covariance", "share of all γ"],
    },
    MixtureOfExperts: EM
    | {
        "start": ["on the labels"],
        "maximize hard": [*REFIT, "hard:"],
        "maximize em1": [*REFIT, "EM-I:"],
        "maximize em2": [*REFIT, "EM-II:"],
    },
    NaiveBayesEM: EM
    | {
        "bins": ["cut each numeric feature"],
        "start": ["count the labels, blurred"],
        "maximize": ["M: for each class", "bars, smoothed", "share of all γ"],
        "start words": ["count the labeled points' words"],
        "expect words first, expect words": ["E: for each point", "labeled", "its words"],
        "maximize words": ["M: for each class", "counts, smoothed", "share of all γ"],
    },
    CoTraining: {
        "pool": ["pool = s unlabeled points", "remove them from the unlabeled set"],
        "axes, views, texts, views found, one view, blind view, blind view found, algorithms, parameters": [
            "for j",
            "= the labeled points",
            "end",
        ],
        "train first, train second, train": ["train h"],
        "pick": ["surest in the pool", "label p positives", "label n negatives", "remove them from the pool"],
        "pick none": ["surest in the pool"],
        "teach": ["else", "for j", "gains the other's picks"],
        "refill": ["more into the pool"],
        "unchanged": ["stay the same", "stop"],
        "done": ["end"],
    },
    TriTraining: {
        "bootstrap": ["bootstrap samples"],
        "start, start alike": ["bootstrap samples", "e′ = 0.5, l′ = 0"],
        "offer": ["for each learner", "the other two agree", "joint error"],
        "no better": ["e ≥ e′, refuse"],
        "too few": ["if l′ = 0", "|L| ≤ l′, refuse"],
        "accept": ["if l′ = 0", "e|L| < e′l′, accept L"],
        "accept some": ["if l′ = 0", "else if l′ >", "accept a sample"],
        "too noisy": ["else if l′ >", "else refuse"],
        "retrain": ["that accepted", "retrain it", "e′ = e, l′ = |L|"],
        "vote": ["until none accepts", "by the vote"],
        "stopped": ["by the vote"],
    },
    ConstrainedKMeans: {
        "start": ["the first means"],
        "clear": ["repeat", "clear every cluster"],
        "place": ["distance to every mean", "closest candidate", "joins r"],
        "allowed, settle": ["closest candidate", "break a link?", "if not", "joins r"],
        "refuse": ["closest candidate", "break a link?", "else", "no longer a candidate"],
        "batch": ["each point in turn", "distance to every mean", "closest candidate", "joins r"],
        "held batch": ["each point in turn", "closest candidate", "break a link?", "joins r", "no longer a candidate"],
        "dead end": ["no candidate remains", "dead end"],
        "search": ["or search"],
        "placed, placed held": ["each point in turn", "end"],
        "reseed": MOVE[:2],
        "move": MOVE,
        "done, stopped, cycle": ["until the means stand still"],
    },
    SeededKMeans: {
        "start": ["for each cluster", "its seeds' average", "end"],
        "clear": ["clear every cluster", "for each cluster", "for each seed", "the seed joins it"],
        "place": ["distance to every mean", "nearest mean", "joins r"],
        "batch": ["each unlabeled point", "distance to every mean", "nearest mean", "joins r"],
        "placed": ["each unlabeled point", "end"],
        "move": MOVE,
        "done, stopped": ["until the means stand still"],
    },
}


@pytest.mark.parametrize("algorithm", LIT, ids=lambda algorithm: algorithm.guide.name)
def test_every_kind_of_step_lights_its_own_lines(algorithm):
    guide = algorithm.guide
    expected = {key: words for keys, words in LIT[algorithm].items() for key in keys.split(", ")}
    assert set(expected) == set(guide.steps)
    for key, kind in guide.steps.items():
        lit = [guide.pseudocode[number - 1] for number in kind.lines]
        assert len(lit) == len(expected[key]) and all(map(str.__contains__, lit, expected[key])), (key, lit)
        # Many lines read "end". The lit one closes the block that the step began in, or else the whole method.
        if lit[-1].strip() == "end" and len(lit) > 1:
            first, last = kind.lines[0], kind.lines[-1]
            depths = [len(line) - len(line.lstrip()) for line in guide.pseudocode[first - 1 : last]]
            assert depths[0] == depths[-1] < min(depths[1:-1]), key
        elif lit[-1].strip() == "end":
            assert kind.lines == (len(guide.pseudocode),), key
