"""What is said about the TSVM."""

from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.params import Choice, Number, Switch

_WORTH_SWAPPING = r"\xi_{$i1} + \xi_{$j1} - 2 = $excess > 0"

_STEPS = {
    "start": StepKind(
        "the data",
        (1,),
        "{labeled} points have a label and {unlabeled} {unlabeled:has|have} none. Where should the boundary go?",
        Level.ROUND,
    ),
    "next class": StepKind(
        "next class", (1,), "Class {number} of {classes}: {c:class} against the rest.", Level.ROUND, notable=True
    ),
    "fit": StepKind(
        "plain SVM",
        (1,),
        "An ordinary SVM sees only the {labeled} labeled points, and draws this boundary.",
        Level.ROUND,
        notable=True,
        formula=r"\frac{1}{2}\|w\|^2 + C_l \sum \xi_l = $objective",
    ),
    "label": StepKind(
        "pseudo-labels",
        (2,),
        "Each unlabeled point takes its side as a pseudo-label: {minus} for {other}, {plus} for {c:class}. "
        "These counts never change.",
        Level.ROUND,
        notable=True,
        formula=r"\hat{y}_i = \mathrm{sign}\, f(x_i)",
    ),
    "label by share": StepKind(
        "pseudo-labels",
        (2,),
        "Pseudo-labels go by rank of score: the top {plus} for {c:class}, the other {minus} for {other}. "
        "These counts never change.",
        Level.ROUND,
        notable=True,
    ),
    "cheap": StepKind(
        "first cost",
        (3,),
        "Pseudo-labels are only guesses: their slack costs C~u~ = {cu} at first, and a real label's C~l~ = {cl}.",
        formula=r"\xi_i = \max(0,\ 1 - y_i f(x_i))",
    ),
    "solve": StepKind(
        "solve",
        (4, 5),
        "Fit all points with C~u~ = {cu}. The objective is {objective}, with {support} support "
        "{support:vector|vectors}.",
        Level.ROUND,
        formula=r"\frac{1}{2}\|w\|^2 + C_l \sum \xi_l + C_u \sum \xi_u = $objective",
    ),
    "solve balanced": StepKind(
        "solve",
        (4, 5),
        "Fit all points, with cost {cu_plus} for positive pseudo-labels and {cu} for negative ones. "
        "The objective is {objective}.",
        Level.ROUND,
        formula=r"C_u^+ = \min(C_u^- u_- / u_+,\ C_l) = $cu_plus",
    ),
    "pair": StepKind(
        "find a pair",
        (6,),
        "{i:point} and {j:point} have opposite pseudo-labels and slacks {xi_i} + {xi_j} > 2: "
        "they would fit better the other way round.",
        formula=_WORTH_SWAPPING,
    ),
    "many pairs": StepKind(
        "find pairs",
        (6,),
        "{pairs} pairs have opposite pseudo-labels and slacks that sum to over 2. "
        "The worst is {i:point} and {j:point}: {xi_i} + {xi_j}.",
        formula=_WORTH_SWAPPING,
    ),
    "swap": StepKind(
        "swap",
        (7, 8),
        "Swap the pseudo-labels of {i:point} and {j:point}. Their total slack falls from {before} to {total}.",
        notable=True,
        formula=r"\hat{y}_{$i1} \leftarrow -\hat{y}_{$i1},\quad \hat{y}_{$j1} \leftarrow -\hat{y}_{$j1}",
    ),
    "swap many": StepKind(
        "swap",
        (7, 8),
        "Swap the pseudo-labels of all {pairs} pairs. Their total slack falls from {before} to {total}.",
        notable=True,
        formula=r"\hat{y}_i \leftarrow -\hat{y}_i,\quad \hat{y}_j \leftarrow -\hat{y}_j",
    ),
    "refit": StepKind(
        "refit",
        (9,),
        "Fit again with the new pseudo-labels. The objective falls by {drop}, to {objective}.",
        # Each point has its own cost here, since balanced costs differ between the two sides.
        formula=r"\frac{1}{2}\|w\|^2 + \sum C_i\, \xi_i = $objective",
    ),
    "cycle": StepKind(
        "leave the cycle", (6, 10), "These pseudo-labels have been seen before at this C~u~, so the swapping stops."
    ),
    "double": StepKind(
        "raise the cost",
        (10, 11),
        "No more swaps at this cost. Trust the pseudo-labels more: C~u~ doubles to {cu}.",
        formula=r"C_u \leftarrow \min(2 C_u,\ C_l) = $cu",
    ),
    "stop": StepKind(
        "raise the cost",
        (10, 11),
        "No more swaps at this cost. C~u~ reaches C~l~ = {cu}, so the loop ends.",
        formula=r"C_u \leftarrow \min(2 C_u,\ C_l) = $cu",
    ),
    "reach": StepKind(
        "raise the cost",
        (10, 11),
        "No more swaps at this cost. C~u~ reaches C~l~ = {cu}, for one last stage that the book leaves out.",
        formula=r"C_u \leftarrow \min(2 C_u,\ C_l) = $cu",
    ),
    "done": StepKind(
        "result",
        (12,),
        "Done after {swaps} {swaps:swap|swaps}. The pseudo-labels are the answer, and all agree with the boundary.",
        Level.ROUND,
        notable=True,
    ),
    "done with strays": StepKind(
        "result",
        (12,),
        "Done after {swaps} {swaps:swap|swaps}. {stray} {stray:pseudo-label stays|pseudo-labels stay} on the wrong "
        "side of the boundary, since swaps come only in pairs.",
        Level.ROUND,
        notable=True,
    ),
    "plain": StepKind(
        "result", (12,), "No point is unlabeled, so the ordinary SVM is the answer.", Level.ROUND, notable=True
    ),
    "combine": StepKind(
        "result",
        (12,),
        "Done after {swaps} {swaps:swap|swaps}. Each point was claimed by exactly one class.",
        Level.ROUND,
        notable=True,
    ),
    "combine disputed": StepKind(
        "result",
        (12,),
        "Done after {swaps} {swaps:swap|swaps}. The highest score settles the {disputed} {disputed:point|points} "
        "that no class, or several, claimed.",
        Level.ROUND,
        notable=True,
    ),
}

_PARAMS = (
    Number(
        "c_labeled",
        "Cost C~l~",
        "The cost of a labeled point's slack. Higher gives a narrower margin. Its effect depends on the data's scale.",
        slider=(0.01, 1000),
        log=True,
        above=0,
        at_most=1e9,
    ),
    Number(
        "c_unlabeled",
        "First cost C~u~",
        "The cost of an unlabeled point's slack at the start. It doubles until it reaches Cl.",
        slider=(1e-6, 0.5),
        log=True,
        above=0,
    ),
    Choice("kernel", "Kernel", "A straight boundary, or a curved one.", options={"linear": "Linear", "rbf": "RBF"}),
    Number(
        "gamma",
        "Kernel γ",
        "Higher lets the boundary bend more. Automatic is one over the total variance of the points.",
        slider=(0.01, 100),
        log=True,
        auto=True,
        above=0,
        when=("kernel", ("rbf",)),
    ),
    Choice(
        "start",
        "Start",
        "Swaps keep the class counts, so the first pseudo-labels fix them. Joachims gives each class a fixed share.",
        options={"predicted": "As predicted", "share": "By share"},
    ),
    Number(
        "positive_share",
        "Positive share",
        "The share of the unlabeled points that the second class gets. Automatic is its share of the labels.",
        slider=(0.05, 0.95),
        auto=True,
        above=0,
        below=1,
        when=("start", ("share",)),
        advanced=True,
    ),
    Switch(
        "balanced",
        "Balanced costs",
        "Weigh the positive pseudo-labels so that both sides count equally (equation 13.10).",
        advanced=True,
    ),
    Number(
        "swaps_per_step",
        "Swaps per step",
        "The most pairs to swap before fitting again. The book swaps one; more is faster.",
        slider=(1, 100),
        log=True,
        integer=True,
        at_least=1,
        advanced=True,
    ),
    Switch(
        "last_solve",
        "Solve at Cu = Cl",
        "Run one more stage once Cu has reached Cl. The book stops before it.",
        advanced=True,
    ),
)

GUIDE = Guide(
    name="tsvm",
    title="Transductive SVM",
    family=Family.SVM,
    summary="Guesses the missing labels, then swaps pairs of guesses until a wide margin separates all points.",
    assumption="The boundary between the classes runs where there are few points.",
    fails="When the widest gap is not the class boundary, or the first guesses have the wrong class counts.",
    limits="5,000 points with the RBF kernel. With the linear one, 50,000 unless `swaps_per_step` is 50 or more.",
    citation="Joachims (1999); figure 13.4",
    example=Example("overlap", {"seed": 5}),
    baseline="SVM",
    pseudocode=(
        "train an SVM on the labeled points",
        "ŷ = its guesses for the unlabeled points",
        "set C~u~ far below C~l~",
        "while C~u~ < C~l~",
        "  solve (13.9) for w, b, ξ, given ŷ",
        "  while ŷ~i~ ≠ ŷ~j~, ξ~i~, ξ~j~ > 0, ξ~i~ + ξ~j~ > 2",
        "    ŷ~i~ = −ŷ~i~",
        "    ŷ~j~ = −ŷ~j~",
        "    solve (13.9) with the new ŷ",
        "  end",
        "  C~u~ = min(2C~u~, C~l~)",
        "end",
    ),
    steps=_STEPS,
    params=_PARAMS,
    charts=(Chart("Objective", {"objective": "objective"}),),
)
