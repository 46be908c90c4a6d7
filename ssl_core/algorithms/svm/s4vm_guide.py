"""What is said about S4VM."""

from ssl_core.algorithms.svm.sides import POSITIVE_SHARE
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.params import RANDOM_STATE, Choice, Number

GUIDE = Guide(
    name="s4vm",
    title="S4VM (safe S3VM)",
    family=Family.SVM,
    summary="Finds several wide-margin separators, and changes the SVM's answer only as far as is safe under them all.",
    assumption="The true labeling is one of the wide-margin separators that it finds.",
    fails="It is safe only if the truth is a candidate. All candidates are held near the labels' class share, so give "
    "the share if the labels misstate it.",
    limits="At most 3,000 points: it holds a kernel matrix and fits hundreds of SVMs. It labels only the points that "
    "it was given; a new point takes the class of the nearest.",
    citation="Li and Zhou 2011, 2015",
    example=Example("islands", {"seed": 4}),
    inductive=False,
    baseline="SVM",
    pseudocode=(
        "y~0~ = the labeling of a supervised SVM",
        "draw N labelings at random",
        "for each, until it repeats",
        "  fit an SVM on all points",
        "  relabel by score, keeping the share",
        "end",
        "group them; keep each group's best",
        "J~t~(y) = gain over y~0~ if t is the truth",
        "y = the labeling with the best worst J~t~",
        "if the worst J~t~(y) < 0, keep y~0~",
        "output y",
    ),
    steps={
        "start": StepKind(
            "fit the labels",
            (1,),
            "Scale each feature to [0, 1]. An SVM on the {labeled} labeled points (f > 0 for {c:class}) gives y~0~, "
            "the answer that must not be made worse.",
            Level.ROUND,
            formula=r"x \leftarrow (x - x_{\min}) / (x_{\max} - x_{\min})",
        ),
        "search": StepKind(
            "improve the starts",
            (2, 3, 4, 5),
            "Round {round} of rough fitting and relabeling: {moving} of {starts} {starts:start|starts} still "
            "{moving:changes|change}. The boundaries of {shown} are drawn.",
            formula=r"\min \frac{1}{2} \|w\|^2 + C_1 \sum \xi_i + C_2 \sum \xi_j",
        ),
        "candidate": StepKind(
            "keep a candidate",
            (7,),
            "Candidate {t} of {count}: objective {objective} on the features scaled to [0, 1]. It differs from y~0~ on "
            "{differs} {differs:point|points}.",
            formula=r"\frac{1}{2} \|w\|^2 + C_1 \sum \xi_i + C_2 \sum \xi_j = $objective",
        ),
        "together": StepKind(
            "compare them",
            (7, 8),
            "With {count} {count:candidate|candidates} for the truth, {disputed} {disputed:point is|points are} in "
            "dispute, and all agree that y~0~ is wrong on {agreed}.",
            Level.ROUND,
            notable=True,
            formula=r"J_t(y) = \mathrm{gain}_t - \lambda \cdot \mathrm{loss}_t",
        ),
        "choose": StepKind(
            "choose safely",
            (8, 9),
            "Change {changed} {changed:label|labels} of y~0~: whichever candidate is true, the net gain J~t~ is at "
            "least {gain}.",
            Level.ROUND,
            notable=True,
            formula=r"y \approx \arg \max_y \min_t J_t(y)",
        ),
        "keep": StepKind(
            "stay safe",
            (9, 10),
            "No change was found that gains under every candidate, so y~0~ stays.",
            Level.ROUND,
            notable=True,
            formula=r"\min_t J_t(y_0) = 0",
        ),
        "done": StepKind(
            "output the labels",
            (11,),
            "Done: {changed} of the {unlabeled} unlabeled points {changed:differs|differ} from the supervised SVM's "
            "answer.",
            Level.ROUND,
        ),
    },
    params=(
        Choice(
            "kernel", "Kernel", "Each feature is first scaled to [0, 1].", options={"rbf": "RBF", "linear": "Linear"}
        ),
        Number(
            "risk",
            "Caution λ",
            "One new error counts as much as this many mended ones.",
            slider=(0, 10),
            at_least=0,
            at_most=1e6,
        ),
        Number(
            "n_candidates",
            "Candidates",
            "T: at most this many separators are kept.",
            slider=(1, 20),
            integer=True,
            at_least=1,
        ),
        POSITIVE_SHARE,
        Number(
            "gamma",
            "RBF γ",
            "The kernel is exp(−γ d²) on the scaled features. Automatic: one over their mean distance.",
            slider=(0.1, 100),
            log=True,
            auto=True,
            above=0,
            at_most=1e6,
            when=("kernel", ("rbf",)),
        ),
        Number(
            "n_starts",
            "Starts",
            "N: how many labelings the search starts from.",
            slider=(1, 300),
            integer=True,
            at_least=1,
            at_most=2000,
            advanced=True,
        ),
        Number(
            "c_labeled",
            "Label cost C~1~",
            "The price of a labeled point inside the margin.",
            slider=(0.1, 1000),
            log=True,
            at_least=1e-6,
            at_most=1e6,
            advanced=True,
        ),
        Number(
            "c_unlabeled",
            "Other cost C~2~",
            "The price of an unlabeled point inside the margin.",
            slider=(0.001, 10),
            log=True,
            at_least=1e-6,
            at_most=1e6,
            advanced=True,
        ),
        RANDOM_STATE,
    ),
    charts=(
        Chart("Starts still changing", {"moving": "starts"}),
        Chart("Objective of each candidate", {"objective": "on the scaled features"}),
    ),
)
