"""What is said about tri-training."""

from ssl_core.algorithms.disagreement.committee import LIMITS
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.params import RANDOM_STATE, Choice, Number
from ssl_core.solvers.learners import LEARNERS

GUIDE = Guide(
    name="tri-training",
    title="Tri-training",
    family=Family.DISAGREEMENT,
    summary="Three learners start on different samples of the labels. Where two agree, they teach the third.",
    assumption="The learners are better than chance, and make different mistakes.",
    fails="With very few labels the three start alike, and two that are wrong together outvote the one that is right.",
    limits=LIMITS,
    citation="Zhou and Li 2005b; section 13.5",
    baseline="the base learner",
    example=Example("gaussians", {"noise": 1.0, "labeled": 4, "seed": 5}),
    pseudocode=(
        "train h~1~, h~2~, h~3~ on bootstrap samples",
        "for each: e′ = 0.5, l′ = 0",
        "repeat",
        "  for each learner h~i~",
        "    L = where the other two agree",
        "    e = their joint error on the labels",
        "    if e ≥ e′, refuse L",
        "    if l′ = 0, l′ = floor(e / (e′ − e) + 1)",
        "    if |L| ≤ l′, refuse L",
        "    else if e|L| < e′l′, accept L",
        "    else if l′ > e / (e′ − e)",
        "      accept a sample with e|L| < e′l′",
        "    else refuse L",
        "  for each h~i~ that accepted",
        "    retrain it on the labels and its L",
        "    e′ = e, l′ = |L|",
        "until none accepts",
        "label each point by the vote",
    ),
    steps={
        "bootstrap": StepKind(
            "bootstrap",
            (1,),
            "Train {h} on {labeled} draws, with repeats, from the labeled points: it sees {distinct} of them.",
        ),
        "start": StepKind(
            "three learners",
            (1, 2),
            "From the labels alone, the three disagree on {disputed} unlabeled {disputed:point|points}.",
            Level.ROUND,
            notable=True,
        ),
        "start alike": StepKind(
            "three learners",
            (1, 2),
            "With one label per class, all three samples are the same. Label more points to make the learners differ.",
            Level.ROUND,
            notable=True,
        ),
        "offer": StepKind(
            "two teach one",
            (4, 5, 6),
            "Round {round}: {first} and {second} agree on {offered} unlabeled {offered:point|points}, and outvote "
            "{h} on {outvoted}. On the training labels their joint error is e = {error}.",
            formula=r"L=\{x:h_{$j}(x)=h_{$k}(x)\},\quad|L|=$offered",
        ),
        "no better": StepKind(
            "refuse",
            (7,),
            "{h} refuses: its teachers' error e = {error} is not below e′ = {last_error}.",
            formula=r"e=$error\geq e'=$last_error",
        ),
        "too few": StepKind(
            "refuse",
            (8, 9),
            "{h} refuses: it needs more than l′ = {last_size} {last_size:point|points}, and is offered {offered}.",
            formula=r"|L|=$offered\leq l'=$last_size",
        ),
        "accept": StepKind(
            "accept",
            (8, 10),
            "{h} accepts all {taken}: e|L| = {noise} is {spare} under the limit e′l′. "
            "But e is measured on the training labels, so more of these may be wrong.",
            notable=True,
            formula=r"e'\,l'-e\,|L|=$spare>0",
        ),
        "accept some": StepKind(
            "accept a sample",
            (8, 11, 12),
            "{h} accepts {taken} of the {offered}, at random: the most that keep e|L| under e′l′ = {limit}. "
            "Here e is measured on the training labels.",
            notable=True,
            formula=r"|L|=\left\lceil\frac{e'\,l'}{e}-1\right\rceil=$taken",
        ),
        "too noisy": StepKind(
            "refuse",
            (11, 13),
            "{h} refuses: with e = {error} on the training labels, any more points than l′ = {last_size} "
            "would make e|L| at least e′l′ = {limit}.",
            formula=r"l'=$last_size\leq\frac{e}{e'-e}",
        ),
        "retrain": StepKind(
            "retrain",
            (14, 15, 16),
            "Round {round}: retrain {learners} on the labels and the accepted points. "
            "The three now disagree on {disputed} unlabeled {disputed:point|points}.",
            Level.ROUND,
        ),
        "vote": StepKind(
            "vote",
            (17, 18),
            "No learner accepts anything in round {round}, so the three vote. "
            "The vote is split on {split} unlabeled {split:point|points}.",
            Level.ROUND,
            notable=True,
            formula=r"h(x)=\arg\max_c\,|\{i:h_i(x)=c\}|",
        ),
        "stopped": StepKind(
            "vote",
            (18,),
            "Stopped at the limit of {round} {round:round|rounds}, the three vote. "
            "The vote is split on {split} unlabeled {split:point|points}.",
            Level.ROUND,
            notable=True,
        ),
    },
    params=(
        Choice("estimator", "Learner", "The kind of all three learners.", options=LEARNERS, or_estimator=True),
        Number(
            "max_iter",
            "Most rounds",
            "Stop after this many rounds, even if a learner still accepts points.",
            slider=(1, 30),
            integer=True,
            at_least=1,
            advanced=True,
        ),
        RANDOM_STATE,
    ),
    charts=(
        Chart("Disagreement", {"disputed": "Points in dispute"}),
        Chart("Teachers' error e", {"error 1": "for h~1~", "error 2": "for h~2~", "error 3": "for h~3~"}),
    ),
)
