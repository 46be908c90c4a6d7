"""Each kind of step of the SVMs, self-training and active learning lights the pseudocode lines that it carries out."""

import pytest

from ssl_core import S4VM, TSVM, LaplacianSVM, LowDensitySeparation, MeanS3VM, SelfTraining, UncertaintySampling

# For the keys of one or more steps: words from each line that they light, in order.
LINES = {
    TSVM: {
        ("start", "next class", "fit"): ["train an SVM on the labeled"],
        ("label", "label by share"): ["ŷ = its guesses"],
        ("cheap",): ["set C~u~ far below"],
        ("solve", "solve balanced"): ["while C~u~ < C~l~", "solve (13.9) for w, b"],
        ("pair", "many pairs"): ["ξ~i~ + ξ~j~ > 2"],
        ("swap", "swap many"): ["ŷ~i~ = −ŷ~i~", "ŷ~j~ = −ŷ~j~"],
        ("refit",): ["solve (13.9) with the new ŷ"],
        ("cycle",): ["ξ~i~ + ξ~j~ > 2", "  end"],
        ("double", "stop", "reach"): ["  end", "C~u~ = min(2C~u~, C~l~)"],
        ("done", "done with strays", "plain", "combine", "combine disputed"): ["\nend"],
    },
    MeanS3VM: {
        ("start",): ["fit an SVM on the labeled"],
        ("split",): ["the positive share", "highest scores form one part", "the means of the two parts"],
        ("push",): ["refit, pushing"],
        ("resplit",): ["highest scores form one part", "the means of the two parts"],
        ("repeat",): ["until the parts repeat"],
        ("done",): ["label each point"],
    },
    S4VM: {
        ("start",): ["the labeling of a supervised SVM"],
        ("search",): ["draw N labelings", "for each, until it repeats", "fit an SVM on all", "relabel by score"],
        ("candidate",): ["keep each group's best"],
        ("together",): ["keep each group's best", "gain over y~0~"],
        ("choose",): ["gain over y~0~", "the best worst"],
        ("keep",): ["the best worst", "keep y~0~"],
        ("done",): ["output y"],
    },
    LaplacianSVM: {
        ("graph", "given graph"): ["join each point", "the graph's Laplacian"],
        ("supervised",): ["fit an SVM on the labeled"],
        ("bend",): ["for γ~I~ from tiny", "  repeat", "the labels inside the margin", "Newton step", "until E repeats"],
        ("done",): ["label each point"],
    },
    LowDensitySeparation: {
        ("start",): ["a hop of length d costs exp(ρd/m) − 1"],
        ("paths",): ["find the cheapest path"],
        ("path", "other path"): ["cost into a distance"],
        ("embed",): ["into coordinates"],
        ("supervised",): ["fit a linear SVM"],
        ("push",): ["for C* from", "points near f = 0", "descend"],
        ("done",): ["label each point"],
    },
    SelfTraining: {
        ("start", "fit"): ["train on the labeled points"],
        ("pick", "pick best"): ["guess the unlabeled", "the surest guesses"],
        ("adopt",): ["the surest guesses"],
        ("none sure", "settled"): ["guess the unlabeled", "until ŷ stays"],
        ("label all", "relabel"): ["guess the unlabeled", "ŷ = every guess"],
        ("refit", "refit weighted"): ["train on the labels and ŷ"],
        ("unsettled",): ["until ŷ stays"],
        ("double", "reach"): ["until ŷ stays", "double C~u~"],
        ("done", "done with leftovers", "plain"): ["return ŷ"],
    },
    UncertaintySampling: {
        ("start", "fit"): ["train on the labeled points"],
        ("ask", "wait"): ["the least certain point", "ask the oracle"],
        ("confirm", "correct", "new class"): ["add (x, y)"],
        ("refit", "refit and compare"): ["train the learner again"],
        ("done", "done and compare", "plain"): ["guess the other points"],
    },
}


def number_of_the_line_with(words, guide):
    """A line break before the words stands for the start of the line."""
    (number,) = (number for number, line in enumerate(guide.pseudocode, start=1) if words in f"\n{line}")
    return number


@pytest.mark.parametrize("algorithm", LINES)
def test_every_kind_of_step_lights_its_own_lines(algorithm):
    guide = algorithm.guide
    expected = {
        key: tuple(number_of_the_line_with(words, guide) for words in lines)
        for keys, lines in LINES[algorithm].items()
        for key in keys
    }
    assert {key: kind.lines for key, kind in guide.steps.items()} == expected
