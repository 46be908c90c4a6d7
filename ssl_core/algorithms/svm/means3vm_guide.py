"""What is said about meanS3VM."""

from ssl_core.algorithms.svm.sides import POSITIVE_SHARE
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.params import Choice, Number

GUIDE = Guide(
    name="means3vm",
    title="meanS3VM",
    family=Family.SVM,
    summary="Stands in for all unlabeled points with two class means, and widens the margin between those.",
    assumption="The classes' means lie far apart, and the labels show each class's true share.",
    fails="Classes whose means nearly coincide, or whose shares differ from those of the labels.",
    limits="At most 2,000 labeled points, and with the RBF kernel 5,000 points in all. The method agrees with the "
    "paper's abstract, but has not been checked against its equations.",
    citation="Li, Kwok and Zhou 2009",
    example=Example("overlap"),
    baseline="SVM",
    pseudocode=(
        "fit an SVM on the labeled points",
        "u^+^ = the positive share of the u points",
        "repeat",
        "  the u^+^ highest scores form one part",
        "  m^+^, m^−^ = the means of the two parts",
        "  refit, pushing m^+^ and m^−^ apart",
        "until the parts repeat",
        "label each point by f",
    ),
    steps={
        "start": StepKind(
            "fit the labels",
            (1,),
            "Fit an SVM for class {c:class} on the {labeled} labeled points alone. {units}",
            Level.ROUND,
            formula=r"\min \frac{$scale}{2} \|w\|^2 + C_1 \sum \xi_i",
        ),
        "split": StepKind(
            "find two means",
            (2, 4, 5),
            "Split the unlabeled points by score: the top {top} for {c:class}, {bottom} against. From here on, only "
            "their two means count.",
            Level.ROUND,
            notable=True,
        ),
        "push": StepKind(
            "push them apart",
            (6,),
            "Refit: both means score at least ρ = {rho} on their sides. The objective is {objective}. {units}",
            Level.ROUND,
            formula=r"\frac{$scale}{2} \|w\|^2 + C_1 \sum \xi_i - C_2 \rho = $objective",
        ),
        "resplit": StepKind(
            "move the means",
            (4, 5),
            "Split again by the new scores: {pairs} {pairs:pair of points trades|pairs of points trade} parts, and the "
            "means move.",
            Level.ROUND,
            formula=r"m^+ = \frac{1}{u^+} \sum \phi(x_j)",
        ),
        "repeat": StepKind(
            "compare the parts", (7,), "The new scores give parts that were seen before, so the loop ends."
        ),
        "done": StepKind(
            "label the points",
            (8,),
            "Done: f labels each point, and {changed} {changed:point differs|points differ} "
            "from the answer of the labels alone.",
            Level.ROUND,
            notable=True,
        ),
    },
    params=(
        Number(
            "c_labeled",
            "Label cost C~1~",
            "The price of a labeled point inside the margin.",
            slider=(0.01, 1000),
            log=True,
            at_least=1e-6,
            at_most=1e6,
        ),
        Number(
            "c_means",
            "Mean reward C~2~",
            "The reward for a wide margin between the two means. Near 0 this is a plain SVM.",
            slider=(0.01, 1000),
            log=True,
            at_least=1e-6,
            at_most=1e6,
        ),
        Choice(
            "kernel",
            "Kernel",
            "With RBF the means lie in the kernel's feature space, so they are not drawn.",
            options={"linear": "Linear", "rbf": "RBF"},
        ),
        Number(
            "gamma",
            "RBF γ",
            "The kernel is exp(−γ d²). Automatic: one over the total variance.",
            slider=(0.001, 100),
            log=True,
            auto=True,
            above=0,
            at_most=1e100,
            when=("kernel", ("rbf",)),
        ),
        POSITIVE_SHARE,
    ),
    charts=(Chart("Objective", {"objective": "objective"}), Chart("Gap between the means", {"gap": "along w"})),
)
