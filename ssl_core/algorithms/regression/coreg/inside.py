"""Inside COREG: what each point of the pool would gain."""

from dataclasses import dataclass

import numpy as np

from ssl_core.algorithms.regression.coreg.tryouts import Tryout
from ssl_core.arrays import Ints
from ssl_core.inside import InsideView, Moment
from ssl_core.mark import Mark
from ssl_core.panes import Axis, Curves, Dots, Ink, Objective, Pane, Rule, Spot, Term, nothing_yet
from ssl_core.text import Text

_INKS: tuple[Ink, Ink] = ("first", "second")


@dataclass(frozen=True, eq=False)
class Judges(Mark, name="judges"):
    """The neighbors on which a guess is tested."""

    points: Ints


def _gains(moment: Moment) -> Pane:
    tryout, X = moment.frame.get(Tryout), moment.log.X
    if tryout is None:
        return nothing_yet(Text("No point has been tried yet."), Text("Gain of each guess"))
    if X.shape[1] == 1:
        xs = moment.positions[tryout.pool, 0]
        name = moment.scene.features[0].name if moment.scene else "x"
        low, high = moment.positions[:, 0].min(), moment.positions[:, 0].max()
    else:
        xs, name = np.argsort(np.argsort(-tryout.gains, kind="stable")) + 1.0, None
        low, high = 1, len(xs)
    room, reach = 0.05 * (high - low) or 1, 1.25 * np.abs(tryout.gains).max() or 1
    x = Axis(Text("the pool, best first") if name is None else Text("{name}", name=name), low - room, high + room)
    parts: list[Rule | Dots | Spot] = [Rule(y=0), Dots(tryout.pool, xs, tryout.gains)]
    if tryout.is_picked:
        parts.append(Spot(float(xs[tryout.best]), tryout.gain, ink=_INKS[tryout.by]))
    return Curves(
        x,
        Axis(Text("fall in error Δ~u~"), min(1.25 * tryout.gains.min(), -0.25 * reach), reach),
        parts,
        title=Text("The guesses of regressor {j}", j=tryout.by + 1),
        note=Text("Above 0, a guess helps its neighbors."),
        on_plot=[Judges(tryout.neighbors)] if moment.frame.key == "pick" else [],
    )


def objective(moment: Moment) -> Objective:
    tryout = moment.frame.get(Tryout)
    before, after = (tryout.before, -tryout.after) if tryout else (None, None)
    return Objective(
        Text("Pick the largest gain"),
        [
            Term(r"\sum_{x_i \in N(u)} (y_i - h(x_i))^2", before, Text("error without u")),
            Term(r"- \sum_{x_i \in N(u)} (y_i - h_{+u}(x_i))^2", after, Text("minus error with u")),
        ],
    )


VIEWS = (
    InsideView(
        "gains",
        "Gain of each guess",
        _gains,
        "For each point of the pool, how far its guess would lower the squared error on its nearest labeled"
        " points. The pick's neighbors are ringed on the plot.",
    ),
)
