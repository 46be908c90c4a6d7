"""The inside of meanS3VM: every point on the score axis, and the two means that stand for the unlabeled ones."""

import numpy as np

from ssl_core.algorithms.svm.means3vm.narration import Fit, Parts
from ssl_core.algorithms.svm.narration import of_class_shown
from ssl_core.arrays import Mask
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Band, Curves, Dots, Line, Objective, Pane, Rule, Spot, Term
from ssl_core.steps import REST
from ssl_core.text import Text

_LABELED_ROW, _BOTTOM_ROW, _UNSPLIT_ROW, _TOP_ROW = 0.2, 1.0, 1.5, 2.0
_GOLDEN_RATIO = 0.618034


def _parts(moment: Moment, c: int) -> tuple[Mask, Mask] | None:
    """The top part and the other, once class `c` has been split."""
    tops = [parts.top for _, parts in moment.log.stated(Parts, moment.frame.index) if parts.c == c]
    return (tops[-1], (moment.log.given < 0) & ~tops[-1]) if tops else None


def score_axis(moment: Moment) -> Pane:
    log, frame = moment.log, moment.frame
    fits: list[Fit] = of_class_shown(Fit, log, frame, moment.point)
    c, f, unlabeled = fits[-1].c, fits[-1].f, log.given < 0
    parts = _parts(moment, c)
    rows, ticks = np.full(len(f), _UNSPLIT_ROW), [(_UNSPLIT_ROW, Text("unlabeled"))]
    behind: list[Band | Rule] = [Rule(x=0.0)]
    means: list[Line | Spot] = []
    note = Text("The score f puts the unlabeled points in order.")
    if parts:
        top, bottom = parts
        rows = np.where(top, _TOP_ROW, _BOTTOM_ROW)
        ticks = [(_TOP_ROW, Text("top {n}", n=top.sum())), (_BOTTOM_ROW, Text("other {n}", n=bottom.sum()))]
        high, low, other = f[top].mean(), f[bottom].mean(), 0 if len(log.class_names) == 2 else REST
        means = [
            Spot(high, _TOP_ROW, Text("m^+^"), c, is_mean=True),
            Spot(low, _BOTTOM_ROW, Text("m^−^"), other, is_mean=True),
        ]
        note = Text("Each part acts only through its mean.")
        if frame.key in ("split", "resplit"):
            behind = [Rule(x=(f[top].min() + f[bottom].max()) / 2, name=Text("split"), ink="focus")]
        elif frame.key == "done":
            note = Text("At the end, each point goes by its own score.")
        elif (rho := min(high, -low)) > 0:
            behind = [Band(-rho, rho, Text("−ρ to ρ"))]
    # Within its row each point has a fixed height of its own, so that equal scores do not hide one another.
    offsets = np.arange(len(f)) * _GOLDEN_RATIO % 1 - 0.5
    heights = np.where(unlabeled, rows + 0.6 * offsets, _LABELED_ROW + 0.3 * offsets)
    # The reward stretches f many times over, so the supervised scores have an axis of their own.
    alike = (fit for _, fit in log.stated(Fit) if fit.c == c and fit.is_refit == fits[-1].is_refit)
    reach = 1.06 * max(1.0, *(np.abs(fit.f).max() for fit in alike))
    return Curves(
        Axis(Text("score for {c:class}", c=c), -reach, reach),
        Axis(None, -0.15, 2.9, ticks=[(_LABELED_ROW, Text("labeled")), *ticks]),
        [*behind, Dots(np.arange(len(f)), f, heights), *means],
        title=Text("Every point on the score axis"),
        note=note,
    )


def objective(moment: Moment) -> Objective:
    log, frame = moment.log, moment.frame
    fit: Fit = of_class_shown(Fit, log, frame, moment.point)[-1]
    slacks = np.maximum(1 - np.where(log.given == fit.c, 1, -1) * fit.f, 0)[log.given >= 0]
    parts = _parts(moment, fit.c)
    reward = -log.params["c_means"] * min(fit.f[parts[0]].mean(), -fit.f[parts[1]].mean()) if parts else None
    norm = r"\frac{1}{2} \|w\|^2" if log.params["kernel"] == "rbf" else r"\frac{\mathrm{Var}(x)}{2} \|w\|^2"
    terms = [
        Term(norm, fit.norm**2 / 2, Text("complexity")),
        Term(r"+ C_1 \sum \xi_i", log.params["c_labeled"] * slacks.sum().round(5), Text("labels")),
        Term(r"- C_2 \rho", reward, Text("means apart"), is_lit=frame.key == "push"),
    ]
    return Objective(Text("Minimize"), terms)


VIEWS = (
    InsideView(
        "scores",
        "The score axis and the two means",
        score_axis,
        "A split sorts the unlabeled points into two rows by their score. The refit sees only each row's mean,"
        " a plus sign, and widens the band between them.",
    ),
)
